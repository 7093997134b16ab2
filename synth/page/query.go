package page

// FindAll returns the descendants that pass the test, in document order.
func (e *Element) FindAll(test func(*Element) bool) []*Element { return Filter(e.Descendants(), test) }

// Filter returns, in a new slice, the elements that pass the test.
func Filter(elements []*Element, test func(*Element) bool) []*Element {
	var found []*Element
	for _, e := range elements {
		if test(e) {
			found = append(found, e)
		}
	}
	return found
}

// IsBeside reports whether the sibling just before or after e passes the test.
func (e *Element) IsBeside(test func(*Element) bool) bool {
	next, previous := e.Next(), e.Previous()
	return next != nil && test(next) || previous != nil && test(previous)
}

// IsVisible reports whether a person sees e as the page stands.
func (e *Element) IsVisible() bool { return e.Visibility == Visible }

// IsOperable reports whether e is clicked or holds a value.
func (e *Element) IsOperable() bool { return e.IsAction() || e.IsControl() }

// IsTickable reports whether e is a checkbox, a radio button or a switch.
func (e *Element) IsTickable() bool {
	return e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch"
}
