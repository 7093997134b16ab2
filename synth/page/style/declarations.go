package style

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// property is a set of CSS properties, one bit for each. Of a value, only one fact is kept: see turnsOn.
type property uint32

const (
	display property = 1 << iota
	visibility
	contentVisibility
	left
	top
	marginLeft
	marginTop
	clip
	clipPath
	opacity
	width
	height
	maxWidth
	maxHeight
	textIndent
	fontSize
	color
	// The rest hide nothing by themselves.
	overflow
	transition
	animation
	backgroundClip

	propertyCount    = iota
	hidingProperties = overflow - 1
)

var properties = map[string]property{
	"display": display, "visibility": visibility, "content-visibility": contentVisibility,
	"left": left, "top": top, "margin-left": marginLeft, "margin-top": marginTop,
	"clip": clip, "clip-path": clipPath, "opacity": opacity,
	"width": width, "height": height, "max-width": maxWidth, "max-height": maxHeight,
	"text-indent": textIndent, "font-size": fontSize, "color": color,
	"overflow": overflow, "overflow-y": overflow,
	"transition": transition, "transition-property": transition, "animation": animation, "animation-name": animation,
	"background-clip": backgroundClip, "-webkit-background-clip": backgroundClip,
}

// declarations says which properties a rule sets, which of them it turns on, and which are !important.
type declarations struct{ set, on, important property }

func (d *declarations) add(p property, value string) {
	value, _, isImportant := strings.Cut(strings.ToLower(value), "!")
	if d.important&p != 0 && !isImportant {
		return
	}
	d.set |= p
	d.on &^= p
	if turnsOn(p, strings.TrimSpace(value)) {
		d.on |= p
	}
	if isImportant {
		d.important |= p
	}
}

// turnsOn reports whether a value hides an element or, of the other properties, whether it is in use.
func turnsOn(p property, value string) bool {
	size, isLength := pixels(value)
	switch p {
	case display:
		return value == "none"
	case visibility, contentVisibility, overflow:
		return value == "hidden" || value == "collapse" || value == "clip"
	case left, top, textIndent:
		return isLength && size < -500
	case marginLeft, marginTop:
		return isLength && size <= -2000 // a smaller one may centre a box
	case clip:
		corner := strings.TrimSpace(strings.TrimPrefix(value, "rect("))
		return strings.HasPrefix(corner, "0") || strings.HasPrefix(corner, "1px")
	case clipPath:
		return value == "inset(50%)" || value == "inset(100%)"
	case color:
		return value == "transparent"
	case transition, animation:
		return value != "none"
	case backgroundClip:
		return value == "text"
	default:
		return isLength && size == 0
	}
}

// pixels reads a number or a length that does not depend on the layout.
func pixels(value string) (float64, bool) {
	digits, _ := parse.Dimension([]byte(value))
	if digits == 0 {
		return 0, false
	}
	number, err := strconv.ParseFloat(value[:digits], 64)
	switch value[digits:] {
	case "", "px":
		return number, err == nil
	case "em", "rem":
		return 16 * number, err == nil
	}
	return 0, false
}

// parseInline reads a style attribute.
func parseInline(text string) declarations {
	var declared declarations
	parser := css.NewParser(parse.NewInputString(text), true)
	for {
		kind, _, name := parser.Next()
		if kind == css.ErrorGrammar && !parser.HasParseError() {
			return declared
		}
		if property, matters := properties[string(name)]; matters && kind == css.DeclarationGrammar {
			declared.add(property, textOf(parser.Values()))
		}
	}
}
