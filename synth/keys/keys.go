// Package keys reads what an agent calls a key, and gives the values of the keyboard events for it.
package keys

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxStrokes bounds a repeated key and a typed text.
const MaxStrokes = 200

// Stroke is one press of a key, in the terms of KeyboardEvent on a US keyboard.
type Stroke struct {
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int    `json:"keyCode"`
	Control bool   `json:"ctrlKey,omitempty"`
	Alt     bool   `json:"altKey,omitempty"`
	Shift   bool   `json:"shiftKey,omitempty"`
	Meta    bool   `json:"metaKey,omitempty"`
}

// IsShortcut reports whether a modifier other than Shift is held.
func (s Stroke) IsShortcut() bool { return s.Control || s.Alt || s.Meta }

// IsCharacter reports whether the stroke types something.
func (s Stroke) IsCharacter() bool { return utf8.RuneCountInString(s.Key) == 1 && !s.IsShortcut() }

// Leaves reports whether the stroke only goes away from what has focus.
func (s Stroke) Leaves() bool { return (s.Key == "Tab" || s.Key == "Escape") && !s.IsShortcut() }

// Moves reports whether the key is one of those that move a caret, a choice or the page.
func (s Stroke) Moves() bool {
	return s.KeyCode >= keyCodes["PageUp"] && s.KeyCode <= keyCodes["ArrowDown"]
}

var keyCodes = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "ContextMenu": 93,
	"F1": 112, "F2": 113, "F3": 114, "F4": 115, "F5": 116, "F6": 117, "F7": 118, "F8": 119, "F9": 120, "F10": 121, "F11": 122, "F12": 123,
}

var aliases = map[string]string{
	"esc": "Escape", "return": "Enter", "del": "Delete", "space": " ", "spacebar": " ", "plus": "+",
	"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "pgup": "PageUp", "pgdn": "PageDown",
}

// signKeys gives each key's character, then the one that it types with Shift.
var signKeys = []struct {
	signs, code string
	keyCode     int
}{
	{" ", "Space", 32}, {"0)", "Digit0", 48}, {"1!", "Digit1", 49}, {"2@", "Digit2", 50}, {"3#", "Digit3", 51}, {"4$", "Digit4", 52},
	{"5%", "Digit5", 53}, {"6^", "Digit6", 54}, {"7&", "Digit7", 55}, {"8*", "Digit8", 56}, {"9(", "Digit9", 57},
	{";:", "Semicolon", 186}, {"=+", "Equal", 187}, {",<", "Comma", 188}, {"-_", "Minus", 189}, {".>", "Period", 190},
	{"/?", "Slash", 191}, {"`~", "Backquote", 192}, {"[{", "BracketLeft", 219}, {`\|`, "Backslash", 220},
	{"]}", "BracketRight", 221}, {`'"`, "Quote", 222},
}

var (
	quoted   = regexp.MustCompile(`(?s)^(?:[Tt]ype:? +)?(?:'(.+)'|"(.+)")$`)
	repeated = regexp.MustCompile(`^(.+?) ?\* ?(\d+)$`)
	modifier = regexp.MustCompile(`(?i)^(control|ctrl|alt|option|shift|meta|cmd|command) ?[+-] ?(.+)$`)

	errUnknown = errors.New("give one key, such as Enter, Shift+Tab, Control+s or ArrowDown*3, or 'text in quotes' to type it")
	errTooMany = fmt.Errorf("at most %d keys can be pressed in one call. Use set_field for longer text", MaxStrokes)
)

// Parse reads a key with its modifiers, a key that is repeated (ArrowDown*3), or text in quotes.
func Parse(text string) ([]Stroke, error) {
	if text != " " {
		text = strings.TrimSpace(text)
	}
	if parts := quoted.FindStringSubmatch(text); parts != nil {
		return typed(parts[1] + parts[2])
	}
	count := 1
	if parts := repeated.FindStringSubmatch(text); parts != nil {
		text = parts[1]
		count, _ = strconv.Atoi(parts[2]) // too large a number gives the largest
	}
	stroke, err := combination(text)
	switch {
	case err != nil:
		return nil, err
	case count < 1:
		return nil, errUnknown
	case count > MaxStrokes:
		return nil, errTooMany
	case count > 1 && !stroke.Moves() && stroke.Key != "Tab" && stroke.Key != "Backspace":
		return nil, errors.New("only the arrows, the page keys, Tab and Backspace can be repeated")
	}
	return slices.Repeat([]Stroke{stroke}, count), nil
}

func typed(text string) ([]Stroke, error) {
	if utf8.RuneCountInString(text) > MaxStrokes {
		return nil, errTooMany
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return nil, errors.New("press Enter or Tab in a call of its own")
	}
	var strokes []Stroke
	for _, r := range text {
		strokes = append(strokes, character(r))
	}
	return strokes, nil
}

func combination(text string) (Stroke, error) {
	parts := modifier.FindStringSubmatch(text)
	if parts == nil {
		return single(text)
	}
	stroke, err := combination(parts[2])
	switch strings.ToLower(parts[1]) {
	case "control", "ctrl":
		stroke.Control = true
	case "alt", "option":
		stroke.Alt = true
	case "meta", "cmd", "command":
		stroke.Meta = true
	default:
		stroke.Shift = true
		return shifted(stroke), err
	}
	// People write Control+A for the key that bears an A.
	if len(parts[2]) == 1 && strings.HasPrefix(stroke.Code, "Key") {
		stroke.Key, stroke.Shift = strings.ToLower(stroke.Key), false
	}
	return stroke, err
}

func shifted(stroke Stroke) Stroke {
	if strings.HasPrefix(stroke.Code, "Key") {
		stroke.Key = strings.ToUpper(stroke.Key)
	}
	for _, key := range signKeys {
		if key.code == stroke.Code {
			stroke.Key = key.signs[len(key.signs)-1:]
		}
	}
	return stroke
}

func single(name string) (Stroke, error) {
	if alias := aliases[strings.ToLower(name)]; alias != "" {
		name = alias
	}
	for key, keyCode := range keyCodes {
		if strings.EqualFold(key, name) {
			return Stroke{Key: key, Code: key, KeyCode: keyCode}, nil
		}
	}
	runes := []rune(name)
	if len(runes) != 1 || unicode.IsControl(runes[0]) {
		return Stroke{}, errUnknown
	}
	return character(runes[0]), nil
}

func character(r rune) Stroke {
	stroke := Stroke{Key: string(r)}
	if r < utf8.RuneSelf && unicode.IsLetter(r) {
		upper := unicode.ToUpper(r)
		stroke.Code, stroke.KeyCode = "Key"+string(upper), int(upper)
		stroke.Shift = r == upper
	}
	for _, key := range signKeys {
		if at := strings.IndexRune(key.signs, r); at >= 0 {
			stroke.Code, stroke.KeyCode = key.code, key.keyCode
			stroke.Shift = at > 0
		}
	}
	return stroke
}
