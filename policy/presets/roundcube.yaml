# Roundcube, with its Elastic skin. It is one script, so everything is matched by query and markup.
version: 1

background:
  - &polls {action: "/**?_action={refresh,check-recent,keep-alive,autocomplete}"}

simulate:
  pass:
    - *polls
    - {method: POST, params: {_action: login, _user: "*", _pass: "*"}}

rules:
  # These open a mail or an empty form.
  - match: {action: "/**?_task=mail&_action={compose,show,preview}", method: GET, without: [_token]}
    verdict: allow
  - match: {action: "/**?_task=addressbook&_action=add", method: GET, without: [_token]}
    verdict: allow

tools:
  - name: send_mail
    description: Writes and sends a mail.
    from: &home ["#taskmenu a.mail@href"]
    params:
      to: {type: array, required: true}
      subject: {required: true}
      text: {required: true}
    steps:
      - open_page: "?_task=mail&_action=compose"
      - set_field: {ref: To, value: "{to}"}
      - fill_form: {selector: "#compose-subject", values: {_subject: "{subject}", _message: "{text}"}}
      - activate_target: {selector: ".formbuttons button.send"}

  - name: read_mail
    description: Reads one of the latest mails in a folder.
    from: *home
    params:
      mail: &mail {description: Words of its subject or sender.}
      folder: &folder {default: INBOX}
    steps:
      - &list {open_page: "?_task=mail&_mbox={folder}"}
      - &select {activate_target: {selector: "#messagelist tr.message", row: "{mail}"}}
      - read_target: {selector: "#message-content"}

  - name: move_mail
    description: Moves one of the latest mails in a folder to another, such as Junk, Archive or Trash.
    from: *home
    params:
      mail: *mail
      to_folder: {}
      folder: *folder
    steps:
      - *list
      - *select
      - activate_target: {selector: "#messagemenulink"}
      - activate_target: {selector: "#message-menu a.move"}
      - activate_target: {ref: "{to_folder}", selector: "#folder-selector a"}

  - name: add_contact
    description: Adds a contact to the address book.
    from: *home
    params: {first_name: {}, last_name: {}, email: {required: true}}
    steps:
      - open_page: "?_task=addressbook"
      - activate_target: {selector: ".toolbar a.create"}
      - submit_form:
          selector: ".formbuttons button.submit"
          values: {_firstname: "{first_name}", _surname: "{last_name}", "_email[]": "{email}"}
