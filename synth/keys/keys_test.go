package keys_test

import (
	"strings"
	"testing"

	"webmcpd/synth/keys"
)

func TestKeysAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]keys.Stroke{
		"Enter":        {Key: "Enter", Code: "Enter", KeyCode: 13},
		" esc ":        {Key: "Escape", Code: "Escape", KeyCode: 27},
		" ":            {Key: " ", Code: "Space", KeyCode: 32},
		"Space":        {Key: " ", Code: "Space", KeyCode: 32},
		"A":            {Key: "A", Code: "KeyA", KeyCode: 65, Shift: true},
		"Ctrl+A":       {Key: "a", Code: "KeyA", KeyCode: 65, Control: true},
		"ctrl-shift-z": {Key: "Z", Code: "KeyZ", KeyCode: 90, Control: true, Shift: true},
		"Shift+Cmd+Z":  {Key: "Z", Code: "KeyZ", KeyCode: 90, Meta: true, Shift: true},
		"Shift+/":      {Key: "?", Code: "Slash", KeyCode: 191, Shift: true},
		"Control++":    {Key: "+", Code: "Equal", KeyCode: 187, Control: true, Shift: true},
		"*":            {Key: "*", Code: "Digit8", KeyCode: 56, Shift: true},
		"'":            {Key: "'", Code: "Quote", KeyCode: 222},
		"é":            {Key: "é"},
	} {
		got, err := keys.Parse(text)
		if err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestSeveralStrokes(t *testing.T) {
	for text, want := range map[string]int{"down*3": 3, "Shift+Tab * 2": 2, "'ls -l'": 5, "type ' Mc'": 3, `"日本"`: 2} {
		got, err := keys.Parse(text)
		if err != nil || len(got) != want {
			t.Errorf("%q: got %d strokes, %v; want %d", text, len(got), err, want)
		}
	}
}

func TestBadKeysAreRefused(t *testing.T) {
	for _, text := range []string{"", "hello", "Control+", "Enter*2", "Up*0", "Up*201", "Up*99999999999999999999", "'a\nb'", "\x00", "'" + strings.Repeat("a", 201) + "'"} {
		got, err := keys.Parse(text)
		if err == nil {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}
