// Package robots reads robots.txt as RFC 9309 defines it, with Sitemap and Crawl-delay.
package robots

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// Rules are what a site asks of one crawler. The zero value allows everything.
type Rules struct {
	CrawlDelay time.Duration
	paths      []rule
}

type rule struct {
	pattern string
	allows  bool
}

var productToken = regexp.MustCompile(`^(?:\*|[A-Za-z_-]*)`)

// Parse returns the rules of all groups that name the agent, or else of those for any agent.
func Parse(body []byte, agent string) (rules Rules, sitemaps []string) {
	agent = strings.ToLower(agent)
	byAgent := map[string]*Rules{}
	group := map[string]*Rules{}
	groupHasRules := false
	text := strings.TrimPrefix(string(body), "\uFEFF")
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key = strings.ToLower(strings.TrimSpace(key))
		value = strings.TrimSpace(value)
		switch key {
		case "sitemap":
			sitemaps = append(sitemaps, value)
		case "user-agent":
			if groupHasRules {
				clear(group)
				groupHasRules = false
			}
			name := strings.ToLower(productToken.FindString(value))
			if name != agent && name != "*" {
				continue
			}
			if byAgent[name] == nil {
				byAgent[name] = &Rules{}
			}
			group[name] = byAgent[name]
		case "allow", "disallow", "crawl-delay":
			groupHasRules = groupHasRules || key != "crawl-delay"
			for _, member := range group {
				member.add(key, value)
			}
		}
	}
	return *cmp.Or(byAgent[agent], byAgent["*"], &Rules{}), sitemaps
}

func (r *Rules) add(key, value string) {
	if key == "crawl-delay" {
		r.CrawlDelay, _ = time.ParseDuration(value + "s") // what is no number asks for no delay
	} else if value != "" {
		r.paths = append(r.paths, rule{pattern: normalize(value), allows: key == "allow"})
	}
}

// Allows judges a path with its query. The longest rule that matches decides, and Allow wins a tie.
func (r Rules) Allows(requestURI string) bool {
	path := literals.Replace(normalize(requestURI))
	best := rule{allows: true}
	for _, candidate := range r.paths {
		longer := len(candidate.pattern) - len(best.pattern)
		outranks := longer > 0 || longer == 0 && candidate.allows
		if outranks && matches(candidate.pattern, path) {
			best = candidate
		}
	}
	return best.allows || path == "/robots.txt"
}

// literals spells the two special characters as a pattern must to mean them.
var literals = strings.NewReplacer("*", "%2A", "$", "%24")

// matches reports whether path starts with pattern, in which * is any text and a final $ is the end.
func matches(pattern, path string) bool {
	pattern, mustEnd := strings.CutSuffix(pattern, "$")
	pieces := strings.Split(strings.ReplaceAll(pattern, "$", "%24"), "*")
	rest, found := strings.CutPrefix(path, pieces[0])
	for i := 1; found && i < len(pieces); i++ {
		if mustEnd && i == len(pieces)-1 {
			return strings.HasSuffix(rest, pieces[i])
		}
		_, rest, found = strings.Cut(rest, pieces[i])
	}
	return found && (!mustEnd || rest == "")
}

// normalize gives each byte one spelling: escaped in upper case unless it is printable ASCII.
// A reserved character differs from its escape, so both stay as they are.
func normalize(path string) string {
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		char, wasEscaped := path[i], false
		if char == '%' && i+3 <= len(path) {
			if decoded, err := hex.DecodeString(path[i+1 : i+3]); err == nil {
				char, wasEscaped = decoded[0], true
				i += 2
			}
		}
		isReserved := strings.IndexByte(":/?#[]@!$&'()*+,;=", char) >= 0
		isUnsafe := char <= ' ' || char > '~' || char == '%'
		if isUnsafe || isReserved && wasEscaped {
			fmt.Fprintf(&out, "%%%02X", char)
		} else {
			out.WriteByte(char)
		}
	}
	return out.String()
}
