package secrets

import (
	"slices"
	"strings"

	"webmcpd/safety/words"
)

const (
	// shortestNamedToken is the least length of a random value under a name such as "key".
	shortestNamedToken = 8
	// shortestBareToken is the least length of a value that is a token by its shape alone.
	shortestBareToken = 24
	longestName       = 64
)

var (
	isNameByte  = alnumOr("_-.[]$")
	isTokenByte = alnumOr("_-.+/=~%:|")
	isSlugByte  = alnumOr("_-")
)

// URLTokens returns the tokens in a URL, those of URLs nested in it included.
func URLTokens(raw string) []string { return urlTokens(raw, nil) }

func urlTokens(raw string, ids map[string]bool) []string {
	var tokens []string
	for range maxEscapeDepth + 1 {
		for _, found := range findInURLs(nil, raw, ids) {
			tokens = append(tokens, raw[found.start:found.end])
		}
		plain := unescape(raw)
		if !plain.changed() {
			break
		}
		raw = plain.text
	}
	return tokens
}

// findInURLs finds tokens in addresses. The ids are those of records, which only look like tokens.
func findInURLs(spans []span, s string, ids map[string]bool) []span {
	spans = findParameters(spans, s, ids)
	spans = findCredentials(spans, s)
	spans = findPathTokens(spans, s, ids)
	return findPathSessions(spans, s)
}

// findPathSessions finds ASP.NET's cookieless tickets, as in /(S(lit3py55t21z5v55))/page.aspx.
func findPathSessions(spans []span, s string) []span {
	for at := strings.Index(s, "/("); at >= 0; at = indexFrom(s, "/(", at+1) {
		for start := at + len("/(S("); start < len(s) && isUpper(s[start-2]) && s[start-1] == '('; {
			end := skip(s, start, isSlugByte)
			if end-start < shortestNamedToken || end == len(s) || s[end] != ')' {
				break
			}
			spans, start = append(spans, span{start, end}), end+len(")S(")
		}
	}
	return spans
}

// findParameters finds secrets written as name=value.
func findParameters(spans []span, s string, ids map[string]bool) []span {
	end := 0
	for at := strings.IndexByte(s, '='); at >= 0; at = indexFrom(s, "=", at+1) {
		start := at
		for start > 0 && at-start < longestName && isNameByte(s[start-1]) {
			start--
		}
		// A value may hold further names. Its end is sought once for all of them.
		if end <= at {
			end = skip(s, at+1, isValueByte)
		}
		if start == at {
			continue
		}
		value := trimSentenceEnd(s[at+1 : end])
		if found := judgeParameter(s[start:at], value); found == byName || found == byShape && !ids[value] {
			spans = append(spans, span{at + 1, at + 1 + len(value)})
			at = end - 1
		}
	}
	return spans
}

func isValueByte(b byte) bool { return b > ' ' && strings.IndexByte(`&;#?"'<>()`, b) < 0 }

func trimSentenceEnd(value string) string {
	if last := len(value) - 1; last >= 0 && strings.IndexByte(".,]", value[last]) >= 0 {
		return value[:last]
	}
	return value
}

// IsSecretParameter reports whether a parameter or hidden input holds a secret.
func IsSecretParameter(name, value string) bool { return judgeParameter(name, value) != notSecret }

// evidence says why a value is taken for a secret.
type evidence int

const (
	notSecret evidence = iota
	// byShape is a guess: the value looks random, as a record's id may too.
	byShape
	byName
)

func judgeParameter(name, value string) evidence {
	if value == "" {
		return notSecret
	}
	label := words.Split(name)
	if class := secretClass(label); class != "" {
		// "pin=7" pins a record, and "change_password=1" opens a form.
		if len(value) < 3 && class != "token" {
			return notSecret
		}
		return byName
	}
	if len(value) < shortestNamedToken || !LooksRandom(value) {
		return notSecret
	}
	class := ""
	if matches := secretWords().Find(label); len(matches) > 0 {
		class = matches[len(matches)-1].Class
	}
	switch {
	case class == "token path":
		return byName
	case class == "maybe token":
		return byShape
	case class == "identifier", class == "ordinary", len(value) < shortestBareToken, isUUID(value):
		return notSecret
	}
	return byShape
}

// findCredentials finds the password in scheme://user:password@host, or a token in the user's place.
func findCredentials(spans []span, s string) []span {
	for at := strings.Index(s, "://"); at >= 0; at = indexFrom(s, "://", at+1) {
		start := at + len("://")
		authority := s[start:skip(s, start, func(b byte) bool { return b > ' ' && strings.IndexByte(`/?#"<>`, b) < 0 })]
		end := strings.LastIndexByte(authority, '@')
		if end <= 0 {
			continue
		}
		if colon := strings.IndexByte(authority[:end], ':'); colon >= 0 && colon+1 < end {
			spans = append(spans, span{start + colon + 1, start + end})
		} else if end >= shortestBareToken && LooksRandom(authority[:end]) {
			spans = append(spans, span{start, start + end})
		}
	}
	return spans
}

// findPathTokens finds the random segment of a link such as /password/reset/3f9a….
func findPathTokens(spans []span, s string, ids map[string]bool) []span {
	const shortest = 16
	for at := strings.IndexByte(s, '/'); at >= 0; at = indexFrom(s, "/", at+1) {
		end := skip(s, at+1, isSlugByte)
		segment := s[at+1 : end]
		if len(segment) < shortest || ids[segment] || !LooksRandom(segment) {
			continue
		}
		if leadsToToken(s[max(0, at-longestName):at], segment) {
			spans = append(spans, span{at + 1, end})
		}
	}
	return spans
}

// leadsToToken reports whether the end of a path announces the next segment as a token. A UUID is a
// record's id unless it comes straight after such a word.
func leadsToToken(path, next string) bool {
	segments := strings.Split(path[strings.LastIndexAny(path, " \n\t(\"")+1:], "/")
	reach := 3
	if isUUID(next) {
		reach = 1
	}
	segments = segments[max(0, len(segments)-reach):]
	if slices.ContainsFunc(segments, func(segment string) bool { return strings.HasPrefix(segment, "hooks.") }) {
		return true
	}
	folders := slices.DeleteFunc(segments, func(segment string) bool { return strings.Contains(segment, ".") })
	return secretWords().Has(strings.Join(folders, " "), "token path", "token", "password", "one-time code")
}
