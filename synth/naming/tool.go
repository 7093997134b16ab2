package naming

import (
	"cmp"
	"slices"
	"strings"
)

// Clues is what a form says about its purpose. Its address is none: a path names the site's section as often as the form.
type Clues struct {
	Search, HasPassword bool
	// InEnglish is set if the page says that it is, so that its words need no translating.
	InEnglish bool
	// Buttons holds the labels of its buttons, the default first.
	Buttons []string
	Title   string
	// TitleIsOwn is set for a dialog's title or a legend. A heading above the form may be the name of a record.
	TitleIsOwn bool
	// Box holds the placeholder, label and title of a search's text box.
	Box []string
	// ID is the form's id or name.
	ID string
	// Fields holds the labels of the fields that an agent may set.
	Fields []string
	// Param is the first field's parameter.
	Param string
}

// Tool returns names for a form's tool, such as search_posts, log_in or withdraw_funds. The first is the
// best, and the others tell it from a form that has taken that one. Each has at most 27 characters.
func Tool(c Clues) []string {
	title := c.titlePhrase()
	verb, object := c.searchName(title)
	if !c.Search {
		verb, object = c.actionName(title)
	}
	names := []string{join(verb, object...)}
	if len(title.object) > 0 {
		names = append(names, join(verb, title.object...), join(verb, title.object[0]))
	}
	for _, label := range c.Fields[:min(len(c.Fields), 2)] {
		field := c.wordsOfField(label)
		if len(field) == 0 {
			continue
		}
		if c.Search {
			field = slices.Concat(object, []string{"by"}, field[len(field)-1:])
		}
		names = append(names, join(verb, field...))
	}
	return names
}

// wordsOfField returns the words of a label that may stand as an object.
func (c Clues) wordsOfField(label string) []string {
	label, _, _ = strings.Cut(label, "(")
	if known := fieldWords().Classes(label); len(known) > 0 {
		return known[:1]
	}
	p := read(label, c.InEnglish)
	if p.isSentence {
		return nil
	}
	return p.object
}

// join leaves out words from the object's start until the name fits, since the last says most.
func join(verb string, object ...string) string {
	object = slices.DeleteFunc(slices.Clone(object), func(word string) bool { return word == verb || word == "" })
	name := strings.Join(append([]string{verb}, object...), "_")
	if len(name) > longestBase && len(object) > 0 {
		return join(verb, object[1:]...)
	}
	return name
}

// titlePhrase reads the first part of the title that names a thing: "Edit ticket: Printer jams" is about a ticket.
func (c Clues) titlePhrase() phrase {
	var title phrase
	for part := range strings.FieldsFuncSeq(c.Title, func(r rune) bool { return strings.ContainsRune(":(»›|–—·#“\"", r) }) {
		p := read(part, c.InEnglish)
		isLastCrumb := title.verb.word == "" && p.verb.word == "create" && p.noun.word == title.noun.word
		if len(title.object) > 0 && !isLastCrumb || title.isSentence {
			break
		}
		p.verb = cmp.Or(title.verb, p.verb)
		title = p
	}
	return title
}

// topic returns what the title says that the form is about, without words that may be a record's own.
func (c Clues) topic(title phrase) []string {
	isNew := title.verb.word == "add" || title.verb.word == "create"
	switch {
	case title.isSentence:
		return nil
	case isNew || c.TitleIsOwn && title.noun.word != "settings":
		return title.object
	case title.noun.word != "":
		return title.object[len(title.object)-1:]
	}
	return nil
}

// nounOfID returns the noun of an id such as "issue-form", if the id says nothing else.
func (c Clues) nounOfID() term {
	p := read(c.ID, false)
	if len(p.object) != 1 || p.verb.word == "filter" {
		return term{}
	}
	return p.noun
}

// topicOfID also reads an id such as "new_time_entry".
func (c Clues) topicOfID() []string {
	p := read(c.ID, true)
	if !p.isSentence && slices.Contains([]string{"add", "create"}, p.verb.word) {
		return p.object
	}
	return strings.Fields(c.nounOfID().word)
}

func (c Clues) searchName(title phrase) (verb string, object []string) {
	verb = "search"
	var said []phrase
	for _, text := range slices.Concat(c.Buttons, c.Box, []string{c.Title}) {
		if p := read(text, c.InEnglish); slices.Contains([]string{"search", "filter", "sort", "compare"}, p.verb.word) {
			said = append(said, p)
		}
	}
	if len(said) > 0 {
		verb = said[0].verb.word
	}
	// The heading above a lone box is as likely to be that of something else.
	if len(c.Fields) > 1 || c.TitleIsOwn {
		said = append(said, phrase{noun: title.noun, isSentence: title.isSentence})
	}
	if len(c.Fields) <= 1 {
		for _, text := range c.Box {
			said = append(said, phrase{noun: read(text, false).noun})
		}
	}
	for _, p := range append(said, phrase{noun: c.nounOfID()}) {
		switch {
		case p.isSentence || len(p.object) > 1:
		case p.noun.word != "" || p.place.word != "":
			return verb, []string{cmp.Or(p.noun.plural, p.place.plural)}
		case len(p.object) == 1:
			return verb, p.object
		}
	}
	if verb != "search" {
		return verb, []string{"results"}
	}
	return verb, nil
}

func (c Clues) actionName(title phrase) (verb string, object []string) {
	label := MainButton(c.Buttons)
	button, topic := read(label, c.InEnglish), c.topic(title)
	if len(topic) == 0 {
		topic = c.topicOfID()
	}
	saysNothing := label == "" || slices.Contains([]string{"plain", "onward"}, buttonWords().Whole(label))
	saysNothing = saysNothing || strings.HasSuffix(label, " icon") && button.verb.word == ""
	verb, object = button.lead()
	saves := slices.Contains([]string{"save", "apply", "confirm"}, verb) && len(object) == 0
	opensEditor := slices.Contains([]string{"edit", "add", "create", "filter"}, title.verb.word)
	switch {
	case c.isToolbar():
		return "manage", []string{cmp.Or(title.noun.plural, c.nounOfID().plural, "list")}
	case button.verb.role == wholeName:
		return verb, nil
	case saysNothing && title.verb.role == wholeName:
		return title.verb.word, nil
	case saysNothing && c.HasPassword && len(c.Fields) <= 2:
		return "log_in", nil
	case saysNothing && title.verb.word != "" && !title.isSentence, saves && opensEditor:
		verb, object = title.verb.word, nil
	case label == "":
		verb = "set"
	case saysNothing || verb == "":
		verb, object = "submit", nil
	}
	for _, words := range [][]string{object, c.textSent(verb), topic} {
		if len(words) > 0 {
			return verb, words
		}
	}
	return verb, c.lastResort(verb, title)
}

// textSent returns "message" for a form that sends one, whatever it is headed.
func (c Clues) textSent(verb string) []string {
	isMessage := func(label string) bool { return termsIn(label).has("message") || strings.EqualFold(label, "subject") }
	if verb == "send" && slices.ContainsFunc(c.Fields, isMessage) {
		return []string{"message"}
	}
	return nil
}

// lastResort finds an object for a verb that says too little alone.
func (c Clues) lastResort(verb string, title phrase) []string {
	isVague := slices.Contains([]string{"submit", "set", "send"}, verb)
	needsTitle := isVague || title.hasNoun && verb != "save"
	switch {
	case needsTitle && len(title.object) > 0 && !title.isSentence:
		return title.object
	case len(c.Fields) == 1 || isVague && len(c.Fields) > 0:
		for _, text := range []string{c.Fields[0], c.Param} {
			if field := c.wordsOfField(text); len(field) > 0 {
				return field
			}
		}
	}
	if isVague {
		return []string{"values"}
	}
	if slices.Contains([]string{"save", "apply", "update", "commit"}, verb) {
		return []string{"changes"}
	}
	return nil
}

// isToolbar reports a list's form with many buttons, of which one destroys and none stands out.
func (c Clues) isToolbar() bool {
	const manyButtons = 4
	destroys := slices.ContainsFunc(c.Buttons, func(label string) bool { return PurposeOf(label) == Destroys })
	main := MainButton(c.Buttons)
	standsOut := PurposeOf(main) == Finishes && !SaysSearch(main) && c.Title != ""
	return len(c.Buttons) >= manyButtons && destroys && !standsOut
}
