// Package simulation decides which requests still reach the site under --simulate.
// The proxy enforces the decision; the engine asks too, so that its results agree.
package simulation

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
)

// A Request is what is about to go to the site. Its Action is set.
type Request struct {
	policy.Subject
	// Overrides are the methods that its headers ask the server to assume.
	Overrides []string
	// Upgrades is set if it asks for another protocol, and HasBody if it carries content.
	Upgrades, HasBody bool
	// Embedded is set for a script, style sheet, font or picture that a browser loads for a page.
	Embedded bool
	// Passwords names the fields that the page knows to be filled password fields.
	Passwords []string
}

// Stops reports whether the request must be kept from the site.
func Stops(p *policy.Policy, r Request) bool {
	methods := r.methods()
	onlyReads := !r.Upgrades && !r.HasBody && !slices.ContainsFunc(methods, func(method string) bool { return !reads(method) })
	isFile := r.Embedded && staticFile.MatchString(r.Action.Path)
	if onlyReads && (isFile || !gate.Acts(r.bareAddress())) && !p.RestrictsRequest(asGet(r.Subject)) {
		return false
	}
	return !Passes(p, r)
}

// Passes reports whether the request is a login or one that the policy lists.
func Passes(p *policy.Policy, r Request) bool {
	methods := r.methods()
	isListed := !slices.ContainsFunc(methods, func(method string) bool {
		subject := r.Subject
		subject.Method = method
		return !p.PassesSimulation(subject)
	})
	return isListed || slices.Equal(methods, []string{http.MethodPost}) && !r.Upgrades && !r.Partial && isLogin(r)
}

var (
	// staticFile has no script's name before it, as /delete.php/x.png does.
	staticFile = regexp.MustCompile(`(?i)^(/[^/.]*|/[^/]*\.\d[^/]*)*/[^/]*\.(css|m?js|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|otf)$`)
	// Some sites put the session in every address, and mean nothing else by it.
	sessionInPath = regexp.MustCompile(`(?i);jsessionid=[^/]*|/\(S\(\w+\)\)`)
	sessionName   = regexp.MustCompile(`(?i)^(phpsessid|jsessionid|sid|oscsid|zenid|cfid|cftoken|session_?id)$`)
	opaque        = regexp.MustCompile(`^[\w%=.~-]{16,}$`)
)

// bareAddress leaves out what looks like a token but authorises nothing: the
// session, and the hash by which a script's or style sheet's version is known.
func (r Request) bareAddress() *url.URL {
	bare := *r.Action
	bare.Path, bare.RawPath = sessionInPath.ReplaceAllString(bare.Path, ""), ""
	bare.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(bare.RawQuery, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		isVersion := r.Embedded && strings.ContainsAny(value, "0123456789") && secrets.Classify(secrets.Field{Type: "text", Name: name}) == ""
		return opaque.MatchString(value) && (isVersion || sessionName.MatchString(name))
	}), "&")
	return &bare
}

// methods returns every method that a server might take the request for.
func (r Request) methods() []string {
	methods := append([]string{r.Method}, r.Overrides...)
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		// PHP reads a dot or a space in a name as an underscore.
		if IsOverride(name) || len(name) == len("_method") && strings.EqualFold(strings.TrimLeft(name, "_. "), "method") {
			methods = append(methods, r.Params[name]...)
		}
	}
	for i, method := range methods {
		methods[i] = strings.ToUpper(strings.TrimSpace(method))
	}
	slices.Sort(methods)
	return slices.DeleteFunc(slices.Compact(methods), func(method string) bool { return method == "" })
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// IsOverride reports whether a header or parameter of this name replaces a request's method.
func IsOverride(name string) bool {
	switch strings.TrimPrefix(withoutSeparators.Replace(strings.ToLower(name)), "x") {
	case "httpmethodoverride", "httpmethod", "methodoverride":
		return true
	}
	return false
}

func reads(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// asGet is there because a script that acts on a GET seldom looks at the method.
func asGet(subject policy.Subject) policy.Subject {
	subject.Method = http.MethodGet
	return subject
}
