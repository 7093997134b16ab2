# webmcpd's policy for http://127.0.0.1:44067/
# Made by `webmcpd scan` on 2027-01-02, from 8 pages. It works as it is.
# After an edit, run: webmcpd check --policy policy.yaml
version: 1

# Each entry keeps a form's tool under this name, whatever its labels come to say.
# Forms that are not listed still get tools. No verdict is set, so each submission
# is judged by its own button and values.
tools:
  # On /, /login and 6 more
  # Verdict: allow. This form only searches.
  - name: "search_products"
    # description: Say here what it is for, in your own words.
    match:
      selector: 'form[name="search"]:has([name="q"])'
      method: [GET]
      action: ["/search"]

  # On /, /search?sale=1 and 1 more
  # Verdict: allow. This form only searches.
  - name: "filter_products"
    # description: Say here what it is for, in your own words.
    match:
      selector: 'form[name="filter"]:has([name="category"]):has([name="max_price"])'
      method: [GET]
      action: ["/search"]

  # On /, /search?sale=1 and 1 more
  # Verdict: confirm. This sends a form to the site.
  - name: "add_to_cart"
    # description: Say here what it is for, in your own words.
    match:
      selector: 'form:has([name="token"]):has([name="id"]), form[name="buy"]:has([name="quantity"])'
      method: [POST]
      action: ["/cart/add"]

  # On /login
  # Verdict: prepare. This form needs a secret or a file that only the person can give.
  - name: "log_in"
    # description: Say here what it is for, in your own words.
    match:
      selector: 'form[name="login"]:has([name="username"]):has([name="password"])'
      method: [POST]
      action: ["/login"]

  # On /orders
  # Verdict: confirm. This sends a form to the site.
  - name: "cancel_order"
    # description: Say here what it is for, in your own words.
    match:
      selector: 'form:has([name="token"]):has([name="order"])'
      method: [POST]
      action: ["/orders/cancel"]

  # On /contact
  # Verdict: confirm. This sends a form to the site.
  - name: "send_message"
    # description: Say here what it is for, in your own words.
    match:
      selector: 'form[name="contact"]:has([name="name"]):has([name="email"])'
      method: [POST]
      action: ["/contact"]

# To keep agents away from part of the site:
# rules:
#   - match: {action: "/admin/**"}
#     verdict: deny

# To keep part of a page from them. Passwords, cards and tokens are withheld already.
# hide: [".customer-notes"]
