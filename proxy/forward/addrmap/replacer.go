package addrmap

import (
	"bytes"
	"io"
	"net/url"
	"slices"
	"strings"
)

// A Replacer finds one origin in bytes of any ASCII-compatible charset, however
// it is escaped, and spells another origin the same way. A nil Replacer finds nothing.
type Replacer struct {
	from, to Origin
	// inbound replacers map every mention, since any of them could be stored.
	inbound bool
	// hosts are the spellings of from.Host.
	hosts []string
	// anchor is the part of the host that is searched for: it has no letter case, if the host has such a part.
	anchor []byte
}

func newReplacer(from, to Origin, inbound bool) *Replacer {
	anchor := from.Host
	caseless := strings.FieldsFunc(from.Host, func(r rune) bool { return !strings.ContainsRune("0123456789.-_", r) })
	if len(caseless) > 0 {
		anchor = slices.MaxFunc(caseless, func(a, b string) int { return len(a) - len(b) })
	}
	hosts := slices.Compact([]string{from.Host, strings.ToLower(url.QueryEscape(from.Host))})
	return &Replacer{from: from, to: to, inbound: inbound, hosts: hosts, anchor: []byte(anchor)}
}

// A Match is an address at [Start, End) and what replaces it. When With is
// empty nothing was found, and the bytes before Start are free of addresses.
type Match struct {
	Start, End int
	With       string
}

// Find returns the first address in text at or after from. Unless final, more
// text may follow, and a tail that could be the start of an address is left undecided.
func (r *Replacer) Find(text []byte, from int, final bool) Match {
	if r == nil {
		return Match{Start: len(text)}
	}
	for at := from; ; at++ {
		found := bytes.Index(text[at:], r.anchor)
		if found < 0 {
			break
		}
		at += found
		if match, ok := r.around(text, from, at, final); ok {
			return match
		}
	}
	if !final {
		for start := max(from, len(text)-longestPrefix-len(r.hosts[len(r.hosts)-1])); start < len(text); start++ {
			if !mayStart(text[start:]) {
				continue
			}
			if _, verdict := r.read(text, start, false); verdict == undecided {
				return Match{Start: start}
			}
		}
	}
	return Match{Start: len(text)}
}

// around looks for an address whose host has its anchor at the given place.
func (r *Replacer) around(text []byte, from, anchorAt int, final bool) (Match, bool) {
	for _, host := range r.hosts {
		hostAt := anchorAt - strings.Index(host, string(r.anchor))
		if hostAt < from || !hasPrefixFold(text[hostAt:], host) {
			continue
		}
		for start := max(from, hostAt-longestPrefix); start < hostAt; start++ {
			if !mayStart(text[start:]) {
				continue
			}
			if match, verdict := r.read(text, start, final); verdict != other {
				return match, true
			}
		}
	}
	return Match{}, false
}

// Contains reports whether the whole text holds an address.
func (r *Replacer) Contains(text []byte) bool { return r.Find(text, 0, true).With != "" }

// Append appends text[from:] to dst with its addresses replaced, and returns
// how far it got: to the end if final, or else to an undecided tail.
func (r *Replacer) Append(dst, text []byte, from int, final bool) ([]byte, int) {
	for {
		match := r.Find(text, from, final)
		dst = append(append(dst, text[from:match.Start]...), match.With...)
		if match.With == "" {
			return dst, match.Start
		}
		from = match.End
	}
}

// String returns text with its addresses replaced.
func (r *Replacer) String(text string) string {
	if r == nil || !strings.Contains(text, string(r.anchor)) {
		return text
	}
	replaced, _ := r.Append(nil, []byte(text), 0, true)
	return string(replaced)
}

// Copy copies src to dst and replaces addresses, holding back only an undecided tail.
func (r *Replacer) Copy(dst io.Writer, src io.Reader) error {
	_, err := io.Copy(dst, newMapper(src, r.Append, nil, 0))
	return err
}
