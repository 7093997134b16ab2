package page

import (
	"slices"
	"strings"

	"webmcpd/safety/words"
)

// stateWords maps the last word of a class to the state that it shows.
var stateWords = map[string]string{
	"selected": "selected", "active": "active", "current": "selected", "chosen": "selected", "checked": "checked",
	"starred": "starred", "flagged": "flagged", "pinned": "pinned", "liked": "liked", "favorited": "starred",
	"unread": "unread", "unseen": "unread", "completed": "done", "done": "done", "disabled": "disabled",
	"on": "on", "off": "off", "pressed": "on", "toggled": "on", "clicked": "on",
	"expanded": "expanded", "collapsed": "collapsed",
}

// ariaStates gives the state for each value of an attribute.
var ariaStates = map[string]map[string]string{
	"aria-selected": {"true": "selected"},
	"aria-current":  {"true": "selected", "page": "selected", "step": "selected", "location": "selected", "date": "selected"},
	"aria-pressed":  {"true": "on", "false": "off"},
	"aria-checked":  {"true": "checked"},
	"aria-expanded": {"true": "expanded", "false": "collapsed"},
	"aria-sort":     {"ascending": "ascending", "descending": "descending"},
	"data-state":    {"on": "on", "off": "off", "active": "selected", "checked": "checked", "selected": "selected"},
	"data-selected": {"": "selected", "true": "selected"},
	"data-active":   {"": "selected", "true": "selected"},
}

// States returns what a person sees of a control's or a row's condition, such as "selected" or "unread".
func (e *Element) States() []string {
	states := e.DeclaredStates()
	if len(states) > 0 || !e.Page.Live {
		return states
	}
	if e.wrappers(func(a *Element) bool { return a.Is(Highlighted) }) {
		states = append(states, "highlighted")
	}
	if e.isBolderThanNeighbour() {
		states = append(states, "bold")
	}
	if colour := e.distinctColour(); colour != "" {
		states = append(states, colour)
	}
	return states
}

// DeclaredStates returns the states that attributes and classes give e, its wrapper or its icon.
func (e *Element) DeclaredStates() []string {
	var states []string
	collect := func(part *Element) bool {
		states = part.appendOwnStates(states)
		return false
	}
	e.wrappers(collect)
	if e.size > 1 && e.size <= 4 && e.IsAction() {
		for _, part := range e.Descendants() {
			if part.Visibility == e.Visibility && !part.IsAction() {
				collect(part)
			}
		}
	}
	if e.Role == "menuitem" && e.Has("aria-haspopup") && e.Attr("aria-haspopup") != "false" {
		states = append(states, "has submenu")
	}
	if e.Tag == "summary" && e.Parent.Has("open") {
		states = append(states, "expanded")
	}
	if len(states) > 0 && e.Role == "button" {
		// The class of "Show unread" says what it does, not how it is.
		name := words.Split(e.Name())
		states = slices.DeleteFunc(states, func(state string) bool { return e.HasAttrWord("class", state) && slices.Contains(name, state) })
	}
	slices.Sort(states)
	return slices.Compact(states)
}

// wrappers reports whether e, or an element that holds nothing else to be seen, passes the test.
func (e *Element) wrappers(test func(*Element) bool) bool {
	for steps := 0; !test(e); steps++ {
		outer := e.Parent
		isTooFar := outer == nil || steps == 2
		if isTooFar || outer.boundsRows() || outer.size > maxRowSize || !outer.holdsOnly(e) {
			return false
		}
		e = outer
	}
	return true
}

func (e *Element) holdsOnly(inner *Element) bool {
	for text, child := range e.Content() {
		isOther := child != nil && child != inner && child.Visibility <= inner.Visibility
		if isOther || strings.TrimSpace(text) != "" {
			return false
		}
	}
	return true
}

func (e *Element) appendOwnStates(states []string) []string {
	for _, attribute := range e.Node.Attr {
		if state := ariaStates[attribute.Key][attribute.Val]; state != "" {
			states = append(states, state)
		}
	}
	for class := range strings.FieldsSeq(e.Attr("class")) {
		state := stateOfClass(class)
		// What ARIA says outranks a class, which may be left over or mean something else.
		isDisclosure := state == "expanded" || state == "collapsed"
		isDeclared := isDisclosure && e.Has("aria-expanded") || state == "selected" && e.Has("aria-selected")
		if state != "" && !isDeclared {
			states = append(states, state)
		}
	}
	return states
}

// stateOfClass reads classes such as "is-active" and "row--unread", but not "not-selected", "hover:active" or "updated_on".
func stateOfClass(class string) string {
	if strings.ContainsAny(class, ":[") {
		return ""
	}
	parts := words.Split(class)
	if len(parts) == 0 {
		return ""
	}
	last, before := parts[len(parts)-1], parts[:len(parts)-1]
	state := stateWords[last]
	if state == "" || len(before) == 0 {
		return state
	}
	isDenied := slices.ContainsFunc(before, func(word string) bool { return slices.Contains(notStates, word) })
	isPreposition := (last == "on" || last == "off") && !slices.Contains([]string{"is", "toggle", "switch", "star", "state"}, before[len(before)-1])
	if isDenied || isPreposition {
		return ""
	}
	return state
}

// notStates are the words that turn a state into its opposite, a command or a style.
var notStates = strings.Fields("not no non un has hover focus mark show hide clear delete remove filter select text bg border fill stroke enter leave")

// isBolderThanNeighbour reports a row with bold words where another has none, as unread mail has.
func (e *Element) isBolderThanNeighbour() bool {
	hasBold := func(row *Element) bool {
		return slices.ContainsFunc(row.Subtree(), func(d *Element) bool { return d.Is(Bold) && d.Visibility == Visible && d.Text() != "" })
	}
	if e.size > maxRowSize || !e.Is(Block) || !hasBold(e) || e.HeaderRow() == e {
		return false
	}
	return e.hasNeighbour(func(other *Element) bool { return e.IsLike(other) && other.size == e.size && !hasBold(other) })
}

// distinctColour names the colour of a row's icon, if the same icon in a row nearby has another. That is how many sites show a star as set.
func (e *Element) distinctColour() string {
	inkOf := func(icon *Element) string { return colourName(icon.partWith(drawnInk).Attr(drawnInk)) }
	colour := inkOf(e)
	if colour == "" || e.size > 4 {
		return ""
	}
	row := e.Row()
	if row == nil {
		return ""
	}
	differs := row.hasNeighbour(func(other *Element) bool {
		return other.Find(func(twin *Element) bool {
			return twin.IsAction() && inkOf(twin) != colour && twin.ShownName() == e.ShownName()
		}) != nil
	})
	if !differs {
		return ""
	}
	return colour
}
