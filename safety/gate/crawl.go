package gate

import (
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/words"
)

var carefulWords = words.Load("careful")

// The judgements that only a crawl meets. Nobody chose its links, so it leaves alone some that an agent may follow.
var (
	mayChange = confirm("acting-address", "It may change something.")
	mayLock   = confirm("may-lock", "It opens an editor, which may lock the page.")
	notAMenu  = confirm("not-a-menu", "With credentials, only navigation, pager, title and sitemap links are followed.")
)

// MayStart is the judgement on a page such as a login, at which a crawl whose session has ended arrives.
var MayStart = confirm("may-start", "For a user who is logged in, it may start something or end the session.")

// A Crawler judges what may be requested with nobody watching.
type Crawler struct{ LoggedIn bool }

// JudgeLink is Judge, and stricter. A rule that lets agents use a link does not make it harmless to a crawler.
func (c Crawler) JudgeLink(a Action) Judgement {
	// A longer name is a title, not a command.
	const longestCommand = 4
	judgement := judgeByDefault(a)
	name := words.Split(a.Name)
	switch {
	case judgement.Verdict != policy.Allow:
		return judgement
	case !isGet(a.Method), judgement.Rule == GuardedRule, a.Scripted && judgement == plainLink:
		return mayChange
	case c.LoggedIn && !slices.Contains([]Place{Navigation, Breadcrumb, Pager, RowTitle}, a.Place):
		return notAMenu
	case len(name) > longestCommand:
		return judgement
	}
	return c.judgeWords(name)
}

// JudgeControl judges a script's control that a crawl might press to find a route or a form. Its Place is set if it is in a menu.
func (Crawler) JudgeControl(a Action) Judgement {
	const longestName = 4
	judgement, name := judgeByDefault(a), readName(a.Name)
	careful := readWith(carefulWords(), name.words)
	isNamedForShowing := name.namesView() || name.startsWith(adds, looks) || careful.startsWith("starts")
	showsSomething := a.Place == Navigation || a.OpensDialog || a.Discloses || isNamedForShowing
	switch {
	case judgement.Verdict != policy.Allow:
		return judgement
	case len(name.words) == 0 || len(name.words) > longestName || a.InRecord && a.Place != Navigation:
		return notAMenu
	case name.alwaysActs() || name.has(mayAct) || name.givesOrder() || Commits(a):
		return mayChange
	case careful.has("locks"):
		return mayLock
	case !showsSomething:
		return notAMenu
	}
	return judgement
}

// NamesNoRecord reports an address that will stay good: it has no token, and singles out no record.
func NamesNoRecord(u *url.URL) bool {
	to := readAddress(u)
	if to.hasToken || to.namesRecord() || to.hasParameterOf(recordKey) {
		return false
	}
	last, _ := to.lastNamed()
	isNew := last.is(adds) || readWith(carefulWords(), last.words).is("starts")
	return isNew || last.namesView() || !to.endsInMember(phrase{})
}

// JudgeAddress judges an address alone, as it comes in a redirect, a frame or a sitemap.
func (c Crawler) JudgeAddress(u *url.URL) Judgement {
	const longestCommand = 2
	if Acts(u) {
		return mayChange
	}
	to := readAddress(u)
	var parts [][]string
	for _, p := range to.parameters {
		parts = append(parts, words.Split(p.key))
		// In ?page=wiki/edit, the value is a path.
		for piece := range strings.FieldsFuncSeq(p.value, func(r rune) bool { return strings.ContainsRune("/:.", r) }) {
			parts = append(parts, words.Split(piece))
		}
	}
	for _, s := range to.segments {
		// An editor's script has nothing to lock until it is given a record.
		isIdleEditor := isScript(s.kind) && s.startsWith(edits) && !to.namesRecord()
		if !isIdleEditor || readWith(carefulWords(), s.words).has("starts") {
			parts = append(parts, s.words)
		}
	}
	return c.judgeWords(slices.DeleteFunc(parts, func(part []string) bool { return len(part) > longestCommand })...)
}

func (c Crawler) judgeWords(parts ...[]string) Judgement {
	judgement := plainLink
	for _, part := range parts {
		said := readWith(carefulWords(), carefulWords().Uncompound(part))
		if said.has("locks") {
			return mayLock
		}
		if said.has("starts") && c.LoggedIn {
			judgement = MayStart
		}
	}
	return judgement
}
