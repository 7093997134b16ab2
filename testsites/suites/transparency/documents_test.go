package transparency_test

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestTheDocumentIsTheSameAsWithoutTheProxy(t *testing.T) {
	const describe = `[document.compatMode, document.characterSet, new XMLSerializer().serializeToString(document), window.w].join('\n')`
	const xhtml = `<html xmlns="http://www.w3.org/1999/xhtml">`
	untyped := func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil
		w.Write([]byte("<html><meta charset=windows-1251><p>\xC4\xE0"))
	}
	tab := browser.Open(t, browser.Native)
	for name, handler := range map[string]http.HandlerFunc{
		"no head":        page("<!doctype html><header>x</header>" + searchForm),
		"quirks":         page("<TITLE>old</TITLE><BODY BGCOLOR=white>x"),
		"limited quirks": page(`<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "x.dtd">` + "\n<html>\n<head>\n</head>\n<body>" + searchForm + "</body>\n</html>\n"),
		"false tags":     page(`<!DOCTYPE html><!--[if IE 8]><html><head><![endif]--><HTML data-n="a><head>"><HEAD profile=x><script>w="<head></head></body>"</script>`),
		"warning first":  page("<br />\n<b>Warning</b>: oops<br />\n<!doctype html><html lang=de><title>t</title>" + searchForm),
		"byte order":     page("\ufeff<!doctype html>" + searchForm),
		"no type":        untyped,
		"open comment":   page("<!doctype html>" + searchForm + "<!-- "),
		"open textarea":  page("<!doctype html>" + searchForm + "<textarea>text"),
		"open tag":       page("<!doctype html>" + searchForm + `<a href="x>link</a>`),
		"open table":     page("<!doctype html>" + searchForm + "<table><tr><td><select><option>a"),
		"plaintext":      page("<!doctype html>" + searchForm + "<plaintext>text"),
		"xhtml":          page(xhtml+"<head><title>t</title></head><body/></html>", "Content-Type", "application/xhtml+xml"),
		"xhtml, no head": page(xhtml+"<head/><body><p>text</p></body></html>", "Content-Type", "application/xhtml+xml"),
	} {
		site := serve(t, routes{"/": handler})
		tab.Goto(site.Upstream)
		direct := tab.EvalString(describe)
		tab.Goto(site.URL)
		if proxied := tab.EvalString(describe); proxied != direct {
			t.Errorf("%s:\n got %q\nwant %q", name, proxied, direct)
		}
		if result := tab.Call("get_page_context", nil); result.Status() != "ok" {
			t.Errorf("%s: %s", name, result.JSON())
		}
	}
	wantQuietConsole(t, tab)
}

func TestLabelsAreRightInEveryCharset(t *testing.T) {
	tab := browser.Open(t, browser.Native)
	for _, c := range []struct {
		charset  encoding.Encoding
		declared string
		label    string
	}{
		{japanese.ShiftJIS, "<meta charset=Shift_JIS>", "表示"},
		{japanese.ISO2022JP, "<meta charset=ISO-2022-JP>", "表示"},
		{charmap.Windows1251, `<meta http-equiv=Content-Type content="text/html; charset=windows-1251">`, "Сумма"},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "", "Größe"},
	} {
		body, _ := c.charset.NewEncoder().String("<!doctype html>" + c.declared + strings.Replace(payForm, "Sum", c.label, 1))
		tab.Goto(serve(t, routes{"/": page(body)}).URL)
		if schema := tab.Tool("pay").InputSchema.JSON(); !strings.Contains(schema, c.label) {
			t.Errorf("%s: the schema is %s", c.charset, schema)
		}
		call := tab.Start("pay", browser.Args{"sum": "7", "submit": "Pay"})
		if text := tab.Panel().Text(); !strings.Contains(text, c.label) {
			t.Errorf("%s: the panel says %s", c.charset, text)
		}
		tab.Panel().Decline()
		call.Wait()
	}
}

func hashOf(code string) string {
	sum := sha256.Sum256([]byte(code))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func TestToolsWorkUnderStrictPoliciesAndNothingElseChanges(t *testing.T) {
	const allowed = "window.ran = 'allowed'"
	const probes = `<script>` + allowed + `</script><script nonce=YWJj>window.ran += ' nonce'</script><script>window.ran += ' inline'</script>` +
		`<script src=/site.js></script><button id=go onclick="window.ran += ' click'">go</button>`
	hash := "'" + hashOf(allowed) + "'"
	for name, policies := range map[string][]string{
		"nonce":          {"script-src 'nonce-YWJj' 'strict-dynamic' 'self'"},
		"hash":           {"script-src " + hash},
		"hash, dynamic":  {"script-src " + hash + " 'strict-dynamic'"},
		"two policies":   {"script-src 'self' 'unsafe-inline'", "script-src-elem " + hash},
		"inline only":    {"script-src 'unsafe-inline'"},
		"nothing else":   {"default-src 'none'; script-src 'nonce-YWJj'"},
		"own address":    {"default-src OWN; form-action OWN"},
		"meta, hash":     {"<meta>script-src " + hash},
		"meta, dynamic":  {"<meta>default-src " + hash + " 'strict-dynamic'"},
		"meta, no sinks": {"<meta>default-src 'none'; script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'"},
	} {
		t.Run(name, func(t *testing.T) {
			head, headers := "<!doctype html><head><title>t</title>", []string{}
			for _, policy := range policies {
				if content, inMeta := strings.CutPrefix(policy, "<meta>"); inMeta {
					head += `<meta http-equiv="Content-Security-Policy" content="` + content + `">`
				} else {
					headers = append(headers, "Content-Security-Policy", policy)
				}
			}
			site := serve(t, routes{"/": page(head+"</head>"+probes+payForm, headers...), "/site.js": script("window.ran += ' file'")})
			tab := browser.Open(t, browser.Native)
			tab.BeforeLoad(`violations = 0; addEventListener('securitypolicyviolation', () => violations++)`)
			visit := func(origin string) string {
				tab.Goto(origin)
				tab.Click("#go")
				return tab.EvalString("String(window.ran)")
			}
			if direct, proxied := visit(site.Upstream), visit(site.URL); proxied != direct {
				t.Errorf("ran %q, and without the proxy %q", proxied, direct)
			}
			before := tab.EvalString("String(violations)")
			tab.CallDeclining("pay", browser.Args{"sum": "7", "submit": "Pay"})
			if after := tab.EvalString("String(violations)"); after != before {
				t.Errorf("violations rose from %s to %s: %q", before, after, tab.ConsoleErrors())
			}
			wantPayment(t, tab, site)
		})
	}
}

func TestPinnedCodeThatHoldsTheSitesAddressStillRuns(t *testing.T) {
	const inline, file = "window.inline = 'OWN/a'", "window.file = 'OWN/b'"
	site := serve(t, routes{"/app.js": script(file), "/": func(w http.ResponseWriter, r *http.Request) {
		hash := func(code string) string { return hashOf(strings.ReplaceAll(code, "OWN", "http://"+r.Host)) }
		page(`<!doctype html><script>`+inline+`</script><script src="OWN/app.js" integrity="`+hash(file)+`"></script>`,
			"Content-Security-Policy", "script-src 'self' '"+hash(inline)+"'")(w, r)
	}})
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	if !tab.Is("window.inline && window.file") {
		t.Errorf("not run: %q", tab.ConsoleErrors())
	}
}

func TestAForeignBaseGetsNoneOfOurRequests(t *testing.T) {
	foreign := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other host got %s", r.URL) }))
	defer foreign.Close()
	site := serve(t, routes{"/": page(`<!doctype html><head><base href="` + foreign.URL + `/v2/"><meta charset=utf-8></head>` + strings.Replace(payForm, "/pay", "OWN/pay", 1))})
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	wantPayment(t, tab, site)
}

func TestAPageThatMayNotUseWebMCPWorksAsBefore(t *testing.T) {
	for name, c := range map[string]struct {
		headers []string
		address func(*front.Site) string
	}{
		"site-keyed": {[]string{"Origin-Agent-Cluster", "?0"}, func(site *front.Site) string { return site.URL }},
		"withheld":   {[]string{"Permissions-Policy", "tools=()"}, func(site *front.Site) string { return site.URL }},
		"plain HTTP": {nil, (*front.Site).InsecureURL},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, routes{"/": page("<!doctype html>"+payForm, c.headers...)})
			tab := browser.Open(t, browser.Native)
			tab.Goto(c.address(site))
			if status := tab.EvalString("AgentReady.executeTool('get_page_context', {}).then((result) => result.status)"); status != "ok" {
				t.Errorf("status %s", status)
			}
			tab.Navigation(func() { tab.Click("button") })
			wantQuietConsole(t, tab)
		})
	}
}
