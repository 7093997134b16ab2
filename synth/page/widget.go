package page

// Widget is what a snapshot says of a control that scripts have made or taken over.
type Widget struct {
	// Carrier numbers the hidden control or web component that sends its value, and Caption the part that names it.
	Carrier int `json:"carrier"`
	Caption int `json:"caption"`
	// Aliases are other ways to write its value, such as a date picker's date in ISO 8601.
	Aliases []string `json:"aliases"`
	// List is set if a person picks from it.
	List *List `json:"list"`
	// Files are those that an agent has attached. The person's stay in the browser.
	Files []File `json:"files"`
}

// List is what a widget offers and holds.
type List struct {
	// Items is empty for a native select, whose options say it all.
	Items        []Item `json:"items"`
	TakesSeveral bool   `json:"takesSeveral"`
	// TakesText is set for a text box, which may keep text that is no option.
	TakesText bool `json:"takesText"`
	// IsOpenEnded is set if opening or searching it may bring more options.
	IsOpenEnded bool `json:"isOpenEnded"`
	// IsOrdered is set if the order of what it holds is part of its value.
	IsOrdered bool `json:"isOrdered"`
}

// Item is an option or a chip.
type Item struct {
	Element int    `json:"element"`
	Text    string `json:"text"`
	// Aliases are the parts of Text by which it also goes, such as a name and an address.
	Aliases []string `json:"aliases"`
	Chosen  bool     `json:"chosen"`
}

// File describes an attached file.
type File struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	// Start is the beginning of a text, or "".
	Start string `json:"start"`
}

var noWidget Widget

// Widget returns what is known of e as a widget, which may be nothing.
func (e *Element) Widget() *Widget {
	if e.State == nil {
		return &noWidget
	}
	return &e.State.Widget
}

// Carrier returns the element whose name e's value is sent under. For a plain control that is e.
func (e *Element) Carrier() *Element {
	if e.Widget().Carrier == 0 || e.Attr("name") != "" || e.Page.ByNumber(e.Widget().Carrier) == nil {
		return e
	}
	return e.Page.ByNumber(e.Widget().Carrier)
}
