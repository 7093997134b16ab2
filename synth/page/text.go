package page

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"
)

// textLimit bounds the text gathered for a name or a row. Gathering stops only
// between text nodes, so that a secret is whole when it is redacted.
const textLimit = 2000

// Squeeze returns text on one line, with single spaces.
func Squeeze(text string) string {
	text = strings.TrimSpace(text)
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf || c == ' ' && text[i+1] == ' ' {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// Text returns the words in e that are as visible as e is, fields aside.
func (e *Element) Text() string {
	return e.TextWithout(func(d *Element) bool { return d.Visibility > e.Visibility })
}

// TextWithout is Text with the caller's choice of what to leave out.
func (e *Element) TextWithout(skip func(*Element) bool) string {
	return e.textUpTo(textLimit, skip)
}

// OwnText returns all the visible words in e that are not in a block of their own.
func (e *Element) OwnText() string {
	return e.textUpTo(math.MaxInt, func(d *Element) bool { return d.Visibility > e.Visibility || d.Is(Block) })
}

func (e *Element) textUpTo(limit int, skip func(*Element) bool) string {
	if e.Visibility == Withheld {
		return ""
	}
	var out strings.Builder
	e.gather(&out, limit, skip)
	return Squeeze(out.String())
}

func (e *Element) gather(out *strings.Builder, limit int, skip func(*Element) bool) {
	for text, child := range e.Content() {
		switch {
		case out.Len() > limit:
			return
		case child == nil && strings.TrimSpace(text) == "":
			out.WriteByte(' ')
		case child == nil:
			out.WriteString(text)
		case child.Visibility == Withheld || child.HoldsNoText() || skip(child):
			out.WriteByte(' ')
		case child.Tag == "img":
			out.WriteString(" " + child.Attr("alt") + " ")
		case child.Is(Block|Spaced) || child.Tag == "br" || child.IsAction():
			out.WriteByte(' ')
			child.gather(out, limit, skip)
			out.WriteByte(' ')
		default:
			child.gather(out, limit, skip)
		}
	}
}

// HoldsNoText reports whether what is inside e is a value or code, not the page's words.
func (e *Element) HoldsNoText() bool {
	switch e.Tag {
	case "select", "textarea", "datalist", "script", "style", "template", "noscript", "canvas", "video", "audio", "title":
		return true
	case "svg":
		return !e.Is(Drawing)
	}
	isWidget := e.Is(InWidget) && e.Parent != nil && !e.Parent.Is(InWidget)
	return e.Is(Editable) || isWidget && e.Role != "cell"
}

// RawText returns e's own text as written, for a textarea or an option.
func (e *Element) RawText() string {
	var out strings.Builder
	for text, child := range e.Content() {
		if child != nil {
			text = child.RawText()
		}
		out.WriteString(text)
	}
	return out.String()
}

// spokenText is the visible text or, where there is none, that for screen readers.
func (e *Element) spokenText() string {
	if text := e.Text(); text != "" {
		return text
	}
	return e.TextWithout(func(d *Element) bool { return d.Visibility > max(e.Visibility, VisuallyHidden) })
}

// DeclaredName returns the name that ARIA attributes or label elements give e, or "".
func (e *Element) DeclaredName() string {
	var parts []string
	for id := range strings.FieldsSeq(e.Attr("aria-labelledby")) {
		if source := e.ByID(id); source != nil && source != e {
			parts = append(parts, source.spokenText())
		}
	}
	if name := cmp.Or(Squeeze(strings.Join(parts, " ")), Squeeze(e.Attr("aria-label"))); name != "" {
		return name
	}
	for _, label := range e.labels {
		if name := label.spokenText(); name != "" {
			return name
		}
	}
	return ""
}

// Caption returns the words that a person sees on a link or button, or "" for an icon.
func (e *Element) Caption() string {
	if e.Tag != "input" {
		return e.TextWithout(func(d *Element) bool { return d.Visibility > e.Visibility || d.Tag == "img" })
	}
	value, given := e.Lookup("value")
	switch kind := e.Type(); {
	case kind == "image", e.Role != "button" && !e.IsTickable():
		return "" // what a field or a hidden input holds may be a secret
	case !given && kind == "submit":
		return "Submit"
	case !given && kind == "reset":
		return "Reset"
	}
	return Squeeze(value)
}

// Name returns the accessible name of a link, button or heading.
func (e *Element) Name() string {
	if name := e.DeclaredName(); name != "" {
		return name
	}
	if e.Tag == "input" || e.Tag == "area" || e.Tag == "img" {
		return cmp.Or(e.Caption(), Squeeze(cmp.Or(e.Attr("alt"), e.Attr("title"), e.imageValue())))
	}
	if name := cmp.Or(e.spokenText(), Squeeze(e.Attr("title"))); name != "" {
		return name
	}
	for _, icon := range e.Descendants() {
		if icon.Visibility == Withheld {
			continue
		}
		if icon.Tag == "title" {
			return Squeeze(icon.RawText())
		}
		if name := cmp.Or(icon.Attr("aria-label"), icon.Attr("title")); name != "" {
			return Squeeze(name)
		}
	}
	return e.ligature()
}

func (e *Element) imageValue() string {
	if e.Type() != "image" {
		return ""
	}
	return e.Attr("value")
}

// Hints returns the words of e's markup that may tell what it does, its icon's included.
func (e *Element) Hints() string {
	hints := []string{e.Attrs("id", "class", "name", "value", "title", "rel", "data-action", "data-method")}
	for _, icon := range e.Subtree()[:min(e.end-e.index, 8)] {
		if icon.Tag == "i" || icon.Tag == "span" || icon.Tag == "svg" {
			hints = append(hints, icon.Attr("class"))
		}
		if source := icon.Attr("src"); source != "" && !strings.HasPrefix(source, "data:") {
			hints = append(hints, source[strings.LastIndexByte(source, '/')+1:])
		}
		// The icon of a button in a row says nothing of a click on the row.
		if icon.Has(ligatureAttribute) && icon.Closest((*Element).IsAction) == e {
			hints = append(hints, icon.Attr(ligatureAttribute))
		}
		if icon.Tag == "use" {
			hints = append(hints, icon.Attrs("href", "xlink:href"))
		}
	}
	return strings.Join(hints, " ")
}
