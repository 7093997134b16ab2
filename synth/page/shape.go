package page

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var shapeNames = map[string]string{"rect": "rectangle", "circle": "circle", "ellipse": "ellipse", "polygon": "polygon", "line": "line", "path": "shape"}

// appearance describes a patch of colour or a part of a drawing, such as "red circle, 20x20 at 35,60".
func (e *Element) appearance() string {
	e = e.partWith(drawnColour)
	shape := shapeNames[e.Tag]
	if e.Tag == "polygon" && len(strings.FieldsFunc(e.Attr("points"), isPointSeparator)) == 6 {
		shape = "triangle"
	}
	look := Squeeze(colourName(e.Attr(drawnColour)) + " " + e.colourCode() + " " + shape)
	if look != "" && e.Has(drawnSize) {
		return look + ", " + e.Attr(drawnSize)
	}
	return look
}

var hexColour = regexp.MustCompile(`#[[:xdigit:]]{6}\b`)

// colourCode returns the exact colour that the markup gives a swatch, since a palette has several reds.
func (e *Element) colourCode() string {
	if !e.Has(drawnColour) || e.isShape() || strings.Contains(e.Attr("title"), "#") {
		return ""
	}
	return hexColour.FindString(e.Attrs("data-color", "data-colour", "data-value", "style"))
}

func isPointSeparator(r rune) bool { return r == ',' || unicode.IsSpace(r) }

// nameInDiagram gives the largest shape of a labelled group its label, and calls the others parts of it.
func (e *Element) nameInDiagram() string {
	if !e.isShape() {
		return ""
	}
	group := e.Closest(func(a *Element) bool { return a.Tag == "svg" || a.Tag == "g" && a.Text() != "" })
	if group == nil || group.Tag != "g" || group.size > maxButtonSize {
		return ""
	}
	label := cmp.Or(group.Find(Tagged("text")), group).Text()
	if group.Find(func(d *Element) bool { return d.area() > e.area() }) == nil {
		return label
	}
	return cmp.Or(e.markupName(), e.appearance()) + " of " + label
}

func (e *Element) area() int {
	var width, height int
	_, _ = fmt.Sscanf(e.Attr(drawnSize), "%dx%d", &width, &height) // what is no shape has none
	return width * height
}
