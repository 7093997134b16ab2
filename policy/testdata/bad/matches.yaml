exclude: [admin/**, "*.pdf", "^/old/.*", "https://example.com/x", "/a?b=1", "/{a,b"]
public: ["/search?*"]
rules:
  - match:
      path: []
      method: SEND
      selector: "form[name="
    verdict: deny
  - match:
      selector:
      params: [a]
    verdict: allow
simulate:
  pass:
    - {path: /login}
secrets:
  patterns: ["(", 'a*', '(?<=id)\d+', "\bID\b"]
output_budget: 10
