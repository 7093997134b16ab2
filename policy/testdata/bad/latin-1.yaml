version: 1
hide: [".café"]
