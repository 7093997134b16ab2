package shapes

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"webmcpd/safety/secrets"
)

const (
	shortestToken = 8
	// mask stands in for a token. As much of it is used as the token is long, since the engine judges by length too.
	mask = "a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d6"
)

// mayHoldToken spares most tags the search.
func mayHoldToken(name atom.Atom, tag []byte) bool {
	if len(tag) < len("<a href=?=>")+shortestToken {
		return false
	}
	switch name {
	case atom.Form, atom.Button, atom.Meta, atom.Script, atom.Style:
		return true
	case atom.Input:
		if bytes.Contains(tag, []byte("idden")) || bytes.Contains(tag, []byte("IDDEN")) {
			return true
		}
	case atom.A, atom.Img, atom.Link, atom.Iframe:
		if bytes.IndexByte(tag, '?') >= 0 || bytes.IndexByte(tag, ';') >= 0 {
			return true
		}
	}
	return bytes.Contains(tag, []byte("data-"))
}

const (
	inWord = 1 << iota
	notHex
	digit
)

var classes = func() (classes [256]uint8) {
	for class, members := range map[uint8]string{
		inWord | digit:  "0123456789",
		inWord:          "abcdefABCDEF:-",
		inWord | notHex: "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ_.+/~%|",
	} {
		for _, c := range members {
			classes[c] = class
		}
	}
	return classes
}()

// appendMasked appends a tag or a query with its tokens masked, but for those in the attributes that name things.
func (s *shape) appendMasked(dst, text []byte) []byte {
	done, names := 0, false
	for end := 0; end < len(text); end++ {
		start := end
		for end < len(text) && classes[text[end]] != 0 {
			end++
		}
		word := text[start:end]
		if start > 0 && text[start-1] <= ' ' && end < len(text) && text[end] == '=' {
			names = isNaming(word)
		} else if !names && isToken(word) {
			dst = append(append(dst, text[done:start]...), maskFor(word)...)
			s.tokens, done = append(s.tokens, word), end
		}
	}
	return append(dst, text[done:]...)
}

func maskFor(token []byte) string { return mask[:min(len(token), len(mask))] }

func isNaming(attribute []byte) bool {
	for _, name := range [...]string{"id", "class", "name", "type", "for", "form"} {
		if len(attribute) == len(name) && strings.EqualFold(string(attribute), name) {
			return true
		}
	}
	return false
}

// isToken counts long numbers too, which are mostly times.
func isToken(word []byte) bool {
	const shortestWithoutDigits = 20
	if len(word) < shortestToken {
		return false
	}
	var seen uint8
	for _, c := range word {
		seen |= classes[c]
	}
	return seen&notHex == 0 || (seen&digit != 0 || len(word) >= shortestWithoutDigits) && secrets.LooksRandom(string(bytes.TrimLeft(word, "/")))
}

var (
	formKey = regexp.MustCompile(`"key":"[^"]*"`)
	suspect = regexp.MustCompile(`\d[\d ./-]{6,}\d[^"\s]*|[^"\s]{8,}`)
	// A token has a digit or is all hexadecimal, or else it is long. So is any encoding of it.
	tokenSign = regexp.MustCompile(`\d|[[:xdigit:]:-]{8}|[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]`)
)

func suspectsIn(manifest []byte) string {
	var suspects []string
	for _, word := range suspect.FindAllString(formKey.ReplaceAllString(string(manifest), ""), -1) {
		if tokenSign.MatchString(word) {
			suspects = append(suspects, word)
		}
	}
	return strings.Join(suspects, "\n")
}

// echoes reports whether some words, harmless on the page that they were first seen on, give away a token of this one.
func echoes(suspects string, tokens [][]byte) bool {
	if suspects == "" || len(tokens) == 0 {
		return false
	}
	redactor := secrets.NewRedactor(nil)
	for _, token := range tokens {
		redactor.Learn(string(token))
	}
	return redactor.Text(suspects) != suspects
}
