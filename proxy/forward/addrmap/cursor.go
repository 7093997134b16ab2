package addrmap

import "webmcpd/synth/page/skim"

// cursor reads a text part by part, and notes if it needed bytes that are not there.
type cursor struct {
	text   []byte
	at     int
	ranOut bool
}

// take consumes the first of the choices that comes next, and returns it as the text spells it.
func (c *cursor) take(choices []string) []byte {
	rest := c.text[c.at:]
	for _, choice := range choices {
		if len(rest) > 0 && rest[0]|0x20 != choice[0]|0x20 {
			continue
		}
		if skim.HasPrefixFold(rest, choice) {
			c.at += len(choice)
			return rest[:len(choice)]
		}
		if len(rest) < len(choice) && skim.HasPrefixFold(rest, choice[:len(rest)]) {
			c.ranOut = true
		}
	}
	return nil
}

func (c *cursor) takeDigits(most int) []byte {
	start := c.at
	for c.at-start < most && isDigit(c.peek(0)) {
		c.at++
	}
	return c.text[start:c.at]
}

func (c *cursor) peek(ahead int) byte {
	if c.at+ahead >= len(c.text) {
		c.ranOut = true
		return 0
	}
	return c.text[c.at+ahead]
}

// suffixLength returns the length of the choice that text ends with, or 0.
func suffixLength(text []byte, choices []string) int {
	for _, choice := range choices {
		if len(text) >= len(choice) && skim.HasPrefixFold(text[len(text)-len(choice):], choice) {
			return len(choice)
		}
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }
