package addrmap

import (
	"bytes"
	"regexp"
)

// maxPartHeaders is the longest that a part's headers are waited for. After that it counts as a file.
const maxPartHeaders = 16 << 10

var (
	partHeadersEnd = regexp.MustCompile(`\n\r?\n`)
	notPlainField  = regexp.MustCompile(`(?i);\s*filename\*?\s*=|\ncontent-length:`)
)

// parts maps a multipart body's raw bytes, since mime/multipart would respell every part's headers.
type parts struct {
	back      *Replacer
	delimiter []byte
	// inContent is set past a part's headers. Then content is nil for a file.
	inContent bool
	content   *Replacer
}

func (p *parts) append(dst, text []byte, from int, final bool) ([]byte, int) {
	for {
		end := len(text)
		length := bytes.Index(text[from:], p.delimiter)
		if length >= 0 {
			end = from + length + len(p.delimiter)
		} else if !final {
			end = max(from, end-len(p.delimiter))
		}
		partEnds := final || length >= 0
		if !p.inContent {
			part := text[from:min(end, from+maxPartHeaders)]
			blankLine := partHeadersEnd.FindIndex(part)
			if blankLine == nil && !partEnds && len(part) < maxPartHeaders {
				return dst, from
			}
			p.inContent, p.content = true, nil
			if blankLine != nil && !notPlainField.Match(part[:blankLine[1]]) {
				dst = append(dst, part[:blankLine[1]]...)
				from += blankLine[1]
				p.content = p.back
			}
		}
		dst, from = p.content.Append(dst, text[:end], from, partEnds)
		if length < 0 {
			return dst, from
		}
		p.inContent = false
	}
}
