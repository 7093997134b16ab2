package gate

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/policy/filetype"
	"webmcpd/safety/secrets"
)

// An Outgoing is a request that is about to go to the site. Its Action is set.
type Outgoing struct {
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

// SimulationStops reports whether --simulate must keep the request from the site.
// The proxy enforces this; the engine asks too, so that its results agree.
func SimulationStops(p *policy.Policy, r Outgoing) bool {
	onlyReads := !r.Upgrades && !r.HasBody && all(r.methods(), isSafeMethod)
	isFile := r.Embedded && filetype.Of(r.Action.Path) == filetype.Resource && filetype.ScriptOf(r.Action.Path) == ""
	isHarmless := onlyReads && (isFile || isTemplate(r.Action) || !Acts(withoutTitle(r.bareAddress())))
	// A script that acts on a GET seldom looks at the method.
	if isHarmless && !p.RestrictsRequest(r.withMethod(http.MethodGet)) {
		return false
	}
	return !SimulationPasses(p, r)
}

// SimulationPasses reports whether the request is a login or one that the policy lists.
func SimulationPasses(p *policy.Policy, r Outgoing) bool {
	methods := r.methods()
	isListed := all(methods, func(method string) bool { return p.PassesSimulation(r.withMethod(method)) })
	isPlainPost := slices.Equal(methods, []string{http.MethodPost}) && !r.Upgrades && !r.Partial
	return isListed || isPlainPost && isLoginRequest(r)
}

func (r Outgoing) withMethod(method string) policy.Subject {
	r.Method = method
	return r.Subject
}

var templateName = regexp.MustCompile(`(?i)(view|template|tpl|partial|modal|dialog)\.html$`)

// isTemplate reports the markup of a part of a script's page, which is named after what it is for: removeDialogView.html.
func isTemplate(u *url.URL) bool {
	to := readAddress(u)
	isBare := len(to.parameters) == 0 && !to.namesRecord() && !to.hasToken && filetype.ScriptOf(u.Path) == ""
	// In delete-view.html, the view is what is deleted.
	const shortest = 3
	return isBare && templateName.MatchString(u.Path) && len(to.segments[len(to.segments)-1].words) >= shortest
}

var (
	// Some sites put the session in every address, and mean nothing else by it.
	sessionInPath = regexp.MustCompile(`(?i);jsessionid=[^/]*|/\(S\(\w+\)\)`)
	sessionName   = regexp.MustCompile(`(?i)^(phpsessid|jsessionid|sid|oscsid|zenid|cfid|cftoken|session_?id)$`)
	opaque        = regexp.MustCompile(`^[\w+/,=.~-]{16,}$`)
)

// bareAddress leaves out what looks like a token but authorises nothing: the
// session, and the hash by which a script's or style sheet's version is known.
func (r Outgoing) bareAddress() *url.URL {
	bare := *r.Action
	bare.Path, bare.RawPath = sessionInPath.ReplaceAllString(bare.Path, ""), ""
	params := policy.ParseParams(bare.RawQuery)
	for name := range params {
		params[name] = slices.DeleteFunc(params[name], func(value string) bool {
			isVersion := r.Embedded && hasDigit(value) && secrets.Classify(secrets.Field{Type: "text", Name: name}) == ""
			return opaque.MatchString(value) && (isVersion || sessionName.MatchString(name))
		})
	}
	bare.RawQuery = params.Encode()
	return &bare
}

// methods returns every method that a server might take the request for.
func (r Outgoing) methods() []string {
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

func isSafeMethod(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}
