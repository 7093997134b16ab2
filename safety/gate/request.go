package gate

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy/filetype"
	"webmcpd/policy/web"
	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
)

var trafficWords = words.Load("traffic")

// The classes of traffic.txt.
const (
	upkeep      = "upkeep"
	seen        = "seen"
	layout      = "layout"
	screen      = "screen"
	preferences = "preferences"
	stream      = "stream"
	readVerb    = "reads"
	mayRead     = "may read"
	endpoint    = "endpoint"
	joins       = "joins"
)

// A Channel is the way in which a script sends a request.
type Channel string

// The channels that are judged apart from fetch, XHR and beacons.
const (
	Socket   Channel = "socket"
	Worker   Channel = "worker"
	Image    Channel = "image"
	PageLoad Channel = "navigation"
)

// Sent is what a Request holds besides its method and address.
type Sent struct {
	Channel Channel
	Body    string
	// Partial is set if Body is only its start. The rest may order anything.
	Partial bool
	// Carries is set if it holds a value that an agent set and nobody approved.
	Carries bool
	// Unseen is set for an image that is not in the page, and so is loaded for the request's sake or ahead of need.
	Unseen bool
	// ByDisclosure is set if a tab or the like set it off, and ByControl if a control did that ran unasked.
	ByDisclosure, ByControl bool
	// Unchanged is set for a large document that the page last wrote to the same address just as it is. Otherwise Edits may say what differs.
	Unchanged bool
	Edits     []Edit
}

// An Edit is one difference between a document and its last version.
type Edit struct {
	// Keys lead to the value, through any lists.
	Keys  []string
	Value string
	Kind  EditKind
	// Deletes is set if a record or a whole list is gone.
	Deletes bool
}

// An EditKind says what has happened to a list, in a word for the person. A value that was set has none.
type EditKind string

// The kinds of edit.
const (
	Adding     EditKind = "adding"
	Removing   EditKind = "removing"
	Reordering EditKind = "reordering"
)

func (s Sent) isMessage() bool { return s.Channel == Socket || s.Channel == Worker }

func judgeRequest(a Action) Judgement {
	isFetched := a.Method == http.MethodGet || a.Method == http.MethodHead
	bodyTells := a.Sent.Channel != PageLoad && !a.Sent.Partial
	switch {
	case bodyTells && isReading(a):
		return readingRequest
	case bodyTells && isHousekeeping(a):
		return housekeeping
	case !web.SameOrigin(a.Page, a.Destination):
		return leavesSite
	case changesNothing(a):
		return unchangedSave
	case !isFetched:
		return scriptWrite
	case requestActs(a):
		return actingAddress
	case a.Sent.ByControl && obeysOrder(a):
		return actingName
	case a.Change != nil && a.Change.acts(readAddress(a.Destination)):
		return actingChange
	case a.Sent.Channel == Image && isPixel(a):
		return scriptWrite
	}
	return plainRequest
}

// changesNothing reports a PUT of what is already saved, unless its address or its control says that it does more.
func changesNothing(a Action) bool {
	if a.Method != http.MethodPut || !a.Sent.Unchanged {
		return false
	}
	// The document's own words, such as "comments", order nothing.
	a.Sent.Body = ""
	return !requestActs(a) && StakeOf(a) == ""
}

// obeysOrder reports a GET for a control such as "Clock in", unless its address names something to read.
func obeysOrder(a Action) bool {
	name, to := readName(a.Name), readAddress(a.Destination)
	last, _ := to.lastNamed()
	isRead := to.saysView() || last.namesView() || to.fileKind().IsStatic() || to.isArticle()
	return name.givesOrder() && !name.startsWith(adds) && !isRead
}

// requestActs is Acts, but for what scripts fetch and show. Their addresses are full of random ids and cursors,
// so a token counts only by its name, and not at all for a picture in the page, whose address may be signed.
func requestActs(a Action) bool {
	if a.Sent.Channel == PageLoad {
		return Acts(a.Destination)
	}
	to := readAddress(a.Destination)
	isPicture := a.Sent.Channel == Image && !a.Sent.Unseen
	namesToken := func(p parameter) bool { return secrets.IsSecretName(p.key) }
	return to.sign() > oddCommand || to.hasToken && !isPicture && slices.ContainsFunc(to.parameters, namesToken)
}

// acts tells a menu of commands, and a record's own field, from a menu of places to jump to.
func (c *Change) acts(to address) bool {
	isCommand := readName(c.Option).isCommand() && to.carriesData()
	editsRecord := c.InRecord && to.namesRecord()
	return (isCommand || editsRecord) && !to.saysView()
}

var pictureWords = regexp.MustCompile(`(?i)thumb|image|img|photo|picture|avatar|icon|captcha|chart|graph|tile|media|preview`)

// isPixel reports an image that nobody is meant to see, whose address holds data.
func isPixel(a Action) bool {
	to := readAddress(a.Destination)
	if !a.Sent.Unseen || pictureWords.MatchString(a.Destination.Path) && !a.Sent.Carries {
		return false
	}
	return to.fileKind() != filetype.Resource || a.Sent.Carries || to.carriesData()
}

// isReading reports a request that only reads, by its shape or the name of its operation.
func isReading(a Action) bool {
	if a.Method != http.MethodPost && a.Method != http.MethodGet || a.Sent.Channel == Image {
		return false
	}
	to := readAddress(a.Destination)
	if !a.Sent.isMessage() && signOfPath(to.segments, false, false) > noSign {
		return false
	}
	return all(readOperations(a), func(op operation) bool { return op.reads(to) })
}

var (
	graphQLWrite = regexp.MustCompile(`\bmutation\b`)
	sqlWrite     = regexp.MustCompile(`(?is)\b(insert\s+into|update\s.+\sset|delete\s+from|(drop|alter|create|truncate)\s+\w+\s|grant\s.+\sto|replace\s+into)`)
)

func (op operation) reads(to address) bool {
	if graphQLWrite.MatchString(op.graphQL) {
		return false
	}
	if op.runsGraphQL(to) {
		return true
	}
	if slices.ContainsFunc(op.parameters, parameter.ordersChange) {
		return false
	}
	if len(op.names) == 0 {
		return op.resourceReads(to)
	}
	// Of several commands, the others may only name a part of the application: task=mail&action=list.
	isOdd := func(name string) bool { return !commandReads(name) && !readCode(name).is(section, collection) }
	return slices.ContainsFunc(op.names, commandReads) && !slices.ContainsFunc(op.names, isOdd)
}

func (p parameter) ordersChange() bool {
	isCommand := p.class == commandKey && p.signOfCommand(true) >= addsData
	return isCommand || p.signOfKey() == actingVerb || sqlWrite.MatchString(p.value)
}

// commandReads reports "getUser", "users.list" and "tag-search", but not "getOrCreate".
func commandReads(name string) bool {
	own := name[strings.LastIndexAny(name, "./:")+1:]
	said, verbs := readWith(trafficWords(), words.Split(own)), readCode(own)
	switch {
	case said.has(joins), verbs.alwaysActs(), name == http.MethodGet:
		return false
	case said.startsWith(readVerb):
		return true
	}
	return !verbs.has(mayAct, adds) && (said.startsWith(mayRead) || said.endsWith(readVerb) && !strings.HasPrefix(own, "save"))
}

// resourceReads is stricter, since a POST to /list may also make a list.
func (op operation) resourceReads(to address) bool {
	said := readWith(trafficWords(), strings.Fields(op.resource))
	if said.startsWith(readVerb) {
		return commandReads(op.resource)
	}
	onlyChoosesView := len(op.parameters) > 0 && all(op.parameters, parameter.choosesView)
	return said.is(mayRead) && onlyChoosesView && !to.namesRecord()
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
