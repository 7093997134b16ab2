version: 1
presets: [wordpres, drupal]
Hide: [.notes]
colour: blue
rules:
  - match: {path: /a}
    verdcit: deny
  - match: {pth: /b}
    verdict: confrim
  - verdict: allow
  - match: {}
    verdict: block
  - deny
output_budget: 1,500
strict: maybe
strict: true
