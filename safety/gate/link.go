package gate

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"webmcpd/policy/filetype"
	"webmcpd/policy/web"
	"webmcpd/safety/secrets"
)

func judgeLink(a Action) Judgement {
	if a.Destination == nil || a.Destination.Scheme == "javascript" {
		return judgeControl(a)
	}
	if !web.SameOrigin(a.Page, a.Destination) {
		return leavesSite
	}
	name := readName(a.Name)
	if staysOnPage(a) {
		return judgeAnchor(a, name)
	}
	to := readAddress(a.Destination)
	switch {
	case opensFeed(a, name, to):
		return plainLink
	case to.hasToken:
		return carriesToken
	case addressActs(a, name, to) && (!isLeftToScript(a) || to.sign() >= addsData):
		return actingAddress
	case backsOutInPlace(a):
		return judgeControl(a)
	case nameActs(a, name, to), nameGivesOrder(a, name, to):
		return actingName
	case linkConsents(a, name, to):
		return consent
	case a.Discloses:
		return disclosure
	case !isGet(a.Method):
		return scripted
	}
	judgement := judgeEvidence(a, name, to)
	needsGuard := judgement != plainLink || a.Unguarded
	if isLeftToScript(a) && needsGuard {
		return underGuard(a)
	}
	return judgement
}

// opensFeed reports a link whose name and file both say that it is a feed. Its token only tells who is reading.
func opensFeed(a Action, name phrase, to address) bool {
	extension := strings.ToLower(path.Ext(a.Destination.Path))
	isFeed := (extension == ".atom" || extension == ".rss") && filetype.ScriptOf(a.Destination.Path) == ""
	namesFeed := len(name.words) > 0 && all(name.words, func(word string) bool { return word == "atom" || word == "rss" || word == "feed" })
	isPlain := isGet(a.Method) && !a.Scripted && a.Destination.User == nil
	return isFeed && namesFeed && isPlain && to.sign() == noSign
}

// backsOutInPlace reports a Cancel that leads to the page that it is on, and so is no more than a Cancel button.
func backsOutInPlace(a Action) bool {
	isThisPage := sameDocument(a.Page, a.Destination) && !hasRoute(a.Destination)
	return BacksOut(a.Name) && isGet(a.Method) && isThisPage
}

// judgeEvidence looks for positive evidence that a link with no sign of acting only opens a page.
func judgeEvidence(a Action, name phrase, to address) Judgement {
	switch {
	case addressActs(a, name, to):
		return actingAddress
	case strings.TrimSpace(a.Name) == "", !a.NameIsVisible && to.namesRecord() && !to.saysView():
		return unnamed
	case isReadingPlace(a.Place, name), to.isKnownToRead(a, name), opensForm(name, to), showsOwnPath(a):
		return plainLink
	}
	return unknownLink
}

// showsOwnPath reports a link whose words are its path, as in "team/project".
func showsOwnPath(a Action) bool {
	shown := strings.Trim(a.Name, "/ ")
	return strings.Contains(shown, "/") && a.Destination.RawQuery == "" && shown == strings.Trim(a.Destination.Path, "/")
}

// opensForm reports "Edit", "New issue" and "Manage tags". "Change" and "Add" may also do so at once, if they are given data.
func opensForm(name phrase, to address) bool {
	if len(name.words) == 0 || name.has(mayAct) {
		return false
	}
	if name.startsWith(adds) || purposeWords().Whole(name.words[0]) == "changing" {
		return len(name.words) > 1 && len(to.parameters) == 0 && !to.namesRecord() && !to.givesOrder()
	}
	return name.startsWith(edits)
}

// isLeftToScript reports a link whose handler, or the page's router, decides whether its address is loaded at all.
func isLeftToScript(a Action) bool {
	return a.Scripted || hasRoute(a.Destination) && sameDocument(a.Page, a.Destination)
}

// staysOnPage reports a link to an anchor, or to "#", which requests nothing.
func staysOnPage(a Action) bool {
	to := a.Destination
	return sameDocument(a.Page, to) && !hasRoute(to) && (to.Fragment != "" || a.Discloses)
}

func sameDocument(a, b *url.URL) bool { return samePath(a, b) && a.RawQuery == b.RawQuery }

func samePath(a, b *url.URL) bool {
	return strings.TrimSuffix(a.Path, "/") == strings.TrimSuffix(b.Path, "/")
}

func judgeAnchor(a Action, name phrase) Judgement {
	isInContents := a.Place == Navigation || a.Place == Prose || name.isTitle()
	switch {
	case a.Discloses || a.Scripted:
		return judgeControl(a)
	case !isInContents && (name.alwaysActs() || hintsDestroy(a)):
		// Outside a table of contents, "Delete" at an anchor is a button whose handler we cannot see.
		return actingName
	}
	return anchor
}

func addressActs(a Action, name phrase, to address) bool {
	switch to.sign() {
	case noSign:
		return false
	case oddCommand:
		return a.Place == NoPlace && !name.opensView() || a.Place == Prose || a.Place == RowTitle
	case oddCommandOnData:
		// Paging and sorting repeat the command that showed this page.
		isSameView := (a.Place == Pager || a.Place == ColumnHeader) && slices.Equal(to.commands(), readAddress(a.Page).commands())
		return !isSameView
	case addsData:
		return !name.startsWith(edits, looks) || name.has(adds)
	case actingVerb:
	}
	return true
}

func (a address) commands() []parameter {
	return slices.DeleteFunc(slices.Clone(a.parameters), func(p parameter) bool { return p.class != commandKey })
}

func nameActs(a Action, name phrase, to address) bool {
	if name.isTitle() || isHeadline(a, name, to) {
		return false
	}
	if name.startsWith(edits, looks) && to.saysView() {
		return false
	}
	if BacksOut(a.Name) && !a.InRecord && !to.carriesData() {
		return false
	}
	if a.Place == ColumnHeader && to.hasParameterOf(viewingKey) && !to.namesRecord() {
		return name.has(destroys)
	}
	if name.alwaysActs() || name.isBareCommand() || hintsDestroy(a) {
		return true
	}
	mayBeTitle := len(name.words) > 2 || a.Place == RowTitle || a.Place == Prose || to.mentions(name)
	isCommand := name.isAllListed() || !mayBeTitle
	switch {
	case name.startsWith(searches, looks, edits):
		return false
	case len(name.words) == 1 && name.words[0] == "x":
		return to.namesRecord()
	case isCommand && name.startsWith(mayAct, adds), name.isAllListed() && name.has(mayAct, adds):
		hasSlug := slices.ContainsFunc(to.parameters, func(p parameter) bool { return p.class == recordKey && p.value != "" })
		return (to.namesRecord() || hasSlug && len(to.commands()) == 0) && !to.saysView()
	}
	isVerb := name.is(nounOrVerb) && !hasDigit(a.Name) && !to.mentions(name)
	return isVerb && to.namesRecord() && !to.saysView()
}

// isHeadline reports a row's or sentence's link whose words are a record's title,
// since its address says that it only shows or edits the record.
func isHeadline(a Action, name phrase, to address) bool {
	const shortest = 3
	if a.Place != RowTitle && a.Place != Prose || len(name.words) < shortest || name.isAllListed() {
		return false
	}
	return to.saysView() || slices.ContainsFunc(to.segments, segment.isSlug)
}

// mentions reports whether a path segment is the name, as in "Report" at /report/7.
func (a address) mentions(name phrase) bool {
	return slices.ContainsFunc(a.segments, func(s segment) bool { return slices.Equal(s.words, name.words) })
}

// isReadingPlace reports whether the place vouches for the link. Only a pager or
// a header vouches for a bare symbol: elsewhere "×" and "↑" change things.
func isReadingPlace(place Place, name phrase) bool {
	return place == Pager || place == ColumnHeader || place != NoPlace && !name.isSymbol
}

// saysView reports an address whose own verb is one of viewing or of opening a form.
func (a address) saysView() bool {
	if commands := a.commands(); len(commands) > 0 {
		return all(commands, func(p parameter) bool { return readCode(p.value).opensView() })
	}
	last, ok := a.lastNamed()
	return ok && last.opensView() && last.isAllListed() ||
		slices.ContainsFunc(a.parameters, func(p parameter) bool { return readCode(p.key).is(edits, looks) && p.class != viewingKey })
}

func (a address) lastNamed() (segment, bool) {
	for _, s := range slices.Backward(a.segments) {
		if !s.isID {
			return s, true
		}
	}
	return segment{}, false
}

// isKnownToRead reports an address whose path and parameters are all of shapes that read.
func (a address) isKnownToRead(link Action, name phrase) bool {
	if name.isSymbol && a.namesRecord() {
		return false
	}
	isThisScript := samePath(link.Page, link.Destination) && link.Destination.Fragment == ""
	commandsView := len(a.commands()) > 0 && a.saysView()
	namesViewHere := isThisScript && name.startsWith(searches, looks, edits) && !a.namesRecord()
	if commandsView || namesViewHere {
		return true
	}
	last, _ := a.lastNamed()
	isViewer := last.namesView() && last.has(looks) // view_order.php takes ids under any name
	for _, p := range a.addedParameters(link) {
		isViewersID := isViewer && secrets.IsID(p.value)
		if p.isUnexplained() && !isViewersID {
			return false
		}
	}
	return isThisScript || a.pathReads(name) || slices.ContainsFunc(a.commands(), func(p parameter) bool { return readCode(p.value).namesView() })
}

// isUnexplained reports a value whose name gives no hint that it only chooses what to show.
func (p parameter) isUnexplained() bool {
	if p.class != unknownKey || p.value == "" {
		return false
	}
	key := readCode(p.key)
	return !key.namesView() && !key.is(nounOrVerb)
}

func (a address) pathReads(name phrase) bool {
	const shortestSlug = 3
	last, ok := a.lastNamed()
	switch {
	case !ok, last.namesView(), last.isSlug(), last.is(nounOrVerb), last.opensView():
		return true
	case last.is(adds):
		return !a.carriesData() || name.startsWith(edits)
	case isScript(a.fileKind()):
		return false
	case a.fileKind() != "" && len(a.parameters) == 0 && !a.namesRecord(), a.fileKind().IsStatic():
		return true
	case len(last.words) >= shortestSlug && slices.Equal(last.words, name.words):
		return true
	}
	return len(a.commands()) == 0 && a.endsInMember(name)
}

// endsInMember reports a member of a collection (/products/blue-widget,
// /product/12/blue-widget), or the page that a front controller is asked for.
func (a address) endsInMember(name phrase) bool {
	count := len(a.segments)
	if count < 2 || a.segments[count-1].isID {
		return false
	}
	last, parent := a.segments[count-1], a.segments[count-2]
	if parent.isID && count > 2 {
		// One word after an id may be a command in a language that we do not know.
		return a.segments[count-3].is(collection) && len(last.words) > 1 && slices.Equal(last.words, name.words)
	}
	isUnderFrontController := a.segments[0].is(section) && isScript(a.segments[0].kind)
	namesPage := count == 2 || name.opensView() || name.namesView()
	return parent.is(collection) || isUnderFrontController && namesPage
}
