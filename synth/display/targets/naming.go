package targets

import (
	"cmp"
	"slices"
	"strconv"

	"webmcpd/synth/page"
)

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
		t := &Target{ID: listName(list), Role: "list", List: list, Name: strconv.Itoa(len(list.Items)) + " items"}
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
func listName(list *List) string {
	first := list.Items[0].Element
	switch title := list.Field(titleRole); {
	case list.Field(priceRole) != nil:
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
