hide: !important .a
