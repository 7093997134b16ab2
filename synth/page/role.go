package page

import (
	"strings"
)

var tagRoles = map[string]string{
	"button": "button", "summary": "button", "textarea": "textbox", "option": "option",
	"form": "form", "search": "search", "main": "main", "nav": "navigation", "aside": "complementary",
	"dialog": "dialog", "article": "article", "table": "table", "tr": "row", "td": "cell", "th": "cell",
	"ul": "list", "ol": "list", "li": "listitem", "img": "img", "fieldset": "group", "output": "status",
	"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading",
	"iframe": "frame", "frame": "frame",
}

var inputRoles = map[string]string{
	"submit": "button", "button": "button", "reset": "button", "image": "button",
	"checkbox": "checkbox", "radio": "radio", "range": "slider", "number": "spinbutton", "search": "searchbox",
	"hidden": "", "text": "textbox", "email": "textbox", "url": "textbox", "tel": "textbox", "password": "textbox",
	"date": "textbox", "time": "textbox", "datetime-local": "textbox", "month": "textbox", "week": "textbox",
	"color": "textbox", "file": "textbox",
}

func roleOf(e *Element) string {
	explicit, _, _ := strings.Cut(e.Keyword("role"), " ")
	switch {
	// What a native control does is decided by its type, whatever it calls itself.
	case e.Tag == "input":
		return inputRoles[e.Type()]
	case e.Tag == "select" && e.Has("multiple"):
		return "listbox"
	case e.Tag == "select":
		return "combobox"
	case explicit != "" && explicit != "none" && explicit != "presentation":
		return explicit
	case (e.Tag == "a" || e.Tag == "area") && e.Has("href"):
		return "link"
	case e.Tag == "table" && explicit != "":
		return ""
	case e.Tag == "header" || e.Tag == "footer":
		if e.Closest(Tagged("article", "section", "main", "aside", "nav")) != nil {
			return ""
		}
		if e.Tag == "header" {
			return "banner"
		}
		return "contentinfo"
	}
	return tagRoles[e.Tag]
}

// Type is an input's or a button's type as browsers read it, or else the tag.
func (e *Element) Type() string {
	kind := e.Keyword("type")
	switch e.Tag {
	case "input":
		if _, known := inputRoles[kind]; known {
			return kind
		}
		return "text"
	case "button":
		if kind == "button" || kind == "reset" {
			return kind
		}
		return "submit"
	}
	return e.Tag
}

// IsNative reports whether e is an input, select, textarea or button.
func (e *Element) IsNative() bool { return isNativeTag(e.Tag) }

func isNativeTag(tag string) bool {
	return tag == "input" || tag == "select" || tag == "textarea" || tag == "button"
}

// IsControl reports whether e holds a value that a person sets.
func (e *Element) IsControl() bool {
	return IsControlRole(e.Role) || e.Tag == "textarea" || e.Is(Editable)
}

// IsControlRole reports whether an ARIA role is that of a control.
func IsControlRole(role string) bool {
	switch role {
	case "textbox", "searchbox", "combobox", "listbox", "checkbox", "radio", "switch", "slider", "spinbutton":
		return true
	}
	return false
}

// IsSubmitter reports whether e is a button that submits its form.
func (e *Element) IsSubmitter() bool {
	return e.Form != nil && (e.Type() == "submit" || e.Type() == "image")
}

// IsLink reports whether e has an address to go to, whatever its role.
func (e *Element) IsLink() bool { return (e.Tag == "a" || e.Tag == "area") && e.Has("href") }

// IsDisabled reports whether e is disabled, by itself or by a fieldset.
func (e *Element) IsDisabled() bool {
	if e.Attr("aria-disabled") == "true" {
		return true
	}
	if e.Tag == "option" {
		return e.Has("disabled") || e.Parent.Tag == "optgroup" && e.Parent.Has("disabled")
	}
	return e.IsNative() && (e.Has("disabled") || e.Closest(func(a *Element) bool {
		return a.Tag != "legend" && a.Parent != nil && a.Parent.Tag == "fieldset" && a.Parent.Has("disabled")
	}) != nil)
}

// SkipsValidation reports whether e is a form that the browser sends unchecked. e may be nil.
func (e *Element) SkipsValidation() bool { return e != nil && e.Has("novalidate") }

// Labelled returns the control that a label element names, or nil.
func (e *Element) Labelled() *Element {
	if id := e.Attr("for"); id != "" {
		if control := e.ByID(id); control != nil {
			return control
		}
	}
	return e.Find(func(d *Element) bool { return d.IsNative() && d.Type() != "hidden" })
}

// HasHint reports whether e's id or class holds one of the words.
func (e *Element) HasHint(words ...string) bool {
	return e.HasAttrWord("class", words...) || e.HasAttrWord("id", words...)
}

// HasAttrWord reports whether an attribute holds one of these ASCII words in any
// case, alone or joined to others by punctuation or camelCase.
func (e *Element) HasAttrWord(name string, words ...string) bool {
	value, start := e.Attr(name), 0
	for end := 0; end <= len(value) && value != ""; end++ {
		letter := end < len(value) && 'a' <= value[end]|0x20 && value[end]|0x20 <= 'z'
		if letter && (end == start || value[end] >= 'a' || value[end-1] < 'a') {
			continue
		}
		for _, word := range words {
			if len(word) == end-start && strings.EqualFold(value[start:end], word) {
				return true
			}
		}
		start = end
		if !letter {
			start++
		}
	}
	return false
}

// IsDialog reports whether e has a dialog's role.
func (e *Element) IsDialog() bool { return e.Role == "dialog" || e.Role == "alertdialog" }
