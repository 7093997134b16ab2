package shim

import _ "embed" // for the stylesheets

var (
	//go:embed src/ui/palette.css
	palette string
	//go:embed src/ui/controls.css
	controls string
)

// Theme returns the stylesheet that makes a page of our own look like the approval panel.
func Theme() string { return palette + controls }
