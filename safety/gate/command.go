package gate

import (
	"slices"
	"strings"

	"webmcpd/policy/filetype"
	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
)

var commandWords = words.Load("commands")

// The classes of commands.txt.
const (
	topic           = "topic"
	order           = "command"
	orderWithObject = "command with object"
)

// SaysMore reports whether a longer name gives an order or has a stake where the shorter has not, and hides no order.
// An answer such as Yes says enough.
func SaysMore(longer, shorter string) bool {
	hasOrder, hadOrder := readName(longer).givesOrder(), readName(shorter).givesOrder()
	addsOrder := hasOrder && !hadOrder
	addsStake := StakeOf(Action{Name: longer}) != "" && StakeOf(Action{Name: shorter}) == ""
	hidesOrder := hadOrder && !hasOrder
	return (addsOrder || addsStake) && !hidesOrder && !MayAnswer(shorter)
}

// givesOrder reports a short phrase that tells the site to do something: "Close period", "Clock in".
func (p phrase) givesOrder() bool {
	const longest = 4
	if len(p.words) > longest {
		return false
	}
	said := readWith(commandWords(), p.words)
	switch {
	case said.has(topic), p.startsWith(searches, looks, edits, question):
		return false
	case said.startsWith(orderWithObject):
		return len(p.words) > 1
	}
	// Many languages put the verb last.
	return said.startsWith(order) || said.endsWith(order)
}

// nameGivesOrder reports a link that is a command, as opposed to a title that reads like one.
func nameGivesOrder(a Action, name phrase, to address) bool {
	isFileName := strings.ContainsAny(strings.TrimRight(a.Name, "."), "./")
	if isFileName || !name.givesOrder() || to.saysView() || to.isArticle() {
		return false
	}
	if a.Place == Prose || a.Place == RowTitle {
		return readWith(commandWords(), name.words).is(order) && !to.mentions(name)
	}
	return a.Place == Navigation || a.Place == NoPlace
}

// givesOrder reports a path that ends in a command: /period/close, /run_payroll.php.
func (a address) givesOrder() bool {
	if len(a.segments) == 0 || a.isArticle() {
		return false
	}
	return a.segments[len(a.segments)-1].givesOrder()
}

// isArticle reports an address whose last words are a title: /docs/run-tests, /stop.html, ?title=Run_tests.
func (a address) isArticle() bool {
	if len(a.commands()) > 0 {
		return false
	}
	if kind := a.fileKind(); kind == filetype.Page || kind.IsStatic() {
		return true
	}
	namesArticle := func(p parameter) bool { return p.key == "title" || p.key == "id" && !secrets.IsID(p.value) }
	parents := a.segments[:max(len(a.segments)-1, 0)]
	isMember := slices.ContainsFunc(parents, func(s segment) bool { return s.is(collection) })
	return isMember && !a.namesRecord() || slices.ContainsFunc(a.parameters, namesArticle)
}

// NamesCommand reports words that are a command and nothing more, such as "Edit" or "Delete permanently",
// and so are not the name of a record.
func NamesCommand(text string) bool {
	const longest = 2
	name := readName(text)
	isVerbal := name.startsWith(destroys, acts, mayAct, adds, edits, looks, searches)
	return name.isBareCommand() || isVerbal && name.isAllListed() && len(name.words) <= longest
}
