hide: [data-private]
