package targets

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"webmcpd/safety/words"
	"webmcpd/synth/display/values"
	"webmcpd/synth/page"
)

// The roles of fields, which are also the names of a card's fields.
const (
	titleRole     = "title"
	priceRole     = "price"
	previousRole  = "previous_price"
	ratingRole    = "rating"
	dateRole      = "date"
	imageRole     = "image"
	promotionRole = "promotion"
	actionsRole   = "actions"
	textRole      = "text"
)

// longestLabel is the length of words such as "Our price:" that go with the value beside them.
const longestLabel = 24

// Class names that say how something looks, not what it is.
var stylingWords = strings.Fields(`row col card product item text muted small body block inner wrap wrapper box list grid clearfix
	left right center bold light dark primary secondary info flex float align auto font uppercase gray grey has layout flow content container`)

func isButtonLike(e *page.Element) bool {
	return e.Role == "button" || e.IsSubmitter() || e.IsLink() && e.HasHint("btn", "button")
}

// className returns the last word of e's markup that says what it is, or "".
func className(e *page.Element) string {
	for class := range strings.FieldsSeq(e.Attrs("itemprop", "class")) {
		if parts := words.Split(class); len(parts) > 0 {
			last := parts[len(parts)-1]
			isWord := len(last) > 2 && len(last) < 20 && !strings.ContainsFunc(class, unicode.IsDigit)
			if isWord && !slices.Contains(stylingWords, last) && !slices.Contains(stateClasses, last) {
				return last
			}
		}
	}
	return ""
}

// titleOf returns the element that names a record, or nil.
func (p *Page) titleOf(record *page.Element) *page.Element {
	tests := []func(*page.Element) bool{
		page.WithRole("heading"),
		func(e *page.Element) bool {
			return e.HasHint("title", "name", "productname") || e.Attr("itemprop") == "name"
		},
		func(e *page.Element) bool { return e.IsLink() && !e.HasHint("btn", "button", "cart", "category") },
		page.Tagged("b", "strong"),
		func(e *page.Element) bool {
			return p.has(record, hasPrice) && strings.ContainsFunc(looseText(e), unicode.IsLetter) && !isPromotion(e) && !p.has(e, hasButton)
		},
	}
	for _, test := range tests {
		if title := p.find(record, func(e *page.Element) bool { return p.has(e, hasText) && !p.has(e, hasPrice) && test(e) && !p.isDate(e) }); title != nil {
			return title
		}
	}
	return nil
}

func (p *Page) readFields(list *List) {
	if isRecordRow(list.Items[0].Element) {
		p.readColumns(list)
		return
	}
	for _, item := range list.Items {
		p.readCard(list, item)
	}
}

// note records an element as part of an item's field.
func (l *List) note(item *Item, field Field, e *page.Element) {
	if !slices.ContainsFunc(l.Fields, func(f *Field) bool { return f.Name == field.Name }) {
		const mostFields = 30
		if len(l.Fields) >= mostFields && field.Role == textRole {
			return
		}
		l.Fields = append(l.Fields, &field)
	}
	if e != nil {
		item.Parts[field.Name] = append(item.Parts[field.Name], e)
	}
}

func (p *Page) readCard(list *List, item *Item) {
	title, unnamed := p.titleOf(item.Element), 0
	var visit func(parent *page.Element)
	visit = func(parent *page.Element) {
		for e := range parent.Children() {
			if !p.has(e, shown) {
				continue
			}
			field, label := Field{Role: p.roleOf(e, title)}, longestLabel
			switch field.Name = field.Role; field.Role {
			case "":
				visit(e)
				continue
			case titleRole, imageRole:
				label = 0
			case textRole:
				field.Name = className(p.withWrappers(e, item.Element, 0))
				if field.Name == "" || field.Name == titleRole || field.Name == priceRole {
					unnamed++
					field.Name = textRole + strings.TrimSuffix("_"+strconv.Itoa(unnamed), "_1")
				}
			}
			field.Label = strings.ReplaceAll(field.Name, "_", " ")
			list.note(item, field, p.withWrappers(e, item.Element, label))
			if field.Role == priceRole {
				p.notePreviousPrices(list, item, e)
			}
		}
	}
	visit(item.Element)
	if item.Parts[priceRole] == nil && p.has(item.Element, hasPrice) && p.loosePrice(item.Element) != "" {
		list.note(item, Field{Name: priceRole, Role: priceRole, Label: priceRole, isFixed: true}, nil)
	}
}

func (p *Page) notePreviousPrices(list *List, item *Item, within *page.Element) {
	for _, e := range p.outermost(within, p.isPreviousPrice) {
		list.note(item, Field{Name: previousRole, Role: previousRole, Label: "previous price", isFixed: true}, p.withWrappers(e, within, longestLabel))
	}
}

// roleOf says what a part of a card is, or "" if it has to be taken apart.
func (p *Page) roleOf(e, title *page.Element) string {
	switch {
	case e == title:
		return titleRole
	case title != nil && e.Contains(title):
		return ""
	case p.isPreviousPrice(e):
		return previousRole
	case p.isRating(e):
		return ratingRole
	case !p.has(e, hasContent):
		return ""
	case !p.has(e, hasPrice) && (e.Tag == "form" || isButtonLike(e)):
		return actionsRole
	case p.isBadge(e):
		return promotionRole
	case p.has(e, hasPrice) && p.isOnePrice(e):
		return priceRole
	case p.facts[e.Index()]&hasContent == hasImage:
		return imageRole
	case p.has(e, hasPrice|hasImage|hasButton|hasEntry):
		return ""
	case p.isDate(e):
		return dateRole
	case strings.ContainsFunc(looseText(e), isSign) && p.find(e, page.Tagged("time")) == nil:
		return textRole
	}
	return ""
}

// isDate leaves out headings and long links, which may mention a date.
func (p *Page) isDate(e *page.Element) bool {
	if e.Tag == "time" {
		return true
	}
	isTitle := p.has(e, hasHeading) || p.has(e, hasLink) && len(p.text(e)) >= 30
	return e.Size() < 4 && p.has(e, hasDigit) && !isTitle && values.IsDate(p.text(e))
}

// isOnePrice reports whether e is a price, perhaps with its label and the price that it replaces.
func (p *Page) isOnePrice(e *page.Element) bool {
	if p.has(e, hasImage|hasButton|hasEntry) || p.find(e, func(d *page.Element) bool { return p.isBadge(d) || p.isRating(d) }) != nil {
		return false
	}
	if e.HasHint("price", "prices") || e.Attr("itemprop") == "price" {
		return true
	}
	// Without a name to go by, it is the innermost element that holds the whole amount.
	return isPrice(p.currentText(e)) && p.find(e, func(d *page.Element) bool { return p.has(d, hasPrice) && !p.isPreviousPrice(d) }) == nil
}

// currentText is e's text without previous prices, and with raised cents as decimals.
func (p *Page) currentText(e *page.Element) string {
	isCents := func(d *page.Element) bool {
		return (d.Tag == "sup" || d.HasHint("cents", "fraction", "decimals")) && len(strings.Trim(p.text(d), ".,")) == 2 && p.has(d, hasDigit)
	}
	text := e.TextWithout(func(d *page.Element) bool {
		return !p.has(d, shown) || d.Tag == "img" || p.isPreviousPrice(d) || isCents(d)
	})
	if cents, end := p.find(e, isCents), strings.LastIndexFunc(text, unicode.IsDigit)+1; cents != nil && end > 0 {
		whole := strings.NewReplacer(".", "", ",", "").Replace(text[:end])
		return whole + "." + strings.Trim(p.text(cents), ".,") + " " + strings.TrimLeft(text[end:], "., ")
	}
	return text
}

// loosePrice returns a price that shares its element with the rest of the item.
func (p *Page) loosePrice(item *page.Element) string {
	for _, e := range item.Subtree() {
		if !p.has(e, hasPrice) || e.Closest(p.isPreviousPrice) != nil {
			continue
		}
		for text := range e.Content() {
			if isPrice(page.Squeeze(text)) {
				return page.Squeeze(text)
			}
		}
	}
	return ""
}

var (
	ratingFigure = regexp.MustCompile(`\d+(?:[.,]\d+)?`)
	ratingClass  = regexp.MustCompile(`(?i)(?:stars?|rating|rated?)[-_ ]?(\d+(?:[._-]\d)?|one|two|three|four|five)\b|width: ?(\d+)`)
	numberNames  = strings.NewReplacer("one", "1", "two", "2", "three", "3", "four", "4", "five", "5", "_", ".", "-", ".")
)

// ratingOf reads a rating from wherever the page keeps it: a label, stars, a class or the width of a bar.
func (p *Page) ratingOf(rating *page.Element) string {
	var labels, markup string
	lit := 0.0
	for _, e := range rating.Subtree() {
		if e.Visibility == page.Withheld {
			continue
		}
		labels += " " + e.Attrs("data-rating", "aria-label", "title", "alt")
		markup += " " + e.Attrs("class", "src", "style") + ";"
		if e.Size() == 1 && e != rating && e.HasHint("star") && !e.HasHint("o", "empty", "off", "far", "regular", "outline") {
			lit++
		}
	}
	text := p.text(rating)
	stars := float64(strings.Count(text, "★")+strings.Count(text, "⭐")) + float64(strings.Count(text, "½"))/2
	named := ratingClass.FindStringSubmatch(markup)
	switch {
	case ratingFigure.MatchString(labels):
		return ratingFigure.FindString(labels)
	case stars > 0:
		return strconv.FormatFloat(stars, 'f', 1, 64)
	case named != nil:
		return numberNames.Replace(strings.ToLower(named[1] + named[2]))
	case lit > 0:
		return strconv.FormatFloat(lit, 'f', 1, 64)
	}
	return ratingFigure.FindString(text)
}

// Value returns what an item's field says, in the form that sorts best, or "".
func (p *Page) Value(item *Item, field *Field) string {
	parts := item.Parts[field.Name]
	if len(parts) == 0 {
		if field.Role == priceRole && field.isFixed || field.Name == priceRole {
			return p.loosePrice(item.Element)
		}
		return ""
	}
	e := parts[0]
	switch field.Role {
	case ratingRole:
		return p.ratingOf(e)
	case priceRole:
		return p.currentText(e)
	case titleRole:
		if e.Span() > 0 {
			e = cmp.Or(p.titleOf(e), e) // the cell may also hold a row of links
		}
	case dateRole:
		for _, d := range e.Subtree() {
			if d.Attr("datetime") != "" && p.has(d, shown) {
				return d.Attr("datetime")
			}
		}
	}
	return p.text(e)
}

// SortKeys returns a number for each item that orders them by the field, or NaN where it is missing.
func (p *Page) SortKeys(items []*Item, field *Field) []float64 {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = p.Value(item, field)
	}
	if field.Role == titleRole {
		return values.WordKeys(texts, p.Lang)
	}
	return values.Keys(texts, p.Lang)
}
