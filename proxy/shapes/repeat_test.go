package shapes

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webmcpd/proxy/splice"
	"webmcpd/proxy/stencil"
)

func (s *site) isRepeat(target, page string) bool {
	address, _ := url.Parse("https://app.test" + target)
	return s.cache.repeated([]byte(page), "utf-8", address) != nil
}

func TestAPageThatChangesOnlyInTokensAndTimesIsNotSkimmedAgain(t *testing.T) {
	s := newSite(t, "")
	page := func(i int, label string) string {
		token := fmt.Sprintf("%x", 0x9e3779b97f4a7c15*uint64(i+1)|1<<63)
		return article("words") + `<form method=post action="/join?_wpnonce=` + token + `"><input type=hidden name=csrf value="` + token + `">` +
			`<label>` + label + ` <input name=e></label><button>Join</button></form>` + article("more") + fmt.Sprintf(`<script>took(%d)</script>`, i*i*i)
	}
	for i := range 12 {
		s.visit(t, fmt.Sprint("/?from=", i), page(i%6, "Email"))
	}
	if !s.isRepeat("/?from=elsewhere", page(4, "Email")) {
		t.Error("the page is no repeat")
	}
	for i := range 12 {
		s.visit(t, "/", page(i, []string{"Email", "Phone"}[i%2]))
	}
}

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
			r := s.cache.newRepeat(body, holes, "utf-8", address)
			for _, word := range words {
				if r == nil || !r.holdsFor(page(word)) {
					continue
				}
				changed, _ := page(word)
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

func TestRepeatedManifestsEqualPlainOnes(t *testing.T) {
	s, repeats := newSite(t, ""), 0
	rapid.Check(t, func(t *rapid.T) {
		page := strings.Join(drawParts(t), "")
		render := func() string {
			return strings.ReplaceAll(page, "TOKEN", rapid.StringMatching(`a1[0-9a-f]{22}`).Draw(t, "token"))
		}
		for range 8 {
			s.visit(t, "/page?do=search", render())
		}
		if s.isRepeat("/page?do=search", render()) {
			repeats++
		}
		s.visit(t, "/page?do=delete", render())
	})
	if repeats < 15 {
		t.Errorf("only %d pages were repeats", repeats)
	}
}
