package targets

import (
	"cmp"
	"slices"
	"strconv"

	"webmcpd/synth/page"
)

var regionOfRole = map[string]string{"banner": "header", "contentinfo": "footer", "complementary": "sidebar", "navigation": "navigation", "search": "search"}

// regionNames are what pages without landmarks call their regions.
var regionNames = []struct {
	region string
	hints  []string
}{
	{"breadcrumb", []string{"breadcrumb", "breadcrumbs"}},
	{"header", []string{"header", "masthead"}},
	{"footer", []string{"footer"}},
	{"sidebar", []string{"sidebar", "aside", "leftcol", "rightcol"}},
	{"navigation", []string{"nav", "navbar", "navigation", "menu", "menubar"}},
	{"contents", []string{"toc"}},
	{"comments", []string{"comments"}},
}

func (p *Page) regionOf(e *page.Element) string {
	switch {
	case e == p.main && e.Tag != "body":
		return "main"
	case e.Contains(p.main) && p.main.Tag != "body" || e.Tag == "body" || e.Tag == "html":
		return ""
	case !p.has(e, hasContent) || !e.Is(page.Block):
		return ""
	case regionOfRole[e.Role] != "" && !e.HasHint("breadcrumb", "breadcrumbs", "toc"):
		return regionOfRole[e.Role]
	case e.Tag == "form" && p.has(e, hasEntry):
		return "form"
	case e.Role == "heading" || e.Tag == "li" || e.Tag == "th":
		return ""
	case len(e.Node.Attr) == 0 || e.Size()*4 > len(p.facts)*3:
		return ""
	}
	for _, name := range regionNames {
		// Inside the content, a header or a footer is a box's own.
		isOwn := (name.region == "header" || name.region == "footer") && p.main.Tag != "body" && p.main.Contains(e)
		if !isOwn && e.HasHint(name.hints...) {
			return name.region
		}
	}
	return ""
}

func (p *Page) buttonName(form *page.Element) string {
	if button := p.find(form, (*page.Element).IsSubmitter); button != nil {
		return button.Name()
	}
	return ""
}

func (p *Page) addRegions() {
	taken := map[*page.Element]bool{}
	for _, t := range p.All {
		taken[t.Block] = true
	}
	var visit func(parent *page.Element, around []string)
	visit = func(parent *page.Element, around []string) {
		for e := range parent.Children() {
			if !p.has(e, hasContent) || p.itemAt[e] != nil {
				continue
			}
			region := p.regionOf(e)
			isInItsLike := slices.Contains(around, region) && (e.Role != "navigation" || p.isWrapped(e, 0))
			isSearchForm := region == "form" && slices.Contains(around, "search")
			if region == "" || taken[e] || isInItsLike || isSearchForm {
				visit(e, around)
				continue
			}
			t := &Target{ID: region, Role: region, Elements: []*page.Element{e}, Block: e}
			if heading := p.find(e, page.WithRole("heading")); heading != nil {
				t.Name = p.text(heading)
			}
			t.Name = cmp.Or(e.DeclaredName(), t.Name)
			qualifier := cmp.Or(e.DeclaredName(), e.Attr("id"), t.Name, className(e))
			if region == "form" {
				// One page's form has nothing to do with another's.
				t.ID += "-" + cmp.Or(p.slug(cmp.Or(e.Attr("name"), qualifier, p.buttonName(e))), "fields")
			}
			p.add(t, qualifier)
			visit(e, append(around, region))
		}
	}
	visit(p.Root(), nil)
}

// placeBlocks gives each block its parent, and groups those that are siblings in the page.
func (p *Page) placeBlocks() {
	owner, siblings := map[*page.Element]*Target{}, map[*page.Element][]*Target{}
	for _, t := range p.All {
		if t.Block != nil && owner[t.Block] == nil {
			owner[t.Block] = t
		}
	}
	var parents []*page.Element
	for _, t := range p.All {
		if t.Block == nil && t.Role != "list" {
			continue
		}
		t.Parent = "page"
		for e := cmp.Or(t.Block, t.Elements[0]); e != nil && t.Parent == "page"; e = e.Parent {
			if around := owner[e]; around != nil && around != t {
				t.Parent = around.ID
			}
		}
		if owner[t.Block] != t {
			continue
		}
		for t.Block.Parent != nil && t.Block.Parent.Tag != "body" && owner[t.Block.Parent] == nil && p.isWrapped(t.Block, 0) {
			t.Block = t.Block.Parent
		}
		siblings[t.Block.Parent] = append(siblings[t.Block.Parent], t)
		if len(siblings[t.Block.Parent]) == 2 {
			parents = append(parents, t.Block.Parent)
		}
	}
	groups := map[string]int{}
	for _, parent := range parents {
		name := siblings[parent][0].Parent + ":blocks"
		groups[name]++
		if groups[name] > 1 {
			name += "-" + strconv.Itoa(groups[name])
		}
		for _, t := range siblings[parent] {
			t.Group = name
		}
	}
}
