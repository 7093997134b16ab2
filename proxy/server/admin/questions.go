package admin

import (
	"cmp"
	"maps"
	"slices"

	"webmcpd/synth"
)

const (
	keptQuestions  = 500
	shownQuestions = 15
)

// question is one kind of thing that people are asked, whatever its record and values.
type question struct {
	Site, Button, Request, Rule string
}

// tally is how people have answered a question.
type tally struct {
	question
	Asked, Approved, Declined int
}

// Unanswered counts the times that it expired or was withdrawn.
func (t tally) Unanswered() int { return t.Asked - t.Approved - t.Declined }

type questions map[question]tally

func (q questions) add(site string, record synth.Record) {
	wasAsked := record.Decision != "none" && record.Decision != "remembered"
	if record.Write == nil || !wasAsked {
		return
	}
	key := question{Site: site, Button: record.Write.Button, Request: record.Write.Pattern, Rule: record.Write.Rule}
	counts, isKnown := q[key]
	if !isKnown && len(q) >= keptQuestions {
		rarest := slices.MinFunc(slices.Collect(maps.Values(q)), func(a, b tally) int { return a.Asked - b.Asked })
		delete(q, rarest.question)
	}
	counts.question = key
	counts.Asked++
	switch record.Decision {
	case "approved", "always":
		counts.Approved++
	case "declined":
		counts.Declined++
	}
	q[key] = counts
}

func (q questions) mostAsked() []tally {
	all := slices.SortedFunc(maps.Values(q), func(a, b tally) int {
		return cmp.Or(b.Asked-a.Asked, cmp.Compare(a.Request, b.Request), cmp.Compare(a.Button, b.Button))
	})
	return all[:min(len(all), shownQuestions)]
}
