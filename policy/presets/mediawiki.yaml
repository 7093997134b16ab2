# MediaWiki. The search form's action shows where index.php and api.php live, also with short URLs.
version: 1

hide: ["#antispam-container"]

background:
  - &lookups
    action: "/**/api.php"
    params: {action: [query, parse, opensearch, compare, expandtemplates]}
  # The editor has its text parsed ahead of a save, and stores nothing.
  - {action: "/**/api.php", params: {action: stashedit}}

simulate:
  pass:
    - *lookups
    - {method: POST, params: {wpLoginToken: "*", wpName: "*", wpPassword: "*", authAction: login}, without: [action, token]}

rules:
  # Previews are POSTs that save nothing.
  - match: {selector: "form#editform", params: {wpPreview: "*"}, without: [wpSave]}
    verdict: allow
  - match: {selector: "form#editform", params: {wpDiff: "*"}, without: [wpSave]}
    verdict: allow
  # These links open a page or a form, and change nothing.
  - match: {action: "/**", method: GET, selector: "body.mediawiki a", params: {action: [edit, history, info]}, without: ["*token*"]}
    verdict: allow
  - match: {action: "/**/index.php", method: GET, params: {title: "Special:MovePage"}, without: [action]}
    verdict: allow

tools:
  - name: search_wiki
    description: Searches the text of every article, and gives the passages that match.
    params:
      query: {required: true, description: Words that must all appear. Use one or two.}
      offset: {type: integer, description: How many results to skip.}
    read:
      from: &script ["form#searchform@action", "link[rel=EditURI]@href"]
      url: "index.php?title=Special:Search&fulltext=1&search={query}&offset={offset}"
      each: "li.mw-search-result"
      fields: {title: ".mw-search-result-heading a", url: ".mw-search-result-heading a@href", text: ".searchresult"}

  - name: list_recent_changes
    description: Lists the latest 50 changes to the wiki, newest first.
    params:
      user: {description: Only changes by this user.}
    read:
      from: *script
      url: "api.php?action=query&format=json&list=recentchanges&rclimit=50&rcprop=title%7Cuser%7Ctimestamp%7Ccomment&rcuser={user}"
      format: json
      each: query.recentchanges
      fields: {title: title, user: user, time: timestamp, summary: comment}

  - name: edit_page
    description: Edits this wiki page. Read the text first to keep what is there.
    match: {selector: "form#editform"}
    params:
      wpTextbox1: {name: text, description: The whole text in wiki markup. It replaces what is there.}
      wpSummary: {name: summary, description: "What changed, for the history."}
      wpMinoredit: {name: minor}
      wpWatchthis: {name: watch}
      wpAntispam: {drop: true}

  - name: save_preferences
    description: Changes the user's preferences. Give only those to change, and submit to save them in the same call.
    match: {selector: "form#mw-prefs-form"}
    params:
      wptimecorrection: {name: time_zone, description: A zone such as Europe/Berlin.}
      wplanguage: {name: language}
      wprealname: {name: real_name}
      wpnickname: {name: signature}

  - name: change_wiki_page
    description: Changes or creates any wiki page, and saves it.
    from: *script
    params:
      page: {required: true, description: Its title.}
      add_line: {description: Text to add at the end.}
      old_text: {description: A passage to replace.}
      new_text: {description: "Replaces old_text or, without that, the whole page."}
      summary: {}
    steps:
      - open_page: "index.php?title={page}&action=edit"
      - set_field: {selector: "#wpTextbox1", value: "{new_text}", replace: "{old_text}"}
      - set_field: {selector: "#wpTextbox1", value: "\n{add_line}", append: true}
      - submit_form: {selector: "[name=wpSave]", values: {wpSummary: "{summary}"}}

  - name: move_wiki_page
    description: Gives a page another title in its namespace.
    from: *script
    params:
      page: {required: true}
      new_title: {required: true}
      leave_redirect: {type: boolean}
      reason: {}
    steps:
      - open_page: "index.php?title=Special:MovePage&target={page}"
      - submit_form:
          selector: "[name=wpMove]"
          values: {wpNewTitleMain: "{new_title}", wpReason: "{reason}", wpLeaveRedirect: "{leave_redirect}"}

  - name: change_preferences
    description: Changes the user's own preferences, from any page.
    from: *script
    params:
      time_zone: {description: Such as Europe/Berlin.}
      real_name: {}
      signature: {}
    steps:
      - open_page: "index.php?title=Special:Preferences"
      - submit_form:
          selector: "#prefcontrol button, button#prefcontrol"
          values: {wptimecorrection: "{time_zone}", wprealname: "{real_name}", wpnickname: "{signature}"}
