package targets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

var listWords = words.Load("display-lists")

// addLists names the lists. The largest in the page's own content gets the plainest id.
func (p *Page) addLists() {
	weight := func(l *List) int {
		if p.main.Contains(l.Items[0].Element) {
			return len(l.Items) + len(p.facts)
		}
		return len(l.Items)
	}
	slices.SortStableFunc(p.lists, func(a, b *List) int { return weight(b) - weight(a) })
	for _, list := range p.lists {
		first := list.Items[0].Element
		t := &Target{ID: p.listName(list), Role: "list", List: list, Name: strconv.Itoa(len(list.Items)) + " items"}
		for _, item := range list.Items {
			t.Elements = append(t.Elements, item.Element)
		}
		t.Block = CommonAncestor(first, t.Elements[len(t.Elements)-1])
		if t.Block.Tag == "tbody" || t.Block.Tag == "tr" {
			t.Block = cmp.Or(t.Block.Closest(page.Tagged("table")), t.Block)
		}
		if t.Block.Contains(p.main) || t.Block == first {
			t.Block = nil
		}
		list.ID = p.add(t, p.headingBefore(first)).ID
		for _, field := range list.Fields {
			p.add(p.fieldTarget(list, field, slices.Concat(list.Heads, list.Items)), "")
		}
	}
}

// listName is the same on every page of the same kind, so that a preference carries over to them and to no others.
func (p *Page) listName(list *List) string {
	first := list.Items[0].Element
	title, account := list.Field(titleRole), p.accountWord(list)
	switch {
	case list.Field(priceRole) != nil && account != "":
		return slug(account) + "-entries"
	case p.hasProducts(list):
		return "products"
	case len(list.Heads) > 0 && title != nil:
		return slug(title.Name) + "-rows"
	case first.Tag == "article":
		return "articles"
	}
	name := cmp.Or(className(first), className(first.Parent))
	if titles := list.Items[0].Parts[titleRole]; name == "" && titles != nil {
		name = className(titles[0])
	}
	if name != "" {
		return slug(name) + "-items"
	}
	return "items"
}

// hasProducts reports cards with prices, and a table with a column that is headed as one. Totals and amounts are no prices.
func (p *Page) hasProducts(list *List) bool {
	return slices.ContainsFunc(list.Fields, func(field *Field) bool {
		isUnheaded := len(list.Heads) == 0 || field.Label == ""
		return field.Role == priceRole && (isUnheaded || vocabulary().Has(field.Label, "price"))
	})
}

// accountWord returns the word by which a list calls its items orders, invoices or the like, or "".
func (p *Page) accountWord(list *List) string {
	first := list.Items[0]
	var names []string
	if len(list.Heads) > 0 && len(list.Fields) > 0 {
		names = append(names, list.Fields[0].Label)
	}
	// A class with a number, such as order-2, places a box.
	for class := range strings.FieldsSeq(first.Element.Attr("class") + " " + first.Element.Parent.Attrs("id", "class")) {
		if page.WithoutDigits(class) == class {
			names = append(names, class)
		}
	}
	if titles := first.Parts[titleRole]; titles != nil {
		names = append(names, strings.TrimRight(p.text(titles[0]), "0123456789#-/. "))
	}
	for _, name := range names {
		const longestName = 2
		parts := words.Split(name)
		if len(parts) > 0 && len(parts) <= longestName && listWords().Whole(parts[0]) == "account" {
			return parts[0]
		}
	}
	return ""
}

func (p *Page) headingBefore(e *page.Element) string {
	for _, earlier := range slices.Backward(p.source.Elements[max(0, e.Index()-40):e.Index()]) {
		if earlier.Role == "heading" && p.has(earlier, shown) {
			return p.text(earlier)
		}
	}
	return ""
}

func (p *Page) fieldTarget(list *List, field *Field, items []*Item) *Target {
	t := &Target{ID: list.ID + "." + field.Name, Role: field.Role, Name: field.Label, Parent: list.ID, List: list, Field: field}
	for _, item := range items {
		t.Elements = append(t.Elements, item.Parts[field.Name]...)
	}
	if !field.isFixed {
		t.Group = list.ID + ":fields"
	}
	return t
}

func (p *Page) addItems() {
	for _, list := range p.lists {
		title := cmp.Or(list.Field(titleRole), &Field{})
		for i, item := range list.Items {
			t := &Target{Role: "item", Name: p.Value(item, title), Parent: list.ID, Elements: []*page.Element{item.Element}, List: list, Item: item}
			t.ID = list.ID + "/" + cmp.Or(p.slug(t.Name), "item")
			if i > 0 && list.Items[i-1].Run == item.Run || i+1 < len(list.Items) && list.Items[i+1].Run == item.Run {
				t.Group = list.ID + ":items"
				if item.Run > 0 {
					t.Group += "-" + strconv.Itoa(item.Run+1)
				}
			}
			p.add(t, "")
		}
	}
}
