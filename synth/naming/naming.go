// Package naming makes the names of tools and parameters. A synthesized tool's name is built from an
// English vocabulary and at most three plain words of the page, so that it cannot carry an instruction.
package naming

import (
	"strconv"
	"strings"

	"webmcpd/safety/words"
)

const (
	longestName = 30
	// longestBase leaves room for the number that Unique may add.
	longestBase = longestName - len("_99")
)

// Clean makes a valid tool name of one that markup gives, changing as little as
// it can. It returns "" if nothing is left.
func Clean(markupName string) string {
	var name strings.Builder
	parted := false
	for _, r := range markupName {
		text := string(r)
		if !words.IsASCII(text) {
			text = words.Fold(text)
		}
		if strings.Trim(text, identifierBytes+"-.") != "" {
			parted = name.Len() > 0
			continue
		}
		if parted {
			name.WriteByte('_')
		}
		parted = false
		name.WriteString(text)
		if name.Len() >= longestName {
			break
		}
	}
	return strings.Trim(name.String()[:min(name.Len(), longestName)], "_-.")
}

// Choose returns the first of the names that is not taken, or else the best with a number.
func Choose(names []string, taken func(string) bool) string {
	for _, name := range names {
		if !taken(name) {
			return name
		}
	}
	return Unique(names[0], taken)
}

// Unique returns the first of name, name_2, name_3... that is not taken. It
// shortens a long name to make room for the number.
func Unique(name string, taken func(string) bool) string {
	unique := name
	for n := 2; taken(unique); n++ {
		suffix := "_" + strconv.Itoa(n)
		unique = name[:min(len(name), longestName-len(suffix))] + suffix
	}
	return unique
}
