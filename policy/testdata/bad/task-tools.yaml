tools:
  - name: slips
    params:
      title: {required: true}
      fields: {type: object}
    steps:
      - open_pag: {url: /new}
      - open_page: {url: "https://other.test/new"}
      - open_page: {ulr: /new}
      - submit_form: {ref: Create, values: {Title: "{titel}"}}
      - submit_form: {ref: Create, values: {Title: {title}}}
      - submit_form: {values: {Title: "{title}"}}
      - submit_form: {ref: Create, values: {"{title}": x}}
      - set_field: {ref: Title, value: "{fields}"}
      - fill_form: {ref: Title, values: "{title}"}
      - press_key: {key: "{title}"}
      - activate_target: {ref: Save, how: duble}
      - activate_target: {selector: "a["}
      - {tool: open_page, args: {url: /new}}
      - open_page:
        url: /new
      - Save
      - unused: {}
  - name: unused
    verdict: allow
    params:
      title: {search: title}
    steps:
      - read_target: "{{title}}"
  - name: empty
    steps: []
  - name: both
    match: {path: /new}
    steps: [get_page_context]
  - name: records
    from: "a@href"
    params:
      ids: {type: array}
    read: {url: "/x?ids={ids}", fields: {a: a}}
