package shim

import (
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON encodes a value so that it is safe inside a script element, in any ASCII-compatible charset.
func JSON(value any) ([]byte, error) {
	text, err := json.Marshal(value) // it escapes <, > and &
	if err != nil {
		return nil, err
	}
	escaped := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r < utf8.RuneSelf {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped, nil
}
