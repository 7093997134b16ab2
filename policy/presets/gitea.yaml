# Gitea. The logo's link shows where it lives.
version: 1

simulate:
  pass:
    - {action: "/**/user/login", method: POST, params: {user_name: "*", password: "*"}}

rules:
  # These links open a page or a form.
  - match:
      method: GET
      selector: ".flex-item-title a[href], .overflow-menu-items a[href], #repo-files-table a[href], a[href*='/issues/new'], a[href*='/_edit/']"
    verdict: allow
  - match: {action: ["/**/explore/repos", "/**/issues"], method: GET, params: {q: "*"}}
    verdict: allow

tools:
  - name: create_issue
    description: Opens an issue in a repository.
    from: &home ["a#navbar-logo@href"]
    params:
      repository: &repository {description: "Its name, without the owner."}
      title: {required: true}
      body: {}
      labels: {type: array}
      assignees: {type: array, description: User names.}
    steps:
      - &search {open_page: "explore/repos?q={repository}"}
      - &enter {activate_target: {ref: "{repository}", selector: ".flex-item-title a.name:last-of-type"}}
      - activate_target: {selector: ".overflow-menu-items a[href$='/issues']"}
      - activate_target: {selector: "a.button[href*='/issues/new']"}
      - submit_form:
          selector: "#new-issue button.primary"
          values: {title: "{title}", content: "{body}", label_ids: "{labels}", assignee_ids: "{assignees}"}

  - name: comment_on_issue
    description: Comments on an open issue in one of the user's repositories.
    from: *home
    params:
      issue: &issue {description: Words of its title.}
      comment: {required: true}
    steps:
      - &find {open_page: "issues?type=your_repositories&state=open&q={issue}"}
      - &open {activate_target: {ref: "{issue}", selector: "#issue-list .flex-item-title > a"}}
      - submit_form: {selector: "#comment-button", values: {content: "{comment}"}}

  - name: close_issue
    description: Closes an issue in one of the user's repositories, with a comment if one is given.
    from: *home
    params:
      issue: *issue
      comment: {}
    steps:
      - *find
      - *open
      - submit_form: {selector: "#status-button[value=close]", values: {content: "{comment}"}}

  - name: change_file
    description: Changes a file at the top of a repository, and commits it to the default branch.
    from: *home
    params:
      repository: *repository
      file: {description: Such as README.md.}
      add_line: {description: Text to add at the end.}
      old_text: {description: A passage to replace.}
      new_text: {description: "Replaces old_text or, without that, the whole file."}
      message: {}
    steps:
      - *search
      - *enter
      - activate_target: {ref: "{file}", selector: "#repo-files-table .name a"}
      - activate_target: {selector: "a[href*='/_edit/']"}
      - set_field: {ref: content, value: "{new_text}", replace: "{old_text}"}
      - set_field: {ref: content, value: "\n{add_line}", append: true}
      - submit_form: {selector: "#commit-button", values: {commit_summary: "{message}"}}

  - name: list_collaborators
    description: Lists who may work on a repository, and with which access.
    from: *home
    params:
      repository: *repository
    steps:
      - *search
      - *enter
      - activate_target: {selector: ".overflow-menu-items a[href$='/settings']"}
      - activate_target: {selector: "a[href$='/settings/collaboration']"}
      - read_target: {selector: .repo-setting-content}
