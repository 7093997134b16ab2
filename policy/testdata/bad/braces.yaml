tools:
  - name: a
    read: {url: /a/{id}, fields: {a: b}}
