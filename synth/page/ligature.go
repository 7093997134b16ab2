package page

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// ligatureAttribute keeps the word that an icon font draws as a picture. No markup can have this name.
const ligatureAttribute = "css ligature"

var (
	ligatureFont = regexp.MustCompile(`(^|\s)(material-(icons|symbols)|google-symbols)`)
	ligatureWord = regexp.MustCompile(`^[a-z0-9_]{2,40}$`)
)

// hideLigatures takes words such as "expand_more" out of the page's text, since nobody reads them.
// One that is all that a table's cell shows is its value, and stays.
func (p *Page) hideLigatures() {
	for _, e := range p.Elements {
		text := e.Node.FirstChild
		if text == nil || text != e.Node.LastChild || text.Type != html.TextNode || !e.hasLigatureFont() {
			continue
		}
		word := strings.TrimSpace(text.Data)
		isValue := e.Parent != nil && e.Parent.IsCell() && e.Parent.Text() == word
		if ligatureWord.MatchString(word) && !isValue {
			text.Data = " "
			e.Node.Attr = append(e.Node.Attr, html.Attribute{Key: ligatureAttribute, Val: strings.ReplaceAll(word, "_", " ")})
		}
	}
}

func (e *Element) hasLigatureFont() bool {
	if e.Tag == "mat-icon" || e.Tag == "md-icon" {
		return true
	}
	class := e.Attr("class")
	mayHave := strings.Contains(class, "-icons") || strings.Contains(class, "-symbols")
	return mayHave && ligatureFont.MatchString(class)
}

// ligature returns the word of e's icon, or "".
func (e *Element) ligature() string { return e.partWith(ligatureAttribute).Attr(ligatureAttribute) }

// NameWithIcon returns a control's words together with its ligature, or its symbol with the usual word for that. It is "" if it has neither.
func (e *Element) NameWithIcon() string {
	if symbol := e.Caption(); symbolNames[symbol] != "" {
		return symbol + " " + symbolNames[symbol]
	}
	icon := e.iconBesideText()
	if icon == nil {
		return ""
	}
	if icon.Node.PrevSibling == nil || icon.Previous() == nil && strings.TrimSpace(icon.Node.PrevSibling.Data) == "" {
		return icon.Attr(ligatureAttribute) + " " + e.Text()
	}
	return e.Text() + " " + icon.Attr(ligatureAttribute)
}

// WordBesideText returns the word that the icon beside a control's text draws, or "". A declared name replaces both.
func (e *Element) WordBesideText() string {
	icon := e.iconBesideText()
	if icon == nil || e.DeclaredName() != "" {
		return ""
	}
	return icon.Attr(ligatureAttribute)
}

func (e *Element) iconBesideText() *Element {
	// The icon of a button in a row says nothing of a click on the row.
	icon := e.Find(func(d *Element) bool { return d.Has(ligatureAttribute) && d.Closest((*Element).IsAction) == e })
	if icon == nil || e.Text() == "" {
		return nil
	}
	return icon
}
