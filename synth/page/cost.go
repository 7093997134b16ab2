package page

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// MaxCost is the most memory that reading one page may take.
const MaxCost = 192 << 20

// The bytes that the engine holds for each part of a page, measured on pages made of that part alone.
const (
	byteCost      = 5
	elementCost   = 290
	textNodeCost  = 250
	attributeCost = 64
	// controlCost is what a form or a control takes besides being an element.
	controlCost = 400
	// valueCost is for one decoded JSON value, and an object takes an element's.
	valueCost = 48
)

// ErrTooCostly marks input past MaxCost. It is an ErrTooLarge.
var ErrTooCostly = fmt.Errorf("%w: reading it would take more than %d MB", ErrTooLarge, MaxCost>>20)

// Cost estimates generously the memory that reading a document takes, without parsing it.
func Cost(body []byte) int { return 4 * DataCost(body) }

// DataCost estimates the memory that decoding JSON or XML takes. HTML takes no less.
func DataCost(body []byte) int {
	count := func(mark byte) int { return bytes.Count(body, []byte{mark}) }
	return byteCost*len(body) + elementCost*(count('<')/2+count('{')) + valueCost*(count(',')+count('['))
}

// Cost estimates the memory that the snapshot's page takes, without building it.
func (s *Snapshot) Cost() int {
	const elementHeader = 4 // number, tag, flags and attribute count
	var count parts
	text := func(index int32) string {
		if index < 0 || int(index) >= len(s.Strings) {
			return ""
		}
		return s.Strings[index]
	}
	for at := 0; at < len(s.Tree); at++ {
		switch item := s.Tree[at]; {
		case item < 0:
			count.textNodes++
			count.bytes += len(text(-1 - item))
		case item > 0 && at+elementHeader <= len(s.Tree):
			attributes := min(max(int(s.Tree[at+3]), 0), len(s.Tree))
			count.addElement(text(s.Tree[at+1]), attributes)
			at += elementHeader + 2*attributes - 1
		}
	}
	return count.cost()
}

// parts counts what a page is made of.
type parts struct {
	bytes, elements, textNodes, attributes, controls int
}

func (p *parts) addElement(tag string, attributes int) {
	p.elements++
	p.attributes += attributes
	if isFormPart(tag) {
		p.controls++
	}
}

func (p parts) cost() int {
	nodes := elementCost*p.elements + textNodeCost*p.textNodes
	return byteCost*p.bytes + nodes + attributeCost*p.attributes + controlCost*p.controls
}

func isFormPart(tag string) bool {
	switch tag {
	case "form", "input", "select", "textarea", "button":
		return true
	}
	return false
}

// HeldSize estimates the memory that the decoded snapshot itself holds.
func (s *Snapshot) HeldSize() int {
	const overhead, stringHeader = 1 << 10, 32
	states, _ := json.Marshal(s.States) // they were decoded from JSON
	size := overhead + len(s.URL) + len(s.Title) + len(s.Prefix) + 4*cap(s.Tree) + 2*len(states)
	for _, text := range s.Strings {
		size += stringHeader + len(text)
	}
	return size
}
