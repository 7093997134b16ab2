package records

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"webmcpd/policy"
	"webmcpd/policy/web"
)

// Base returns the site to pass to URL for a call made on this page, and whether
// the tool is offered there. With `from`, it is the address that the page shows;
// that is how a preset finds an application that lives under a sub-path.
func Base(tool *policy.Tool, page *url.URL, root *html.Node) (site *url.URL, offered bool) {
	from := tool.From // a task's
	if tool.Read != nil {
		from = tool.Read.From
	}
	if len(from) == 0 {
		return &url.URL{Scheme: page.Scheme, Host: page.Host, Path: "/"}, true
	}
	if root == nil {
		return nil, false
	}
	for _, locator := range from {
		for _, element := range cascadia.QueryAll(root, locator.Selector) {
			link, has := goquery.NewDocumentFromNode(element).Attr(locator.Attribute)
			address, err := baseOf(page, root).Parse(strings.TrimSpace(link))
			if has && err == nil && web.SameOrigin(address, page) {
				return address, true
			}
		}
	}
	return nil, false
}

// URL checks a call's arguments and returns the address to read, which has site's origin.
// A relative `url` is resolved against site. Errors are worded for an agent.
func URL(tool *policy.Tool, args map[string]any, site *url.URL) (*url.URL, error) {
	values, err := arguments(tool, args)
	if err != nil {
		return nil, err
	}
	pathTemplate, queryTemplate, _ := strings.Cut(tool.Read.URL, "?")
	path, err := expandPath(pathTemplate, values)
	if err != nil {
		return nil, err
	}
	if path != "" && path[0] != '/' {
		path = "./" + path // so that a colon in the first segment makes no scheme
	}
	address, err := site.Parse(path)
	if err != nil || !web.SameOrigin(address, site) {
		return nil, errors.New("these arguments make no address on this site")
	}
	var pairs []string
	for _, name := range tool.Read.Keep {
		if kept := policy.ParseParams(site.RawQuery); kept.Has(name) {
			pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(kept.Get(name)))
		}
	}
	address.RawQuery = strings.Join(append(pairs, expandQuery(queryTemplate, values)...), "&")
	address.Fragment = ""
	address.RawFragment = ""
	address.ForceQuery = false
	return address, nil
}

// Servers decode paths, some of them twice, so escaping these characters is not enough.
var leavesSegment = regexp.MustCompile(`[/\\;?#]|%([[:xdigit:]]{2}|[uU])|&.*=|^[. ]+$`)

func expandPath(template string, values map[string]string) (string, error) {
	segments := strings.Split(template, "/")
	for i, segment := range segments {
		names := policy.Placeholder.FindAllStringSubmatch(segment, -1)
		if names == nil {
			continue
		}
		// The segment is judged whole, since two harmless values can make ".." together.
		if whole, _ := expand(segment, values, func(value string) string { return value }); leavesSegment.MatchString(norm.NFKC.String(whole)) {
			culprit := names[0][1]
			for _, name := range names {
				if leavesSegment.MatchString(values[name[1]]) {
					culprit = name[1]
				}
			}
			return "", fmt.Errorf(`%q becomes part of a path, so it cannot be only dots or hold / \ ; ? # or escapes`, culprit)
		}
		segments[i], _ = expand(segment, values, url.PathEscape)
	}
	return strings.Join(segments, "/"), nil
}

var notInQuery = regexp.MustCompile(`[^!-~]+`)

// expandQuery leaves out each pair whose parameter was not given.
func expandQuery(template string, values map[string]string) []string {
	var pairs []string
	for pair := range strings.SplitSeq(template, "&") {
		if pair, complete := expand(pair, values, url.QueryEscape); complete && pair != "" {
			pairs = append(pairs, notInQuery.ReplaceAllStringFunc(pair, url.QueryEscape))
		}
	}
	return pairs
}

func expand(template string, values map[string]string, escape func(string) string) (text string, complete bool) {
	complete = true
	text = policy.Placeholder.ReplaceAllStringFunc(template, func(placeholder string) string {
		value, given := values[strings.Trim(placeholder, "{}")]
		complete = complete && given
		return escape(value)
	})
	return text, complete
}
