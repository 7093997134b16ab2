# The demo's task tools. The console's Record button makes more like them.
tools:
  - name: buy_product
    description: Finds a product and puts it in the cart.
    params:
      product: {required: true, description: "Its name, such as Green Desk Lamp."}
      quantity: {type: integer, default: 1}
    steps:
      - open_page: {url: "/search?q={product}"}
      - activate_target: {ref: "{product}"}
      - submit_form: {ref: Add to cart, values: {Quantity: "{quantity}"}}
