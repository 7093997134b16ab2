package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// maxButtonSize tells something that is clicked from a container that listens for its contents.
const maxButtonSize = 30

// IsAction reports whether e is something that a person clicks.
func (e *Element) IsAction() bool { return e.Is(clickable) || e.isDeclaredAction() }

func (e *Element) isDeclaredAction() bool {
	switch e.Role {
	case "link", "button", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem":
		return true
	case "option":
		return e.Tag != "option"
	}
	return e.IsLink() || e.Tag == "button" && !e.IsControl()
}

// IsWrapper reports whether e holds links, buttons or fields and has no words of its own. A click on one of those reaches e too.
func (e *Element) IsWrapper() bool { return e.holdsOnlyControls() && !e.IsCanvasObject() }

func (e *Element) holdsOnlyControls() bool {
	isOperable := func(d *Element) bool { return d.IsAction() || d.IsControl() || d.Tag == "label" }
	isHidden := func(d *Element) bool { return d.Visibility > e.Visibility }
	if e.Find(func(d *Element) bool { return isOperable(d) && !isHidden(d) }) == nil {
		return false
	}
	return !strings.ContainsFunc(e.TextWithout(func(d *Element) bool { return isOperable(d) || isHidden(d) }), IsAlphanumeric)
}

// IsCanvasObject reports a thing that a click selects as a whole, although it consists of controls, as a table on a slide does.
func (e *Element) IsCanvasObject() bool {
	if e.size < 3 || !e.isMarkedForClicks() || e.isDeclaredAction() || !e.holdsOnlyControls() {
		return false
	}
	first := e.Find((*Element).IsOperable)
	return first != nil && e.Find(func(d *Element) bool { return d.IsOperable() && !first.Contains(d) }) != nil
}

// isMarkedForClicks reports the two signs that together rule out a container that only listens for its contents.
func (e *Element) isMarkedForClicks() bool {
	return e.Is(Pointer) && e.size <= maxRowSize && slices.ContainsFunc(e.Node.Attr, isHandlerAttribute)
}

// findClickables flags what takes clicks although no tag or role says so.
func (p *Page) findClickables() {
	var found []*Element
	var outermost *Element
	for _, e := range p.Elements {
		if outermost != nil && !outermost.Contains(e) {
			outermost = nil
		}
		isInnerButton := outermost != nil && e.looksLikeButton()
		hasSign := e.hasOwnHandler() || e.showsHand() || e.isDelegatedItem() || isInnerButton
		if hasSign && e.mayBeClickable() && !e.isPartOfControl() {
			e.Flags |= clickable
			found = append(found, e)
		}
		if outermost == nil && e.Is(clickable|Pointer) {
			outermost = e
		}
	}
	for _, e := range slices.Backward(found) {
		if e.IsWrapper() || e.onlyListens() {
			e.Flags &^= clickable
		}
	}
}

func (e *Element) hasOwnHandler() bool {
	return e.Is(HasHandler|Listens) || slices.ContainsFunc(e.Node.Attr, isHandlerAttribute)
}

// showsHand leaves out the hand cursor on an empty anchor, and on a box that is drawn beside its input.
func (e *Element) showsHand() bool {
	if !e.Is(Pointer) || e.Node.FirstChild != nil {
		return e.Is(Pointer)
	}
	before := e.Previous()
	drawsInput := before != nil && before.Tag == "input" && before.Is(Offscreen)
	isBareAnchor := e.Tag == "a" && !e.Has("class")
	return !drawsInput && !isBareAnchor
}

// isDelegatedItem reports an item or a shape whose list or drawing listens for it.
func (e *Element) isDelegatedItem() bool {
	if e.Parent == nil || !e.Parent.Is(HasHandler|Listens) {
		return false
	}
	inSmallDrawing := e.Parent.Tag == "svg" && e.Parent.size <= 2*maxButtonSize
	return e.Role == "listitem" || inSmallDrawing && (e.isShape() || e.Tag == "text")
}

// looksLikeButton reports a part of a clickable row that has a purpose of its own. The row's handler tells them apart.
func (e *Element) looksLikeButton() bool {
	if e.Tag == "a" {
		return e.Node.FirstChild != nil || e.Attrs("class", "title") != ""
	}
	if len(e.Node.Attr) == 0 || e.size > 4 {
		return false
	}
	isNamedSo := e.HasAttrWord("class", "btn", "button")
	isIcon := e.HasAttrWord("class", iconVerbs...) && !strings.ContainsFunc(e.Text(), IsAlphanumeric)
	if !isNamedSo && !isIcon {
		return false
	}
	outer := e.Parent.Closest((*Element).IsAction)
	return outer != nil && outer.size > 4 && outer.hasNeighbour(outer.IsLike)
}

var iconVerbs = strings.Fields("star trash delete remove close edit flag archive more toggle like favorite favourite pin")

func (e *Element) mayBeClickable() bool {
	switch e.Role {
	case "list", "table", "grid", "rowgroup", "menu", "menubar", "tablist", "toolbar", "tree", "form", "search", "alertdialog":
		return false
	}
	isOtherKind := e.isDeclaredAction() || e.IsControl() || e.boundsRows()
	if isOtherKind || Tagged("input", "label", "html", "option", "tbody", "thead")(e) {
		return false
	}
	return e.size < maxButtonSize || e.isMarkedForClicks() || e.size <= maxRowSize && e.hasNeighbour(e.IsLike)
}

// isPartOfControl reports a piece of a link, button, label or field. A tab or a tree's item may hold a button of its own.
func (e *Element) isPartOfControl() bool {
	outer := e.Parent.Closest(func(a *Element) bool { return a.isDeclaredAction() || a.IsControl() || a.Tag == "label" })
	if outer == nil {
		return false
	}
	holdsButtons := outer.Role == "tab" || outer.Role == "treeitem" || outer.Role == "link"
	isIconBesideWords := outer.Text() != "" && !strings.ContainsFunc(e.Text(), IsAlphanumeric)
	return !holdsButtons || !e.hasOwnHandler() || !isIconBesideWords
}

// onlyListens reports a panel or a passage with a listener, and no other sign that it is there to be clicked.
func (e *Element) onlyListens() bool {
	if e.Is(HasHandler|Pointer) || !e.Is(Listens) {
		return false
	}
	isPanel := e.Find(func(d *Element) bool { return d.IsAction() || d.IsControl() || d.Role == "heading" }) != nil
	isRecord := e.Is(Block) && e.hasNeighbour(func(other *Element) bool { return other.Is(Listens) && e.IsLike(other) })
	return (isPanel || len(e.Text()) > 200) && !isRecord
}

func (e *Element) isShape() bool {
	switch e.Tag {
	case "rect", "circle", "ellipse", "polygon", "polyline", "line", "path":
		return true
	}
	return false
}

// isHandlerAttribute knows the attributes by which browsers and frameworks bind a script to the pointer.
func isHandlerAttribute(attribute html.Attribute) bool {
	switch attribute.Key {
	case "ondblclick", "onmousedown", "onmouseup", "oncontextmenu", "ng-click", "data-ng-click", "@click", "x-on:click", "wire:click", "phx-click":
		return true
	case "draggable":
		return attribute.Val == "true"
	case "data-action":
		// Stimulus names the event before an arrow.
		return !strings.Contains(attribute.Val, "->") || strings.Contains(attribute.Val, "click")
	}
	return false
}
