package policy

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"webmcpd/policy/spelling"
)

// Problem is one mistake in a policy file.
type Problem struct {
	File    string
	Line    int // 0 if the mistake concerns the whole file
	Message string
}

// Problems is the error for a policy with mistakes. It prints one to a line.
type Problems []Problem //nolint:errname // callers range over it as a list

const (
	maxProblemsShown = 100
	maxMessageRunes  = 400
)

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

func (p Problems) Error() string {
	var lines []string
	for _, problem := range p[:min(len(p), maxProblemsShown)] {
		lines = append(lines, problem.String())
	}
	if more := len(p) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// printable keeps a message that quotes the file to one short line, and shows what is invisible.
func printable(message string) string {
	var out strings.Builder
	for i, r := range []rune(message) {
		switch {
		case i == maxMessageRunes:
			return out.String() + "…"
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// suggest ends a message about a word that is not among the choices.
func suggest(word string, choices []string) string {
	if choice := spelling.Correct(word, choices); choice != "" {
		return "did you mean `" + choice + "`?"
	}
	return "use one of " + strings.Join(choices, ", ")
}
