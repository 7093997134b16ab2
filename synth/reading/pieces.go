package reading

// A view is cut into pieces, which are shown whole or not at all. No piece ends inside a control.

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"regexp"
	"strings"
	"unicode/utf8"

	"webmcpd/synth/result"
)

const (
	// pieceSize is in bytes. A piece is longer only if one control is.
	pieceSize    = 200
	digestLength = 4
)

// controlEnd matches the end of [name](ref). The page's own text never holds "](".
var controlEnd = regexp.MustCompile(`\]\([^)\s]*\)`)

type span struct{ start, end int }

// controlSpans returns where the controls of a line are.
func controlSpans(line string) []span {
	var spans []span
	from := 0
	for _, match := range controlEnd.FindAllStringIndex(line, -1) {
		spans = append(spans, span{from + openingBracket(line[from:match[0]]), match[1]})
		from = match[1]
	}
	return spans
}

// openingBracket finds the bracket that is still open at the end of text. Where brackets do not pair up, it errs early.
func openingBracket(text string) int {
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch {
		case text[i] == ']':
			depth++
		case text[i] == '[' && depth == 0:
			return i
		case text[i] == '[':
			depth--
		}
	}
	return max(strings.IndexByte(text, '['), 0)
}

// pieces cuts a text at its lines, and long lines between words. Each line keeps its line break, and blank ones are dropped.
func pieces(text string) []string {
	var all []string
	for line := range strings.SplitSeq(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		start := 0
		var spans []span
		if len(line) > pieceSize {
			spans = controlSpans(line)
		}
		for len(line)-start > pieceSize {
			for len(spans) > 0 && spans[0].end <= start {
				spans = spans[1:]
			}
			end := pieceEnd(line, start, spans)
			if end == len(line) {
				break
			}
			all = append(all, line[start:end])
			start = end
		}
		all = append(all, line[start:]+"\n")
	}
	return all
}

func pieceEnd(line string, start int, spans []span) int {
	end := start + pieceSize
	for end > start+1 && !utf8.RuneStart(line[end]) {
		end--
	}
	if space := strings.LastIndexByte(line[start:end], ' '); space > 0 {
		end = start + space + 1
	}
	for _, control := range spans {
		switch {
		case control.start >= end:
			return end
		case control.end <= end:
		case control.start > start:
			return control.start
		default:
			return control.end
		}
	}
	return end
}

// cost is what a text adds to a result.
func cost(text string) int { return result.Size(text) - len(`""`) }

// fitting returns how many of the pieces fit in room, and what they cost.
func fitting(all []string, room int) (count, used int) {
	for _, piece := range all {
		size := cost(piece)
		if used+size > room {
			break
		}
		count++
		used += size
	}
	return count, used
}

// Start returns the beginning of a Markdown text, without cutting a control.
func Start(text string, room int) string {
	all := pieces(text)
	count, _ := fitting(all, room)
	if count == len(all) {
		return strings.TrimSpace(strings.Join(all, ""))
	}
	return strings.TrimSpace(strings.Join(all[:max(count, 1)], "")) + "…"
}

func lineDigest(line string) string {
	sum := binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE([]byte(line)))
	return base64.RawURLEncoding.EncodeToString(sum[1:])
}

// withoutRefs is the same for a line that was only rendered again.
func withoutRefs(line string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(line, "](")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteByte(']')
		_, line, _ = strings.Cut(after, ")")
	}
}
