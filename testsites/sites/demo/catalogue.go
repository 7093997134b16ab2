package demo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

var sortOrders = map[string]func(a, b *product) int{
	"price_asc":  func(a, b *product) int { return cmp.Compare(a.Price, b.Price) },
	"price_desc": func(a, b *product) int { return cmp.Compare(b.Price, a.Price) },
	"rating":     func(a, b *product) int { return cmp.Compare(b.Rating, a.Rating) },
	"name":       func(a, b *product) int { return cmp.Compare(a.Name, b.Name) },
}

// Categories lists the shop's departments.
func (*visit) Categories() []string { return categories }

func (v *visit) showCatalogue() {
	found := slices.DeleteFunc(slices.Clone(products), func(p *product) bool { return !v.wants(p) })
	if compare := sortOrders[v.Value("sort")]; compare != nil {
		slices.SortStableFunc(found, compare)
	}
	title := "All products"
	switch {
	case v.Value("q") != "":
		title = "Search results for “" + v.Value("q") + "”"
	case slices.Contains(categories, v.Value("category")):
		title = v.Value("category")
	case v.Value("sale") != "":
		title = "Special offers"
	}
	v.show("catalogue.html", title, found)
}

func (v *visit) wants(p *product) bool {
	text := strings.ToLower(p.Name + " " + p.Category + " " + p.Blurb)
	for word := range strings.FieldsSeq(strings.ToLower(v.Value("q"))) {
		if !strings.Contains(text, strings.TrimSuffix(word, "s")) {
			return false
		}
	}
	if dollars, err := strconv.ParseFloat(v.Value("max_price"), 64); err == nil && float64(p.Price)/100 > dollars {
		return false
	}
	return cmp.Or(v.Value("category"), p.Category) == p.Category && (v.Value("sale") == "" || p.Was > 0)
}

func (v *visit) showProduct() {
	item := productByID(v.Value("id"))
	if item == nil {
		v.notFound()
		return
	}
	v.show("product.html", item.Name, item)
}
