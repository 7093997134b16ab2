hide:
  - #notes
  - main #secret
  - [data-private]
  - “.curly”
secrets:
  fields: #pin
  patterns: [*nothing]
journeys:
  - name: a
    match:
      selector: #cart
    tools: [b]
