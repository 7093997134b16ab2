package shapes

import (
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy/inject/splice"
	"webmcpd/proxy/inject/stencil"
)

// Each place is one where WORD might be harmless for a while, and then not.
var places = []string{
	`<p>WORD</p>`, `<WORD>`, `</WORD>`, `<!WORD>`, `<!-- WORD><form><input name=z></form> -->`, `<script>"</WORD>"</script>`, `<div role=WORD><input name=q><button>Search</button></div>`,
	`<div role="WORD" aria-label=Note>a</div>`, `<div WORD>a</div>`, `<x-y WORD>`, `<b WORD="><form><input name=z></form>">`, `<a href="/?a=WORD">a</a>`, `<style>.WORD{display:none}</style>`,
	`<form method=post><input type=hidden name=do value=WORD><button>Go</button></form>`, `<form action="/find?t=WORD"><input name=q></form>`,
	`<form method=post><label>WORD <input name=a></label></form>`, `<form method=post><input type=WORD name=b></form>`, `<form><input name=q></form>`,
	`<form method=post><input type=hidden name=csrf value=WORD><label>Type 9f8e7d6c5b4a39281706f5e4 <input name=c></label></form>`,
}

var words = strings.Fields(`7 2026 12345678 a1b2c3d4e5 0a1b2c3d4e5f60718293a4b5 9f8e7d6c5b4a39281706f5e4 Zm9vYmFy1QzX8kLp+3/wq7Rt lorem abcdefghijklmnopqrstuvwx
	form search textbox contenteditable script textarea template plaintext hidden password delete shut -- a/ a--`)

func TestNoWordInAHoleChangesARepeatsManifest(t *testing.T) {
	address, _ := url.Parse("https://app.test/")
	s, held := newSite(t, ""), 0
	for _, place := range places {
		before, after, _ := strings.Cut(article("a")+place+article("b")+`<form class=shut action=/find><input name=q><button>Search</button></form>`, "WORD")
		page := func(word string) ([]byte, []stencil.Hole) {
			return []byte(before + word + after), []stencil.Hole{{Start: len(before), End: len(before) + len(word), Elastic: true}}
		}
		plain := map[string]string{}
		for _, word := range words {
			if body, _ := page(word); splice.EndsInMarkup(body) {
				manifest, _ := s.plain(body, contentType, address)
				plain[word] = string(manifest)
			}
		}
		for _, first := range words[:9] {
			body, holes := page(first)
			for range 3 {
				s.cache.Manifest(body, contentType, address)
			}
			r := s.cache.NewRepeat(body, holes, contentType, address)
			for _, word := range words {
				changed, holes := page(word)
				if r == nil || r.Manifest(changed, holes, contentType, address) == nil {
					continue
				}
				if s.cache.remembered(new(shape), changed, "utf-8", address) != r.entry {
					t.Errorf("%s has another shape with %s than with %s", place, word, first)
				}
				if held++; string(r.manifest) != plain[word] {
					t.Errorf("%s with %s after %s:\n got %s\nwant %s", place, word, first, r.manifest, plain[word])
				}
			}
		}
	}
	if held < 500 {
		t.Errorf("only %d pages were repeats", held)
	}
}
