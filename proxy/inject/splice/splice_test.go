package splice

import (
	"bytes"
	"encoding/xml"
	"flag"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"pgregory.net/rapid"

	"webmcpd/policy/web"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/csp"
	"webmcpd/synth/page/skim"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "3000")
	m.Run()
}

const boot = "<BOOT>"

var mapping = addrmap.New(web.Origin{Scheme: "http", Host: "legacy.test", Port: "8080"}, web.Origin{Scheme: "https", Host: "app.test"})

// In a marked document, MAP is an address that must be mapped, KEEP one that must not, and ^ the boot script's place.
var (
	toInput  = strings.NewReplacer("MAP", mapping.Own.String(), "KEEP", mapping.Own.String(), "^", "")
	toOutput = strings.NewReplacer("MAP", mapping.Public.String(), "KEEP", mapping.Own.String(), "^", boot)
)

func spliced(src io.Reader, options Options) string {
	var out strings.Builder
	options.Addresses = mapping.Out
	if err := Copy(&out, src, options); err != nil {
		return err.Error()
	}
	return out.String()
}

func check(t *testing.T, options Options, marked ...string) {
	t.Helper()
	for _, document := range marked {
		if options.Boot = ""; strings.Contains(document, "^") {
			options.Boot = boot
		}
		input, want := toInput.Replace(document), toOutput.Replace(document)
		options.Head = Inspect([]byte(input), true, false)
		for _, src := range []io.Reader{bytes.NewBufferString(input), strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input))} {
			if got := spliced(src, options); got != want {
				t.Errorf("\n got %q\nwant %q", got, want)
			}
		}
	}
}

func TestBootGoesInTheRealHeadBeforeAnythingActive(t *testing.T) {
	check(t, Options{},
		`<!DOCTYPE html><!--[if IE 8]><html><head><![endif]--><HTML data-n="a><head>"><HEAD profile=x>^<script>w="<head></head></body>"</script>`,
		"<!doctype html>^<header>x</header><form></form>",
		"<TITLE>old <b></TITLE>^<BODY BGCOLOR=white>x",
		"\xef\xbb\xbf<!doctype html>\n<html>\n<head>\n<meta charset=utf-8>\n^</head>",
		`<!doctype html><head>^<base href="https://static.test/v2/"><meta charset=utf-8>`,
		`<html><title></title><meta http-equiv=X-UA-Compatible content="IE=8">^<link rel=stylesheet>`,
		`<html><meta charset=utf-8>^<meta http-equiv=content-security-policy content="script-src 'self'">`,
		"<html>^<frameset><frame></frameset>",
		"<!doctype html>^ text",
		"<!doctype html><title>only</title>^",
	)
}

func TestBootIsLeftOutWhereItWouldBeText(t *testing.T) {
	for _, document := range []string{"<html><title>open", "<html><!-- open", "<html><meta a='open"} {
		if got := spliced(strings.NewReader(document), Options{Boot: boot}); got != document {
			t.Errorf("got %q", got)
		}
	}
}

func TestXHTMLStaysWellFormed(t *testing.T) {
	const root = `<html xmlns="http://www.w3.org/1999/xhtml">`
	for _, document := range []string{
		root + "<head><title>t</title></head><body/></html>",
		root + "<head/><body/></html>",
		`<?xml version="1.0"?><!DOCTYPE html [<!ENTITY a "b">]>` + root + `<head><title/><script src="a"/></head><body/></html>`,
	} {
		got := spliced(strings.NewReader(document), Options{XML: true, Boot: Boot{Src: "/b?a&b", Nonce: "n", XML: true}.Tag()})
		var parsed struct {
			Inner string `xml:",innerxml"`
		}
		if err := xml.Unmarshal([]byte(got), &parsed); err != nil || !strings.Contains(parsed.Inner, "data-webmcpd") {
			t.Errorf("%s: %v", got, err)
		}
	}
}

func TestFieldsForAThirdPartyKeepTheirBytes(t *testing.T) {
	check(t, Options{},
		`<p><form method=post action="https://pay.test/go"><p><input type=hidden value=KEEP/ok><img src=MAP/a><textarea>KEEP</textarea></form><input value=MAP>`,
		`<FORM ACTION=//pay.test><input value="KEEP"></FORM><form action=MAP/save><input type=hidden value=MAP></form>`,
		`<form data-help=https://pay.test action=/save><input value=MAP></form><form action="https://app.test/a"><input value=MAP>`,
	)
}

func TestAddressesAreMappedWhereTheyLeadSomewhereOrAreRead(t *testing.T) {
	check(t, Options{},
		`<base href=MAP><a href='MAP/a' onclick="go('MAP')">MAP/a</a><img srcset="MAP/a?w=1 1x, MAP/b 2x">`,
		`<meta http-equiv=refresh content="0;url=MAP/"><div style="background:url(MAP/a)" data-json='{"a":"MAP"}'>`,
		`<script>if (a<b) go("MAP")</script><style>@import "MAP/a";</style><noscript><img src=MAP/a></noscript>`,
		`<input name=siteurl value="MAP" data-suggest=MAP/s><INPUT TYPE=URL VALUE=MAP><textarea><a href="MAP"></textarea>`,
		`<input type=hidden value=MAP/ajax><option value="MAP/2020">MAP</option><input type=image src=MAP/go>`,
		`<title>MAP</title><!-- <a href=KEEP> --><pre>MAP</pre><a href="https://sso.test/?back=KEEP/">`,
		`<svg><title/><style/></svg><a href=MAP>`,
	)
}

func TestContentPinnedByAHashKeepsItsBytes(t *testing.T) {
	check(t, Options{Pinned: csp.Pinned{Scripts: true}},
		`<script>go("KEEP")</script><script nonce=n>go("MAP")</script><script src=MAP/a></script><style>@import "MAP";</style>`,
		`<script type=application/json>"MAP"</script>`)
	check(t, Options{Pinned: csp.Pinned{Styles: true, Attributes: true}},
		`<style>@import "KEEP";</style><a onclick="go('KEEP')" href=MAP style="background:url(KEEP)">`)
	check(t, Options{}, `<meta http-equiv=Content-Security-Policy content="default-src 'sha256-a'"><script>go("KEEP")</script>`)
}

func TestHugePagesAndTokensPassWhole(t *testing.T) {
	huge := strings.Repeat("x", maxTag+4*maxLag)
	for _, middle := range []string{strings.Repeat("<p>text", maxLag/2), "<script>" + huge + "</script>", "<img src=" + huge + ">"} {
		document := "<html>^<body>" + middle + "<a href=MAP>"
		if spliced(strings.NewReader(toInput.Replace(document)), Options{Boot: boot}) != toOutput.Replace(document) {
			t.Errorf("%.20s... was damaged", middle)
		}
	}
}

var soup = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"<!doctype html>", "<html>", "<head>", "</head>", "<body>", "</html>", "<p>", "<title>", "</title>", "<meta charset=x>",
		`<meta http-equiv=content-security-policy content="script-src 'sha256-a'">`, "<script>", "<SCRIPT ", "</script>", "</script ", "<style>", "</style>",
		"<textarea>", "</textarea>", "<plaintext>", "<noscript>", "</noscript>", "<template>", "</template>", "<svg>", "</svg>", "<style/>", "<![CDATA[", "]]>",
		"<!--", "-->", "--!>", "<!-->", "<a href=", "<input value=", `"`, "'", "=", ">", "<", "</", "<!", "<?", " ", "\n", "text", "\xef\xbb\xbf", "\xE2\x82\xAC",
		"http://legacy.test:8080", `http:\/\/legacy.test:8080`, "//legacy.test:8080", "http://legacy", "0", "/", "?a=",
		`<a href="http://legacy.test:8080/">`, `<b title="a>b">`, `<b title='`, "<svg/>", "<link>", "</STYLE>", "<p><b>",
	}), 0, 25).Draw(t, "pieces"), "")
})

type chunks struct {
	text  string
	sizes []int
	reads int
}

func (c *chunks) Read(p []byte) (int, error) {
	if c.text == "" {
		return 0, io.EOF
	}
	c.reads++
	n := copy(p[:c.sizes[c.reads%len(c.sizes)]], c.text)
	c.text = c.text[n:]
	return n, nil
}

func TestTheOutputDoesNotDependOnHowTheInputIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document := soup.Draw(t, "document")
		options := Options{Boot: boot, Head: Inspect([]byte(document), true, false), MetaPolicy: strings.ToUpper}
		whole := spliced(bytes.NewBufferString(document), options)
		cut := spliced(&chunks{text: document, sizes: rapid.SliceOfN(rapid.IntRange(1, 40), 1, 8).Draw(t, "sizes")}, options)
		if cut != whole {
			t.Fatalf("\n  cut %q\nwhole %q", cut, whole)
		}
	})
}

// checkSkimming holds the skim against the library's tokenizer.
func checkSkimming(t interface{ Fatalf(string, ...any) }, document string) {
	options := Options{Boot: boot, Head: Inspect([]byte(document), true, false), MetaPolicy: strings.ToUpper}
	if whole, cut := spliced(strings.NewReader(document), options), spliced(iotest.OneByteReader(strings.NewReader(document)), options); whole != cut {
		t.Fatalf("\n  cut %q\nwhole %q", cut, whole)
	}
	var got []skim.Tag
	for tags, tag := (skim.Scanner{Document: []byte(document)}), (skim.Tag{}); tags.Next(&tag); {
		got = append(got, skim.Tag{Start: tag.Start, End: tag.End, Name: tag.Name, Opens: tag.Opens, Closes: tag.Closes})
	}
	if want := tokenize(document); !slices.Equal(got, want) {
		t.Fatalf("%q:\nskimmed   %+v\ntokenized %+v", document, got, want)
	}
}

// tokenize lists the tags and comments that end within a document. It tells the tokenizer what a parser would.
func tokenize(document string) (tags []skim.Tag) {
	const more = "\x01\x01\x01" // so that what is cut off runs past the end
	tokens, end, foreign := html.NewTokenizer(strings.NewReader(document+more)), 0, 0
	for inRawText := false; ; {
		tokens.AllowCDATA(foreign > 0)
		kind, tag := tokens.Next(), skim.Tag{Start: end}
		end += len(tokens.Raw())
		if kind == html.ErrorToken || end > len(document) {
			return tags
		}
		isData := foreign > 0 && !inRawText && strings.HasPrefix(document[tag.Start:], "<![CDATA[")
		inRawText = false
		if kind == html.TextToken && !isData {
			continue
		}
		if name, _ := tokens.TagName(); len(name) <= len("blockquote") {
			tag.Name = atom.Lookup(name)
		}
		tag.End = end
		tag.Opens, tag.Closes = kind == html.StartTagToken || kind == html.SelfClosingTagToken, kind == html.EndTagToken
		inRawText = tag.Opens && rawTextElements[tag.Name]
		switch isForeign := tag.Name == atom.Svg || tag.Name == atom.Math; {
		case isForeign && kind == html.StartTagToken:
			foreign++
		case isForeign && tag.Closes:
			foreign = max(0, foreign-1)
		case foreign > 0 && kind == html.SelfClosingTagToken:
			tokens.NextIsNotRawText()
			inRawText = false
		}
		tags = append(tags, tag)
	}
}

var rawTextElements = map[atom.Atom]bool{
	atom.Script: true, atom.Style: true, atom.Textarea: true, atom.Title: true, atom.Xmp: true, atom.Plaintext: true,
	atom.Iframe: true, atom.Noembed: true, atom.Noframes: true, atom.Noscript: true,
}

func TestSkimmingAgreesWithTheTokenizer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkSkimming(t, "<body><p>"+soup.Draw(t, "document")) })
}

func FuzzSplicer(f *testing.F) {
	for seed := range 100 {
		f.Add("<body><p>" + soup.Example(seed))
		f.Add(soup.Example(seed))
	}
	f.Fuzz(func(t *testing.T, document string) {
		checkSkimming(t, document)
		var out strings.Builder
		Copy(&out, strings.NewReader(document), Options{Boot: boot})
		if strings.ReplaceAll(out.String(), boot, "") != document && !strings.Contains(document, boot) {
			t.Fatalf("got %q", &out)
		}
	})
}

func TestOnlyTheBootScriptIsAdded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document := soup.Draw(t, "document")
		var out strings.Builder
		Copy(&out, iotest.OneByteReader(strings.NewReader(document)), Options{Boot: boot})
		if strings.Replace(out.String(), boot, "", 1) != document {
			t.Fatalf("got %q", &out)
		}
	})
}

func TestAManifestIsAppendedOnlyWhereItIsAnElement(t *testing.T) {
	for document, want := range map[string]bool{
		"<p>open": true, "<select><option>a": true, "<script>a='<!--'</script>": true, "<a title='<script>'>": true, "<template></template>": true,
		"<!-- open >": false, "<script>a>": false, "<textarea></html>": false, "<a href='x></html>": false, "<a ": false, "</": false, "<template>": false,
		"<plaintext></plaintext>": false, "<script><!--<script></script>-->": false, "<p>\x1b$B0>": false, "<p>\x1b$B0>\x1b(B": true,
	} {
		if got := EndsInMarkup([]byte(document)); got != want {
			t.Errorf("%q: %v", document, got)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		document := soup.Draw(t, "document") + rapid.SampledFrom([]string{"", "</html>"}).Draw(t, "end")
		if strings.Contains(document, "<svg>") || !EndsInMarkup([]byte(document)) {
			return
		}
		root, _ := html.Parse(strings.NewReader(document + string(ManifestTag([]byte("MANIFEST")))))
		for node := range root.Descendants() {
			if node.Data == "MANIFEST" && node.Parent.Data == "script" {
				return
			}
		}
		t.Fatalf("the manifest is no element after %q", document)
	})
}
