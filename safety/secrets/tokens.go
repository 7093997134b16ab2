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
func URLTokens(raw string) []string {
	var tokens []string
	for range maxEscapeDepth + 1 {
		for _, found := range findInURLs(nil, raw) {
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

func findInURLs(spans []span, s string) []span {
	return findPathSessions(findPathTokens(findCredentials(findParameters(spans, s), s), s), s)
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
func findParameters(spans []span, s string) []span {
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
		value := s[at+1 : end]
		if start < at && IsSecretParameter(s[start:at], trimSentenceEnd(value)) {
			spans = append(spans, span{at + 1, at + 1 + len(trimSentenceEnd(value))})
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
func IsSecretParameter(name, value string) bool {
	if value == "" {
		return false
	}
	label := words.Split(name)
	if class := secretClass(label); class != "" {
		// "pin=7" pins a record, and "change_password=1" opens a form.
		return len(value) >= 3 || class == "token"
	}
	if len(value) < shortestNamedToken {
		return false
	}
	class := ""
	if matches := secretWords().Find(label); len(matches) > 0 {
		class = matches[len(matches)-1].Class
	}
	switch class {
	case "maybe token", "token path":
		return LooksRandom(value)
	case "identifier", "ordinary":
		return false
	}
	return len(value) >= shortestBareToken && LooksRandom(value) && !IsUUID(value)
}

// LooksRandom reports a value that switches between letters, digits and cases
// more often than words, slugs and file names do. Its start is enough to tell.
func LooksRandom(value string) bool {
	const sample, longHex = 96, 16
	value = value[:min(len(value), sample)]
	if !all(value, isTokenByte) || value[0] == '/' || strings.Contains(value, "://") {
		return false
	}
	value = unescape(value).text
	if all(value, isHex) && !all(value, isDigit) && (hasDigit(value) || len(value) >= longHex) {
		return true
	}
	switches := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			switches++
		}
	}
	return switches >= 3 && switches*5 >= len(value) || IsUUID(value)
}

// IsUUID reports whether s is a UUID in its usual form.
func IsUUID(s string) bool {
	const shape = "ffffffff-ffff-ffff-ffff-ffffffffffff"
	return len(s) == len(shape) && hasShape(s, shape)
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
func findPathTokens(spans []span, s string) []span {
	const shortest = 16
	for at := strings.IndexByte(s, '/'); at >= 0; at = indexFrom(s, "/", at+1) {
		end := skip(s, at+1, isSlugByte)
		if end-at > shortest && LooksRandom(s[at+1:end]) && leadsToToken(s[max(0, at-longestName):at], IsUUID(s[at+1:end])) {
			spans = append(spans, span{at + 1, end})
		}
	}
	return spans
}

// leadsToToken reports whether the end of a path announces a token. A UUID is a
// record's id unless it comes straight after such a word.
func leadsToToken(path string, directlyOnly bool) bool {
	segments := strings.Split(path[strings.LastIndexAny(path, " \n\t(\"")+1:], "/")
	reach := 3
	if directlyOnly {
		reach = 1
	}
	return slices.ContainsFunc(segments[max(0, len(segments)-reach):], func(segment string) bool {
		return !strings.Contains(segment, ".") && secretWords().Has(segment, "token path", "token", "password", "one-time code") ||
			strings.HasPrefix(segment, "hooks.")
	})
}
