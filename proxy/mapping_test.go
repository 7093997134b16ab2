package proxy_test

import (
	"crypto/sha512"
	"encoding/base64"
	"html"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/inject"
	"webmcpd/testsites/harness/front"
)

const public = "https://app.test"

func TestRedirectsAreMappedAndNeverFollowed(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fixed(302, "", "Location", r.Header.Get("To"))(w, r)
	}), publicAt(public))
	port := site.Upstream[strings.LastIndex(site.Upstream, ":"):]
	cases := map[string]string{
		"OWN/dir/?a=%2F": public + "/dir/?a=%2F", "http://app.test" + port + "/dir/": public + "/dir/",
		"../x": "../x", "https://sso.test/?back=OWN/": "https://sso.test/?back=" + site.Upstream + "/",
	}
	for location, want := range cases {
		wantHeader(t, get(t, site.URL, "To", location).Header, "Location", want)
	}
	if len(site.Received()) != len(cases) {
		t.Errorf("received %v", site.Received())
	}
	if get(t, site.URL+"/dir/", "To", public+"/dir/"); !strings.Contains(site.Log(), "--preserve-host") {
		t.Error("a redirect loop was not logged")
	}
}

func TestAddressesAreMappedInEveryKindOfText(t *testing.T) {
	for contentType, body := range map[string]string{
		"text/css":                 "a{background:url(OWN/a.png)}",
		"application/x-javascript": "fetch('OWN/api')",
		"application/ld+json":      `{"@id":"OWN/7"}`,
		"text/plain":               `{"url":"OWN/upload.png"}`,
		"text/xml":                 "<r><![CDATA[<a href='OWN/'>]]></r>",
		"text/html":                `<li><a href="OWN/7">`,
		"text/html;a=json":         `{"html":"<b>x</b>","next":"OWN/7"}`,
		"text/html;a=bare":         "OWN/next",
	} {
		site := front.Serve(t, fixed(200, body, "Content-Type", contentType), publicAt(public))
		if got, want := get(t, site.URL, fetching...).text, strings.ReplaceAll(body, "OWN", public); got != want {
			t.Errorf("%s: got %q, want %q", contentType, got, want)
		}
	}
}

func TestAPageWithoutToolsStillKeepsVisitorsOnTheProxy(t *testing.T) {
	site := front.Serve(t, fixed(200, page+"<a href=OWN/>", "Content-Security-Policy", "script-src 'none'; img-src OWN"), publicAt(public))
	got := get(t, site.URL, navigate...)
	wantSkipped(t, site, got, page+"<a href="+public+"/>", inject.SkipNoScripts)
	wantHeader(t, got.Header, "Content-Security-Policy", "script-src 'none'; img-src "+public)
}

func TestEarlyHintsAreMapped(t *testing.T) {
	site := front.Serve(t, fixed(http.StatusEarlyHints, "", "Link", "<OWN/a.css>; rel=preload"), publicAt(public))
	var link string
	trace := &httptrace.ClientTrace{Got1xxResponse: func(_ int, header textproto.MIMEHeader) error {
		link = header.Get("Link")
		return nil
	}}
	request, _ := http.NewRequestWithContext(httptrace.WithClientTrace(t.Context(), trace), http.MethodGet, site.URL, nil)
	if res, err := client.Do(request); err != nil || res.Body.Close() != nil || link != "<"+public+"/a.css>; rel=preload" {
		t.Errorf("Link %q, %v", link, err)
	}
}

func TestAFilePinnedByIntegrityIsLeftAlone(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			fixed(200, "go('OWN"+r.URL.Path+"')", "Content-Type", "text/javascript")(w, r)
			return
		}
		sum := sha512.Sum384([]byte("go('http://" + r.Host + "/pinned.js')"))
		escaped := strings.ReplaceAll(html.EscapeString(base64.StdEncoding.EncodeToString(sum[:])), "+", "&#x2B;")
		fixed(200, page+`<script src=/pinned.js integrity="sha384-`+escaped+`"></script>`)(w, r)
	}))
	get(t, site.URL, navigate...)
	for path, origin := range map[string]string{"/pinned.js": site.Upstream, "/free.js": site.URL} {
		if got := get(t, site.URL+path).text; got != "go('"+origin+path+"')" {
			t.Errorf("%s: %s", path, got)
		}
	}
}

func TestTheProxysAddressIsMappedBackInWhatIsSent(t *testing.T) {
	site := front.Serve(t, fixed(200, page), publicAt(public))
	spell := func(text, origin string) string {
		return strings.NewReplacer("PLAIN", origin, "ESCAPED", strings.ReplaceAll(origin, "/", `\/`), "ENCODED", url.QueryEscape(origin),
			"TWICE", url.QueryEscape(url.QueryEscape(origin)), "KEPT", public).Replace(text)
	}
	for contentType, body := range map[string]string{
		"application/x-www-form-urlencoded; charset=UTF-8": "home=ENCODED&back=%2F%3Fto%3DTWICE%252F&bad=100%;x=PLAIN",
		"application/json":                    `{"a":"PLAIN/x","b":"ESCAPED\/y" }`,
		"text/plain;charset=UTF-8":            `{"a":"PLAIN"}`,
		"text/plain":                          "notes about KEPT",
		"application/octet-stream":            "KEPT",
		"text/xml":                            "<post>PLAIN/x</post>",
		`multipart/form-data; boundary="b b"`: "--b b\r\ncontent-disposition: form-data; name=a\r\n\r\nPLAIN\r\n--b b\r\nContent-Disposition: form-data; name=f; filename=\"a.txt\"\r\n\r\nKEPT\r\n\r\nKEPT\r\n--b b\r\nContent-Disposition: form-data; name=c\r\n\r\nsee PLAIN.\r\n--b b--\r\n",
	} {
		const query = "u=ENCODED%2Fa;v=PLAIN/b&%"
		send(t, http.MethodPost, site.URL+"/?"+spell(query, public), spell(body, public), "Content-Type", contentType)
		if got := last(site); got.Body != spell(body, site.Upstream) || got.URL.RawQuery != spell(query, site.Upstream) || got.Header.Get("Content-Length") == "" {
			t.Errorf("%s:\nquery %s\n got %q\nwant %q", contentType, got.URL.RawQuery, got.Body, spell(body, site.Upstream))
		}
	}
}

func TestFieldsBeforeAHugeFileAreMappedBack(t *testing.T) {
	const start = "--b\r\nContent-Disposition: form-data; name=a\r\n\r\n%s\r\n--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\n"
	rest := strings.Repeat(public+"/", addrmap.MaxBody/len(public)) + "\r\n--b--\r\n"
	site := streaming(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if string(body) != strings.Replace(start, "%s", "http://"+r.Host, 1)+rest || r.ContentLength != int64(len(body)) {
			w.WriteHeader(http.StatusBadRequest)
		}
	}, publicAt(public))
	wantStatus(t, send(t, http.MethodPost, site.URL, strings.Replace(start, "%s", public, 1)+rest, "Content-Type", "multipart/form-data; boundary=b"), 200)
}

func TestAnAddressLateInAHugeBodyNeverReachesTheSite(t *testing.T) {
	file := strings.Repeat("x", addrmap.MaxBody)
	for contentType, start := range map[string]string{
		"application/x-www-form-urlencoded": "a=" + file + "&b=",
		"multipart/form-data; boundary=b": "--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\n" + public + file +
			"\r\n--b\r\nContent-Disposition: form-data; name=a\r\n\r\n",
	} {
		ends := make(chan string, 1)
		site := streaming(t, func(_ http.ResponseWriter, r *http.Request) {
			if body, err := io.ReadAll(r.Body); err == nil {
				ends <- strings.TrimPrefix(string(body), start)
			} else {
				ends <- "broken"
			}
		}, publicAt(public))
		wantStatus(t, send(t, http.MethodPost, site.URL, start+public+"/a", "Content-Type", contentType), http.StatusRequestEntityTooLarge)
		if end := <-ends; end != "broken" {
			t.Errorf("%s: the site took a body that ends in %.50q", contentType, end)
		}
		chunked := io.MultiReader(strings.NewReader(start + public + "/a"))
		wantStatus(t, readReply(t, open(t, http.MethodPost, site.URL, chunked, "Content-Type", contentType)), http.StatusOK)
		if end := <-ends; end != site.Upstream+"/a" {
			t.Errorf("%s: without a length, the body ends in %.50q", contentType, end)
		}
	}
}

func TestMetaPoliciesAdmitUs(t *testing.T) {
	const before, after = `<!doctype html><head><link><meta content='script-src &#39;sha256-YWJj&#39;' http-equiv=Content-Security-Policy>`, "<script>go('OWN')</script>"
	site := front.Serve(t, fixed(200, before+after), publicAt(public))
	wantSpliced(t, get(t, site.URL, navigate...),
		`<!doctype html><head><link><meta content="script-src 'sha256-YWJj' https://app.test/_webmcpd/" http-equiv=Content-Security-Policy>`+
			strings.ReplaceAll(after, "OWN", site.Upstream))
}
