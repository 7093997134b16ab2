package policy

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"webmcpd/policy/filetype"
)

// Glob matches a whole text: * stands for anything, and {a,b} for either.
type Glob struct{ exact, anyCase *regexp.Regexp }

// UnmarshalText compiles the glob.
func (g *Glob) UnmarshalText(text []byte) error { return g.compile(string(text), ".*", verbatim) }

var globToken = regexp.MustCompile(`/\*\*+/|/\*\*+$|\*+|[{},]|[^*{},/]+|/`)

func verbatim(text string) string { return text }

// compile takes the expression for a single star, and a function that decodes literal text.
func (g *Glob) compile(glob, star string, decode func(string) string) error {
	expr, depth := "", 0
	for _, token := range globToken.FindAllString(glob, -1) {
		switch {
		case token == "*":
			expr += star
		case token[0] == '*':
			expr += ".*"
		case strings.HasPrefix(token, "/**"): // any number of segments, or none
			expr += "(?:/.*)?" + strings.TrimLeft(token[1:], "*")
		case token == "{":
			expr, depth = expr+"(?:", depth+1
		case token == "}" && depth > 0:
			expr, depth = expr+")", depth-1
		case token == "," && depth > 0:
			expr += "|"
		default:
			expr += regexp.QuoteMeta(decode(token))
		}
	}
	if depth > 0 {
		return fmt.Errorf("`%s` has a { without its }", glob)
	}
	var err error
	g.exact, err = regexp.Compile("(?s)^" + expr + "$")
	if err == nil {
		g.anyCase, err = regexp.Compile("(?is)^" + expr + "$")
	}
	if err != nil {
		return fmt.Errorf("%q cannot be used as a glob; check its %% escapes", glob)
	}
	return nil
}

// decoding lets a glob be pasted from an address bar. A stray % stays as it is.
func decoding(unescape func(string) (string, error)) func(string) string {
	return func(text string) string {
		if decoded, err := unescape(text); err == nil {
			return decoded
		}
		return text
	}
}

// PathGlob matches paths: * stays within a segment, and ** crosses segments.
// A slash at the end of the path or the glob makes no difference.
type PathGlob struct {
	glob         Glob
	insideScript bool // the glob itself goes on after a script's name
}

// UnmarshalText compiles the glob.
func (g *PathGlob) UnmarshalText(text []byte) error {
	glob := string(text)
	switch {
	case strings.HasPrefix(glob, "**"):
		glob = "/" + glob
	case strings.Contains(glob, "://"):
		return fmt.Errorf("`%s` is not a path; leave out the scheme and host", glob)
	case strings.HasPrefix(glob, "^") || strings.HasSuffix(glob, "$"):
		return fmt.Errorf("`%s` looks like a regular expression; write a glob such as `/admin/**`", glob)
	case strings.HasPrefix(glob, "*"):
		return fmt.Errorf("`%s` must start with /; did you mean `/**/%[1]s`?", glob)
	case !strings.HasPrefix(glob, "/"):
		return fmt.Errorf("`%s` must start with /; did you mean `/%[1]s`?", glob)
	}
	if strings.ContainsAny(glob, "?#") {
		return fmt.Errorf("`%s` has a query or fragment, but only its path can be matched here", glob)
	}
	g.insideScript = filetype.ScriptOf(glob) != ""
	return g.glob.compile(glob, "[^/]*", decoding(url.PathUnescape))
}

func matchesPath(re *regexp.Regexp, path string) bool {
	path = strings.TrimSuffix(path, "/")
	return re.MatchString(path) || re.MatchString(path+"/")
}

// mayCover reports whether some server could take the path for one that the glob names.
func (g PathGlob) mayCover(decoded string) bool {
	cleaned := cleanPath(decoded)
	script := filetype.ScriptOf(cleaned)
	return matchesPath(g.glob.anyCase, cleaned) || script != "" && matchesPath(g.glob.anyCase, script)
}

// surelyCovers reports whether every server takes the path for one that the glob names.
func (g PathGlob) surelyCovers(address *url.URL) bool {
	decoded, plain := plainPath(address)
	script := filetype.ScriptOf(decoded)
	coversScript := script == "" || g.insideScript || matchesPath(g.glob.exact, script)
	return plain && coversScript && matchesPath(g.glob.exact, decoded)
}

// URLGlob is a PathGlob that may go on with a query, as in /doku.php?id=*&do={show,search}.
type URLGlob struct {
	path  PathGlob
	query map[string][]Glob // nil if the glob has no question mark
}

// UnmarshalText compiles the glob.
func (g *URLGlob) UnmarshalText(text []byte) error {
	path, query, hasQuery := strings.Cut(string(text), "?")
	if hasQuery {
		g.query = map[string][]Glob{}
	}
	decode := decoding(url.QueryUnescape)
	for _, pair := range strings.FieldsFunc(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		if strings.Contains(name, "*") {
			return fmt.Errorf("`%s` has a * in a parameter's name; name each parameter, or leave out the query to accept any", text)
		}
		var glob Glob
		if err := glob.compile(value, ".*", decode); err != nil {
			return err
		}
		g.query[decode(name)] = append(g.query[decode(name)], glob)
	}
	return g.path.UnmarshalText([]byte(path))
}

// Destination is a URLGlob that may begin with another site's origin.
type Destination struct {
	origin *Glob // nil for the site itself
	rest   URLGlob
}

var originPrefix = regexp.MustCompile(`(?i)^https?://[^/?]+`)

// UnmarshalText compiles the glob.
func (d *Destination) UnmarshalText(text []byte) error {
	rest := string(text)
	if origin := originPrefix.FindString(rest); origin != "" {
		d.origin, rest = &Glob{}, "/"+strings.TrimPrefix(rest[len(origin):], "/")
		if err := d.origin.compile(origin, "[^/]*", verbatim); err != nil {
			return err
		}
	}
	return d.rest.UnmarshalText([]byte(rest))
}
