package targets

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"webmcpd/policy"
	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

var vocabulary = words.Load("display-parts")

var percentOff = regexp.MustCompile(`^[-−–] ?\d+ ?%$`)

func isPromotion(e *page.Element) bool {
	return len(e.Node.Attr) > 0 && e.HasHint("promo", "promos", "promotion", "promotions", "promotional", "offer", "deal", "onsale", "discount",
		"coupon", "newsletter", "upsell", "savings", "angebot", "aktion", "oferta", "promocion") && !e.IsControl()
}

func isSponsored(e *page.Element) bool {
	return len(e.Node.Attr) > 0 && (e.Has("data-ad-slot") || e.Has("data-ad") || e.HasHint("sponsored", "sponsor", "sponsors", "ad", "ads",
		"advert", "adverts", "advertisement", "advertising", "adsbygoogle", "adsense", "adbox", "werbung", "anzeige", "publicidad"))
}

func (p *Page) isAdvertising(e *page.Element) bool {
	return !p.has(e, hasPrice) && (isPromotion(e) || isSponsored(e))
}

// holdsThePrice tells the price itself, which shops also call an offer or a discount, from a promotion that mentions money.
func (p *Page) holdsThePrice(e *page.Element) bool {
	if !p.has(e, hasPrice) {
		return false
	}
	if item := p.itemAround(e); item != nil {
		return p.find(item.Element, func(d *page.Element) bool {
			isOtherPrice := p.has(d, hasPrice) && !d.Contains(e) && !e.Contains(d)
			return isOtherPrice && d.Closest(p.isPreviousPrice) == nil && p.find(d, p.isPreviousPrice) == nil
		}) == nil && p.loosePrice(item.Element) == p.loosePrice(e)
	}
	isPriced := func(d *page.Element) bool { return d.HasHint("price") || d.Attr("itemprop") == "price" }
	return p.has(e, hasButton) || slices.ContainsFunc(e.Subtree(), isPriced) || len(p.text(e)) < 14
}

// isBadge reports whether a part of a card is an offer.
func (p *Page) isBadge(e *page.Element) bool {
	if !p.has(e, hasText) || e.Size() > 5 || e.HasHint("price") || p.holdsThePrice(e) {
		return false
	}
	if isPromotion(e) || e.HasHint("badge", "ribbon", "sale") && !p.has(e, hasPrice) {
		return true
	}
	text := looseText(e)
	if len(text) >= 40 {
		return false
	}
	isOffer := !e.IsLink() && vocabulary().Has(text, "offer") && (p.has(e, hasDigit) || vocabulary().Whole(text) != "")
	return isOffer || percentOff.MatchString(text)
}

func (p *Page) isPreviousPrice(e *page.Element) bool {
	if !p.has(e, hasPrice|hasStruck) || e.Size() > 8 {
		return false
	}
	if isStruck(e) {
		return p.has(e, hasPrice) || p.has(e.Parent, hasPrice) && len(p.text(e)) < 12
	}
	isNamed := e.HasHint("was", "oldprice", "rrp", "msrp", "uvp", "listprice") ||
		e.HasHint("price") && e.HasHint("old", "previous", "original", "before", "compare", "former")
	if !isNamed && (e.Size() > 2 || !vocabulary().Has(looseText(e), "previous")) {
		return false
	}
	// "Was $20, now $12" in one element cannot be taken apart.
	return len(ratingFigure.FindAllString(strings.NewReplacer(".", "", ",", "").Replace(p.text(e)), 2)) == 1
}

func (p *Page) isRating(e *page.Element) bool {
	if e.Size() > 16 || p.has(e, hasPrice|hasEntry|hasButton) {
		return false
	}
	isNamedSo := len(e.Node.Attr) > 0 && (e.HasHint("rating", "ratings", "stars") || e.Tag == "img" && e.HasAttrWord("src", "stars", "rating"))
	if isNamedSo || e.Size() != 1 || !p.has(e, hasText) {
		return isNamedSo
	}
	text := e.RawText()
	return strings.Count(text, "★")+strings.Count(text, "☆")+strings.Count(text, "⭐") > 1
}

// isAside tells a promotion from a page that is named after one, such as <main class="special-offer">.
func (p *Page) isAside(e *page.Element) bool {
	isThePage := e.Contains(p.main) || e.Size() > largestItem || e.Tag == "body" || p.find(e, page.Tagged("h1")) != nil
	return !isThePage && (p.has(e, hasContent) || p.find(e, page.WithRole("frame")) != nil || e.Role == "frame")
}

// isLabelledSponsored reports whether e begins with a label such as "Advertisement".
func (p *Page) isLabelledSponsored(e *page.Element) bool {
	isBox := e.Is(page.Block) && e.Size() >= 3 && e.Size() <= 60
	if !isBox || IsSlotted(e) && p.itemAt[e] == nil {
		return false
	}
	if p.itemAt[e] != nil && !isRecordRow(e) {
		return p.find(e, func(d *page.Element) bool { return isSponsored(d) || p.isSponsorLabel(d) }) != nil
	}
	label := p.find(e, func(d *page.Element) bool { return p.has(d, hasContent) })
	return label != nil && label.Parent == e && p.isSponsorLabel(label) && !isRecordRow(e)
}

func (p *Page) isSponsorLabel(e *page.Element) bool {
	return e.Size() == 1 && !e.IsAction() && utf8.RuneCountInString(looseText(e)) < 20 && vocabulary().Whole(looseText(e)) == "sponsored"
}

// addKinds adds the targets that mean one kind of thing all over the page, and the single banners among them.
func (p *Page) addKinds() {
	root := p.Root()
	sponsored := p.outermost(root, func(e *page.Element) bool { return (isSponsored(e) || p.isLabelledSponsored(e)) && p.isAside(e) })
	holdsItems := func(e *page.Element) bool {
		return e.Find(func(d *page.Element) bool { return p.itemAt[d] != nil }) != nil
	}
	banners := p.outermost(root, func(e *page.Element) bool {
		isBanner := e.Role != "banner" && e.Is(page.Block) && e.HasHint("banner") && p.main.Contains(e)
		isInlineLink := e.IsLink() && !e.Is(page.Block)
		if isInlineLink || !isBanner && !isPromotion(e) {
			return false
		}
		return p.isAside(e) && p.itemAround(e) == nil && !holdsItems(e) && !p.holdsThePrice(e)
	})
	previous := p.outermost(root, p.isPreviousPrice)
	for i, e := range previous {
		previous[i] = p.withWrappers(e, nil, longestLabel)
	}
	promotions := slices.Clone(banners)
	for _, list := range p.lists {
		for _, item := range list.Items {
			promotions = append(promotions, item.Parts[promotionRole]...)
		}
	}
	for _, kind := range []*Target{
		{ID: "previous_prices", Role: previousRole, Name: "Every crossed-out price", Elements: previous},
		{ID: "promotions", Role: promotionRole, Name: "Every banner and offer badge", Elements: promotions},
		{ID: "banners", Role: promotionRole, Name: "Promotions outside the items", Elements: banners},
		{ID: "sponsored", Role: "sponsored", Name: "Every advertisement", Elements: sponsored},
		{ID: "ratings", Role: ratingRole, Name: "Every rating", Elements: p.outermost(root, p.isRating)},
		{ID: "images", Role: imageRole, Name: "Every picture", Elements: p.pictures()},
	} {
		if declared := p.byID[kind.ID]; declared != nil {
			declared.Elements, declared.Block = append(declared.Elements, kind.Elements...), nil
		} else if len(kind.Elements) > 0 {
			kind.Parent = "page"
			p.add(kind, "")
		}
	}
	for _, e := range slices.Concat(banners, sponsored) {
		if p.itemAround(e) == nil {
			t := &Target{ID: "banners/", Role: promotionRole, Name: p.text(cmp.Or(p.find(e, page.WithRole("heading")), e)), Elements: []*page.Element{e}, Block: e}
			if isSponsored(e) || p.isLabelledSponsored(e) {
				t.ID, t.Role = "sponsored/", "sponsored"
			}
			t.ID += cmp.Or(p.slug(t.Name), "block")
			p.add(t, "")
		}
	}
}

// Kinds are the ids that mean the same on every page, so they may be hidden before any page has them.
var Kinds = []string{"previous_prices", "promotions", "banners", "sponsored", "ratings", "images"}

// pictures returns the images that a visitor can do without: not the only face of a link or a button, and not a CAPTCHA.
func (p *Page) pictures() []*page.Element {
	named := map[string]bool{}
	for _, e := range p.source.Elements {
		if p.has(e, hasLink) && e.IsLink() {
			named[e.Attr("href")] = true
		}
	}
	return p.outermost(p.Root(), func(e *page.Element) bool {
		if e.Tag != "img" || p.isRating(e) {
			return false
		}
		if action := e.Closest((*page.Element).IsAction); action != nil {
			item := p.itemAround(e)
			isLinkOfCard := item != nil && action.IsLink() && !isRecordRow(item.Element)
			return p.has(action, hasText) || named[action.Attr("href")] || isLinkOfCard
		}
		return p.itemAround(e) != nil || e.Closest(page.Tagged("form")) == nil
	})
}

// addDeclared adds the policy's targets. They come first, so that their names are theirs.
func (p *Page) addDeclared(declared []policy.DisplayTarget) {
	for _, rule := range declared {
		found := p.outermost(p.Root(), func(e *page.Element) bool { return rule.Selector.Match(e.Node) })
		if len(found) == 0 {
			continue
		}
		t := p.add(&Target{ID: rule.Name, Role: "region", Name: rule.Name, Parent: "page", Elements: found}, "")
		if len(found) == 1 && p.itemAround(found[0]) == nil {
			t.Block = found[0]
		}
		for _, list := range p.lists {
			field := Field{Name: fieldName(rule.Name), Role: textRole, Label: rule.Name}
			for _, item := range list.Items {
				if parts := p.outermost(item.Element, func(e *page.Element) bool { return rule.Selector.Match(e.Node) }); len(parts) > 0 {
					list.note(item, field, nil)
					item.Parts[field.Name] = parts
				}
			}
		}
	}
}
