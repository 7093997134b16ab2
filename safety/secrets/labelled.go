package secrets

import (
	"regexp"
	"strings"
)

// findLabelled finds secrets written as "label: value", "label = value" or "label is value", in
// prose, JSON, XML and configuration files.
func findLabelled(spans []span, s string) []span {
	const longestValue = 512
	for at := 0; at < len(s); at++ {
		length := separatorLength(s, at)
		if length == 0 {
			continue
		}
		start := skip(s, at+length, func(b byte) bool { return b == ' ' })
		quoted := start < len(s) && (s[start] == '"' || s[start] == '\'')
		if quoted {
			start++
		}
		rest := s[start:min(len(s), start+longestValue)]
		value := strings.TrimRight(leadingValue(s[:start], rest), ".,;)")
		if isPlausibleSecret(value, quoted) && followsSecretName(withoutOwner(s[:at]), 0) &&
			(s[at] != '>' || strings.HasPrefix(rest[len(value):], "</")) {
			spans = append(spans, span{start, start + len(value)})
			at = start + len(value) - 1
		}
	}
	return spans
}

// leadingValue returns the value that text starts with. It leaves out the end of a Markdown link, as in "[Save password = true](a12)".
func leadingValue(before, text string) string {
	end := skip(text, 0, isLabelledByte)
	if !strings.Contains(text[:end], "]") {
		return text[:end]
	}
	if endsInLinkText(before) {
		return withoutLinkTarget(text[:end])
	}
	// A view writes the page's own "](" with a space, so that it cannot pass for a link.
	for strings.HasPrefix(text[end-1:], "] (") {
		end = skip(text, end+1, isLabelledByte)
	}
	return text[:end]
}

func isLabelledByte(b byte) bool { return b > ' ' && b < 0x7f && strings.IndexByte(`"'<>[`, b) < 0 }

// linkTarget matches a ref or an address, and the bracket after it.
var linkTarget = regexp.MustCompile(`^([a-z]{3}\d+|(/|https?://)[^)]*)\)`)

func withoutLinkTarget(value string) string {
	text, target, _ := strings.Cut(value, "](")
	if linkTarget.MatchString(target) {
		return text
	}
	return value
}

// endsInLinkText reports whether the last line has a "[" that is not yet closed.
func endsInLinkText(text string) bool {
	const longestLinkText = 512
	closed := 0
	for at := len(text) - 1; at >= max(0, len(text)-longestLinkText) && text[at] != '\n'; at-- {
		switch text[at] {
		case ']':
			closed++
		case '[':
			if closed == 0 {
				return true
			}
			closed--
		}
	}
	return false
}

// withoutOwner cuts the end off "password for bob".
func withoutOwner(before string) string {
	const longestOwner = 48
	before = before[max(0, len(before)-2*longestOwner):]
	if at := strings.LastIndexByte(before, ' '); at >= 0 && len(before)-at <= longestOwner {
		for _, word := range []string{" for", " für", " pour", " para", " voor"} {
			if label, found := strings.CutSuffix(before[:at], word); found && followsSecretName(label, 0) {
				return label
			}
		}
	}
	return before
}

// separatorLength returns the length of the mark at s[at] that parts a label from its value.
func separatorLength(s string, at int) int {
	switch s[at] {
	case ':', '=':
		if strings.HasPrefix(s[at:], "=>") {
			return 2
		}
		if at+1 < len(s) && (s[at+1] == ' ' || s[at+1] == '"' || s[at+1] == '\'') {
			return 1
		}
		if s[at] == ':' && at > 0 && isLetter(s[at-1]) {
			return 1
		}
	case '>':
		return 1
	case '\'', '"':
		// A constant's definition, and a setting as a pair of attributes.
		if at > 0 && isUpper(s[at-1]) && strings.HasPrefix(s[at+1:], ",") {
			return len(`',`)
		}
		if strings.HasPrefix(s[at+1:], " value=") {
			return len(`" value=`)
		}
	case ' ':
		for _, verb := range []string{" is ", " ist ", " lautet ", " est ", " es ", " è ", " é ", " är "} {
			if strings.HasPrefix(s[at:], verb) {
				return len(verb)
			}
		}
	case "："[0]:
		if strings.HasPrefix(s[at:], "：") {
			return len("：")
		}
	}
	return 0
}

// isPlausibleSecret tells "Password: hunter2" from "Password: required" and
// "Token: 2027-01-31".
func isPlausibleSecret(value string, quoted bool) bool {
	if len(value) < 3 || hasShape(value, "9999-99-99") || strings.Contains(value, "://") {
		return false
	}
	if len(value) < shortestKnown {
		return all(value, isDigit)
	}
	if hasDigit(value) || quoted && !all(value, isLower) {
		return true
	}
	return LooksRandom(value) || strings.ContainsAny(value, symbols) && symbolInWord.MatchString(value)
}

const symbols = "!#$%^*@"

// symbolInWord matches a word that has a password's symbol inside it, and is no e-mail address.
var symbolInWord = regexp.MustCompile(`^[A-Za-z]+[` + symbols + `]+[A-Za-z][^.]*$`)
