package reading

import (
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

const (
	maxHits     = 5
	maxHitSize  = 80
	maxFallback = 900
)

// hit is one link on a page of results, with the record around it.
type hit struct{ link, record *page.Element }

// SearchResults adds the first results on a fetched page to head. Where no list
// of results stands out, it adds the start of the page's own text. opensWith is the tool that takes a result's address, or "".
func SearchResults(x *forms.Index, head result.Object, searched, opensWith string) result.Object {
	q, main := newQuery(searched), Main(x.Page)
	head = head.Maybe("messages", Texts(Messages(x)))
	hits := bestList(q, main)
	if hits == nil {
		w := writer{index: x, plain: true}
		w.element(main)
		return head.With("text", Clip(x, w.String(), maxFallback))
	}
	head = head.With("found", len(hits))
	if opensWith != "" {
		head = head.With("message", "To open one, pass its url to "+opensWith+".")
	}
	var items []result.Item
	for _, h := range hits {
		items = append(items, result.Item{List: "results", Value: func() any {
			rest := h.record.TextWithout(func(d *page.Element) bool {
				isAction := d == h.link || d.Role == "button" || d.Size() < 20 && d.HasHint("actions")
				isHeadingAbove := d.Role == "heading" && !d.Contains(h.link) && d.Index() < h.link.Index()
				return isAction || isHeadingAbove || d.Visibility > page.Visible || d.Is(page.Struck)
			})
			return result.Object{}.With("name", x.Label(h.link.Caption(), 80)).With("url", x.Label(Address(h.link), 200)).
				Maybe("context", x.Label(q.focus(x.Redactor.Text(rest), 160), 160))
		}})
	}
	res, _ := x.Items(head, items, "", maxHits) // only a cursor can fail
	// The rest are read from the page itself, which is about to be shown.
	return res.Without("next")
}

// Clip returns the start of a text, redacted, with its line breaks.
func Clip(x *forms.Index, text string, limit int) string {
	letters := []rune(x.Redactor.Text(text))
	if len(letters) <= limit {
		return string(letters)
	}
	return string(letters[:limit]) + "…"
}

// bestList groups the links by where they stand, and returns the group most like results.
func bestList(q query, main *page.Element) []hit {
	groups, order := map[string][]*page.Element{}, []string(nil)
	for _, e := range main.Descendants() {
		leadsAway := e.IsLink() && e.Visibility == page.Visible && !strings.HasPrefix(e.Attr("href"), "#")
		if !leadsAway || e.Caption() == "" || isInSentence(e) ||
			e.Closest(func(a *page.Element) bool {
				return main.Contains(a) && a != main && (IsNavigation(a) || a.Tag == "thead")
			}) != nil {
			continue
		}
		place := placeOf(e, main)
		if groups[place] == nil {
			order = append(order, place)
		}
		groups[place] = append(groups[place], e)
	}
	var best []hit
	bestScore := 0.0
	for _, place := range order {
		hits := records(groups[place], main)
		if score := likeness(q, hits, main); score > bestScore {
			best, bestScore = hits, score
		}
	}
	return best
}

// isInSentence reports whether a link is part of a paragraph's prose, as in "Create the page X".
func isInSentence(link *page.Element) bool {
	block := link.Closest(func(a *page.Element) bool { return a.Is(page.Block) })
	if block == nil || block.Tag != "p" {
		return false
	}
	before, _, _ := strings.Cut(block.Text(), link.Text())
	return len(strings.Fields(before)) > 1
}

// placeOf describes a link by the tags above it, and by its column.
func placeOf(link, main *page.Element) string {
	var place strings.Builder
	for e := link; e != main; e = e.Parent {
		place.WriteString(e.Tag + ">")
		if e.Role == "cell" && e.HeaderRow() != nil {
			for before := e.Previous(); before != nil; before = before.Previous() {
				place.WriteByte('+')
			}
		}
	}
	return place.String()
}

// records widens each link to the largest element that holds no other link of its group.
func records(links []*page.Element, main *page.Element) []hit {
	var hits []hit
	for i, link := range links {
		record := link
		for up := record.Parent; up != main && up.Size() <= maxHitSize; record, up = up, up.Parent {
			holdsAnother := i > 0 && up.Contains(links[i-1]) || i+1 < len(links) && up.Contains(links[i+1])
			isWhole := record.Role == "row" || record.Role == "listitem" && len(links) == 1 || record.Role == "article"
			if holdsAnother || isWhole ||
				up.Find(func(d *page.Element) bool { return (d.Tag == "h1" || d.Role == "searchbox") && !record.Contains(d) }) != nil {
				break
			}
		}
		hits = append(hits, hit{link, record})
	}
	return hits
}

// likeness scores a group as a list of results. It is 0 without real evidence.
func likeness(q query, hits []hit, main *page.Element) float64 {
	score, evidence := 0.0, false
	hits = hits[:min(len(hits), 10)]
	for _, h := range hits {
		labelled := h.link.Closest(func(a *page.Element) bool {
			return a != main && main.Contains(a) && a.HasHint("result", "results", "searchresult", "searchresults", "hit", "product", "products")
		}) != nil
		titled := h.link.Closest(func(a *page.Element) bool {
			return h.record.Contains(a) && (a.Role == "heading" || page.Tagged("dt", "strong", "b")(a) || a.HasHint("title", "heading", "name"))
		}) != nil || h.link.Find(page.Tagged("b", "strong", "h2", "h3", "h4")) != nil
		mentions := len(q.terms) > 0 && slices.Max(q.strengths(h.record.Text())) > 0
		isMarked := labelled || titled || h.record.HasRecordRole()
		points := 0.0
		for _, sign := range []bool{labelled, titled, mentions, h.record.HasRecordRole(), len(h.record.Text()) > len(h.link.Text())+10} {
			if sign {
				points++
			}
		}
		evidence = evidence || points >= 3 && isMarked
		score += points * points
	}
	if !evidence {
		return 0
	}
	return score / float64(len(hits)) * (1 + float64(len(hits))/10)
}
