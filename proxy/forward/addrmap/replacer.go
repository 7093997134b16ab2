package addrmap

import "io"

// A place is where a Replacer works, which decides what it leaves alone and what it remembers.
type place int

const (
	inLinks place = iota // of a response: headers, attributes, code and data
	inText               // of a response: what a person reads or edits
	inQuery              // of a request, or its headers
	inBody               // of a request
)

// A Replacer replaces one origin with another, escaped the same way. A nil Replacer finds nothing.
type Replacer struct {
	from, to *finder
	memory   *memory
	place    place
	inText   *Replacer
}

// InText returns the Replacer for the text of a response that a person reads or edits.
// It undoes whatever was done to their typing on its way to the site.
func (r *Replacer) InText() *Replacer {
	if r == nil {
		return nil
	}
	return r.inText
}

// A Match is the bytes at [Start, End) and what replaces them. When With is
// empty nothing was found, and the bytes before Start need no change.
type Match struct {
	Start, End int
	With       string
}

// Find returns the first change to text at or after from. Unless final, more
// text may follow, and a tail that could be the start of a change is left undecided.
func (r *Replacer) Find(text []byte, from int, final bool) Match {
	if r == nil {
		return Match{Start: len(text)}
	}
	return r.find(text, from, final, maxNesting)
}

// find looks into serialized strings to the given depth.
func (r *Replacer) find(text []byte, from int, final bool, depth int) Match {
	address := r.findAddress(text, from, final)
	if depth == 0 || address.With == "" && final {
		return address
	}
	return r.widenToSerialized(text, from, final, depth, address)
}

func (r *Replacer) findAddress(text []byte, from int, final bool) Match {
	for {
		m, stop := r.nextMention(text, from, final)
		if !m.exists() {
			return Match{Start: stop}
		}
		with := r.replacement(m, text[:m.start])
		if with != "" && with != string(text[m.start:m.end]) {
			// The start of its scheme may have been passed on already.
			return Match{Start: stop, End: m.end, With: with[stop-m.start:]}
		}
		from = m.end
	}
}

// nextMention returns the next mention of the origin to replace, if any, and up to where text needs no change.
// It notes mentions of the other origin on the way, since those must not change on their way back.
func (r *Replacer) nextMention(text []byte, from int, final bool) (mention, int) {
	m, result := r.from.next(text, from, len(text), final)
	stop := len(text)
	if result != absent {
		stop = max(from, m.start)
	}
	for at := from; r.place != inQuery; {
		other, otherResult := r.to.next(text, at, stop, final)
		if otherResult == absent {
			break
		}
		if otherResult == undecided {
			return mention{}, max(from, other.start)
		}
		if r.place == inBody {
			r.memory.typed.Add(other.fingerprint, struct{}{})
		} else {
			r.memory.siteWrote(other)
		}
		at = other.end
	}
	if result != found {
		return mention{}, stop
	}
	return m, stop
}

// replacement returns "" for a mention that stays.
func (r *Replacer) replacement(m mention, before []byte) string {
	if r.place == inBody {
		r.memory.typed.Remove(m.fingerprint)
	}
	if r.place == inBody || r.place == inQuery {
		return m.escapeAlike(r.memory.original(m, r.to.Origin))
	}
	isRead := r.place == inText || m.fingerprint.inRunningText()
	if isRead && r.memory.typed.Contains(m.fingerprint) || !isRead && !m.leadsSomewhere(before) {
		return ""
	}
	r.memory.siteWroteOwn(m, r.from.Origin)
	return m.escapeAlike(m.usualSpelling(r.to.Origin))
}

// Skip returns how far text needs no change from from on, wherever in a page it stands.
func (r *Replacer) Skip(text []byte, from int, final bool) int {
	if r == nil {
		return len(text)
	}
	m, stop := r.nextMention(text, from, final)
	if !m.exists() && final {
		return stop
	}
	for _, colon := range serializedColons {
		if header, result := nextSerialized(text, from, stop, colon, final); result != absent {
			stop = header.lengthAt
		}
	}
	return stop
}

// Contains reports whether the whole text holds an address.
func (r *Replacer) Contains(text []byte) bool {
	if r == nil {
		return false
	}
	m, _ := r.nextMention(text, 0, true)
	return m.exists()
}

// Append appends text[from:] to dst with its addresses replaced, and returns
// how far it got: to the end if final, or else to an undecided tail.
func (r *Replacer) Append(dst, text []byte, from int, final bool) ([]byte, int) {
	if r == nil {
		return append(dst, text[from:]...), len(text)
	}
	return r.appendToDepth(dst, text, from, final, maxNesting)
}

func (r *Replacer) appendToDepth(dst, text []byte, from int, final bool, depth int) ([]byte, int) {
	for {
		match := r.find(text, from, final, depth)
		dst = append(dst, text[from:match.Start]...)
		if match.With == "" {
			return dst, match.Start
		}
		dst = append(dst, match.With...)
		from = match.End
	}
}

// Bytes returns a copy of text with its addresses replaced.
func (r *Replacer) Bytes(text []byte) []byte {
	replaced, _ := r.Append(nil, text, 0, true)
	return replaced
}

// String returns text with its addresses replaced.
func (r *Replacer) String(text string) string { return string(r.Bytes([]byte(text))) }

// Copy copies a body that is not HTML and replaces its addresses, holding back only an undecided tail.
// If the body consists of records that state their lengths, those stay true.
func (r *Replacer) Copy(dst io.Writer, src io.Reader) error {
	body := &recordMapper{replacer: r}
	_, err := io.Copy(dst, newMapper(src, body.append, nil, 0))
	return err
}
