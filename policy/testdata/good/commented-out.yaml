# Nothing yet.
---
version: 1
rules:
  # - match: {path: /x}
hide:
secrets:
