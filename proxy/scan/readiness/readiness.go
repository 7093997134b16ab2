// Package readiness scores how well agents can use a site, as it is and behind webmcpd.
// The score depends on the pages alone, and not on their order.
package readiness

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// maxEvidence is how many failures a check shows.
const maxEvidence = 5

// Pair is a figure for the site as it is and for the site behind webmcpd.
type Pair struct {
	Today int `json:"today"`
	With  int `json:"with_webmcpd"`
}

// Observation is how one page, form, field or link fared in one check.
type Observation struct {
	check *Definition
	// key is the same wherever the same thing appears, so that a form in the footer counts once.
	key string
	Evidence
	today bool
}

// Evidence is something that fails a check. Its texts are redacted.
type Evidence struct {
	Page    string `json:"page"`
	Subject string `json:"subject,omitempty"`
	// Mended is set if it passes behind webmcpd.
	Mended bool `json:"mended"`
}

// Check is a check's outcome. It applies only if Total is not zero.
type Check struct {
	Definition
	Total  int  `json:"total"`
	Passed Pair `json:"passed"`
	// Evidence holds the first failures, those that webmcpd does not mend before the others.
	Evidence []Evidence `json:"evidence"`
}

// Area is a group of checks, with a score of its own from 0 to 100.
type Area struct {
	Name string `json:"name"`
	// Weight sums its checks. It is zero, and the score means nothing, if none of them applies.
	Weight int  `json:"weight"`
	Score  Pair `json:"score"`
}

// Result is a site's score and the reasons for it.
type Result struct {
	Score  Pair    `json:"score"`
	Areas  []Area  `json:"areas"`
	Checks []Check `json:"checks"`
}

// Tally gathers a site's observations. The zero value is ready for use.
type Tally struct {
	byCheck map[*Definition]map[string]Observation
}

// Add counts observations. A thing that was seen before counts as the worst that it fared.
func (t *Tally) Add(observations ...Observation) {
	if t.byCheck == nil {
		t.byCheck = map[*Definition]map[string]Observation{}
	}
	for _, o := range observations {
		if t.byCheck[o.check] == nil {
			t.byCheck[o.check] = map[string]Observation{}
		}
		if before, seen := t.byCheck[o.check][o.key]; seen {
			today := o.today && before.today
			o = slices.MinFunc([]Observation{before, o}, worstFirst)
			o.today = today
		}
		t.byCheck[o.check][o.key] = o
	}
}

func worstFirst(a, b Observation) int {
	return cmp.Or(count(a.Mended)-count(b.Mended), count(a.today)-count(b.today),
		len(a.Page)-len(b.Page), cmp.Compare(a.Page, b.Page), cmp.Compare(a.Subject, b.Subject))
}

func count(passed bool) int {
	if passed {
		return 1
	}
	return 0
}

// Result returns the score so far.
func (t *Tally) Result() Result {
	var result Result
	for _, definition := range definitions {
		check := Check{Definition: *definition, Total: len(t.byCheck[definition]), Evidence: []Evidence{}}
		for _, o := range slices.SortedFunc(maps.Values(t.byCheck[definition]), worstFirst) {
			check.Passed.Today += count(o.today)
			check.Passed.With += count(o.Mended)
			if (!o.today || !o.Mended) && len(check.Evidence) < maxEvidence {
				check.Evidence = append(check.Evidence, o.Evidence)
			}
		}
		result.Checks = append(result.Checks, check)
	}
	var total mean
	for _, name := range []string{structure, inputs, tools, boundaries, results} {
		area, own := Area{Name: name}, mean{}
		for _, check := range result.ChecksIn(name) {
			area.Weight += check.Weight
			if check.Total > 0 {
				own.add(check.Weight, float64(check.Passed.Today)/float64(check.Total), float64(check.Passed.With)/float64(check.Total))
			}
		}
		// An area keeps its weight while any of its checks applies, or a site without forms would hardly lose by having no tools.
		if own.weight == 0 {
			area.Weight = 0
		} else {
			total.add(area.Weight, own.today/own.weight, own.with/own.weight)
		}
		area.Score = own.percent()
		result.Areas = append(result.Areas, area)
	}
	result.Score = total.percent()
	return result
}

// ChecksIn returns an area's checks.
func (r Result) ChecksIn(area string) []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return c.Area != area })
}

// mean is a weighted mean of shares.
type mean struct{ weight, today, with float64 }

func (m *mean) add(weight int, today, with float64) {
	m.weight += float64(weight)
	m.today += float64(weight) * today
	m.with += float64(weight) * with
}

func (m *mean) percent() Pair {
	percent := func(points float64) int { return int(math.Round(100 * points / max(m.weight, 1))) }
	return Pair{percent(m.today), percent(m.with)}
}
