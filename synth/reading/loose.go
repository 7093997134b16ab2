package reading

// Words that are not quite a thing's name. They count only if nothing else on the page has them all,
// and if what they leave out cannot change their meaning.

import (
	"slices"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

var (
	qualifierWords = words.Load("qualifiers")
	verbWords      = words.Load("harmless", "verbs", "commands")
	// firmVerbs are the classes of verbWords that change something, and allVerbs also those that may be a name or open a form.
	firmVerbs = []string{"destroys", "acts", "command"}
	allVerbs  = append([]string{"may act", "adds", "edits"}, firmVerbs...)
)

// The most words that may be left out of a control's name, and of one part of a row or a card.
const (
	maxLeftOut       = 3
	maxLeftOutOfPart = 8
)

// NamedLoosely returns the one thing that the words clearly mean although they are not its name, or nil.
// suits may rule out things that the call could not use.
func NamedLoosely(x *forms.Index, text string, use Use, suits func(*page.Element) bool) *page.Element {
	n := newNaming(x, text, use)
	if len(n.words) == 0 || len(n.words) > maxTerms {
		return nil
	}
	var found []*candidate
	isClear := map[*page.Element]bool{}
	bestRank := unsuited - 1
	candidates(x, AnyKind, func(c candidate) {
		rank := use.rank(x, &c)
		if rank > bestRank || !n.mayMean(&c, use) || !suits(c.element) {
			return
		}
		hasWords, keepsMeaning := n.fitsLoosely(&c)
		if !hasWords {
			return
		}
		if rank < bestRank {
			found, bestRank = nil, rank
		}
		found = append(found, new(c))
		isClear[c.element] = keepsMeaning
	})
	found = distinct(found)
	if len(found) != 1 || !isClear[found[0].element] || found[0].element.Visibility != page.Visible && !found[0].inRow {
		return nil
	}
	return found[0].element
}

// mayMean leaves out what is out of reach, and prose, in which any words may stand.
func (n naming) mayMean(c *candidate, use Use) bool {
	if c.isBlocked() || n.role != "" && n.role != c.role {
		return false
	}
	isTitled := use == ForReading && c.role != "text"
	return c.kind != ContentKind || isTitled || c.element.IsAction()
}

// fitsLoosely reports whether the thing has all the words, and whether they then say the same as its name.
func (n naming) fitsLoosely(c *candidate) (hasWords, keepsMeaning bool) {
	// A box's own words may turn its caption's meaning round.
	takesCaption := c.field != nil && c.field.Kind != forms.Toggle
	if n.isNameAndRow(c) || takesCaption && n.isCaptionOver(c.element, n.words) {
		return true, true
	}
	parts := n.partsOf(c)
	isRecord := len(parts) > 1 || c.role == "row"
	rest, keepsMeaning := n.words, true
	for _, part := range parts {
		name := split(part)
		kept, count := align(name, rest)
		if count == 0 {
			continue
		}
		// "Ada Byron" is also "Byron, Ada".
		if strings.Contains(part, ",") && len(name) == len(rest) && holdsAll(name, rest) {
			return true, keepsMeaning
		}
		// "Order 12" is not the row "Order 17 | 12".
		isPieced := count < len(n.words) && count < len(name)
		keepsMeaning = keepsMeaning && !isPieced && !cutsInto(part, kept) && n.mayLeaveOut(c, name, kept, isRecord)
		rest = rest[count:]
	}
	return len(rest) == 0, keepsMeaning
}

// partsOf returns the texts that stand apart on a row or a card, or else the thing's name.
func (n naming) partsOf(c *candidate) []string {
	e := c.element
	var parts []string
	if e.IsAction() && c.field == nil {
		isPart := func(d *page.Element) bool { return standsApart(d) || d.IsOperable() }
		for _, d := range e.Subtree() {
			isOwn := d.Visibility == e.Visibility && d.Closest((*page.Element).IsOperable) == e
			if !isOwn || !isPart(d) {
				continue
			}
			text := d.TextWithout(func(inner *page.Element) bool { return inner.Visibility > e.Visibility || isPart(inner) })
			if strings.ContainsFunc(text, page.IsAlphanumeric) {
				parts = append(parts, text)
			}
		}
	}
	if len(parts) < 2 {
		parts = []string{c.name}
	}
	for i, part := range parts {
		parts[i] = n.index.Redactor.Text(part) // words must not be a way to guess at what is masked
	}
	return parts
}

// align finds the first of the wanted words in name, in their order. It marks them, and counts them.
func align(name, wanted []string) (kept []bool, count int) {
	kept = make([]bool, len(name))
	for i, word := range name {
		if count < len(wanted) && word == wanted[count] {
			kept[i] = true
			count++
		}
	}
	return kept, count
}

func holdsAll(all, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(all, word) })
}

// mayLeaveOut reports whether the kept words of a name say the same as all of it.
func (n naming) mayLeaveOut(c *candidate, name []string, kept []bool, isRecord bool) bool {
	leftOut := len(slices.DeleteFunc(slices.Clone(kept), func(isKept bool) bool { return isKept }))
	said := strings.Join(n.words, " ")
	isSearchBox := c.field != nil && c.field.Kind == forms.Text && verbWords().Has(said, "searches")
	switch {
	case leftOut == 0:
		return true
	case cutsNumber(name, kept), c.element.IsTickable(): // any word can turn a box's meaning round: "Mute alerts"
		return false
	case isSearchBox && kept[0]:
		return true // the rest is a hint, as in "Search by name or phone"
	case leavesOut(qualifierWords(), name, kept, "qualifier"):
		return false
	case c.field != nil || c.kind == ContentKind && !c.element.IsAction():
		return !leavesOut(verbWords(), name, kept, firmVerbs...)
	}
	if slices.Contains(allVerbs, verbWords().Whole(said)) {
		// "Cancel" is not "Cancel subscription".
		dropsOneObject := !isRecord && kept[0] && leftOut == 1
		return qualifierWords().Whole(said) == "plain verb" && dropsOneObject && !leavesOut(verbWords(), name, kept, firmVerbs...)
	}
	// "Delete user" is not "Delete user data".
	if verbWords().Has(said, firmVerbs...) && !kept[len(kept)-1] {
		return false
	}
	// Nor is "Delete folder" "Delete parent folder".
	if verbWords().Has(said, "destroys") && !isRecord {
		return false
	}
	// A name this long is a card's text, and opens with its title.
	isTitle := len(name) > maxLeftOutOfPart && len(n.words) > 1 && !slices.Contains(kept[:min(len(n.words), len(kept))], false)
	if isTitle {
		return !leavesOut(verbWords(), name, kept, firmVerbs...)
	}
	if isRecord {
		return leftOut <= maxLeftOutOfPart && !leavesOut(verbWords(), name, kept, firmVerbs...)
	}
	return leftOut <= maxLeftOut && !leavesOut(verbWords(), name, kept, allVerbs...) && (keepsFirstWord(name, kept) || leadsToPlace(c.element))
}

// leavesOut reports whether a listed phrase of one of the classes is not all kept.
func leavesOut(lexicon *words.Lexicon, name []string, kept []bool, classes ...string) bool {
	return slices.ContainsFunc(lexicon.Find(name), func(match words.Match) bool {
		return slices.Contains(classes, match.Class) && slices.Contains(kept[match.First:match.Last+1], false)
	})
}

// cutsInto reports words that skip some of an unspaced name or address: "ada@x.test" for "ada.holm@x.test".
func cutsInto(text string, kept []bool) bool {
	for unspaced := range strings.FieldsSeq(text) {
		own := kept[:min(len(split(unspaced)), len(kept))]
		kept = kept[len(own):]
		if skipped := slices.Index(own, false); skipped >= 0 && slices.Contains(own[skipped:], true) {
			return true
		}
	}
	return false
}

// cutsNumber reports "Version 2" for "Version 2.1".
func cutsNumber(name []string, kept []bool) bool {
	for i := 1; i < len(name); i++ {
		if kept[i] != kept[i-1] && isNumber(name[i]) && isNumber(name[i-1]) {
			return true
		}
	}
	return false
}

func isNumber(word string) bool { return page.WithoutDigits(word) == "" }

// keepsFirstWord matters because a control's first word is most often its verb, which no list may know.
func keepsFirstWord(name []string, kept []bool) bool {
	first := slices.IndexFunc(name, func(word string) bool { return !isNumber(word) })
	return first < 0 || slices.Contains(kept[:first+1], true)
}

func leadsToPlace(e *page.Element) bool {
	return e.Role == "tab" || e.Closest(page.WithRole("navigation", "tablist")) != nil
}

// iconMeanings holds what an agent may call a row's control that shows only a sign.
var iconMeanings = map[string][]string{
	"remove": {"close", "x", "times", "xmark", "trash", "bin", "delete", "minus"},
	"delete": {"close", "x", "times", "xmark", "trash", "bin", "remove"},
	"edit":   {"pencil", "pen"},
}

// isNameAndRow reports whether the words are a control's name or its sign's meaning, and then a phrase from its row.
func (n naming) isNameAndRow(c *candidate) bool {
	if !c.inRow || c.kind == ContentKind {
		return false
	}
	name := split(c.name)
	isSign := c.kind == ActionKind && !strings.ContainsFunc(c.element.Caption(), page.IsAlphanumeric)
	// A dialog's own × stands beside its title.
	if isSign && c.element.Row().Find(isDialogTitle) == nil && slices.ContainsFunc(iconMeanings[n.words[0]], func(sign string) bool {
		return slices.Equal(name, []string{sign}) || slices.Equal(name, []string{sign, "icon"})
	}) {
		name = n.words[:1]
	}
	if len(name) == 0 || len(name) >= len(n.words) || !slices.Equal(n.words[:len(name)], name) {
		return false
	}
	return hasPhrase(n.index.Redactor.Text(c.context), n.words[len(name):])
}

// hasPhrase reports whether a text has the words together, or turned round at a comma: "Ada Byron" in "Byron, Ada".
func hasPhrase(text string, phrase []string) bool {
	if holdsTogether(split(text), phrase) {
		return true
	}
	parts := strings.Split(text, ",")
	for i := 1; i < len(parts) && !slices.ContainsFunc(phrase, isNumber); i++ {
		before, after := spaced(split(parts[i-1])), spaced(split(parts[i]))
		for turn := 1; turn < len(phrase); turn++ {
			if strings.HasPrefix(after, spaced(phrase[:turn])) && strings.HasSuffix(before, spaced(phrase[turn:])) {
				return true
			}
		}
	}
	return false
}

func isDialogTitle(e *page.Element) bool {
	dialog := e.Page.Modal
	return e.Role == "heading" && dialog != nil && dialog.Find(isVisibleHeading) == e
}
