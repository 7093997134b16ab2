# WordPress: the public site, wp-admin's lists and settings, and the classic editor.
version: 1

# Data that the lists keep for Quick Edit, post passwords included.
hide: ["#the-list div.hidden[id^=inline_]", "#new-application-password-value"]

secrets:
  fields: ["input[name=post_password]", "input[name=mailserver_pass]"]

background:
  - action: "/**/wp-admin/admin-ajax.php"
    method: POST
    params:
      action: [heartbeat, closed-postboxes, hidden-columns, wp-remove-post-lock, wp-link-ajax, query-attachments, get-comments]
    without: ["data[wp_autosave]*"]

simulate:
  pass:
    - {action: "/**/wp-login.php", method: POST, params: {log: "*", pwd: "*"}, without: [action]}
    - action: "/**/wp-admin/admin-ajax.php"
      method: POST
      params: {action: [wp-link-ajax, query-attachments, get-comments, wp-remove-post-lock]}
    # A list's search and filters carry the token of its bulk actions.
    - action: "/**/wp-admin/{edit,edit-comments,users,upload}.php"
      method: GET
      params: {action: "-1", action2: "-1"}
      without: ["delete_all*", "doaction", "changeit*", "bulk_edit", "found_post_id", "detach"]

rules:
  # These run whatever code is saved or uploaded, so the person presses the button.
  - match: {action: "/**/wp-admin/{theme,plugin}-editor.php", method: POST}
    verdict: prepare
  - match: {action: "/**/wp-admin/admin-ajax.php", params: {action: edit-theme-plugin-file}}
    verdict: prepare
  - match: {path: "/**/wp-admin/{theme,plugin}-editor.php", selector: "form#template [type=submit]"}
    verdict: prepare
  # Opening an editor changes no content.
  - match: {action: "/**/wp-admin/post.php", method: GET, params: {action: edit}, without: ["*nonce*", "get-post-lock", "deletepost"]}
    verdict: allow
  - match: {action: "/**/wp-admin/{post-new,edit-tags}.php", method: GET, without: ["*nonce*", "action*", "delete*"]}
    verdict: allow

tools:
  - name: list_posts
    description: Lists posts, drafts included, with the address at which each is edited.
    params:
      search: {description: Words in the title or text.}
      status: {enum: [publish, draft, pending, future, private, trash]}
      page: {type: integer, description: "The page of the list, from 1."}
    read:
      from: &posts ["#adminmenu a[href$='edit.php']@href", "#wp-admin-bar-new-post > a@href"]
      url: "../wp-admin/edit.php?s={search}&post_status={status}&paged={page}"
      each: "#the-list > tr[id^=post-]"
      fields: &post
        title: ".row-title, .column-title > strong > span:first-child"
        state: ".post-state"
        date: ".column-date"
        edit_url: "a.row-title@href"

  - name: list_pages
    description: Lists pages, drafts included, with the address at which each is edited.
    params:
      search: {description: Words in the title or text.}
      page: {type: integer, description: "The page of the list, from 1."}
    read:
      from: ["#adminmenu a[href$='edit.php?post_type=page']@href", "#wp-admin-bar-new-page > a@href"]
      url: "../wp-admin/edit.php?post_type=page&s={search}&paged={page}"
      each: "#the-list > tr[id^=post-]"
      fields: *post

  - name: find_published_posts
    description: Searches published posts from any page, newest first if no words are given.
    params:
      query: {description: Words to look for.}
      page: {type: integer, description: "The page of results, from 1."}
    read:
      from: ["link[rel=EditURI]@href", "link[rel='https://api.w.org/'][href*='rest_route=']@href"]
      url: "index.php?rest_route=/wp/v2/posts&_fields=title,link,date,excerpt&search={query}&page={page}"
      format: json
      fields:
        title: {value: title.rendered, type: html}
        url: link
        date: date
        excerpt: {value: excerpt.rendered, type: html}

  - name: edit_post
    description: Changes this post's title or text. Give submit to save it in the same call.
    match: {selector: "form#post", params: {action: editpost}}
    params:
      post_title: {name: title}
      content: {description: "The whole text, as plain text or HTML. It replaces what is there."}
      excerpt: {description: A short summary.}

  - name: manage_posts
    description: Applies a bulk action, such as moving to the trash, to posts in this list. Give posts, action and submit "Apply" in one call.
    match: {path: "/**/wp-admin/edit.php", selector: "form#posts-filter"}
    params:
      "post[]": {name: posts, description: The posts to act on.}
      action: {description: The bulk action.}
      s: {name: search, description: Words to search the list for.}
      action2: {drop: true}
      paged: {drop: true}

  - name: moderate_comments
    description: Approves, marks as spam or trashes comments in this list. Give comments, action and submit "Apply" in one call.
    match: {path: "/**/wp-admin/edit-comments.php", selector: "form#comments-form"}
    params:
      "delete_comments[]": {name: comments, description: The comments to act on.}
      action: {description: The bulk action.}
      s: {name: search, description: Words to search the list for.}
      action2: {drop: true}
      paged: {drop: true}

  - name: save_general_settings
    description: Changes the site's general settings. Give only those to change, and submit to save them in the same call.
    match: {action: "/**/wp-admin/options.php", params: {option_page: general}}
    params:
      blogname: {name: site_title}
      blogdescription: {name: tagline}
      timezone_string: {name: timezone, description: "A city such as Berlin, or an offset such as UTC+2."}
      start_of_week: {name: week_starts_on}
      date_format: {description: How dates are shown.}
      time_format: {description: How times are shown.}
      # A wrong address locks everybody out.
      siteurl: {drop: true}
      home: {drop: true}

  - name: post_comment
    description: Writes a public comment on this post.
    match: {action: "/**/wp-comments-post.php"}
    params:
      comment: {description: The comment's text.}
      author: {name: name}
      email: {description: It is not published.}
      url: {name: website}

  - name: list_users
    description: Lists users, with their email addresses and roles.
    params:
      search: {}
    read:
      from: ["#adminmenu a[href$='users.php']@href", "#wp-admin-bar-new-user > a@href"]
      url: "../wp-admin/users.php?s={search}"
      each: "#the-list > tr[id^=user-]"
      fields: {login: ".column-username strong", email: ".column-email", role: ".column-role"}

  - name: create_post
    description: Writes a new post, where the site uses the classic editor.
    from: *posts
    params:
      title: {required: true}
      content: {}
      button: {enum: [Save Draft, Publish], default: Save Draft}
    steps:
      - open_page: ../wp-admin/post-new.php
      - submit_form: {ref: "{button}", selector: "#save-post, #publish", values: {post_title: "{title}", content: "{content}"}}

  - name: update_post
    description: Changes any post's title or text, where the site uses the classic editor. A draft stays one.
    from: *posts
    params:
      post: &title {description: Its title.}
      new_title: {}
      content: {description: It replaces the whole text.}
    steps:
      - &search {open_page: "../wp-admin/edit.php?s={post}"}
      - activate_target: {ref: "{post}", selector: a.row-title}
      - submit_form: {selector: "#save-post, #publish[name=save]", values: {post_title: "{new_title}", content: "{content}"}}

  - name: trash_post
    description: Moves a post to the trash.
    from: *posts
    params:
      post: *title
    steps:
      - *search
      - activate_target: {selector: "#the-list .trash a.submitdelete", row: "{post}"}

  - name: add_category
    description: Adds a category of posts.
    from: *posts
    params:
      name: {required: true}
      parent: {}
    steps:
      - open_page: ../wp-admin/edit-tags.php?taxonomy=category
      - submit_form: {selector: "#addtag #submit", values: {tag-name: "{name}", parent: "{parent}"}}
