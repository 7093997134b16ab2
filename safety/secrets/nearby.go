package secrets

import (
	"strings"

	"webmcpd/safety/words"
)

// The rule for printed secrets: a random-looking string near talk of keys, tokens or
// passwords is one, unless the words just before it call it an id. The less a string
// looks like a key, the nearer the talk must be.

var nearbyWords = words.Load("nearby", "secrets")

const (
	// shortestKey is the length from which a random string is likely to be a key or an id.
	shortestKey = 16
	// captionReach is how many bytes before a string may still be its caption.
	captionReach = 48
)

// reach is how many bytes before and after a string talk counts.
type reach struct{ before, after int }

func reachOf(value string) reach {
	switch {
	case isUUID(value):
		return reach{before: 120}
	case len(value) >= shortestKey:
		return reach{before: 400, after: 160}
	case all(value, isHex):
		return reach{before: 4} // most are short commit hashes
	}
	return reach{before: captionReach}
}

// Place is what a page's structure says about one of its passages.
type Place struct {
	// Label is the header of its column, or the words that introduce its list.
	Label string
	// Heading is that of its section.
	Heading string
}

// Text is a document as LearnText reads it.
type Text struct {
	// Passages holds its words in reading order.
	Passages []string
	// PlaceOf is asked about the passages that hold a random string. It may be nil.
	PlaceOf func(passage int) Place
	// IsLinked reports whether the document links to a record with this id. It may be nil.
	IsLinked func(id string) bool
}

// LearnText learns the secrets that a document prints, so that they are masked wherever else they appear.
func (r *Redactor) LearnText(text Text) {
	reader := nearbyReader{Text: text, topics: map[string]topic{}}
	for i, passage := range text.Passages {
		if len(passage) < shortestNamedToken {
			continue
		}
		for _, found := range findLabelled(nil, passage) {
			r.learnToken(passage[found.start:found.end])
		}
		for found := range randomStrings(passage) {
			value := passage[found.start:found.end]
			if reader.isSecret(i, found) {
				r.Learn(value)
				r.Learn(strings.ReplaceAll(value, " ", ""))
			} else if standsAlone(passage, found) {
				r.ids[value] = true
			}
		}
	}
}

// standsAlone reports a string that is no part of an address.
func standsAlone(passage string, found span) bool {
	return found.start == 0 || !strings.ContainsAny(passage[found.start-1:found.start], "/=:")
}

// topic is what some words are about.
type topic struct {
	mentionsSecret bool
	// endsInSecret and endsInRecord tell what the words call a string that follows them.
	endsInSecret, endsInRecord bool
}

type nearbyReader struct {
	Text
	topics map[string]topic
}

func (r *nearbyReader) isSecret(passage int, found span) bool {
	value := r.Passages[passage][found.start:found.end]
	var place Place
	if r.PlaceOf != nil {
		place = r.PlaceOf(passage)
	}
	label := r.topicOf(place.Label)
	caption := r.captionOf(passage, found.start)
	switch {
	case label.endsInSecret:
		return true
	case label.endsInRecord || r.topicOf(caption).endsInRecord:
		return false
	case r.IsLinked != nil && r.IsLinked(value) && standsAlone(r.Passages[passage], found):
		return place.Label == "" && len(value) >= shortestKey && ClassifyCaption(caption) != ""
	}
	reach := reachOf(value)
	if reach.after > 0 && r.topicOf(place.Heading).mentionsSecret {
		return true
	}
	return label.mentionsSecret || r.hasTalkBefore(passage, found.start, reach.before) || r.hasTalkAfter(passage, found.end, reach.after)
}

// captionOf returns the last words before a string, in its passage or else in the one before.
func (r *nearbyReader) captionOf(passage, start int) string {
	before := r.Passages[passage][max(0, start-captionReach):start]
	if len(strings.TrimSpace(before)) > 1 || passage == 0 {
		return before
	}
	before = r.Passages[passage-1]
	return before[max(0, len(before)-captionReach):]
}

func (r *nearbyReader) hasTalkBefore(passage, start, reach int) bool {
	text := r.Passages[passage][:start]
	for reach > 0 {
		// Words that begin out of reach still count if they end within it.
		part := text[max(0, len(text)-reach-captionReach/2):]
		if r.topicOf(part).mentionsSecret {
			return true
		}
		if passage == 0 {
			break
		}
		reach -= len(part) + 1
		passage--
		text = r.Passages[passage]
	}
	return false
}

func (r *nearbyReader) hasTalkAfter(passage, end, reach int) bool {
	text := r.Passages[passage][end:]
	for reach > 0 {
		part := text[:min(len(text), reach)]
		// A bare name further on, as in "Password:", is the caption of something else.
		isSentence := strings.Count(part, " ") >= 3 || len(part) > 15 && part[0] >= 0x80
		if isSentence && r.topicOf(part).mentionsSecret {
			return true
		}
		if passage+1 == len(r.Passages) {
			break
		}
		reach -= len(part) + 1
		passage++
		text = r.Passages[passage]
	}
	return false
}

func (r *nearbyReader) topicOf(text string) topic {
	if len(text) < 2 {
		return topic{}
	}
	found, known := r.topics[text]
	if known {
		return found
	}
	split := words.Split(withoutRandomStrings(text))
	matches := nearbyWords().Find(split)
	for i, match := range matches {
		isSecret := match.Class == "talk" || secretOfClass[match.Class].isCredential()
		isRecord := match.Class == "record" || match.Class == "ordinary"
		if !isSecret && !isRecord {
			continue
		}
		// "Token name" and "token for order 7" name no token and no order.
		wordsAfter := len(split) - 1 - match.Last
		found.mentionsSecret = found.mentionsSecret || isSecret
		found.endsInSecret = isSecret && wordsAfter <= 1 && !isTalkedAbout(matches, i)
		found.endsInRecord = isRecord && (wordsAfter == 0 || wordsAfter == 1 && isFiller(split[len(split)-1]))
	}
	r.topics[text] = found
	return found
}

// isFiller reports the last word of "commit hash", "order no" and "your id is".
func isFiller(word string) bool { return word == "hash" || len(word) <= 3 && !hasDigit(word) }

// withoutRandomStrings keeps the chance words in a random string, such as "pw" or "id", from counting.
func withoutRandomStrings(text string) string {
	var kept strings.Builder
	done := 0
	for found := range randomStrings(text) {
		if found.end-found.start >= shortestKey {
			kept.WriteString(text[done:found.start])
			kept.WriteString("0 0")
			done = found.end
		}
	}
	if done == 0 {
		return text
	}
	return kept.String() + text[done:]
}
