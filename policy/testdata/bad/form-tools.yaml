tools:
  - name: Search Products
    match: {selector: form}
    params:
      a: {name: query}
      b: {name: query}
      c: {fixed: x, drop: true}
      d: {name: submit}
      e: {required: true}
  - name: fill_form
  - name: twice
    match: {path: /a}
  - name: twice
    match: {path: /b}
    read: {url: /b, fields: {a: b}}
journeys:
  - name: checkout
    match: {path: /checkout}
    tools: []
