# WooCommerce: the classic templates and the Store API. It brings the WordPress preset with it.
version: 1
presets: [wordpress]

secrets:
  fields: [".wc-credit-card-form", ".wc-payment-form input[type=text]", "#key_consumer_key", "#key_consumer_secret"]
  patterns: ['\bwc_order_[A-Za-z0-9]{8,}', '\bc[ks]_[0-9a-f]{40}\b']

background:
  - &lookups {action: "/**?wc-ajax={get_refreshed_fragments,get_variation}"}
  # The checkout asks for new totals whenever an address changes.
  - {action: "/**?wc-ajax=update_order_review"}

simulate:
  pass:
    - *lookups
    - {method: POST, params: {woocommerce-login-nonce: "*", username: "*", password: "*"}, without: [action, wc-ajax, add-to-cart]}

rules:
  # The person places the order.
  - match: {selector: "#place_order, .wc-block-components-checkout-place-order-button"}
    verdict: prepare
  # These links change the cart or an order.
  - match: {params: {add-to-cart: "*"}}
    verdict: confirm
  - match: {action: ["/**?remove_item=*", "/**?undo_item=*", "/**?remove_coupon=*", "/**?cancel_order=*", "/**?order_again=*"]}
    verdict: confirm

tools:
  - name: find_products
    description: Searches the catalogue. A price of 1250 with 2 decimals is 12.50.
    params:
      query: {description: Words to look for.}
      on_sale: {type: boolean}
      page: {type: integer, description: "The page of results, from 1."}
    read:
      from: ["link[rel=EditURI]@href", "link[rel='https://api.w.org/'][href*='rest_route=']@href"]
      url: "index.php?rest_route=/wc/store/v1/products&search={query}&on_sale={on_sale}&page={page}"
      format: json
      fields:
        name: {value: name, type: html}
        url: {value: permalink, type: url}
        price: prices.price
        currency: prices.currency_code
        decimals: prices.currency_minor_unit
        in_stock: is_in_stock

  - name: add_to_cart
    description: Puts this product in the cart.
    match: {selector: "form.cart"}

  - name: update_cart
    description: Changes quantities in the cart, or applies a coupon.
    match: {selector: "form.woocommerce-cart-form"}

  - name: fill_checkout
    description: Fills in the billing and delivery details. The person pays and places the order.
    match: {selector: "form.woocommerce-checkout"}
    verdict: prepare
