package manifests

import (
	"bytes"

	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
)

// appendText appends text in or near a form, which may mention the record's number.
func (m *masks) appendText(dst, text []byte) []byte {
	for _, id := range m.ids {
		if len(id) >= longNumber && bytes.Contains(text, id) && !m.needs.isSecret(text) {
			return m.append(dst, text, maskIDs)
		}
	}
	return append(dst, text...)
}

// appendHeading appends the text of a heading, without the words that only say which record this is.
func (m *masks) appendHeading(dst, text []byte) []byte {
	const longestTitle = 40 // a longer one may be cut short
	if m.needs.isSecret(text) {
		return append(dst, text...)
	}
	title := bytes.TrimSpace(text)
	mayQuote := m.allowed != maskTokens && len(title) >= shortestName && len(title) <= longestTitle
	if mayQuote && !bytes.ContainsAny(title, "0123456789") && !isMeaningful(string(title)) {
		if mask := m.quote(title); mask != nil {
			return append(dst, bytes.Replace(text, title, mask, 1)...)
		}
	}
	return m.append(dst, text, maskNames|maskReversibly)
}

// quote returns a mask that restore undoes, or nil for a text that may need escaping or redacting.
func (m *masks) quote(text []byte) []byte {
	const mostQuoted = 26
	if len(m.quoted) == mostQuoted || !words.IsASCII(string(text)) {
		return nil
	}
	for word := range bytes.SplitSeq(text, []byte(" ")) {
		isPlain := len(word) > 0 && runLength(word, digit|letter|joiner) == len(word)
		if !isPlain || len(word) >= shortestSecret && secrets.CouldBeSecret(string(word)) {
			return nil
		}
	}
	m.quoted = append(m.quoted, text)
	return quoteMask(len(m.quoted)-1, text)
}

// quoteMask has a digit if the text has, since a tool's name takes no word with one.
func quoteMask(index int, text []byte) []byte {
	mask := append([]byte(headingMask), 'a'+byte(index))
	if bytes.ContainsAny(text, "0123456789") {
		mask = append(mask, '0')
	}
	return mask
}

// restore puts the record's number and name back where a manifest quotes a heading.
func (m *masks) restore(manifest []byte) []byte {
	for i, word := range m.quoted {
		manifest = bytes.ReplaceAll(manifest, quoteMask(i, word), word)
	}
	return manifest
}

// appendUnread appends a text of which the engine mostly asks only whether it is empty.
func (m *masks) appendUnread(dst, text []byte) []byte {
	if m.allowed == maskTokens || len(bytes.TrimSpace(text)) == 0 {
		return append(dst, text...)
	}
	return append(dst, wordMask...)
}

// appendValue is appendUnread for what a field holds, which may be a secret.
func (m *masks) appendValue(dst, name, value []byte) []byte {
	if m.needs.compares(name, value) {
		return append(dst, value...)
	}
	if m.allowed != maskTokens && len(value) >= shortestSecret {
		m.fields = append(m.fields, field{name, value})
	}
	return m.appendUnread(dst, value)
}
