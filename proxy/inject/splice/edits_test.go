package splice

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webmcpd/proxy/inject/stencil"
)

// Each place is one where WORD might be harmless for a while, and then not.
var places = []string{
	"WORD", "<WORD>", "</WORD>", "<!WORD>", "<!-- WORD> ", "<svg><![WORD[ > ", "<svg WORD>", `<b WORD="><a href=MAP>">`, "<html WORD>",
	`<input WORD="hidden" value="MAP">`, `<input type=WORD value="MAP">`, `<meta WORD=x>`, `<meta http-equiv=WORD content=a>`, `<meta http-equiv=content-security-policy content=WORD>`, `<input WORD="MAP">`,
	`<input type=password WORD=a>`, `<input type=WORD value=a>`,
	`<a href="MAP/?t=WORD">`, `<a href="WORD">`, `<a href="http://WORD">`,
	`<a href="http://legacy.test&#58;WORD">`, `<a href="WORD&#x2f;&#x2f;legacy.test:8080">`, `<script>"http:\/\/WORD"</script>`, `<script>"</WORD>MAP"</script>`,
}

var words = strings.Fields(`7 8080 123456 a1b2c3d4e5 Zm9v+3/wq7Rt h1 h2 other.test:8080 legacy.test:8080 LEGACY.TEST:8080/1 http://legacy.test:8080/1 1%3a 1:
	script textarea doctype CDATA hidden type 1/type 1/amp amp/1 amp charset value RADIO checkbox content-security-policy password1 myvalue 1toolname 1/ 1--`)

func checkEdits(t interface{ Fatalf(string, ...any) }, e *Edits, page []byte, holes []stencil.Hole, declaresCharset bool) {
	head := Inspect(page, true, declaresCharset)
	got, moved := e.Apply(nil, page, holes, boot, stencil.Hole{})
	if want := spliced(bytes.NewReader(page), Options{Head: head, Boot: boot}); string(got) != want {
		t.Fatalf("\n got %q\nwant %q", got, want)
	}
	for i, hole := range holes {
		if !bytes.Equal(got[moved[i].Start:moved[i].End], page[hole.Start:hole.End]) {
			t.Fatalf("%q: the hole %v has moved to %v", page, hole, moved[i])
		}
	}
	if !reflect.DeepEqual(e.Head, head) || e.NeedsWatching != NeedsWatching(page) {
		t.Fatalf("%q: got %+v and %v, want %+v", page, e.Head, e.NeedsWatching, head)
	}
}

func TestNoWordInAHoleChangesHowARepeatIsSpliced(t *testing.T) {
	repeats := 0
	for _, place := range places {
		before, after, _ := strings.Cut(toInput.Replace(place+` MAP <a href="MAP"><style/>MAP --> <a href="MAP">`), "WORD")
		page := func(word string) ([]byte, []stencil.Hole) {
			return []byte(before + word + after), []stencil.Hole{{Start: len(before), End: len(before) + len(word), Elastic: true}}
		}
		for _, first := range words {
			text, holes := page(first)
			known := Record(text, holes, true, mapping.Out)
			for _, word := range words {
				if text, holes = page(word); known != nil && known.HoldFor(text, holes) {
					repeats++
					checkEdits(t, known, text, holes, true)
				}
			}
		}
	}
	if repeats < 500 {
		t.Errorf("only %d pages were repeats", repeats)
	}
}

func TestARepeatIsSplicedAsAnyPage(t *testing.T) {
	pages, repeats, filler := 0, 0, "<!--"+strings.Repeat(".", 200)+" -->"
	numbers := rapid.SampledFrom([]string{"1", "22", "8080", "333", "a1"})
	rapid.Check(t, func(t *rapid.T) {
		pages++
		shelf := stencil.NewShelf[stencil.Lazy[Edits]](1 << 20)
		parts, declaresCharset := rapid.SliceOfN(soup, 2, 3).Draw(t, "parts"), rapid.Bool().Draw(t, "declares")
		for range 8 {
			page := []byte(parts[0])
			for _, part := range parts[1:] {
				page = append(page, numbers.Draw(t, "number")+part...)
			}
			page = append(page, filler...)
			shared, holes := shelf.Match(stencil.Text{Bytes: page})
			if shared == nil {
				continue
			}
			if e := shared.Get(func() *Edits { return Record(page, holes, declaresCharset, mapping.Out) }); e != nil && e.HoldFor(page, holes) {
				repeats++
				checkEdits(t, e, page, holes, declaresCharset)
			}
		}
	})
	if repeats < pages/4 {
		t.Errorf("only %d repeats of %d pages", repeats, pages)
	}
}
