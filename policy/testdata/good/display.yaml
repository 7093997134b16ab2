display:
  targets:
    - {name: newsletter, selector: "#newsletter"}
    - {name: allergens, selector: ".allergens", protected: true}
  presets:
    calm: {hide: [newsletter]}
    night: {theme: dark, text_scale: 1.25, parameters: {accent: green}}
  parameters:
    column_width: {property: --column, min: 30, max: 90, unit: ch}
    accent: {property: --accent, choices: {blue: "#0645ad", green: "rgb(0 100 0)"}}
