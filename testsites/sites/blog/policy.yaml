version: 1
hide: [".fee"]
public: ["/", "/posts/*", "/{talks,about,portfolio}", "/{feed,sitemap}.xml", "/portfolio.json"]

tools:
  - name: search_posts
    description: Searches the titles and summaries of the blog's posts.
    params:
      query: {description: Words that must all appear., required: true, search: [title, summary]}
    read:
      url: /feed.xml
      format: feed
      fields: {title: title, url: url, date: date, summary: summary}

  - name: list_pages
    description: Lists the addresses in the sitemap.
    params:
      query: {description: Words in the address., search: title}
    read:
      url: /sitemap.xml
      format: sitemap
      fields: {title: title, url: url}

  - name: list_upcoming_talks
    description: Lists the talks that are still to come.
    read:
      url: /talks
      each: .talk
      fields: {title: h2, date: "time@datetime", place: .place}
      upcoming: date

  - name: get_contact_card
    description: Gives the studio's name, email address and town.
    read:
      url: /about
      format: jsonld
      each: Organization
      fields: {name: name, email: email, town: address.addressLocality}

  - name: list_projects
    description: Lists the portfolio.
    params:
      platform: {enum: [iOS, Android, Web], equals: platforms}
    read:
      url: /portfolio.json
      format: json
      each: projects
      fields:
        name: name
        year: year
        platforms: {value: platforms, all: true}

  - name: draft_message
    description: Fills in the contact form. The person reads it and sends it.
    match: {path: /contact, selector: "form#contact"}
    verdict: prepare
    params:
      f1: {name: name}
      f2: {name: email}
      f3: {name: message}
      f4: {fixed: An agent}
