package gate

import (
	"slices"

	"webmcpd/safety/words"
)

var (
	actionWords  = words.Load("harmless", "verbs")
	keyWords     = words.Load("parameters")
	purposeWords = words.Load("purposes")
)

// The classes of verbs.txt and harmless.txt.
const (
	destroys   = "destroys"
	acts       = "acts"
	mayAct     = "may act"
	adds       = "adds"
	nounOrVerb = "noun or verb"
	searches   = "searches"
	looks      = "looks"
	edits      = "edits"
	collection = "collection"
	section    = "section"
	question   = "question"
	filler     = "filler"
	neutral    = "neutral"
)

// A phrase is a name, a path segment or a parameter, with the listed words in it.
type phrase struct {
	words   []string
	matches []words.Match
	// isSymbol is set when there is neither a word nor a number.
	isSymbol bool
}

// readName reads text that was written for people.
func readName(text string) phrase { return newPhrase(words.Split(text)) }

// readCode reads part of a URL, in which words run together.
func readCode(text string) phrase { return newPhrase(actionWords().Uncompound(words.Split(text))) }

func newPhrase(split []string) phrase { return readWith(actionWords(), split) }

func readWith(lexicon *words.Lexicon, split []string) phrase {
	isSymbol := len(split) == 0
	split = withoutNumbers(split)
	return phrase{split, lexicon.Find(split), isSymbol}
}

func withoutNumbers(split []string) []string {
	if !slices.ContainsFunc(split, isNumber) {
		return split
	}
	return slices.DeleteFunc(slices.Clone(split), isNumber)
}

func (p phrase) has(classes ...string) bool {
	return slices.ContainsFunc(p.matches, func(m words.Match) bool { return slices.Contains(classes, m.Class) })
}

func (p phrase) count(class string) int {
	count := 0
	for _, match := range p.matches {
		if match.Class == class {
			count++
		}
	}
	return count
}

func (p phrase) startsWith(classes ...string) bool {
	return len(p.matches) > 0 && p.matches[0].First == 0 && slices.Contains(classes, p.matches[0].Class)
}

func (p phrase) endsWith(class string) bool {
	return slices.ContainsFunc(p.matches, func(m words.Match) bool { return m.Class == class && m.Last == len(p.words)-1 })
}

// is reports whether the phrase is one listed phrase and nothing else.
func (p phrase) is(classes ...string) bool {
	return p.startsWith(classes...) && len(p.matches) == 1 && p.matches[0].Last == len(p.words)-1
}

// isAllListed reports whether every word is listed, as in "block user" but not in "block of flats".
func (p phrase) isAllListed() bool {
	next := 0
	for _, match := range p.matches {
		if match.First > next {
			return false
		}
		next = match.Last + 1
	}
	return next == len(p.words) && next > 0
}

func (p phrase) alwaysActs() bool { return p.has(destroys, acts) }

// isCommand reports an option that says to do something, unlike one that only mentions a verb.
func (p phrase) isCommand() bool {
	return p.startsWith(destroys, acts) || len(p.words) <= 2 && p.alwaysActs()
}

// isBareCommand reports a lone word such as "clear", which needs no object to act.
func (p phrase) isBareCommand() bool {
	return len(p.words) == 1 && purposeWords().Whole(p.words[0]) == "bare command"
}

// opensView reports a verb that asks for something to read or fill in, and none that may act.
func (p phrase) opensView() bool {
	return p.has(searches, looks, edits) && !p.has(destroys, acts, mayAct)
}

// namesView reports a phrase made of words for things to read.
func (p phrase) namesView() bool {
	return p.isAllListed() && !p.has(destroys, acts, mayAct) && p.has(searches, looks, edits, collection, section)
}

// isTitle reports a sentence whose verb is its topic: "how to delete a file".
func (p phrase) isTitle() bool {
	const shortest = 3
	return len(p.words) >= shortest && p.startsWith(question)
}

// isSlug reports a path segment that is an article's title, even if a verb is in it.
func (p phrase) isSlug() bool {
	const shortest = 5
	isSentence := len(p.words) >= shortest && p.has(filler) && !p.isAllListed()
	return p.isTitle() || isSentence && !p.startsWith(destroys, acts, mayAct, adds)
}
