# WooCommerce: the classic templates, the cart and checkout blocks, and the Store API. It brings the WordPress preset with it.
version: 1
presets: [wordpress]

secrets:
  fields: [".wc-credit-card-form", ".wc-payment-form input[type=text]", "#key_consumer_key", "#key_consumer_secret"]
  patterns: ['\bwc_order_[A-Za-z0-9]{8,}', '\bc[ks]_[0-9a-f]{40}\b']

background:
  - &lookups {action: "/**?wc-ajax={get_refreshed_fragments,get_variation}"}
  # The checkout asks for new totals whenever an address changes.
  - {action: "/**?wc-ajax=update_order_review"}
  # The blocks do the same. A batch is not exempt, since it may also change the cart.
  - {action: ["/**/wc/store/v1/cart/update-customer", "/**?rest_route=/wc/store/v1/cart/update-customer"], method: POST}

simulate:
  pass:
    - *lookups
    - {method: POST, params: {woocommerce-login-nonce: "*", username: "*", password: "*"}, without: [action, wc-ajax, add-to-cart]}

rules:
  # The person places the order.
  - match: {selector: "#place_order, .wc-block-components-checkout-place-order-button, .wc-block-components-express-payment"}
    verdict: prepare
  # With this parameter, the checkout block only saves a choice and asks for new totals.
  - match:
      action: ["/**/wc/store/{v1/,}checkout", "/**/wc/store/{v1/,}checkout/*", "/**?rest_route=/wc/store/*checkout*"]
      method: POST
      without: [__experimental_calc_totals]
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
      from: &site ["link[rel=EditURI]@href", "link[rel='https://api.w.org/'][href*='rest_route=']@href"]
      url: "index.php?rest_route=/wc/store/v1/products&search={query}&on_sale={on_sale}&page={page}"
      format: json
      fields:
        name: {value: name, type: html}
        url: {value: permalink, type: url}
        price: prices.price
        currency: prices.currency_code
        decimals: prices.currency_minor_unit
        in_stock: is_in_stock

  - name: list_cart
    description: Lists what is in the cart. A total of 1250 with 2 decimals is 12.50.
    read:
      from: *site
      url: "index.php?rest_route=/wc/store/v1/cart/items"
      format: json
      fields:
        name: {value: name, type: html}
        quantity: quantity
        total: totals.line_total
        currency: totals.currency_code
        decimals: totals.currency_minor_unit

  - name: add_to_cart
    description: Puts this product in the cart.
    match: {selector: "form.cart"}

  - name: update_cart
    description: Changes quantities in the cart, or applies a coupon.
    match: {selector: "form.woocommerce-cart-form"}

  # The cart block has no form.
  - name: set_cart_quantity
    description: Changes how many of a product are in the cart.
    from: &cart [".wc-block-cart__submit-button@href"]
    params:
      product: &product {required: true, description: Its name in the cart.}
      quantity: {type: integer, required: true}
    steps:
      - set_field: {selector: ".wc-block-components-quantity-selector__input", row: "{product}", value: "{quantity}"}

  - name: remove_from_cart
    description: Takes a product out of the cart.
    from: *cart
    params:
      product: *product
    steps:
      - activate_target: {selector: ".wc-block-cart-item__remove-link", row: "{product}"}

  - name: apply_coupon
    description: Applies a coupon to the cart.
    match: {selector: "form.wc-block-components-totals-coupon__form"}

  - name: fill_checkout
    description: Fills in the billing and delivery details. The person pays and places the order.
    match: {selector: "form.woocommerce-checkout, form.wc-block-checkout__form"}
    verdict: prepare
