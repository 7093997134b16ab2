package naming

import (
	"slices"
	"strings"

	"webmcpd/safety/words"
)

const (
	digits          = "0123456789"
	identifierBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" + digits
	// labelWords keeps a label from becoming a sentence in a schema.
	labelWords = 3
)

// widgetPrefixes are what Hungarian notation puts before a control's name.
var widgetPrefixes = strings.Fields("txt tb tbx ddl drp cbo cmb lst chk cb cbx rb rbl rdo sel inp fld")

// emptyWords say that a control is one, and nothing more.
var emptyWords = strings.Fields("field fields input entry text textbox box textarea select checkbox check radio element control ctl item items meta question answer value form data " +
	"dropdown drop down list id idt wpforms custom customfield cf")

// Param names a field's parameter: readable ASCII of at most 27 characters, never
// empty. A good name stays as it is, a nested or decorated one is simplified, and
// an opaque one gives way to the label.
func Param(name, label string) string {
	// In ASP.NET and JSF, all but the last part names a container.
	own := name[strings.LastIndexAny(name, "$:")+1:]
	split := asciiWords(own)
	isDecorated := len(split) > 1 && slices.Contains(widgetPrefixes, split[0])
	if isDecorated {
		split = split[1:]
	}
	if isOpaque(split) {
		if fromLabel := ParamOfLabel(label + " " + nonASCII(name)); fromLabel != "" {
			return fromLabel
		}
	}
	if own == name && !isDecorated && isIdentifier(name) {
		return name
	}
	// The end of a nested name is its most particular part.
	split = split[max(0, len(split)-longestBase):]
	for len(split) > 1 && len(identifier(split)) > longestBase {
		split = split[1:]
	}
	return cut(identifier(split))
}

func nonASCII(name string) string {
	if words.IsASCII(name) {
		return ""
	}
	return name
}

func asciiWords(text string) []string {
	return slices.DeleteFunc(words.Split(text), func(word string) bool { return !words.IsASCII(word) })
}

func isNumber(word string) bool { return strings.Trim(word, digits) == "" }

func isIdentifier(name string) bool {
	return name != "" && len(name) <= longestBase && strings.Trim(name, identifierBytes) == "" && !strings.ContainsAny(name[:1], "_"+digits)
}

// isOpaque reports names such as "f3", "entry.2005620554" and "x7Kq92Lm".
func isOpaque(split []string) bool {
	const shortestWord, scrambled = 3, 5
	isWord := func(word string) bool { return len(word) > 1 && !isNumber(word) || word == "q" || word == "s" }
	if len(split) == 1 && isWord(split[0]) {
		return false
	}
	telling, scraps := 0, 0
	for _, word := range split {
		if isNumber(word) || len(word) < shortestWord {
			scraps++
		} else if !slices.Contains(emptyWords, word) {
			telling++
		}
	}
	return telling == 0 || scraps >= scrambled && scraps > 2*telling
}

// ParamOfLabel names a parameter by a label alone. It returns "" if the label has no words for one.
func ParamOfLabel(label string) string {
	label, _, _ = strings.Cut(label, "(")
	if known := fieldWords().Classes(label); len(known) > 0 {
		return known[0]
	}
	split := asciiWords(strings.NewReplacer("'", "", "’", "", "E-mail", "Email", "E-Mail", "Email", "e-mail", "email").Replace(label))
	if !slices.ContainsFunc(split, func(word string) bool { return !isNumber(word) }) {
		return ""
	}
	split = split[:min(len(split), labelWords)]
	for len(split) > 1 && len(identifier(split)) > longestBase {
		split = split[:len(split)-1]
	}
	return cut(identifier(split))
}

func identifier(split []string) string {
	if len(split) == 0 || isNumber(split[0]) {
		split = append([]string{"field"}, split...)
	}
	return strings.Join(split, "_")
}

func cut(name string) string { return name[:min(len(name), longestBase)] }
