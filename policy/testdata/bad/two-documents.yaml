hide: [.a]
---
hide: [.b]
