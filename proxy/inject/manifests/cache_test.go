package manifests

import (
	"encoding/base64"
	"flag"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"webmcpd/policy"
	"webmcpd/shim"
	"webmcpd/synth"
	pagemodel "webmcpd/synth/page"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "40")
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
	s.cache = New(rules)
	return s
}

type failer interface{ Fatalf(string, ...any) }

// visit holds the cache's answer against the plain one, and reports whether it came without a synthesis.
func (s *site) visit(t failer, target, page string) (manifest string, remembered bool) {
	address, _ := url.Parse("https://app.test" + target)
	s.syntheses = 0
	got, err := s.cache.Manifest(&Page{Body: []byte(page), ContentType: contentType, Address: address}, func(body []byte, contentType string, address *url.URL) ([]byte, error) {
		s.syntheses++
		return s.plain(body, contentType, address)
	})
	want, _ := s.plain([]byte(page), contentType, address)
	if err != nil || string(got) != string(want) {
		t.Fatalf("%s at %s (%v):\n got %s\nwant %s", page, target, err, got, want)
	}
	return string(got), s.syntheses == 0
}

// learn visits until the page is remembered.
func (s *site) learn(t failer, target, page string) {
	for range 2 {
		s.visit(t, target, page)
	}
}

func article(words string) string {
	return "<div class=article>" + strings.Repeat("<p>"+words+" <a href=/more>more</a></p>", 50) + "</div>"
}

func TestPagesThatDifferInTokensAndContentShareAManifest(t *testing.T) {
	s := newSite(t, "")
	page := func(i int) string {
		token := fmt.Sprintf("%x", 0x9e3779b97f4a7c15*uint64(i+1)|1<<63)
		return `<!doctype html><title>` + token + `</title><script>t="` + token + `"</script><!-- ` + token + ` -->` + article(token) +
			`<h2>Newsletter</h2><form method=post action="/join?_wpnonce=` + token + `"><input type=hidden name=csrf value="` + token + `">` +
			`<a href="/leave?nonce=` + token + `">Leave</a><label>Email <input name=e></label><button>Join</button></form>`
	}
	for i := range 5 {
		manifest, remembered := s.visit(t, fmt.Sprint("/article/", i), page(i))
		if remembered != (i >= 1) || !strings.Contains(manifest, "Newsletter") {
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

func TestAnExcerptKeepsWhatThePolicyReads(t *testing.T) {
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
		if manifest, err := s.cache.Manifest(&Page{Body: []byte("<form></form>" + end), Address: &url.URL{}}, s.plain); manifest != nil || err != nil {
			t.Errorf("%s: %s, %v", end, manifest, err)
		}
	}
}

func emptyManifest([]byte, string, *url.URL) ([]byte, error) { return []byte("{}"), nil }

func TestTheCacheIsBounded(t *testing.T) {
	cache := New(policy.Default())
	for i := range 2 * maxEntries {
		cache.Manifest(&Page{Body: fmt.Appendf(nil, "<form>%d</form>", i), Address: &url.URL{}}, emptyManifest)
	}
	if size := cache.entries.Len(); size != maxEntries {
		t.Errorf("%d entries", size)
	}
}

func TestManifestsAreForgottenWithoutFurtherVisits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := New(policy.Default())
		for range 2 {
			cache.Manifest(&Page{Body: []byte("<form></form>"), Address: &url.URL{}}, emptyManifest)
			before := cache.entries.Len()
			time.Sleep(maxAge + time.Second) // on the test's own clock
			if before != 1 || cache.entries.Len() != 0 {
				t.Errorf("%d entries, and then %d", before, cache.entries.Len())
			}
		}
	})
}

func TestTheRecordsOfOneKindShareAManifest(t *testing.T) {
	const fields = `<label>Subject <input name=s value="WORDS"></label><textarea name=t>WORDS, at length</textarea><button>Save</button></form>`
	for target, page := range map[string]string{
		"/order/ID/edit":  `<h1>Edit order ID</h1><form method=post id=edit_order_ID action=/order/ID>` + fields,
		"/edit.php?n=ID":  `<body class="post-ID"><form method=post><input type=hidden name=id value=ID>` + fields,
		"/w?title=NAME":   `<body class=page-NAME><h1>Editing NAME</h1><form method=post><input type=hidden name=title value=NAME>` + fields,
		"/tickets/ID":     `<h1>WORDS <small>#ID</small></h1><FORM METHOD=POST ACTION="https://app.test:443/tickets/ID/reply">` + fields,
		"/items/ID?tab=2": `<link rel=stylesheet href="/a.css?v=17000000ID"><div id=item-ID data-title="WORDS"><form action=/i/ID method=post>` + fields,
	} {
		for _, s := range []*site{newSite(t, ""), newSite(t, "presets: [wordpress, mediawiki, dokuwiki, adminer]")} {
			for i, name := range []string{"Heron", "Plover", "Wagtail"} {
				fill := strings.NewReplacer("ID", fmt.Sprint(17+31*i), "NAME", name, "WORDS", "Grey "+name)
				if _, remembered := s.visit(t, fill.Replace(target), fill.Replace(page)); remembered != (i > 0) {
					t.Errorf("record %d of %s: remembered is %v", i, target, remembered)
				}
			}
		}
	}
}

func TestASecretPrintedElsewhereIsRedactedInAFormThatIsKnown(t *testing.T) {
	for _, secret := range []string{"Tr0ub4dor-77x", "hunter2x", "9f8e7d6c5b4a39281706f5e4"} {
		for _, form := range []string{
			`<form method=post><label>Type SECRET to confirm <input name=a></label><button>Save</button></form>`,
			`<form method=post><select name=a><option>None<option>(SECRET)</select><button>Save</button></form>`,
			`<h2>Revoke SECRET</h2><form method=post><input name=a><button>Save</button></form>`,
		} {
			form = article("far") + strings.ReplaceAll(form, "SECRET", secret)
			s := newSite(t, "")
			s.learn(t, "/keys/"+secret, form)
			if manifest, _ := s.visit(t, "/keys/"+secret, "<dl><dt>Password<dd>"+secret+"</dl>"+form); strings.Contains(manifest, secret) {
				t.Errorf("the secret is in %s", manifest)
			}
		}
	}
}

func TestACodeInTheTitleAndLinksDoesNotCostTheWholePage(t *testing.T) {
	page := `<title>PRJ-1234</title><script>id="PRJ-1234"</script><a href="/browse/PRJ-1234">Back</a>` + article("far") +
		`<h2>Edit PRJ-1234</h2><form method=post><input name=a><button>Save</button></form>`
	s := newSite(t, "")
	s.learn(t, "/edit", page)
	if manifest, remembered := s.visit(t, "/edit", page); !remembered || !strings.Contains(manifest, "PRJ-1234") {
		t.Errorf("remembered %v: %s", remembered, manifest)
	}
}

func TestASecretInALinksOwnWordsIsRedacted(t *testing.T) {
	page := `<a href=/x alt="Password: hunter22">x</a>` + article("far") + `<form method=post><label>Type hunter22 to confirm <input name=a></label></form>`
	if manifest, _ := newSite(t, "").visit(t, "/", page); strings.Contains(manifest, "hunter22") {
		t.Error(manifest)
	}
}

func TestPagesWithDifferentStylesheetsShareNoManifest(t *testing.T) {
	for query, isShared := range map[string]bool{"theme=": false, "x=1&amp;user=": false, "v=": true, "": true, "x=1&amp;_=": true} {
		s := newSite(t, "")
		page := `<link rel=stylesheet href="/css?` + query + `%s"><form method=post><input name=a><button>Save</button></form>`
		s.learn(t, "/", fmt.Sprintf(page, "9f8e7d6c5b4a3928"))
		if _, remembered := s.visit(t, "/", fmt.Sprintf(page, "0a1b2c3d4e5f6071")); remembered != isShared {
			t.Errorf("%q: remembered is %v", query, remembered)
		}
	}
}

func TestFieldsOutsideAFormKeepTheirTool(t *testing.T) {
	var rows strings.Builder
	for name := range strings.FieldsSeq("Street Town County Country Floor Gate Dock Aisle Shelf Bin") {
		rows.WriteString(`<div><div><label>` + name + ` <input></label></div><p><small>Some <b>help</b></small></p></div>`)
	}
	for page, hasTool := range map[string]bool{
		`<div>` + rows.String() + `<div><button>Save</button></div></div>`:                                       true,
		`<div><div role=textbox contenteditable aria-label=Note></div><button>Send</button></div>`:               true,
		`<div><p><button>Close</button><button>Delete</button></p>` + article("list") + rows.String() + `</div>`: false,
	} {
		if manifest, _ := newSite(t, "").visit(t, "/", article("before")+page); strings.Contains(manifest, `"name"`) != hasTool {
			t.Errorf("%.80s: %s", page, manifest)
		}
	}
}

func TestATagAroundFieldsIsReadOnce(t *testing.T) {
	for word, other := range map[string]string{"dialog": "drawer", "drawer": "dialog"} {
		body := []byte(`<div class=` + word + `><input></div>`)
		var o outline
		o.read(body)
		first := o.dialogAround(1)
		// A second reading of the tag would see this.
		copy(body[len("<div class="):], other)
		if second := o.dialogAround(1); second != first || (first >= 0) != (word == "dialog") {
			t.Errorf("%s: tag %d, and then %d", word, first, second)
		}
	}
}

func TestWhatOpensOrNamesAFormFromAfarCounts(t *testing.T) {
	const closed = `<div id=box style="display:none"><form method=post><input name=a aria-labelledby=words><button>Save</button></form></div>`
	page := `<a href="#box">Open</a><span id=words>Nickname</span>` + article("far") + closed
	if manifest, _ := newSite(t, "").visit(t, "/", page); !strings.Contains(manifest, "Nickname") {
		t.Error(manifest)
	}
}

func TestALinkStillOpensItsFormWhenThePolicyTestsEither(t *testing.T) {
	for _, selector := range []string{`a[href^="#"]`, `a[href*="box"]`, `a[href*="x-1"]`, `div[id^="box"]`} {
		for _, id := range []string{"box2", "box-12", "box-1234"} {
			s := newSite(t, "rules: [{match: {selector: '"+selector+"'}, verdict: confirm}]")
			page := `<a href="#` + id + `">Open</a>` + article("far") +
				`<div id=` + id + ` style="display:none"><form method=post><label>Nickname <input name=a></label><button>Save</button></form></div>`
			s.learn(t, "/12", page)
			if manifest, remembered := s.visit(t, "/12", page); !remembered || !strings.Contains(manifest, "Nickname") {
				t.Errorf("%s, %s: remembered %v: %s", selector, id, remembered, manifest)
			}
		}
	}
}

func TestAStylesheetMayShowOrHideAFormByWhatComesBeforeIt(t *testing.T) {
	const form = `<div class=panel><form method=post><label>Nickname <input name=a></label><button>Save</button></form></div>`
	for before, isShown := range map[string]bool{
		`<style>.done + .panel {display:none}</style><div class=done>` + article("far") + `</div><!-- c -->`:                             false,
		`<style>.panel:first-child {display:none}</style><body>` + article("far"):                                                        true,
		`<style>.panel {display:none} :checked ~ .panel {display:block}</style><body><input type=radio id=tab checked>` + article("far"): true,
	} {
		if manifest, _ := newSite(t, "").visit(t, "/", before+form); strings.Contains(manifest, "Nickname") != isShown {
			t.Errorf("after %.70s: %s", before, manifest)
		}
	}
}

// The parts of a generated page. Each list's members are ways in which two visitors' pages may differ.
var parts = [][]string{
	{"<!doctype html>", "", "<style>.shut{display:none}</style>", "<base href=https://other.test/>", "<script>f='<form>'</script><!-- <form> -->"},
	{"", article("one"), article("two"), "<label for=f>Outside label</label>" + article("far"),
		"<dl><dt>Password<dd>hunter2x</dl>" + article("far"), "<input type=password name=pin>" + article("far"),
		`<ul id=menu><li><a href=/a.php>A</a></ul>`, `<ul id=menu><li><a href=//other.test/a.php>A</a></ul>`, `<ul id=menu><li><a href=/a>A</a></ul>`},
	{"<div>", "<div hidden>", "<div class=shut>", "<div class=private>", "<div data-agent-hide>", "<main>", "<div role=search>", "<table><tr><td>"},
	{"", "<h2>Contact Ann</h2>", "<h2>Contact Bob</h2>", "<h2>Order 17</h2>", "<p>Some words"},
	{
		`<form action=/find>`, `<form>`, `<FORM METHOD=POST ACTION="/save?token=TOKEN">`, `<form id=main method=post action='/a' onsubmit="return a>b">`,
		`<table><form method=post action=/old><tr><td>`,
	},
	{"", `<input type=hidden name=csrf value="TOKEN">`, `<input type=hidden name=do value=delete>`, `<a href="/x?nonce=TOKEN">Remove</a>`},
	{
		`<label>Type hunter2x <input name=h></label>`, `<input name=v value="Order 17">`, `<input type=number name=n value=2.5>`,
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
	policies := []string{"", `hide: [".private"]`, "tools: [{name: pinned, match: {path: /find, selector: main form}}]",
		`tools: [{name: r, read: {from: ["#menu a[href$='.php']@href", "link[rel=start]@href"], url: x, fields: {t: h1}}}]`,
		`tools: [{name: pinned, match: {path: /order/17}}, {name: valued, match: {params: {v: "Order*"}}}]`,
		`journeys: [{name: j, match: {selector: ".article a"}, tools: [none]}]`,
		`secrets: {patterns: ['Contact \w+']}`, "presets: [wordpress, mediawiki, dokuwiki, adminer, woocommerce]",
	}
	for _, policyText := range policies {
		s, hits := newSite(t, policyText), 0
		rapid.Check(t, func(t *rapid.T) {
			chosen := drawParts(t)
			render := func() string {
				return strings.ReplaceAll(strings.Join(chosen, ""), "TOKEN", rapid.StringMatching(`a1[0-9a-f]{22}`).Draw(t, "token"))
			}
			targets := rapid.SampledFrom([]string{"/", "/find", "/order/17", "/order/18", "/page?do=search", "/page?do=delete"})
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
		if hits < 13 {
			t.Fatalf("under %q only %d pages were remembered", policyText, hits)
		}
	}
}
