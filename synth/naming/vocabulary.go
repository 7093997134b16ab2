package naming

import (
	"strings"

	"webmcpd/safety/words"
)

var (
	toolWords  = words.Load("name-verbs", "name-nouns")
	fieldWords = words.Load("name-fields")
)

// The roles that the word lists give to a term.
const (
	wholeName = "whole"
	plainVerb = "verb"
	asideVerb = "aside"
	harshVerb = "harsh"
	noun      = "noun"
)

// A term is a word of the vocabulary that a page's text stood for.
type term struct{ role, word, plural string }

type terms []term

// termsIn translates texts into the vocabulary. Nothing else of them is kept.
func termsIn(texts ...string) terms {
	const mostTexts, longestText = 40, 120
	var found terms
	for _, text := range texts[:min(len(texts), mostTexts)] {
		split := words.Split(text[:min(len(text), longestText)])
		for _, match := range toolWords().Find(toolWords().Uncompound(split)) {
			role, forms, _ := strings.Cut(match.Class, " ")
			word, plural, _ := strings.Cut(forms, " ")
			found = append(found, term{role, word, plural})
		}
	}
	return found
}

// first returns the first term of the first of the roles that has one.
func (ts terms) first(roles ...string) term {
	for _, role := range roles {
		for _, t := range ts {
			if t.role == role {
				return t
			}
		}
	}
	return term{}
}

// object returns the first noun, but "item" or "record" only if there is no other.
func (ts terms) object() term {
	for _, t := range ts {
		if t.role == noun && t.word != "item" && t.word != "record" {
			return t
		}
	}
	return ts.first(noun)
}

func (ts terms) startsWithVerb() bool { return len(ts) > 0 && ts[0].role == plainVerb }

func (ts terms) has(word string) bool {
	for _, t := range ts {
		if t.word == word {
			return true
		}
	}
	return false
}
