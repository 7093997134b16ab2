package policy

import (
	"net/url"
	"regexp"
	"strings"
)

// PathGlob matches paths: * stays within a segment, and ** crosses segments.
type PathGlob struct{ re *regexp.Regexp }

// UnmarshalText compiles the glob.
func (g *PathGlob) UnmarshalText(text []byte) (err error) {
	expr := strings.NewReplacer(`/\*\*`, `(/.*)?`, `\*`, `[^/]*`).Replace(regexp.QuoteMeta(string(text)))
	g.re, err = regexp.Compile("^" + expr + "$")
	return err
}

// URLGlob matches addresses.
type URLGlob struct{ PathGlob }

func matchesAny(globs []URLGlob, address *url.URL) bool {
	for _, g := range globs {
		if address != nil && g.re.MatchString(address.Path) {
			return true
		}
	}
	return false
}
