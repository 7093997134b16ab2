package gate

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/policy/filetype"
	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
)

// The classes of parameters.txt.
const (
	commandKey = "command"
	searchKey  = "search"
	viewingKey = "viewing"
	stateKey   = "state"
	routeKey   = "route"
	recordKey  = "record"
	consentKey = "consent"
	cacheKey   = "cache"
	unknownKey = ""
)

// An address is a URL taken apart into the pieces that may say what it does.
type address struct {
	segments   []segment
	parameters []parameter
	hasToken   bool
}

type segment struct {
	phrase
	kind filetype.Kind
	isID bool
}

type parameter struct {
	key, value string
	// class is the key's class in parameters.txt.
	class string
}

// readAddress reads u, with the route in its fragment if it has one.
func readAddress(u *url.URL) address {
	var route, routeQuery string
	if hasRoute(u) {
		route, routeQuery, _ = strings.Cut(u.Fragment[1:], "?")
	}
	parameters := readParameters(u.RawQuery + "&" + routeQuery)
	tokens := secrets.URLTokens(u.RequestURI() + "#" + u.EscapedFragment())
	for _, p := range parameters {
		if p.bustsCache() {
			tokens = slices.DeleteFunc(tokens, func(token string) bool { return token == p.value })
		}
	}
	return address{
		segments:   readSegments(u.Path + "/" + route),
		parameters: slices.DeleteFunc(parameters, parameter.bustsCache),
		hasToken:   u.User != nil || len(tokens) > 0,
	}
}

// bustsCache reports a parameter whose only purpose is to differ each time.
func (p parameter) bustsCache() bool {
	const shortestTime = 10
	isClock := p.key == "t" && len(p.value) >= shortestTime && isNumber(p.value)
	return p.key == "_" || isClock || p.class == cacheKey && keyWords().Whole(p.key) == cacheKey
}

func hasRoute(u *url.URL) bool {
	return strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!")
}

func readSegments(urlPath string) []segment {
	var segments []segment
	for text := range strings.FieldsFuncSeq(urlPath, func(r rune) bool { return r == '/' || r == ';' }) {
		kind := filetype.Of(text)
		if kind != "" {
			text = strings.TrimSuffix(text, path.Ext(text))
		}
		segments = append(segments, segment{phrase: readCode(text), kind: kind, isID: secrets.IsID(text)})
	}
	return segments
}

func readParameters(query string) []parameter {
	params, _ := policy.SplitParams(query)
	parameters := make([]parameter, len(params))
	for i, param := range params {
		parameters[i] = parameter{param.Name, param.Value, classOfKey(param.Name)}
	}
	return parameters
}

// classOfKey classifies a key by its last word ("bulk_action", "user_id"), unless
// its first makes all of it part of a search ("where[0][op]", "filter_action").
func classOfKey(key string) string {
	split := withoutNumbers(words.Split(key))
	matches := keyWords().Find(split)
	if len(matches) == 0 {
		return unknownKey
	}
	first, last := matches[0], matches[len(matches)-1]
	switch {
	case first.Class == consentKey || last.Class == consentKey:
		// Only as a whole name: "sure", but not "sure_fit".
		return keyWords().Whole(key)
	case first.First == 0 && first.Class == searchKey && (len(split) == 1 || len(split[0]) > 1):
		return searchKey
	case last.Last == len(split)-1:
		return last.Class
	case first.First == 0 && first.Class != searchKey:
		return first.Class
	}
	return unknownKey
}

// isScript includes data such as /delete.json, which a program may answer.
func isScript(kind filetype.Kind) bool { return kind == filetype.Script || kind == filetype.Data }

func (a address) fileKind() filetype.Kind {
	if len(a.segments) == 0 {
		return ""
	}
	return a.segments[len(a.segments)-1].kind
}

// namesRecord reports whether the address singles out a record by its id.
func (a address) namesRecord() bool {
	return a.hasIDInPath() || slices.ContainsFunc(a.parameters, parameter.namesRecord)
}

func (a address) hasIDInPath() bool {
	return slices.ContainsFunc(a.segments, func(s segment) bool { return s.isID })
}

// IsRecordKey reports a parameter such as id or user_id, which can only say which record is meant.
func IsRecordKey(key string) bool { return keyWords().Whole(key) == recordKey }

func (p parameter) namesRecord() bool {
	return secrets.IsID(p.value) && p.key != "page" && p.isOf(recordKey, routeKey, unknownKey) && !p.isFrameworksFlag()
}

// isFrameworksFlag reports a switch such as _framed=1, which says how to answer.
func (p parameter) isFrameworksFlag() bool {
	return strings.HasPrefix(p.key, "_") && p.class == unknownKey && (p.value == "0" || p.value == "1")
}

// carriesData reports whether the address holds anything for a verb to act on.
func (a address) carriesData() bool {
	return a.namesRecord() || slices.ContainsFunc(a.parameters, parameter.carriesData)
}

func (p parameter) carriesData() bool {
	return p.value != "" && (p.key == "name" || p.isOf(recordKey, stateKey, unknownKey)) && !p.isFrameworksFlag()
}

// choosesView reports a parameter that pages, sorts or filters.
func (p parameter) choosesView() bool { return p.isOf(searchKey, viewingKey) || p.key == "page" }

func (p parameter) isOf(classes ...string) bool { return slices.Contains(classes, p.class) }

func (a address) hasParameterOf(class string) bool {
	return slices.ContainsFunc(a.parameters, func(p parameter) bool { return p.class == class })
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, digits) == "" }

func hasDigit(text string) bool { return strings.ContainsAny(text, digits) }

const digits = "0123456789"
