sites:
  - &shop
    host: Shop.Example.com
    upstream: http://127.0.0.1:8001
    presets: [wordpress, woocommerce]
    hide: &private [.notes]
  - <<: *shop
    host: bücher.example
    hide: *private
