package page

import (
	"bytes"
	"fmt"
)

// MaxCost is the most memory that reading one page may take.
const MaxCost = 192 << 20

// The bytes that the engine holds for each part of a page, measured on pages made of that part alone.
const (
	textCost      = 4
	elementCost   = 340
	attributeCost = 64
	// controlCost is what a form or a control takes besides being an element.
	controlCost = 1000
)

var errTooCostly = fmt.Errorf("%w: reading it would take more than %d MB", ErrTooLarge, MaxCost>>20)

// Cost estimates the memory that reading an HTML, XML or JSON document takes, without parsing it.
func Cost(body []byte) int {
	tags := bytes.Count(body, []byte("<"))
	values := bytes.Count(body, []byte(",")) + bytes.Count(body, []byte("="))
	return 4*textCost*len(body) + 2*elementCost*tags + attributeCost*values
}

// parts counts what a page is made of.
type parts struct {
	text, elements, attributes, controls int
}

func (p parts) cost() int {
	return textCost*p.text + elementCost*p.elements + attributeCost*p.attributes + controlCost*p.controls
}

func isFormPart(tag string) bool {
	switch tag {
	case "form", "input", "select", "textarea", "button":
		return true
	}
	return false
}
