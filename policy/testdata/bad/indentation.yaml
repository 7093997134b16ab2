rules:
  - match: {path: /a}
   verdict: deny
