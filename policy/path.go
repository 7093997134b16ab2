package policy

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Servers disagree about what some paths mean: to one /open/..;/admin is under
// /open, and to another it is /admin. So an entry that restricts matches the
// cleaned path, and an entry that permits matches no path with two readings.

var (
	pathParameters = regexp.MustCompile(`;[^/]*`)
	javaSession    = regexp.MustCompile(`(?i);jsessionid=[\w.!-]*$`)

	encodedSeparator = regexp.MustCompile(`(?i)%(2e|2f)`)
	ambiguity        = regexp.MustCompile(strings.Join([]string{
		`[\\;\x00-\x1f\x7f]|//`,
		`/[. ]+(/|$)`,             // dot segments, also as Windows pads them
		`%([[:xdigit:]]{2}|[uU])`, // encoded twice
		`#|\?.|&.*=`,              // a rewrite rule may paste the decoded path into an address
	}, "|"))
)

// cleanPath returns the page that a decoded path most likely reaches.
func cleanPath(decoded string) string {
	return path.Clean("/" + pathParameters.ReplaceAllString(strings.ReplaceAll(decoded, `\`, "/"), ""))
}

// plainPath returns the address's decoded path, unless servers could read it in several ways.
func plainPath(address *url.URL) (string, bool) {
	decoded := address.Path
	if decoded == "" {
		decoded = "/"
	}
	// Some servers turn full-width dots and slashes into ASCII ones.
	narrow := norm.NFKC.String(decoded)
	isWellFormed := address.Opaque == "" && decoded[0] == '/' && utf8.ValidString(decoded)
	hidesSeparator := encodedSeparator.MatchString(address.RawPath) || strings.Count(narrow, "/") != strings.Count(decoded, "/")
	return decoded, isWellFormed && !hidesSeparator && !ambiguity.MatchString(narrow)
}
