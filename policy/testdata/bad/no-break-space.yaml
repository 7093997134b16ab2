version: 1
hide: [.a]
