hide: [.notes]
sites:
  - host: https://a.example
    upstream: localhost:8001
    policy: missing.yaml
  - host: b.example
    upstream: http://127.0.0.1:8002
    policy: attribute-as-list.yaml
    strict: true
  - host: B.example
    script: /etc/hostname
  - host: c.example
    upstream: http://127.0.0.1:8003
    script: missing.js
