package reading

import (
	"cmp"
	"math"
	"slices"
	"strings"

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
const relevance = 0.65

// holds is the least match that counts as holding a term.
const holds = 0.45

// Search returns what best matches the text, best first, with what an agent must know to trust the results.
func Search(x *forms.Index, text, kind string) Found {
	q := newQuery(text)
	found, total := q.collect(x, kind)
	blockedHasAll := slices.ContainsFunc(found, func(c *candidate) bool { return c.isBlocked() && q.isAllIn(c) })
	found = slices.DeleteFunc(found, (*candidate).isBlocked)
	unmatched := q.unmatched(found)
	found = slices.DeleteFunc(found, q.isOfOtherRecord)
	weights := q.rarities(found, total)
	preferRowActions(found)
	main := Main(x.Page)
	for _, c := range found {
		c.rank(q, weights, main)
	}
	preferControls(found)
	slices.SortStableFunc(found, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	outcome := Found{Unmatched: unmatched}
	for _, c := range worthShowing(found, weights) {
		outcome.Items = append(outcome.Items, c.item(x, q))
	}
	if len(found) > 0 && q.isAllIn(found[0]) {
		outcome.Best = found[0].element
	}
	outcome.IsBlocked = blockedHasAll && outcome.Best == nil
	outcome.HasIdentifier = len(q.identifiers) > 0
	return outcome
}

// preferRowActions lets the row count in full for an action that every row has. In
// "delete Invoice", the row's words are there only to say which Delete is meant.
func preferRowActions(found []*candidate) {
	isNamedAction := func(c *candidate) bool { return c.inRow && c.kind == ActionKind && slices.Max(c.matches) == 1 }
	type column struct {
		list *page.Element
		name string
	}
	columnOf := func(c *candidate) column { return column{c.element.Row().Parent, c.name} }
	rows := map[column]int{}
	for _, c := range found {
		if isNamedAction(c) {
			rows[columnOf(c)]++
		}
	}
	for _, c := range found {
		if isNamedAction(c) && rows[columnOf(c)] > 1 {
			for term, match := range c.matches {
				if match == rowWeight {
					c.matches[term] = 1
				}
			}
		}
	}
}

// preferControls puts a row or a text behind a field or action in it that the query names and that holds as much.
func preferControls(found []*candidate) {
	var around *candidate
	outer := 0.0
	for _, c := range found {
		switch {
		case c.kind == ContentKind:
			around, outer = c, c.score
		case around != nil && around.element.Contains(c.element) && c.isAskedFor() && !around.holdsMoreThan(c, nil):
			// The controls of one row keep their own order.
			c.score, around.score = max(c.score, outer+c.score/100), outer*0.99
			around.restates = true
		}
	}
}

// holdsMoreThan reports whether c holds a term of some weight that other lacks. Without weights, all count.
func (c *candidate) holdsMoreThan(other *candidate, weights []float64) bool {
	for i, match := range c.matches {
		if match >= holds && other.matches[i] < sectionWeight && (weights == nil || weights[i] >= 1) {
			return true
		}
	}
	return false
}

// worthShowing keeps the results that are near the best and add something to it.
func worthShowing(ranked []*candidate, weights []float64) []*candidate {
	var shown []*candidate
	linked, completed := map[string]bool{}, false
	for _, c := range ranked {
		best := ranked[0]
		adds := c.holdsMoreThan(best, weights)
		if c.score < relevance*best.score {
			// "Delete Sam" may need both Sam's row and the one Delete button below the table.
			if !adds || completed || c.asked < 1 || c.kind == ContentKind {
				continue
			}
			completed = true
		}
		restatesControl := c.restates && c.role == "row" && c.element.HeaderRow() == nil
		isOutdone := !adds && best.kind != ContentKind && best.holdsMoreThan(c, weights)
		if c != best && (restatesControl || isOutdone) {
			continue
		}
		// The same link in a header and a footer is one result.
		if href := c.element.Attr("href"); len(href) > 1 && !strings.HasPrefix(href, "javascript") && (!c.inRow || href[0] != '#') {
			key := href + c.name
			if c.inRow {
				key = href + c.context
			}
			if linked[key] && !c.element.Has("data-method") && !c.element.Is(page.HasHandler) {
				continue
			}
			linked[key] = true
		}
		shown = append(shown, c)
	}
	return shown
}

// collect returns the candidates that hold any term, blocked ones too, and the number of all candidates.
func (q query) collect(x *forms.Index, kind string) (found []*candidate, total int) {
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
		name, extra := strengths(c.name), strengths(c.extra)
		context, role := strengths(c.context), strengths(roleWords[c.role])
		contextWeight := sectionWeight
		if c.inRow && c.kind != ContentKind {
			contextWeight = rowWeight
		}
		matchesRow := contextWeight == rowWeight && slices.Max(context) != 0
		matchesRole := len(q.terms) <= 2 && slices.Max(role) >= 1
		if slices.Max(name)+slices.Max(extra) == 0 && !matchesRow && !matchesRole {
			return
		}
		for i := range q.terms {
			own := name[i]
			if c.ticksRow() && context[i] >= own {
				own = 0
			}
			c.matches = append(c.matches, max(own, extraWeight*extra[i], contextWeight*context[i], roleWeight*role[i]))
		}
		c.named = slices.Min(name) >= 0.7 && !c.ticksRow() && q.isPhraseIn(c.name)
		found = append(found, new(c))
	})
	return found, total
}

// ticksRow reports whether c is the box that selects a table's row. It is named after the row, which is more often what is meant.
func (c *candidate) ticksRow() bool {
	return c.role == "checkbox" && c.inRow && c.element.HeaderRow() != nil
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
		id, isIdentifier := q.identifiers[term]
		switch {
		case !isIdentifier:
			all[i] = max(together, strength(folded, term))
		case id.isIn(folded):
			all[i] = 1
		}
	}
	return all
}

// fillers are the words with which agents pad a query, whatever the page's language.
var fillers = strings.Fields("a an the to of for on in at by this that my me and with is please page")

// rarities weighs each term: "Sam" says more than "the". A term that is nowhere says nothing.
func (q query) rarities(found []*candidate, total int) []float64 {
	weights := make([]float64, len(q.terms))
	for i := range q.terms {
		holders := 0
		for _, c := range found {
			if c.matches[i] > 0 {
				holders++
			}
		}
		if holders > 0 {
			weights[i] = 1 + math.Log(float64(total)/float64(holders))/3
		}
		if slices.Contains(fillers, q.terms[i]) {
			weights[i] = min(weights[i], 0.3)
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
	if len(c.name) < 200 && !c.ticksRow() {
		nameWords, asked := words.Split(c.name), 0
		for _, word := range nameWords {
			if q.asksFor(word) {
				asked++
			}
		}
		c.asked = float64(asked) / float64(max(len(nameWords), 1))
		c.score *= 1 + 0.25*c.asked
		// A query tends to begin with what is to be done: "select customers".
		if len(nameWords) > 0 && nameWords[0] == q.terms[0] {
			c.score *= 1.02
		}
	}
	if c.named {
		c.score *= 1.15
	}
	if c.kind == ContentKind || c.role == "form" {
		c.score *= 0.92
	}
	if c.element.Visibility != page.Visible || c.element.IsDisabled() {
		c.score *= 0.96
	}
	if main.Contains(c.element) {
		c.score *= 1.03
	}
}

// isAskedFor reports whether the query names the control itself, and not only its row.
func (c *candidate) isAskedFor() bool { return c.asked == 1 || c.field != nil && c.named }
