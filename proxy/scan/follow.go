package scan

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/words"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

// refusal is why an address is not requested.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errMayAct       refusal = "It may change something."
	errMayLock      refusal = "It opens an editor, which may lock the page."
	errMayStart     refusal = "For a user who is logged in, it may start something or end the session."
	errNotAMenu     refusal = "With credentials, only navigation, pager, title and sitemap links are followed."
	errRuledOut     refusal = "The policy does not allow it."
	errDisallowed   refusal = "robots.txt disallows it."
	errNotHTML      refusal = "It is not an HTML page."
	errNeedsLogin   refusal = "It needs a login."
	errMoreCalendar refusal = "It is one more page of a calendar."
)

var careful = words.Load("careful")

var fileExtensions = strings.Fields(`.7z .atom .avi .avif .bmp .bz2 .css .csv .dmg .doc .docx .eps .epub .exe .gif .gz .ico .ics .iso .jar .jpeg .jpg .js .json
	.m4a .mov .mp3 .mp4 .msi .odt .ogg .pdf .png .ppt .pptx .rar .rss .rtf .svg .tar .tgz .tif .tiff .txt .wav .webm .webp .xls .xlsx .xml .xz .zip`)

// manners decide which addresses a crawl requests.
type manners struct {
	policy   *policy.Policy
	loggedIn bool
	// judged spares reading a menu's addresses again on every page.
	judged *lru.Cache[string, refusal]
}

func newManners(rules *policy.Policy, loggedIn bool) manners {
	judged, _ := lru.New[string, refusal](4096) // only a size below one fails
	return manners{rules, loggedIn, judged}
}

// ofLink says why a link is not followed, or returns "".
func (m manners) ofLink(link synth.Judged) refusal {
	// A rule that lets agents use a link does not make it harmless to a crawler.
	byDefault := link.ByDefault()
	switch {
	case byDefault.Verdict != policy.Allow:
		return refusal(byDefault.Reason)
	case link.Verdict != policy.Allow:
		return errRuledOut
	case link.Method != http.MethodGet:
		return errMayAct
	case m.loggedIn && !slices.Contains([]gate.Place{gate.Navigation, gate.Breadcrumb, gate.Pager, gate.RowTitle}, link.Place):
		return errNotAMenu
	}
	// A longer name is a title, not a command.
	const longestCommand = 4
	if name := words.Split(link.Name); len(name) <= longestCommand {
		if why := m.ofWords(name); why != "" {
			return why
		}
	}
	return m.ofPage(link.Destination)
}

// ofPage is ofAddress for what should be a page.
func (m manners) ofPage(address *url.URL) refusal {
	// MediaWiki's File:Logo.png is a page.
	if name := path.Base(address.Path); slices.Contains(fileExtensions, strings.ToLower(path.Ext(name))) && !strings.Contains(name, ":") {
		return errNotHTML
	}
	return m.ofAddress(address)
}

// ofAddress judges an address alone, as it comes in a redirect, a frame or a sitemap.
func (m manners) ofAddress(address *url.URL) refusal {
	why, known := m.judged.Get(address.String())
	if !known {
		why = m.judge(address)
		m.judged.Add(address.String(), why)
	}
	return why
}

func (m manners) judge(address *url.URL) refusal {
	query := policy.ParseParams(address.RawQuery)
	rule := m.policy.RuleFor(policy.Subject{Page: address, Method: http.MethodGet, Action: address, Params: query})
	switch {
	case gate.Acts(address):
		return errMayAct
	case m.policy.Excludes(address.Path), rule != nil && rule.Verdict != policy.Allow && len(rule.Match.Action) > 0:
		return errRuledOut
	}
	var found []refusal
	for _, command := range commandsIn(address.Path, query) {
		found = append(found, m.ofWords(command))
	}
	return slices.Max(append(found, ""))
}

// commandsIn returns the words of each part of an address that is short enough to be a command.
func commandsIn(urlPath string, query url.Values) [][]string {
	const longest = 2
	var parts []string
	namesRecord := false
	for key, values := range query {
		parts = append(parts, key)
		for _, value := range values {
			// In ?page=wiki/edit, the value is a path.
			parts = append(parts, strings.FieldsFunc(value, func(r rune) bool { return r == '/' || r == ':' || r == '.' })...)
			namesRecord = namesRecord || value != "" && page.WithoutDigits(value) == "" && !strings.HasPrefix(key, "page")
		}
	}
	for segment := range strings.SplitSeq(urlPath, "/") {
		name, extension, _ := strings.Cut(segment, ".")
		// edit.php lists records unless it is given one.
		if extension == "" || namesRecord || !strings.HasPrefix(name, "edit") {
			parts = append(parts, name)
		}
	}
	var commands [][]string
	for _, part := range parts {
		if split := words.Split(part); len(split) <= longest {
			commands = append(commands, split)
		}
	}
	return commands
}

func (m manners) ofWords(split []string) refusal {
	for _, match := range careful().Find(careful().Uncompound(split)) {
		if match.Class == "locks" {
			return errMayLock
		} else if m.loggedIn {
			return errMayStart
		}
	}
	return ""
}
