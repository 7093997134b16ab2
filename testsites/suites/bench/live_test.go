//go:build bench

package bench

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// livePage is a captured page whose tokens, and the number, name and words of its record, are drawn anew for each response.
type livePage struct {
	captured
	// pieces are the stretches that stay, and marks what stands between them.
	pieces, marks []string
}

// markPattern finds a record's marks, then nonces, CSRF tokens, request ids and times, and the end of a form.
// It takes a few constant hashes with the tokens.
var markPattern = regexp.MustCompile(`<link rel="stylesheet"[^>]*>|(?i:zorvane|quilmet|drovitch|plamber)|\b9041[78]\b|[^./\w](?:[0-9a-f]{10,}|\d{4,6}:\d{4,6}|[\w-]{54,86})\b|</form>`)

func newLivePage(page captured, port string) livePage {
	live := livePage{captured: page}
	body, done := strings.ReplaceAll(page.Body, ownPort, port), 0
	for _, at := range markPattern.FindAllStringIndex(body, -1) {
		if strings.HasPrefix(body[at[0]:], "<link") {
			continue // a stylesheet's version stays
		}
		if mark := body[at[0]:at[1]]; len(mark) > len("drovitch") {
			at[0]++ // the character before a token
			if !strings.ContainsAny(mark[1:], "0123456789") || strings.Count(mark, "-")+strings.Count(mark, "_") > 5 {
				continue // a long name
			}
		}
		live.pieces, live.marks = append(live.pieces, body[done:at[0]]), append(live.marks, body[at[0]:at[1]])
		done = at[1]
	}
	live.pieces = append(live.pieces, body[done:])
	return live
}

const largeRecord = 50_000

func isRecord(p livePage) bool      { return p.IsRecord }
func isSmallRecord(p livePage) bool { return p.IsRecord && len(p.Body) < largeRecord }
func isLargeRecord(p livePage) bool { return p.IsRecord && len(p.Body) >= largeRecord }
func isOtherPage(p livePage) bool   { return !p.IsRecord }

func (s *site) count(wanted func(livePage) bool) (count int) {
	for _, page := range s.pages {
		if wanted(page) {
			count++
		}
	}
	return count
}

// novelty is what a response has that no other had, besides its record.
type novelty string

const (
	newTokens novelty = "tokens"
	// newForm gives each form a field that was never seen.
	newForm novelty = "form"
)

// madeUpWord is the same for the same visit and mark, and has the mark's letter case.
func madeUpWord(visit int, mark string) string {
	random := rand.New(rand.NewPCG(uint64(visit), uint64(mark[0]|0x20)))
	var word []byte
	for range 3 + random.IntN(3) {
		word = append(word, "bdfgklmnprstvz"[random.IntN(14)], "aeiou"[random.IntN(5)])
	}
	if mark[0] < 'a' {
		word[0] -= 'a' - 'A'
	}
	return string(word)
}

// redraw returns what stands for a mark in one visit.
func redraw(visit int, mark string, novel novelty) string {
	switch {
	case mark == "</form>" && novel == newForm:
		return `<label>` + madeUpWord(visit, "Label") + ` <input name=extra></label></form>`
	case mark == "</form>":
		return mark
	case mark == smallID, mark == largeID:
		return strconv.Itoa(100 + visit)
	case len(mark) <= len("drovitch"):
		return madeUpWord(visit, mark)
	}
	alphabet := "0123456789"
	if strings.Trim(mark, "0123456789abcdef:") != "" {
		alphabet += "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	} else if strings.ContainsAny(mark, "abcdef") {
		alphabet += "abcdef"
	}
	token := []byte(mark)
	for i, c := range token {
		if c != ':' {
			token[i] = alphabet[rand.N(len(alphabet))]
		}
	}
	return string(token)
}

var recordMark = regexp.MustCompile(`(?i)zorvane|quilmet|9041[78]`)

func (p livePage) target(visit int) string {
	return recordMark.ReplaceAllStringFunc(p.Target, func(mark string) string { return redraw(visit, mark, newTokens) })
}

func (p livePage) render(visit int, novel novelty) []byte {
	body, drawn := bytes.NewBuffer(make([]byte, 0, len(p.Body)+len(p.Body)/8)), map[string]string{}
	for i, mark := range p.marks {
		if drawn[mark] == "" {
			drawn[mark] = redraw(visit, mark, novel)
		}
		body.WriteString(p.pieces[i])
		body.WriteString(drawn[mark])
	}
	body.WriteString(p.pieces[len(p.marks)])
	return body.Bytes()
}
