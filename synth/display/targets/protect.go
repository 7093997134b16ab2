package targets

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/words"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

// The reasons for protection. Each completes "It is or holds ...".
const (
	byPolicy  = "something that the site protects"
	aMessage  = "a message from the site"
	aTotal    = "a total beside a button that acts on it"
	someTerms = "terms beside a button that accepts them"
	theMain   = "the page's main content"
	anEntry   = "a field that its form would still send or require"
)

// Protection returns why an element may be neither hidden nor moved, or "".
func (p *Page) Protection(e *page.Element) string {
	return cmp.Or(p.holding[e], p.Pinning(e))
}

// Pinning returns why an element is itself protected, as opposed to holding something that is, or "".
func (p *Page) Pinning(e *page.Element) string {
	if len(p.guarded) == 0 {
		return ""
	}
	return p.guarded[e.Closest(func(a *page.Element) bool { return p.guarded[a] != "" })]
}

// WhyShown returns why an element may not be hidden, or "".
func (p *Page) WhyShown(e *page.Element) string {
	if reason := p.Protection(e); reason != "" {
		return reason
	}
	if e.Contains(p.main) {
		return theMain
	}
	if p.has(e, hasEntry) && slices.ContainsFunc(e.Subtree(), func(d *page.Element) bool {
		isField := p.has(d, shown) && d.IsControl() && d.Type() != "hidden"
		if !isField || d.Form == nil || e.Contains(d.Form) {
			return false
		}
		isBox := d.Type() == "checkbox" || d.Type() == "radio"
		isFilled := d.Value() != "" || d.State != nil && d.State.Filled
		return d.Has("required") || d.IsChosen() || !isBox && isFilled
	}) {
		return anEntry
	}
	return ""
}

func (p *Page) guard(e *page.Element, reason string) {
	if e == nil || p.guarded[e] != "" {
		return
	}
	for p.guarded[e] = reason; e != nil && p.holding[e] == ""; e = e.Parent {
		p.holding[e] = reason
	}
}

func (p *Page) protect(declared []policy.DisplayTarget, isConsequential func(*page.Element) bool) {
	nearestButton := p.buttonFinder(isConsequential)
	for _, e := range p.source.Elements {
		if !p.has(e, hasContent) {
			continue
		}
		switch {
		case slices.ContainsFunc(declared, func(t policy.DisplayTarget) bool { return t.Protected && t.Selector.Match(e.Node) }):
			p.guard(e, byPolicy)
		case !p.has(e, hasText):
		case e.Size() <= 40 && p.isMessage(e):
			p.guard(e, aMessage)
		case p.isTotal(e):
			if scope := nearestButton(e); scope != nil && (scope.Size() < 60 || e.Closest(page.WithRole("banner", "navigation")) == nil) {
				p.guardTotal(e, scope)
			}
		case p.isTerms(e):
			scope := nearestButton(e)
			if scope != nil && (e.Closest(page.Tagged("form")) != nil || e.Closest(p.isFurniture) == nil || scope.Size() < 30) {
				p.guard(e.Closest(func(a *page.Element) bool { return a.Is(page.Block) && a.Size() < 20 }), someTerms)
				p.guard(e, someTerms)
			}
		}
	}
}

// isMessage leaves out banners that borrow the look of a notice, as in class="alert promo".
func (p *Page) isMessage(e *page.Element) bool {
	if e.Role == "alert" || e.HasHint("error", "errors", "invalid") || e.Attr("aria-invalid") == "true" {
		return true
	}
	if !reading.IsMessage(e) {
		return false
	}
	return !isPromotion(e) && !isSponsored(e) && !p.has(e, hasPrice) && p.itemAround(e) == nil
}

func (p *Page) isFurniture(e *page.Element) bool {
	return slices.Contains([]string{"header", "footer", "navigation"}, p.regionOf(e))
}

// buttonFinder returns a function that gives the nearest element around e that holds a consequential button, or nil.
func (p *Page) buttonFinder(isConsequential func(*page.Element) bool) func(e *page.Element) *page.Element {
	known := map[*page.Element]bool{}
	var holds func(e *page.Element) bool
	holds = func(e *page.Element) bool {
		answer, isKnown := known[e]
		if isKnown || !p.has(e, hasButton|hasLink) {
			return answer
		}
		answer = (isButtonLike(e) || e.IsLink() && e.HasHint("checkout", "pay")) && isConsequential(e)
		for child := range e.Children() {
			answer = answer || holds(child)
		}
		known[e] = answer
		return answer
	}
	return func(e *page.Element) *page.Element { return e.Closest(holds) }
}

// isTotal reports whether e is a short line such as "Total to pay: $12".
func (p *Page) isTotal(e *page.Element) bool {
	if !p.has(e, hasDigit) || e.Size() > 12 || p.has(e, hasImage) {
		return false
	}
	if len(e.Node.Attr) > 0 && e.HasHint("total", "totals", "subtotal", "grandtotal") {
		return true
	}
	if !p.has(e, hasPrice) || p.has(e, hasLink|hasButton) { // a link would be a product with the word in its name
		return false
	}
	text := p.text(e)
	return len(text) < 100 && vocabulary().Has(text, "total")
}

// guardTotal protects a total and the lines that add up to it.
func (p *Page) guardTotal(total, scope *page.Element) {
	p.guard(total, aTotal)
	if p.itemAround(total) != nil {
		return
	}
	for _, tag := range []string{"table", "form"} {
		if around := total.Closest(page.Tagged(tag)); around != nil && !around.Contains(p.main) {
			p.guard(around, aTotal)
		}
	}
	if p.guarded[scope] == "" {
		for _, list := range p.lists {
			// Items with pictures and buttons of their own, after the total, are suggestions.
			if first := list.Items[0].Element; list.Field(priceRole) != nil && scope.Contains(first) && (first.Index() < total.Index() || !p.has(first, hasButton)) {
				for _, item := range list.Items {
					p.guard(item.Element, aTotal)
				}
			}
		}
	}
}

func (p *Page) isTerms(e *page.Element) bool {
	if e.Size() > 40 {
		return false
	}
	if len(e.Node.Attr) > 0 && e.Is(page.Block) && e.HasHint("terms", "tos", "legal", "agb", "disclaimer") && !e.HasHint("post") {
		return true
	}
	for text := range e.Content() {
		if len(text) > 2 && len(text) < 600 && strings.TrimSpace(text) != "" &&
			slices.ContainsFunc(vocabulary().Find(words.Split(text)), func(m words.Match) bool { return m.Class == "terms" }) {
			return true
		}
	}
	return false
}
