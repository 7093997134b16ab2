sites:
  - {host: a.example, upstream: "http://127.0.0.1:8001", policy: circle.yaml}
