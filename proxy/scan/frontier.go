package scan

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

const (
	// maxKnown bounds the addresses that are remembered.
	maxKnown = 100_000
	// maxRank is where addresses of one shape stop giving way to others.
	maxRank = 50
	// maxCalendar is how many pages of one calendar are read.
	maxCalendar = 6
)

var datedAddress = regexp.MustCompile(`(?i)\b(19|20)\d\d[-/_.]\d\d?\b|[?&;][\w%]*(year|month|week|day|date)[\w%]*=-?\d|` +
	`[?&;](y|yr)=(19|20)\d\d|(calendar|kalender|calendrier|agenda).*\d`)

// visit is an address to read.
type visit struct {
	address *url.URL
	// shown is the address as a report may give it.
	shown string
	depth int
	// presses name the controls to press there, in a browser.
	presses []string
}

// frontier holds the addresses that wait. It gives out the first of every shape before the
// second of any, so that a few pages cover many kinds and no endless list starves the rest.
type frontier struct {
	known     map[string]bool
	byRank    [maxRank + 1][]visit
	shapes    map[string]int
	calendars map[string]int
	waiting   int
}

func newFrontier() *frontier {
	return &frontier{known: map[string]bool{}, shapes: map[string]int{}, calendars: map[string]int{}}
}

// keyOf is the same for the spellings of one address on one origin.
func keyOf(address *url.URL) string {
	pairs := strings.Split(address.RawQuery, "&")
	slices.Sort(pairs)
	return "/" + strings.TrimPrefix(address.Path, "/") + "?" + strings.Join(pairs, "&") + routeOf(address)
}

// routeOf returns a fragment that a script takes for an address, with its #, or "". The route #/ is the page itself.
func routeOf(address *url.URL) string {
	isRoute := strings.HasPrefix(address.Fragment, "/") || strings.HasPrefix(address.Fragment, "!")
	if !isRoute || strings.Trim(address.Fragment, "/!") == "" {
		return ""
	}
	return "#" + address.EscapedFragment()
}

func withRoute(address *url.URL) string { return address.RequestURI() + routeOf(address) }

func withoutRoute(address *url.URL) *url.URL {
	bare := *address
	bare.Fragment, bare.RawFragment = "", ""
	return &bare
}

// pushPress adds a control, behind the first few addresses of every shape.
func (f *frontier) pushPress(v visit) {
	const rank = 3
	f.byRank[rank] = append(f.byRank[rank], v)
	f.waiting++
}

// push adds an address that is not yet known. It reports false for one more page of a calendar.
func (f *frontier) push(v visit) bool {
	key := keyOf(v.address)
	if f.known[key] || len(f.known) >= maxKnown {
		return true
	}
	f.known[key] = true
	if datedAddress.MatchString(v.address.RequestURI()) {
		series := page.WithoutDigits(strings.ReplaceAll(key, "=-", "="))
		f.calendars[series]++
		if f.calendars[series] > maxCalendar {
			return false
		}
	}
	shape := shapeOf(v.address)
	rank := min(f.shapes[shape], maxRank)
	f.shapes[shape]++
	f.byRank[rank] = append(f.byRank[rank], v)
	f.waiting++
	return true
}

// pop must not be called when nothing waits.
func (f *frontier) pop() visit {
	rank := slices.IndexFunc(f.byRank[:], func(queue []visit) bool { return len(queue) > 0 })
	v := f.byRank[rank][0]
	f.byRank[rank] = f.byRank[rank][1:]
	f.waiting--
	return v
}

// shapeOf is the same for the addresses of one kind of page: /product/*, /index.php?action=history&title=*.
func shapeOf(address *url.URL) string {
	segments := strings.Split(strings.Trim(address.Path+routeOf(address), "/"), "/")
	for i, segment := range segments {
		isMember := i > 0 && i == len(segments)-1 && !strings.Contains(segment, ".")
		if isMember || page.WithoutDigits(segment) != segment || strings.Count(segment, "-") > 1 {
			segments[i] = "*"
		}
	}
	query := policy.ParseParams(address.RawQuery)
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(query)) {
		value := "*"
		if slices.Contains(synth.CommandNames, key) {
			value = query.Get(key)
		}
		pairs = append(pairs, key+"="+value)
	}
	return strings.TrimSuffix("/"+strings.Join(segments, "/")+"?"+strings.Join(pairs, "&"), "?")
}
