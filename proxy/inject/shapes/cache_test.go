package shapes

import (
	"encoding/base64"
	"flag"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webmcpd/policy"
	"webmcpd/shim"
	"webmcpd/synth"
	pagemodel "webmcpd/synth/page"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "60")
	m.Run()
}

const contentType = "text/html; charset=utf-8"

// site counts the syntheses that its cache asks for.
type site struct {
	plain     Synthesize
	cache     *Cache
	syntheses int
}

func newSite(t *testing.T, policyText string) *site {
	rules, err := policy.Parse("policy.yaml", []byte("version: 1\n"+policyText))
	if err != nil {
		t.Fatal(err)
	}
	engine := synth.New(rules)
	s := &site{plain: func(body []byte, contentType string, address *url.URL) ([]byte, error) {
		parsed, err := pagemodel.Parse(body, contentType, address)
		if err != nil {
			return nil, err
		}
		return shim.JSON(engine.Manifest(parsed))
	}}
	s.cache = New(rules, func(body []byte, contentType string, address *url.URL) ([]byte, error) {
		s.syntheses++
		return s.plain(body, contentType, address)
	})
	return s
}

type failer interface{ Fatalf(string, ...any) }

// visit holds the cache's answer against the plain one, and reports whether it came without a synthesis.
func (s *site) visit(t failer, target, page string) (manifest string, remembered bool) {
	address, _ := url.Parse("https://app.test" + target)
	s.syntheses = 0
	got, err := s.cache.Manifest([]byte(page), contentType, address)
	want, _ := s.plain([]byte(page), contentType, address)
	if err != nil || string(got) != string(want) {
		t.Fatalf("%s at %s (%v):\n got %s\nwant %s", page, target, err, got, want)
	}
	return string(got), s.syntheses == 0
}

// learn visits often enough for any cut to be tried.
func (s *site) learn(t failer, target, page string) {
	for range 4 {
		s.visit(t, target, page)
	}
}

func article(words string) string {
	return "<div class=article>" + strings.Repeat("<p>"+words+" <a href=/more>more</a></p>", 50) + "</div>"
}

func TestPagesThatDifferInTokensAndContentShareAShape(t *testing.T) {
	s := newSite(t, "")
	page := func(i int) string {
		token := fmt.Sprintf("%x", 0x9e3779b97f4a7c15*uint64(i+1)|1<<63)
		return `<!doctype html><title>` + token + `</title><script>t="` + token + `"</script><!-- ` + token + ` -->` + article(token) +
			`<h2>Newsletter</h2><form method=post action="/join?_wpnonce=` + token + `"><input type=hidden name=csrf value="` + token + `">` +
			`<a href="/leave?nonce=` + token + `">Leave</a><label>Email <input name=e></label><button>Join</button></form>`
	}
	for i := range 5 {
		manifest, remembered := s.visit(t, fmt.Sprint("/article/", i), page(i))
		if remembered != (i >= 2) || !strings.Contains(manifest, "Newsletter") {
			t.Errorf("visit %d, remembered %v: %s", i, remembered, manifest)
		}
	}
}

func TestATokenEchoedInALabelStaysRedacted(t *testing.T) {
	const secret, other = "9f8e7d6c5b4a39281706f5e4", "0a1b2c3d4e5f60718293a4b5"
	for _, echo := range []string{secret, base64.RawStdEncoding.EncodeToString([]byte(secret))} {
		page := func(token string) string {
			return `<form method=post><input type=hidden name=csrf value=` + token + `><label>Type ` + echo + ` <input name=a></label></form>`
		}
		for _, first := range []string{secret, other} {
			s := newSite(t, "")
			s.learn(t, "/", page(first))
			if manifest, _ := s.visit(t, "/", page(secret)); strings.Contains(manifest, echo) {
				t.Errorf("the token is in %s", manifest)
			}
			s.visit(t, "/", page(other))
		}
	}
}

func TestAPolicyThatReadsWhatShapesMaskTakesThePlainPath(t *testing.T) {
	s := newSite(t, `hide: ['[data-customer="12345678"]']`)
	const page = `<div data-customer="%d"><form><input name=q><button>Search</button></form></div>`
	s.learn(t, "/", fmt.Sprintf(page, 11111111))
	if manifest, _ := s.visit(t, "/", fmt.Sprintf(page, 12345678)); strings.Contains(manifest, "search") {
		t.Errorf("a hidden form is in %s", manifest)
	}
}

func TestAPageThatEndsInsideSomethingGetsNoManifest(t *testing.T) {
	s := newSite(t, "")
	for _, end := range []string{"<!-- a", "<script>", "<a href='x>", "<template>", "<plaintext>", "<svg><![CDATA[ > "} {
		if manifest, err := s.cache.Manifest([]byte("<form></form>"+end), contentType, &url.URL{}); manifest != nil || err != nil {
			t.Errorf("%s: %s, %v", end, manifest, err)
		}
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	cache := New(policy.Default(), func([]byte, string, *url.URL) ([]byte, error) { return []byte("{}"), nil })
	for i := range 2 * maxShapes {
		cache.Manifest(fmt.Appendf(nil, "<form>%d</form>", i), contentType, &url.URL{})
	}
	if size := cache.entries.Len(); size != maxShapes {
		t.Errorf("%d entries", size)
	}
}

// The parts of a generated page. Each list's members are ways in which two visitors' pages may differ.
var parts = [][]string{
	{"<!doctype html>", "", "<style>.shut{display:none}</style>", "<base href=https://other.test/>", "<script>f='<form>'</script><!-- <form> -->"},
	{"", article("one"), article("two"), "<label for=f>Outside label</label>" + article("far"), "<input type=password name=pin>" + article("far")},
	{"<div>", "<div hidden>", "<div class=shut>", "<div class=private>", "<div data-agent-hide>", "<main>", "<div role=search>", "<table><tr><td>"},
	{"", "<h2>Contact Ann</h2>", "<h2>Contact Bob</h2>", "<p>Some words"},
	{
		`<form action=/find>`, `<form>`, `<FORM METHOD=POST ACTION="/save?token=TOKEN">`, `<form id=main method=post action='/a' onsubmit="return a>b">`,
		`<table><form method=post action=/old><tr><td>`,
	},
	{"", `<input type=hidden name=csrf value="TOKEN">`, `<input type=hidden name=do value=delete>`, `<a href="/x?nonce=TOKEN">Remove</a>`},
	{
		`<input id=f name=q>`, `Name <input name=n placeholder="TOKEN">`, `<select name=to><option>Ann<option>Bob</select>`, `<select name=to><option>Cy<option>Di</select>`,
		`<label>Code TOKEN <input name=c></label>`, `<textarea name=t></form></textarea>`, `<input type=password name=p>`, `<input type=radio name=r value=TOKEN>A`,
	},
	{"<button>Search</button></form>", "<input type=submit value=Send></form>", "</form>", "<button>Save</button>"},
	{"", "</div>" + article("after"), "</div>" + article("far") + "<input form=main name=late>", "<form action=/find><input name=q></form>"},
}

func drawParts(t *rapid.T) []string {
	chosen := make([]string, len(parts))
	for i := range parts {
		chosen[i] = rapid.SampledFrom(parts[i]).Draw(t, "part")
	}
	return chosen
}

func TestRememberedManifestsEqualPlainOnes(t *testing.T) {
	policies := []string{"", `hide: [".private"]`, "tools: [{name: pinned, match: {path: /find, selector: main form}}]"}
	for _, policyText := range policies {
		s, hits := newSite(t, policyText), 0
		rapid.Check(t, func(t *rapid.T) {
			chosen := drawParts(t)
			render := func() string {
				return strings.ReplaceAll(strings.Join(chosen, ""), "TOKEN", rapid.StringMatching(`a1[0-9a-f]{22}`).Draw(t, "token"))
			}
			targets := rapid.SampledFrom([]string{"/", "/find", "/page?do=search", "/page?do=delete"})
			target := targets.Draw(t, "target")
			s.learn(t, target, render())
			if _, remembered := s.visit(t, target, render()); remembered {
				hits++
			}
			s.visit(t, targets.Draw(t, "target"), render())
			for i := range parts {
				before := chosen[i]
				chosen[i] = rapid.SampledFrom(parts[i]).Draw(t, "change")
				s.visit(t, target, render())
				chosen[i] = before
			}
		})
		if hits < 20 {
			t.Fatalf("under %q only %d pages were remembered", policyText, hits)
		}
	}
}
