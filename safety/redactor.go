package safety

import (
	"net/url"
	"regexp"
	"strings"
)

// Mask stands in for a secret.
const Mask = "[redacted]"

// A Redactor takes secrets out of text.
type Redactor struct {
	extra []*regexp.Regexp
	known []string
}

// NewRedactor returns a Redactor that also masks what the extra patterns match.
func NewRedactor(extra []*regexp.Regexp) *Redactor { return &Redactor{extra: extra} }

// Learn adds a known secret.
func (r *Redactor) Learn(value string) {
	if len(value) > 3 {
		r.known = append(r.known, value)
	}
}

// LearnHidden learns a hidden input's value if it looks like a token.
func (r *Redactor) LearnHidden(name, value string) {
	if strings.Contains(name, "tok") || strings.Contains(name, "nonce") || strings.Contains(name, "csrf") {
		r.Learn(value)
	}
}

// LearnURL learns the tokens in a link.
func (r *Redactor) LearnURL(raw string) {
	_, query, _ := strings.Cut(raw, "?")
	values, _ := url.ParseQuery(query)
	for name := range values {
		r.LearnHidden(name, values.Get(name))
	}
}

// Text returns s with its secrets masked.
func (r *Redactor) Text(s string) string {
	for _, secret := range r.known {
		s = strings.ReplaceAll(s, secret, Mask)
	}
	for _, pattern := range r.extra {
		s = pattern.ReplaceAllLiteralString(s, Mask)
	}
	return s
}
