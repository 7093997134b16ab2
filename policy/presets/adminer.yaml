# Adminer. It is one script under any name, so everything is matched by query and markup.
version: 1

simulate:
  pass:
    - {method: POST, params: {"auth[username]": "*", "auth[password]": "*"}, without: [token]}

rules:
  # The edit link of a row only opens its form.
  - match: {selector: "table#table a.edit", method: GET, params: {edit: "*"}}
    verdict: allow

tools:
  - name: list_tables
    description: Lists the tables of the current database.
    read:
      from: &database ["#tables a.select@href"]
      keep: &connection [server, sqlite, sqlite2, pgsql, oracle, mssql, username, db, ns]
      url: "?"
      each: "#content table tr:has(th > a[id^=Table-])"
      fields: {table: "th > a"}

  - name: describe_table
    description: Lists a table's columns in order, with their types.
    params:
      table: {required: true}
    read:
      from: *database
      keep: *connection
      url: "?table={table}"
      each: "#content table.nowrap > tbody > tr"
      fields: {column: th, type: td}

  - name: find_rows
    description: Finds up to 50 rows of a table. Values come in the order of describe_table's columns.
    params:
      table: {required: true}
      text: {description: Text that any column contains.}
    read:
      from: *database
      keep: *connection
      url: "?select={table}&where[0][col]=&where[0][op]=LIKE+%25%25&where[0][val]={text}"
      each: "table#table > tbody > tr"
      fields:
        values: {value: "td[id^='val[']", all: true}
        edit_url: "a.edit@href"

  - name: run_sql
    description: Runs SQL on the current database. It can change or destroy data.
    match: {path: "/**?sql=*", selector: "form#form", method: POST}
    verdict: confirm
    params:
      query: {name: sql, description: One or more statements.}
      limit: {description: The most rows to show.}

  - name: edit_row
    description: Changes, inserts or deletes this row. Give only the columns to change, and submit to save.
    match: {path: "/**?edit=*", selector: "form#form", method: POST}

  - name: insert_row
    description: Adds a row to any table.
    from: *database
    keep: *connection
    params:
      table: {required: true}
      values: &values {type: object, required: true, description: "By column name. Dates as 2030-12-31."}
    steps:
      - open_page: "?edit={table}"
      - &save {submit_form: {selector: "#form input[type=submit]:not([name])", values: "{values}"}}

  - name: update_row
    description: Finds one row of any table, and changes the given columns.
    from: *database
    keep: *connection
    params:
      table: {required: true}
      row: &row {description: "A value that only that row has, such as a name."}
      values: *values
    steps:
      - &find {open_page: "?select={table}&where[0][col]=&where[0][op]=LIKE+%25%25&where[0][val]={row}"}
      - &open {activate_target: {selector: "table#table a.edit", row: "{row}"}}
      - *save

  - name: delete_row
    description: Finds one row of any table, and deletes it.
    from: *database
    keep: *connection
    params:
      table: {required: true}
      row: *row
    steps:
      - *find
      - *open
      - submit_form: {selector: "#form input[name=delete]"}
