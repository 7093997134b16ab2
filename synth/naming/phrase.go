package naming

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/safety/words"
)

// A page's own words go into a name only if they are few, short and plain, and cannot be read as an instruction.
const (
	mostWords   = 3
	mostObject  = 2
	longestWord = 14
)

var plainLists = words.Load("name-words")

// A phrase is a button's label or a title, as far as a name may use it.
type phrase struct {
	verb term
	// object holds the other words: nouns of the vocabulary, and the page's own.
	object []string
	// noun is the object's last word, if the vocabulary has it.
	noun  term
	place term
	// hasNoun is set if any word of the object is in the vocabulary.
	hasNoun bool
	// isSentence is set for a text that is too long or too odd to lend its own words.
	isSentence bool
}

// read takes a text apart. In English, only verbs are put into the vocabulary's terms.
func read(text string, inEnglish bool) phrase {
	// A word with a digit is a record's number or a code.
	isCode := func(word string) bool { return words.IsASCII(word) && strings.ContainsAny(word, digits) }
	text = strings.Join(slices.DeleteFunc(strings.Fields(text), isCode), " ")
	kept := termsOf(splitShort(text), inEnglish)
	p := phrase{isSentence: plainLists().Has(text, "instruction")}
	p.isSentence = p.isSentence || len(kept) > mostWords
	for i, t := range kept {
		// In English the verb comes first: "Guest book" books nothing.
		mayLead := i == 0 || !inEnglish || t.role == wholeName
		switch {
		case t.isVerb() && p.verb.word == "" && mayLead:
			p.verb = t
		case t.role == own && p.isSentence, t.isVerb() && !inEnglish:
		case t.role == place:
			p.place = t
		case t.role == noun:
			p.object, p.noun = append(p.object, cmp.Or(t.said, t.word)), t
			p.hasNoun = true
		default:
			p.object, p.noun = append(p.object, cmp.Or(t.said, t.word)), term{}
		}
	}
	p.object = p.object[max(0, len(p.object)-mostObject):]
	return p
}

// termsOf returns the vocabulary's terms and the plain words between them, up to a word such as "and" or "by".
func termsOf(split []string, inEnglish bool) terms {
	var kept terms
	if len(split) > 1 && split[0] == "new" {
		kept = terms{{role: plainVerb, word: "create"}}
	}
	matches := toolWords().Find(split)
	for at := 0; at < len(split); at++ {
		isEnd := plainLists().Whole(split[at]) == "end"
		if isEnd && len(kept) > 0 {
			break
		}
		if len(matches) == 0 || matches[0].First > at {
			kept = append(kept, ownTerms(split[at:at+1])...)
		}
		// A script without spaces may have several matches in one word.
		for len(matches) > 0 && matches[0].First <= at {
			kept = append(kept, translate(termOf(matches[0]), split[matches[0].First:matches[0].Last+1], inEnglish)...)
			at, matches = matches[0].Last, matches[1:]
		}
	}
	return kept
}

// translate returns the terms that stand for a match.
func translate(t term, said []string, inEnglish bool) terms {
	isOneWord := len(said) == 1 && isPlain(said[0])
	switch {
	case t.role == other:
		return ownTerms(said)
	case t.role == wholeName && inEnglish && isPlain(said[0]) && !slices.Contains(usualNames, t.word):
		// "Buy" need not place an order, nor "Sign up" make an account.
		t.word = join(said[0], plainWords(strings.Join(said[1:], " "))...)
	case isOneWord && inEnglish:
		t.said = said[0]
	}
	return terms{t}
}

// usualNames are what models expect, however a site words them.
var usualNames = []string{"log_in", "log_out", "add_to_cart"}

func ownTerms(split []string) terms {
	var found terms
	for _, word := range split {
		if isPlain(word) && plainLists().Whole(word) == "" {
			found = append(found, term{role: own, word: word})
		}
	}
	return found
}

func isPlain(word string) bool {
	return len(word) > 1 && len(word) <= longestWord && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == ""
}

// plainWords returns the last few words of a text that may go into a name.
func plainWords(text string) []string {
	var plain []string
	for _, t := range ownTerms(words.Split(text)) {
		plain = append(plain, t.word)
	}
	return plain[max(0, len(plain)-mostObject):]
}

// lead returns a button's verb and object. Where the vocabulary has no verb, its own first word is one.
func (p phrase) lead() (verb string, object []string) {
	if p.verb.word != "" || len(p.object) == 0 || p.isSentence {
		return p.verb.word, p.object
	}
	return p.object[0], p.object[1:]
}
