package naming

import (
	"slices"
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
	// A place names only what a search finds: a shop has products.
	place = "place"
	// other is for phrases in which a listed word has another meaning.
	other = "other"
	// own is the role of a page's word that the vocabulary lacks.
	own = "own"
)

// A term is a word of the vocabulary that a page's text stood for.
type term struct {
	role, word, plural string
	// said is the page's word for it, if that can be used as it is.
	said string
}

func termOf(match words.Match) term {
	role, forms, _ := strings.Cut(match.Class, " ")
	word, plural, _ := strings.Cut(forms, " ")
	return term{role: role, word: word, plural: plural}
}

func (t term) isVerb() bool {
	return slices.Contains([]string{wholeName, plainVerb, asideVerb, harshVerb}, t.role)
}

type terms []term

// termsIn translates a text into the vocabulary. Nothing else of it is kept.
func termsIn(text string) terms {
	var found terms
	for _, match := range toolWords().Find(splitShort(text)) {
		found = append(found, termOf(match))
	}
	return found
}

func splitShort(text string) []string {
	const longestText = 120
	return toolWords().Uncompound(words.Split(text[:min(len(text), longestText)]))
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

func (ts terms) has(word string) bool {
	for _, t := range ts {
		if t.word == word {
			return true
		}
	}
	return false
}
