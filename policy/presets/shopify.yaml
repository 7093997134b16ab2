# Shopify storefronts: the Ajax API and the forms that every theme shares. Paths may start with a locale.
version: 1

rules:
  # The person starts the checkout.
  - match: {action: "/**/cart", params: {checkout: "*"}}
    verdict: prepare
  - match: {selector: ".shopify-payment-button, .additional-checkout-buttons"}
    verdict: prepare
  # These change the cart, even as links.
  - match: {action: ["/**/cart/{add,change,update,clear}{,.js}", "/**/cart/*:*", "/**/discount/*"]}
    verdict: confirm

simulate:
  pass:
    - {action: "/**/account/login", method: POST}
    - {action: "/**/password", method: POST, params: {form_type: storefront_password}}

tools:
  - name: find_products
    description: Searches the catalogue, and gives the ten best matches.
    params:
      query: {required: true, description: Words to look for.}
    read:
      url: "/search/suggest.json?q={query}&resources[type]=product&resources[limit]=10"
      format: json
      each: resources.results.products
      fields: {title: title, handle: handle, price: price, available: available, url: {value: url, type: url}}

  - name: list_variants
    description: Lists a product's variants. Prices are in hundredths of the shop's currency.
    params:
      handle: {description: "The product's handle, from find_products."}
    read:
      url: "/products/{handle}.js"
      format: json
      each: variants
      fields: {title: title, price: price, available: available}

  - name: list_cart
    description: Lists what is in the cart. Prices are in hundredths of the shop's currency.
    read:
      url: /cart.js
      format: json
      each: items
      fields: {title: title, quantity: quantity, total: final_line_price, url: {value: url, type: url}}

  - name: add_to_cart
    description: Puts this product in the cart.
    match: {action: "/**/cart/add", method: POST}
