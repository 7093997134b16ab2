# Redmine. The Home link shows where it lives.
version: 1

secrets:
  fields: ["#settings_sys_api_key", "#settings_mail_handler_api_key"]

simulate:
  pass:
    - {action: "/**/login", method: POST, params: {username: "*", password: "*"}}
    - &redraws {action: ["/**/issues/new.js", "/**/issues/*/edit.js"], method: [POST, PATCH]}

rules:
  # Choosing a tracker or a status posts the form, only to have it drawn again.
  - match: *redraws
    verdict: allow
  # These links open a page or a form.
  - match: {method: GET, selector: "a.project, #main-menu a, a.new-issue, td.subject > a, #tab-content-versions a.icon-add"}
    verdict: allow
  - match: {action: "/**/issues", method: GET, params: {set_filter: "1"}}
    verdict: allow

tools:
  - name: list_issues
    description: Lists issues of all projects, open and closed, newest first.
    params:
      words: {description: Words of the subject.}
    read:
      from: &home ["#top-menu a.home@href"]
      url: "issues?set_filter=1&status_id=*&subject=~{words}"
      each: "table.issues tr.issue"
      fields: {number: td.id, project: td.project, status: td.status, subject: td.subject, assignee: td.assigned_to}

  - name: read_issue
    description: Reads one issue, with its number, description and notes. Give its number, or words of its subject.
    from: *home
    params:
      number: &number {type: integer}
      words: &words {description: One or two words of its subject.}
    steps:
      - &find {open_page: "issues?set_filter=1&status_id=*&issue_id={number}&subject=~{words}"}
      - &open {activate_target: {selector: "table.issues td.subject > a"}}
      - read_target: {selector: "#content"}

  - name: create_issue
    description: Files an issue in a project.
    from: *home
    params:
      project: &project {description: Its name.}
      subject: {required: true}
      description: {}
      tracker: {description: Such as Bug or Feature.}
      priority: &priority {description: "Such as Low, Normal or High."}
      assignee: &assignee {description: Their full name.}
    steps:
      - &projects {open_page: projects}
      - &enter {activate_target: {ref: "{project}", selector: "#content a.project, #content td.name > a"}}
      - activate_target: {selector: "#main-menu a.issues"}
      - activate_target: {selector: "#content a.new-issue"}
      - submit_form:
          selector: &save "#issue-form input[name=commit]"
          values:
            "issue[tracker_id]": "{tracker}"
            "issue[subject]": "{subject}"
            "issue[description]": "{description}"
            "issue[priority_id]": "{priority}"
            "issue[assigned_to_id]": "{assignee}"

  - name: update_issue
    description: Changes an issue, or adds a note to it. Give its number, or words of its subject.
    from: *home
    params:
      number: *number
      words: *words
      status: {description: "Such as In Progress, Resolved or Closed."}
      priority: *priority
      assignee: *assignee
      note: {}
    steps:
      - *find
      - *open
      - activate_target: {selector: "#content > .contextual > a.icon-edit"}
      - submit_form:
          selector: *save
          values:
            "issue[status_id]": "{status}"
            "issue[priority_id]": "{priority}"
            "issue[assigned_to_id]": "{assignee}"
            "issue[notes]": "{note}"

  - name: add_version
    description: Adds a version, or milestone, to a project.
    from: *home
    params:
      project: *project
      name: {required: true}
      due_date: {description: Such as 2030-12-31.}
    steps:
      - *projects
      - *enter
      - activate_target: {selector: "#main-menu a.settings"}
      - activate_target: {selector: "#tab-versions"}
      - activate_target: {selector: "#tab-content-versions a.icon-add"}
      - submit_form:
          selector: "#new_version input[name=commit]"
          values: {"version[name]": "{name}", "version[effective_date]": "{due_date}"}
