package reading

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"webmcpd/safety/words"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// How closely words name a thing, closest first.
const (
	byName = iota
	// byShortName leaves out a count or a remark, as in "Inbox (2)".
	byShortName
	byNameAndContext
	// byPart is one part of a card's words, such as a mail's subject.
	byPart
	notNamed
)

// naming compares an agent's words with the names of things.
type naming struct {
	index *forms.Index
	use   Use
	text  string
	words []string
	// role is set if the words begin as a view writes a control: "button: Save".
	role string
}

var (
	rolePrefix = regexp.MustCompile(`^(button|link|tab|menuitem|treeitem|option|textbox|searchbox|combobox|listbox|checkbox|radio|switch|spinbutton|slider): +`)
	remark     = regexp.MustCompile(`\s*[(\[][^()\[\]]*[)\]]\s*$`)
)

func newNaming(x *forms.Index, text string, use Use) naming {
	n := naming{index: x, use: use, text: page.Squeeze(text)}
	if match := rolePrefix.FindStringSubmatch(n.text); match != nil {
		n.role = match[1]
		n.text = n.text[len(match[0]):]
	}
	n.words = split(n.text)
	return n
}

// split ignores letter case, which words.Split takes for the start of a word.
func split(text string) []string { return words.Split(words.Fold(text)) }

func (n naming) closeness(c *candidate) int {
	if n.role != "" && n.role != c.role {
		return notNamed
	}
	best := notNamed
	for _, name := range namesOf(c) {
		closeness := n.closenessOf(c, name)
		// Words must not be a way to guess at what is masked.
		if closeness < best && n.index.Redactor.Text(name) == name {
			best = closeness
		}
	}
	if other := otherName(c); other != "" && n.index.Redactor.Text(other) == other {
		best = min(best, max(n.closenessOf(c, other), byShortName))
	}
	opensGroup := c.field != nil && len(c.field.Controls) > 1 && c.element == c.field.Controls[0]
	switch {
	case best != notNamed:
		return best
	case opensGroup && slices.Equal(split(c.field.Label()), n.words), c.field != nil && c.field.Name() == n.text:
		return byShortName
	case (c.kind == ActionKind || n.use == ForClick && c.element.IsAction()) && n.isPartOf(c):
		return byPart
	}
	return notNamed
}

// isPartOf reports whether the words are one of the parts that stand apart on a control, or the end of a link's path-like name.
func (n naming) isPartOf(c *candidate) bool {
	const largestCard = 60
	e := c.element
	isPart := func(text string) bool {
		return slices.Equal(split(text), n.words) && n.index.Redactor.Text(text) == text
	}
	if len(n.words) == 0 || e.Size() > largestCard || !strings.Contains(words.Fold(e.Text()), n.words[0]) {
		return false
	}
	if slash := strings.LastIndexByte(c.name, '/'); slash > 0 && e.IsLink() && strings.HasSuffix(e.Attr("href"), c.name) {
		return isPart(c.name[slash:])
	}
	return e.Find(func(d *page.Element) bool {
		isInOther := d.Closest((*page.Element).IsOperable) != e
		return standsApart(d) && d.Visibility == e.Visibility && !isInOther && isPart(d.Text())
	}) != nil
}

// namesOf returns what a thing is called aloud, and what is written on it.
func namesOf(c *candidate) []string {
	const longestName = 400
	if len(c.name) > longestName {
		return nil
	}
	if c.kind != ActionKind {
		return []string{c.name}
	}
	return slices.Compact([]string{c.name, cmp.Or(c.element.Text(), c.name), cmp.Or(c.element.Caption(), c.name)})
}

// otherName returns a name with the words that a view leaves out: an icon's, or a setting's description. It is "" if there are none.
func otherName(c *candidate) string {
	if c.field != nil {
		return c.field.DescribedLabel()
	}
	if c.kind == ActionKind {
		return c.element.NameWithIcon()
	}
	return ""
}

func (n naming) closenessOf(c *candidate, name string) int {
	if name == "" {
		return notNamed
	}
	if strings.EqualFold(name, n.text) {
		return byName
	}
	if len(n.words) == 0 {
		return notNamed
	}
	full := split(name)
	if slices.Equal(full, n.words) {
		return byName
	}
	if c.kind == ContentKind && c.role != "heading" {
		return notNamed
	}
	short := shortName(c.element, name, full)
	if slices.Equal(short, n.words) {
		return byShortName
	}
	if c.kind != ContentKind && (n.isNameAndContext(c, full) || n.isNameAndContext(c, short)) {
		return byNameAndContext
	}
	return notNamed
}

// shortName returns a name's words without a remark in brackets, a badge's count or the word "icon".
func shortName(e *page.Element, name string, full []string) []string {
	switch {
	case len(full) < 2:
		return full
	case strings.HasSuffix(name, ")") || strings.HasSuffix(name, "]"):
		return split(remark.ReplaceAllString(name, ""))
	case strings.HasSuffix(name, " icon"):
		return full[:len(full)-1]
	case strings.ContainsAny(name, "0123456789") && (e.IsAction() || e.Role == "heading"):
		return split(e.TextWithout(func(d *page.Element) bool {
			return d.Visibility > e.Visibility || d.Size() == 1 && strings.Trim(d.Text(), "0123456789+ ") == ""
		}))
	}
	return full
}

// joiners stand between a name and its row's words: "Delete for Heron".
var joiners = []string{"for", "of", "in", "on", "the", "row"}

// isNameAndContext reports whether the words are the name, after or before a phrase from the thing's row or section.
func (n naming) isNameAndContext(c *candidate, name []string) bool {
	spare := len(n.words) - len(name)
	if len(name) == 0 || spare < 1 {
		return false
	}
	if slices.Equal(n.words[:len(name)], name) && n.isContext(c, n.words[len(name):]) {
		return true
	}
	return slices.Equal(n.words[spare:], name) && n.isContext(c, n.words[:spare])
}

func (n naming) isContext(c *candidate, phrase []string) bool {
	for len(phrase) > 1 && slices.Contains(joiners, phrase[0]) {
		phrase = phrase[1:]
	}
	if len(phrase) == 1 && slices.Contains(strings.Fields(roleWords[c.role]), phrase[0]) {
		return true
	}
	contexts := []string{c.context, parentItem(c.element)}
	if c.field != nil {
		contexts = append(contexts, c.field.Label())
	}
	return n.isCaptionOver(c.element, phrase) || slices.ContainsFunc(contexts, func(context string) bool {
		return holdsTogether(split(n.index.Redactor.Text(context)), phrase)
	})
}

func standsApart(e *page.Element) bool { return e.Is(page.Block|page.Spaced) || e.IsCell() }

// spaced joins words with a space on both sides of each, so that only whole ones match.
func spaced(words []string) string { return " " + strings.Join(words, " ") + " " }

func holdsTogether(all, phrase []string) bool { return strings.Contains(spaced(all), spaced(phrase)) }

// parentItem returns the name of the menu item under which e is listed, or "".
func parentItem(e *page.Element) string {
	list := e.Closest(page.WithRole("list", "menu"))
	item := list.Closest(page.WithRole("listitem"))
	if item == nil {
		return ""
	}
	if title := item.Find((*page.Element).IsAction); title != nil && !list.Contains(title) {
		return title.Name()
	}
	return ""
}
