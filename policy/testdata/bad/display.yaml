display:
  targets:
    - {name: news letter, selector: "#newsletter"}
  presets:
    night:
      theme: drak
      text_scale: 1,5
    huge:
      text_scale: 12
      parameters:
        width: 500
        colour: red
  parameters:
    width: {property: --column, min: 30, max: 90, unit: "ch;"}
    gap: {property: gap}
    accent: {property: --accent, choices: {blue: "blue; color: red"}}
