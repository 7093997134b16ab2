package reading

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"webmcpd/safety/output"
	"webmcpd/safety/words"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// How much a term counts where it is found. In the name it counts 1.
const (
	rowWeight     = 0.75
	extraWeight   = 0.6
	sectionWeight = 0.3
	roleWeight    = 0.4
)

// relevance drops the results that score less than this share of the best.
const relevance = 0.6

// Find returns what best matches the text, best first.
func Find(x *forms.Index, text, kind string) []output.Item {
	q := newQuery(text)
	found, total := q.collect(x, kind)
	weights := q.rarities(found, total)
	main := Main(x.Page)
	for i := range found {
		found[i].rank(q, weights, main)
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	var items []output.Item
	linked := map[string]bool{}
	for i := range found {
		c := &found[i]
		if c.score < relevance*found[0].score {
			break
		}
		// The same link in a header and a footer is one result.
		if href := c.element.Attr("href"); len(href) > 1 && !c.inRow && !strings.HasPrefix(href, "javascript") {
			if linked[href+c.name] {
				continue
			}
			linked[href+c.name] = true
		}
		items = append(items, output.Item{List: "results", ID: c.element.Ref(), Value: func() any { return c.result(x, q) }})
	}
	return items
}

// collect returns the candidates that hold any term, and the number of all candidates.
func (q query) collect(x *forms.Index, kind string) (found []candidate, total int) {
	// Rows share their text, and 10,000 "Edit" links their name.
	remembered, none := map[string][]float64{}, make([]float64, len(q.terms))
	strengths := func(text string) []float64 {
		all, known := remembered[text]
		if known {
			return all
		}
		all = q.strengths(text)
		// A query must not be a way to guess at what is masked.
		if slices.Max(all) == 0 {
			all = none
		} else if redacted := x.Redactor.Text(text); redacted != text {
			all = q.strengths(redacted)
		}
		remembered[text] = all
		return all
	}
	candidates(x, kind, func(c candidate) {
		total++
		name, extra, context, role := strengths(c.name), strengths(c.extra), strengths(c.context), strengths(roleWords[c.role])
		contextWeight := sectionWeight
		if c.inRow && c.kind != ContentKind {
			contextWeight = rowWeight
		}
		if slices.Max(name)+slices.Max(extra) == 0 && (contextWeight != rowWeight || slices.Max(context) == 0) &&
			(len(q.terms) > 2 || slices.Max(role) < 1) {
			return
		}
		for i := range q.terms {
			c.matches = append(c.matches, max(name[i], extraWeight*extra[i], contextWeight*context[i], roleWeight*role[i]))
		}
		found = append(found, c)
	})
	return found, total
}

func (q query) strengths(text string) []float64 {
	folded, all := words.Fold(text), make([]float64, len(q.terms))
	together := 0.0
	if len(q.terms) > 1 {
		together = strength(folded, q.phrase)
	} else if len(q.phrase) > 5 && len(folded) < 80 && strings.Contains(strings.ReplaceAll(folded, " ", ""), q.phrase) {
		together = 0.8
	}
	for i, term := range q.terms {
		all[i] = max(together, strength(folded, term))
	}
	return all
}

// rarities weighs each term: "Sam" says more than "the". A term that is nowhere says nothing.
func (q query) rarities(found []candidate, total int) []float64 {
	weights := make([]float64, len(q.terms))
	for i := range q.terms {
		holders := 0
		for _, c := range found {
			if c.matches[i] > 0 {
				holders++
			}
		}
		if holders > 0 {
			weights[i] = 1 + math.Log(float64(total)/float64(holders))/4
		}
	}
	return weights
}

func (c *candidate) rank(q query, weights []float64, main *page.Element) {
	var sum, possible float64
	for i, weight := range weights {
		sum, possible = sum+weight*c.matches[i], possible+weight
	}
	c.score = sum / possible
	// A name that says nothing but what was asked beats one that merely mentions it.
	if len(c.name) < 200 {
		nameWords, asked := words.Split(c.name), 0
		for _, word := range nameWords {
			if word == q.phrase || slices.ContainsFunc(q.terms, func(term string) bool { return strength(word, term) > 0.6 }) {
				asked++
			}
		}
		c.score *= 1 + 0.25*float64(asked)/float64(max(len(nameWords), 1))
	}
	if c.kind == ContentKind || c.role == "form" {
		c.score *= 0.92
	}
	if c.element.Sight != page.Visible || c.element.IsDisabled() {
		c.score *= 0.96
	}
	if main.Contains(c.element) {
		c.score *= 1.03
	}
}
