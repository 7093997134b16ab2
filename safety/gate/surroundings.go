package gate

import (
	"slices"
	"strings"
	"unicode"

	"webmcpd/safety/words"
)

var answerWords = words.Load("answers")

// The classes of answers.txt.
const (
	saysYes = "yes"
	goesOn  = "proceed"
	saysNo  = "no"
	warning = "warning"
)

// Surroundings are what a page says around a link or control, block by block, without the words of links.
type Surroundings struct {
	// Near is its own block and what stands just before it.
	Near []string
	// Far is what comes earlier in its dialog or page. It is needed only if MayAnswer holds.
	Far []string
	// Headings name its dialog or page. They are needed only if MayAnswer holds.
	Headings []string
}

// Ask reports whether the text nearby asks to confirm something.
func (s Surroundings) Ask() bool { return slices.ContainsFunc(s.Near, asksToConfirm) }

// MayAnswer reports a name such as "OK" or "Continue", whose meaning is whatever the page has asked.
func MayAnswer(name string) bool {
	const longest = 4
	answer := readAnswer(name)
	if !answer.startsWith(saysYes, goesOn) || len(answer.words) > longest {
		return false
	}
	// "Continue shopping" and "Next month" say where they lead.
	rest := answer.words[answer.matches[0].Last+1:]
	return len(rest) == 0 || answer.has(saysYes) || newPhrase(rest).is(filler)
}

func readAnswer(text string) phrase { return readWith(answerWords(), words.Split(text)) }

// isYes reports "Yes" and "Yes, I am sure", but not a title that begins alike.
func isYes(name string) bool {
	answer := readAnswer(name)
	if !answer.startsWith(saysYes) {
		return false
	}
	// A script without spaces makes one word of a sentence, so only a short one is a plain yes.
	const longestUnspaced = 4
	if strings.ContainsFunc(name, words.IsUnspaced) {
		return len([]rune(name)) <= longestUnspaced
	}
	firstClause, _, _ := strings.Cut(name, ",")
	return answer.isAllListed() || readAnswer(firstClause).is(saysYes)
}

// consents reports a name that agrees to what the page proposes.
func consents(a Action) bool {
	around := a.Surroundings
	switch {
	case isYes(a.Name):
		return true
	case !MayAnswer(a.Name):
		return false
	case slices.ContainsFunc(around.Near, isQuestion), slices.ContainsFunc(around.Far, asksToConfirm):
		return true
	case slices.ContainsFunc(around.Near, proposesAction), slices.ContainsFunc(around.Headings, proposesAction):
		return true
	}
	return a.Page != nil && readAddress(a.Page).sign() == actingVerb
}

// linkConsents reports a link that carries out what its page asks about, whatever its own words are.
func linkConsents(a Action, name phrase, to address) bool {
	switch {
	case a.Place == Breadcrumb, to.onlyChangesView(a):
		return false
	case consents(a):
		return true
	case readAnswer(a.Name).startsWith(saysNo), name.startsWith(searches, looks, edits):
		return false
	case to.saysView(), len(to.parameters) == 0 && to.pathReads(name):
		return false
	case a.Surroundings.Ask():
		return true
	}
	// In any language, a page that asks something and links to itself with one more parameter is being answered.
	return slices.ContainsFunc(a.Surroundings.Near, isQuestion) && to.addsUnknownParameter(a)
}

// onlyChangesView reports a link that pages, sorts or filters the list that it stands on.
func (a address) onlyChangesView(link Action) bool {
	added := a.addedParameters(link)
	return samePath(link.Page, link.Destination) && len(added) > 0 && all(added, parameter.choosesView)
}

func (a address) addsUnknownParameter(link Action) bool {
	isUnknown := func(p parameter) bool { return p.class == unknownKey }
	return samePath(link.Page, link.Destination) && slices.ContainsFunc(a.addedParameters(link), isUnknown)
}

// addedParameters returns those that the link's own page does not have.
func (a address) addedParameters(link Action) []parameter {
	here := readParameters(link.Page.RawQuery)
	return slices.DeleteFunc(slices.Clone(a.parameters), func(p parameter) bool { return slices.Contains(here, p) })
}

const questionMarks = "?？؟"

// isQuestion tells a question from a lone "?", which stands for help or for an unknown value.
func isQuestion(text string) bool {
	end := strings.LastIndexAny(text, questionMarks)
	return end > 0 && strings.ContainsFunc(text[:end], unicode.IsLetter)
}

// asksToConfirm reports a warning, or a question about an action: "Delete this customer?".
func asksToConfirm(text string) bool {
	if answerWords().Has(text, warning) {
		return true
	}
	end := strings.LastIndexAny(text, questionMarks)
	if end < 0 {
		return false
	}
	asked := readName(text[strings.LastIndex(text[:end], ". ")+1 : end])
	return !asked.isTitle() && (asked.alwaysActs() || asked.startsWith(mayAct) || asked.givesOrder())
}

// proposesAction reports a text that speaks of acting, even if it asks nothing: "Delete customer".
func proposesAction(text string) bool {
	said := readName(text)
	return asksToConfirm(text) || !said.isTitle() && (said.alwaysActs() || said.givesOrder())
}
