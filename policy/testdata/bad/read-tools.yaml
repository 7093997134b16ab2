tools:
  - name: a
    verdict: prepare
    params:
      query: {serach: title}
      idle: {description: Unused.}
      cursor: {equals: titel}
      size: {type: integer, enum: [1, big], default: 2, equals: title}
      slug: {drop: true}
    read:
      url: /posts/{slgu}/{year}
      each: "li["
      fields: {title: "h3 >", first name: b}
      upcoming: starts
  - name: b
    read: {url: "https://other.example/x", format: json, each: "$.items[*]", fields: {a: "b[0]"}}
  - name: c
    read: {url: "//other.example/x", format: feed, each: item, fields: {a: link, b: titel}}
  - name: d
    read: {url: "/x{", format: jsonld, from: a, keep: db, fields: {a: b}}
  - name: e
    read: {url: /x, format: rss}
