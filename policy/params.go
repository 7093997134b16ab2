package policy

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// A Pair is one decoded parameter of a query or of a form's body.
type Pair struct{ Name, Value string }

// SplitParams reads a query or a form's body, in order, as a lenient server does.
// Use it instead of url.ParseQuery, which drops a pair that has a semicolon or a
// stray percent sign although the site still acts on it.
// It reports false if an escape is malformed, since servers disagree about those.
func SplitParams(query string) (params []Pair, wellFormed bool) {
	wellFormed = true
	for pair := range strings.FieldsFuncSeq(query, isParamSeparator) {
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, nameOK := unescapeParam(rawName)
		value, valueOK := unescapeParam(rawValue)
		wellFormed = wellFormed && nameOK && valueOK
		params = append(params, Pair{name, value})
	}
	return params, wellFormed
}

// ParseParams is SplitParams with the values grouped by name.
func ParseParams(query string) url.Values {
	values, _ := parseParams(query)
	return values
}

func parseParams(query string) (values url.Values, wellFormed bool) {
	params, wellFormed := SplitParams(query)
	values = url.Values{}
	for _, param := range params {
		values.Add(param.Name, param.Value)
	}
	return values, wellFormed
}

func isParamSeparator(r rune) bool { return r == '&' || r == ';' }

// paramEscape includes the %uXXXX that IIS reads.
var paramEscape = regexp.MustCompile(`\+|%[[:xdigit:]]{2}|%[uU][[:xdigit:]]{4}`)

// unescapeParam decodes the escapes that are valid and keeps the rest as written.
func unescapeParam(raw string) (text string, wellFormed bool) {
	text, err := url.QueryUnescape(raw)
	if err == nil {
		return text, true
	}
	return paramEscape.ReplaceAllStringFunc(raw, func(escape string) string {
		decoded, err := url.QueryUnescape(escape)
		if err == nil {
			return decoded
		}
		code, _ := strconv.ParseInt(escape[len("%u"):], 16, 32) // the pattern admits only hex digits
		return string(rune(code))
	}), false
}

// paramsWithSemicolons reads a query as the servers do that split it at "&" alone.
func paramsWithSemicolons(query string) url.Values {
	return ParseParams(strings.ReplaceAll(query, ";", "%3B"))
}

var asUnderscores = strings.NewReplacer(".", "_", " ", "_")

// mayBeReadAs reports whether some server takes a parameter that is sent as key for the
// one called name. Some ignore case, and some read " a.b[]" as a_b.
func mayBeReadAs(key, name string) bool {
	plain := asUnderscores.Replace(strings.TrimSuffix(strings.TrimLeft(key, " "), "[]"))
	return strings.EqualFold(key, name) || strings.EqualFold(plain, name)
}
