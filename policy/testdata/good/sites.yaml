version: 1
sites:
  - host: a.example
    upstream: http://127.0.0.1:8001
    policy: overview.yaml
    preserve_host: true
  - host: b.example
    upstream: http://127.0.0.1:8002
    public_url: https://b.example
    script: tools.js
    output_budget: 3000
  - {host: c.example, upstream: "http://127.0.0.1:8003"}
