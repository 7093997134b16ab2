package proxy_test

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"strings"
	"testing"
	"time"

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
	if !strings.Contains(site.Log(), "third_party=sso.test") {
		t.Error("the login service that was given the site's address was not logged")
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
		"text/x-component":         "0:{\"href\":\"OWN/7\"}\n",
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
		send(t, http.MethodPost, site.URL+"/?"+spell(query, public), spell(body, public), "Content-Type", contentType, "Origin", public)
		if got := last(site); got.Body != spell(body, site.Upstream) || got.URL.RawQuery != spell(query, site.Upstream) || got.Header.Get("Content-Length") == "" {
			t.Errorf("%s:\nquery %s\n got %q\nwant %q", contentType, got.URL.RawQuery, got.Body, spell(body, site.Upstream))
		}
	}
}

func TestARequestFromElsewhereArrivesByteForByte(t *testing.T) {
	site := front.Serve(t, fixed(200, page), publicAt(public))
	body, query := `{"success_url":"`+public+`/thanks"}`, "back="+url.QueryEscape(public)
	for _, source := range [][]string{nil, {"Origin", "https://pay.test"}, {"Referer", public + ".pay.test/"}, {"Origin", "null", "Sec-Fetch-Site", "cross-site"}} {
		send(t, http.MethodPost, site.URL+"/hook?"+query, body, with(source, "Content-Type", "application/json")...)
		if got := last(site); got.Body != body || got.URL.RawQuery != query {
			t.Errorf("%v: received %s and %s", source, got.URL.RawQuery, got.Body)
		}
	}
}

const (
	fieldPart = "--b\r\nContent-Disposition: form-data; name=a\r\n\r\nHERE/a\r\n"
	filePart  = "--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\n"
)

func TestFieldsOnBothSidesOfALongValueAreMappedBack(t *testing.T) {
	const longer = "https://a-public-name-longer-than-the-sites.test"
	filler := strings.Repeat(public+"/", 3*addrmap.ReadAhead/len(public))
	bodies := map[string]string{
		"application/x-www-form-urlencoded": "a=HERE&b=" + strings.Repeat("x", len(filler)) + "&c=HERE",
		"multipart/form-data; boundary=b":   fieldPart + filePart + filler + "\r\n" + fieldPart + "--b--\r\n",
	}
	for _, temporary := range []string{t.TempDir(), "/no/such/folder"} {
		t.Setenv("TMPDIR", temporary)
		for _, origin := range []string{public, longer} {
			site := front.Serve(t, fixed(200, page), publicAt(origin))
			for contentType, body := range bodies {
				send(t, http.MethodPost, site.URL, strings.ReplaceAll(body, "HERE", origin), "Content-Type", contentType, "Origin", origin)
				got := last(site)
				padding, intact := strings.CutPrefix(got.Body, strings.ReplaceAll(body, "HERE", site.Upstream))
				mayPad := origin == longer && strings.HasPrefix(contentType, "multipart")
				if mayPad {
					padding = strings.Trim(padding, "\n")
				}
				if !intact || padding != "" || got.Header.Get("Content-Length") == "" {
					t.Errorf("%s at %s ends in %q", contentType, origin, got.Body[len(got.Body)-150:])
				}
			}
		}
	}
}

func TestAnUploadReachesTheSiteBeforeItHasAllBeenSent(t *testing.T) {
	start, end := filePart+strings.Repeat("x", 2<<20), "\r\n--b--\r\n"
	arriving := make(chan struct{})
	site := streaming(t, func(_ http.ResponseWriter, r *http.Request) {
		io.CopyN(io.Discard, r.Body, 1<<20)
		close(arriving)
		io.Copy(io.Discard, r.Body)
	})
	conn, replies := dial(t, site)
	fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: localhost:65000\r\nOrigin: http://localhost:65000\r\n"+
		"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: %d\r\n\r\n%s", len(start+end), start)
	select {
	case <-arriving:
	case <-time.After(client.Timeout):
		t.Fatal("the file was held back")
	}
	io.WriteString(conn, end)
	wantStatus(t, nextReply(t, replies), http.StatusOK)
}

func TestMetaPoliciesAdmitUs(t *testing.T) {
	const before, after = `<!doctype html><head><link><meta content='script-src &#39;sha256-YWJj&#39;' http-equiv=Content-Security-Policy>`, "<script>go('OWN')</script>"
	site := front.Serve(t, fixed(200, before+after), publicAt(public))
	wantSpliced(t, get(t, site.URL, navigate...),
		`<!doctype html><head><link><meta content="script-src 'sha256-YWJj' https://app.test/_webmcpd/" http-equiv=Content-Security-Policy>`+
			strings.ReplaceAll(after, "OWN", site.Upstream))
}
