# DokuWiki. Forms are matched by id and parameters, which URL rewriting leaves alone.
version: 1

secrets:
  fields: ["#dw__configform input[name$='pass]']", "#dw__configform input[name*=secret]"]

background:
  # A lock request that carries text saves a draft, so it is not exempt.
  - action: "/**/lib/exe/ajax.php"
    params: {call: [qsearch, suggestions, index, linkwiz, medians, medialist, mediadetails, lock]}
    without: [wikitext]

simulate:
  pass:
    - {method: POST, params: {do: login, u: "*", p: "*"}, without: [call]}
    - {action: "/**/lib/exe/ajax.php", params: {call: [qsearch, suggestions, index, linkwiz, medians, medialist, mediadetails]}}

rules:
  # These are POST forms that only show something.
  - match: {selector: "form.btn_secedit", params: {do: edit}}
    verdict: allow
  - match: {selector: "form#page__revisions", params: {"do[diff]": "*"}}
    verdict: allow
  # A user's link carries a token, and only opens their form.
  - match: {selector: "#user__manager .user_info a", method: GET, params: {page: usermanager}}
    verdict: allow

tools:
  - name: search_wiki
    description: Searches the text of every page, and gives the passages that match.
    params:
      query: {required: true, description: "Words that must all appear. Use one or two; end a word with * to match its beginning."}
    read:
      from: &home ["link[rel=start]@href", "#dw__search@action"]
      url: "doku.php?do=search&q={query}"
      each: ".search_quickresult li, .search_fullpage_result"
      fields: {page: a, url: "a@href", text: ".snippet"}

  - name: list_wiki_pages
    description: Lists the pages and namespaces at the top of the wiki, or inside one namespace.
    params:
      namespace: {description: "Such as projects or projects:2024."}
    read:
      from: *home
      url: "doku.php?do=index&idx={namespace}"
      each: "#index__tree li > div.li"
      fields: {page: "a.wikilink1@title", namespace: "a.idx_dir@title", url: "a@href"}

  - name: edit_page
    description: Edits this wiki page. Read the text first to keep what is there. Saving empty text deletes the page.
    match: {selector: "form#dw__editform"}
    params:
      wikitext: {name: text, description: The whole text in DokuWiki syntax. It replaces what is there.}
      summary: {description: "What changed, for the history."}
      minor: {description: The change is a minor one.}

  - name: save_wiki_settings
    description: Changes the wiki's main settings. Give only those to change, and submit to save them in the same call.
    match: {selector: "form#dw__configform"}
    params:
      "config[title]": {name: wiki_title, description: The wiki's name.}
      "config[tagline]": {name: tagline}
      "config[start]": {name: start_page}
      "config[lang]": {name: language, description: A code such as en or de.}

  - name: change_wiki_page
    description: Changes or creates any wiki page, and saves it.
    from: *home
    params:
      page: {required: true, description: "Its id, such as projects:plan."}
      add_line: {description: Text to add at the end.}
      old_text: {description: A passage to replace.}
      new_text: {description: "Replaces old_text or, without that, the whole page."}
      summary: {}
    steps:
      - open_page: "doku.php?id={page}&do=edit"
      - set_field: {selector: "#wiki__text", value: "{new_text}", replace: "{old_text}"}
      - set_field: {selector: "#wiki__text", value: "\n{add_line}", append: true}
      - submit_form: {selector: "#edbtn__save", values: {summary: "{summary}"}}

  - name: change_wiki_settings
    description: Changes the wiki's title or other main settings, from any page.
    from: &admin ["a[href*='do=admin']@href"]
    params: {title: {}, tagline: {}, start_page: {}}
    steps:
      - open_page: "?do=admin&page=config"
      - submit_form:
          selector: "#dw__configform button[type=submit]"
          values: {"config[title]": "{title}", "config[tagline]": "{tagline}", "config[start]": "{start_page}"}

  - name: change_user
    description: Changes a user's real name, email address or groups.
    from: *admin
    params:
      login: {required: true}
      real_name: {}
      email: {}
      groups: {description: "All of them, with commas."}
    steps:
      - open_page: "?do=admin&page=usermanager"
      - activate_target: {ref: "{login}", selector: "#user__manager .user_info a"}
      - submit_form:
          selector: "button[name='fn[modify]']"
          values: {username: "{real_name}", usermail: "{email}", usergroups: "{groups}"}
