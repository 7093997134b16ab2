package proxy_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/inject"
	"webmcpd/testsites/harness/front"
)

func TestDocumentsOfAnyStatusGetTools(t *testing.T) {
	for _, status := range []int{200, 201, 401, 403, 404, 500, 503} {
		got := get(t, front.Serve(t, fixed(status, formPage)).URL, navigate...)
		wantStatus(t, got, status)
		wantSpliced(t, got, formPage)
	}
}

func TestFragmentsAndDataLabelledAsHTMLAreUntouched(t *testing.T) {
	callers := [][]string{fetching, {"Hx-Request", "true"}, {"Accept", "*/*"}, {"Accept", "text/html, */*; q=0.01", "X-Requested-With", "XMLHttpRequest"}}
	bodies := []string{"<tr><td>7</td></tr>", "42", `{"html":"<head></head>"}`, "", "<textarea>{}</textarea>"}
	for _, body := range bodies {
		site := serve(t, body)
		for _, headers := range append(callers, navigate, []string{"Accept", "text/html", "Sec-Fetch-Dest", "iframe"}) {
			wantSkipped(t, site, send(t, http.MethodPost, site.URL, "a=1", headers...), body, inject.SkipNotDocument)
		}
	}
	for _, body := range []string{"<div>part</div>", "<title>Part</title><p>part", "Saved <b>7</b>"} {
		site := serve(t, body)
		for _, headers := range callers {
			wantSkipped(t, site, get(t, site.URL, headers...), body, inject.SkipNotDocument)
		}
	}
}

func TestCarelessPagesGetToolsWhenOpened(t *testing.T) {
	for _, body := range []string{
		"<TITLE>old</TITLE><BODY BGCOLOR=white>x", "<h1>Orders</h1><form></form>",
		"<br />\n<b>Warning</b>: oops<br />\n" + page, "Notice: oops\n" + page,
	} {
		site := serve(t, body)
		for _, headers := range [][]string{navigate, {"Accept", "text/html"}} {
			got := get(t, site.URL, headers...)
			wantSpliced(t, got, body)
			wantHeader(t, got.Header, "Vary", "Accept, Sec-Fetch-Dest, Accept-Encoding, Host")
		}
	}
}

func TestANavigationPassedOnByAServiceWorkerGetsTools(t *testing.T) {
	site := serve(t, page)
	wantSpliced(t, get(t, site.URL, "Accept", "text/html", "Sec-Fetch-Dest", "empty"), page)
	wantSpliced(t, get(t, site.URL, "Accept", "text/html"), page)
}

func TestNoContentTypeIsInvented(t *testing.T) {
	const style, legacy = "p{color:red}", "<html><meta charset=windows-1251><p>\xC4\xE0"
	for _, body := range []string{style, legacy} {
		got := get(t, serve(t, body, "Content-Type", "").URL, navigate...)
		if types, labelled := got.Header["Content-Type"]; labelled {
			t.Errorf("%q was labelled %q", body, types)
		}
		if body == legacy {
			wantSpliced(t, got, body)
		} else if got.raw != body {
			t.Errorf("got %q", got.raw)
		}
	}
}

func TestASandboxThatBrowsersIgnoreKeepsNoToolsOut(t *testing.T) {
	const body = `<!doctype html><meta http-equiv=content-security-policy content="img-src *; Sandbox"><p>Hello`
	wantSpliced(t, get(t, serve(t, body).URL, navigate...), body)
}

func TestSkippedPagesAreUntouchedAndSayWhy(t *testing.T) {
	for name, c := range map[string]struct {
		body    string
		headers []string
		reason  inject.Skip
	}{
		"amp":              {"<!doctype html><html amp><head></head>", nil, inject.SkipAMP},
		"amp lightning":    {"<!doctype html><html \u26a1 lang=en><head></head>", nil, inject.SkipAMP},
		"download":         {page, []string{"Content-Disposition", "Attachment; filename=a.html"}, inject.SkipDownload},
		"unknown coding":   {page, []string{"Content-Encoding", "x-other"}, inject.SkipEncoding},
		"two codings":      {page, []string{"Content-Encoding", "gzip, x-other"}, inject.SkipEncoding},
		"false coding":     {page, []string{"Content-Encoding", "gzip"}, inject.SkipUnreadable},
		"no scripts":       {page, []string{"Content-Security-Policy", "script-src 'none'"}, inject.SkipNoScripts},
		"meta, no scripts": {`<!doctype html><link><meta http-equiv=content-security-policy content="default-src 'none'">`, nil, inject.SkipNoScripts},
		"sandbox":          {page, []string{"Content-Security-Policy", "sandbox allow-scripts"}, inject.SkipSandbox},
		"integrity policy": {page, []string{"Integrity-Policy", "blocked-destinations=(script)"}, inject.SkipIntegrity},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, c.body, c.headers...)
			got := get(t, site.URL, navigate...)
			wantSkipped(t, site, got, c.body, c.reason)
			if c.headers != nil {
				wantHeader(t, got.Header, c.headers[0], c.headers[1])
			}
		})
	}
}

func TestNoTransformIsRespectedOnlyOnRequest(t *testing.T) {
	handler := fixed(200, page, "Cache-Control", "private, No-Transform")
	got := get(t, front.Serve(t, handler).URL, navigate...)
	wantSpliced(t, got, page)
	wantHeader(t, got.Header, "Cache-Control", "private, No-Transform")

	site := front.Serve(t, handler, front.Config(func(config *proxy.Config) { config.RespectNoTransform = true }))
	wantSkipped(t, site, get(t, site.URL, navigate...), page, inject.SkipNoTransform)
}

func TestAnExcludedPathIsUntouched(t *testing.T) {
	site := front.Serve(t, fixed(200, page+"<a href=OWN/>"), front.Policy(`{version: 1, exclude: ["/shell.html"]}`))
	wantSkipped(t, site, get(t, site.URL+"/shell.html", navigate...), page+"<a href="+site.Upstream+"/>", inject.SkipExcluded)
	wantSpliced(t, get(t, site.URL+"/other.html", navigate...), page+"<a href="+site.URL+"/>")
}

func TestOriginTrialTokensJoinTheSitesOwn(t *testing.T) {
	site := front.Serve(t, fixed(200, page, "Origin-Trial", "theirs", "Origin-Agent-Cluster", "?0"),
		front.Config(func(config *proxy.Config) { config.OriginTrials = []string{"ours"} }))
	got := get(t, site.URL, navigate...)
	wantHeader(t, got.Header, "Origin-Trial", "theirs | ours")
	wantHeader(t, got.Header, "Origin-Agent-Cluster", "?0")
}

func TestProxiedResponsesEqualDirectOnes(t *testing.T) {
	large := strings.Repeat("var a = 'text';\n", 100_000)
	cached := []string{"Etag", `"v1"`, "Cache-Control", "max-age=86400", "Accept-Ranges", "bytes", "Set-Cookie", "a=1; Path=/", "Set-Cookie", "a=2; Path=/x"}
	untouched := map[string]http.HandlerFunc{
		"image":       fixed(200, "\x89PNG\x00OWN/", with(cached, "Content-Type", "image/png")...),
		"svg":         fixed(200, "<svg><a href='OWN/'/></svg>", "Content-Type", "image/svg+xml"),
		"script":      fixed(200, large, with(cached, "Content-Type", "text/javascript", "Content-Length", fmt.Sprint(len(large)))...),
		"zipped css":  fixed(200, encode(coding.Gzip, large), with(cached, "Content-Type", "text/css", "Content-Encoding", "gzip")...),
		"json":        fixed(422, `{"error":"no"}`, with(cached, "Content-Type", "application/json")...),
		"text":        fixed(200, "see OWN/", with(cached, "Content-Type", "text/plain")...),
		"export":      fixed(200, `{"home":"OWN/"}`, "Content-Type", "application/json", "Content-Disposition", "attachment"),
		"mislabelled": fixed(200, "PK\x03\x04\x00\x00<html><a href=OWN/>"+large),
		"partial":     fixed(206, page, "Content-Range", fmt.Sprintf("bytes 0-%d/999", len(page)-1)),
		"events":      fixed(200, "data: OWN/\n\n", "Content-Type", "text/event-stream"),
		"fragment":    fixed(200, encode(coding.Brotli, "<li>7"), with(cached, "Content-Encoding", "br")...),
		"no content":  fixed(204, "", "Content-Encoding", "gzip"),
		"unmodified":  fixed(304, "", "Content-Encoding", "gzip", "Etag", `"v1"`),
		"redirect":    fixed(302, "", "Location", "../x"),
		"untyped":     fixed(200, "OWN/", "Content-Type", ""),
	}
	spliced := map[string]http.HandlerFunc{
		"page":  fixed(200, formPage, with(cached, "X-Frame-Options", "DENY", "Content-Security-Policy", "default-src 'self'")...),
		"error": fixed(500, encode(coding.Gzip, formPage), "Content-Encoding", "gzip", "Cache-Control", "no-store"),
	}
	for _, handlers := range []map[string]http.HandlerFunc{untouched, spliced} {
		for name, handler := range handlers {
			t.Run(name, func(t *testing.T) {
				site := front.Serve(t, handler)
				headers := with(navigate, "Accept-Encoding", "gzip, br")
				direct, proxied := get(t, site.Upstream, headers...), get(t, site.URL, headers...)
				wantStatus(t, proxied, direct.StatusCode)
				mayDiffer := []string{"Date", inject.SkipHeader}
				if spliced[name] != nil {
					wantSpliced(t, proxied, direct.text)
					mayDiffer = append(mayDiffer, "Content-Length", "Content-Encoding", "Vary", "Etag", "Accept-Ranges")
				} else if proxied.raw != direct.raw {
					t.Errorf("got %.200q, want %.200q", proxied.raw, direct.raw)
				}
				for _, name := range mayDiffer {
					direct.Header.Del(name)
					proxied.Header.Del(name)
				}
				if !maps.EqualFunc(direct.Header, proxied.Header, slices.Equal) {
					t.Errorf("headers:\n got %v\nwant %v", proxied.Header, direct.Header)
				}
			})
		}
	}
}
