package proxy_test

import (
	"bufio"
	"compress/flate"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"webmcpd/proxy"
	"webmcpd/proxy/forward/coding"
	"webmcpd/testsites/harness/front"
)

var codings = []coding.Coding{coding.Identity, coding.Gzip, coding.Deflate, coding.Brotli, coding.Zstd}

func TestEveryCodingComesInAndTheClientsBestGoesOut(t *testing.T) {
	long := formPage + strings.Repeat("<p>more text", 30_000)
	for _, in := range codings {
		site := serve(t, encode(in, long), "Content-Encoding", string(in), "Vary", "Cookie")
		for accepted, out := range map[string]string{
			"gzip, deflate, br, zstd": "zstd", "gzip, deflate, br": "br", "gzip, deflate": "gzip", "deflate": "deflate", "identity": "",
		} {
			got := get(t, site.URL, with(navigate, "Accept-Encoding", accepted)...)
			wantSpliced(t, got, long)
			wantHeader(t, got.Header, "Content-Encoding", out)
			wantHeader(t, got.Header, "Vary", "Cookie, Accept-Encoding, Host")
		}
	}
}

func TestSloppyCompressionThatBrowsersAcceptIsRead(t *testing.T) {
	var bare strings.Builder
	w, _ := flate.NewWriter(&bare, 5)
	io.WriteString(w, page)
	w.Close()
	for body, name := range map[string]string{
		bare.String():                    "deflate",
		encode(coding.Gzip, page) + "\n": "X-GZIP",
		encode(coding.Gzip, page) + "<!-- made in 0.2 s -->":            "gzip",
		encode(coding.Gzip, page[:20]) + encode(coding.Gzip, page[20:]): "gzip",
	} {
		wantSpliced(t, get(t, serve(t, body, "Content-Encoding", name).URL, navigate...), page)
	}
}

func TestTheUpstreamIsOfferedOnlyWhatBothCanRead(t *testing.T) {
	site := serve(t, page)
	get(t, site.URL, "Accept-Encoding", "dcz, gzip;q=0.5, sdch, zstd, *")
	wantHeader(t, last(site).Header, "Accept-Encoding", "gzip;q=0.5, zstd")
	get(t, site.URL)
	wantHeader(t, last(site).Header, "Accept-Encoding", "")
}

func TestAnotherSiteCannotMakeUsCompressWhatTheUpstreamDidNot(t *testing.T) {
	got := get(t, serve(t, page).URL, with(navigate, "Accept-Encoding", "gzip", "Sec-Fetch-Site", "cross-site")...)
	wantSpliced(t, got, page)
	wantHeader(t, got.Header, "Content-Encoding", "")
}

// file serves content with validators, ranges and HEAD, as a web server does.
func file(content, contentType, etag string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		if etag != "" {
			w.Header().Set("Etag", etag)
		}
		http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader(strings.ReplaceAll(content, "OWN", "http://"+r.Host)))
	}
}

func TestLengthsAreExactOrAbsent(t *testing.T) {
	for content, contentType := range map[string]string{page + "\xC3\xA9": "text/html", "go('OWN/a/long/way')": "text/javascript"} {
		site := front.Serve(t, file(content, contentType, `"v1"`), publicAt("https://app.test"))
		whole := get(t, site.URL, navigate...)
		for _, got := range []reply{whole, send(t, http.MethodHead, site.URL, "", navigate...)} {
			if got.ContentLength >= 0 && got.ContentLength != int64(len(whole.raw)) {
				t.Errorf("%s says %d bytes, and there are %d", got.Request.Method, got.ContentLength, len(whole.raw))
			}
		}
		wantHeader(t, whole.Header, "Accept-Ranges", "")
	}
	wantStatus(t, send(t, http.MethodHead, serve(t, "", "Content-Encoding", "gzip").URL, "", navigate...), 200)
}

func TestOnlyACurrentSplicedCopyIsRevalidated(t *testing.T) {
	for _, etag := range []string{`"v1"`, `W/"v1"`, ""} {
		site := front.Serve(t, file(page, "text/html", etag))
		date := get(t, site.Upstream).Header.Get("Last-Modified")
		before := with(navigate, "If-Modified-Since", date)
		if etag != "" {
			before = with(before, "If-None-Match", etag)
		}
		first := get(t, site.URL, before...)
		wantSpliced(t, first, page)

		after := with(navigate, "If-Modified-Since", date, "If-None-Match", first.Header.Get("Etag"))
		second := get(t, site.URL, after...)
		wantStatus(t, second, http.StatusNotModified)
		wantHeader(t, second.Header, "Etag", first.Header.Get("Etag"))
		wantHeader(t, last(site).Header, "If-None-Match", etag)

		changed := front.URL(t, site.Upstream, publicAt(site.URL), front.Config(func(c *proxy.Config) { c.OriginTrials = []string{"new"} }))
		wantSpliced(t, get(t, changed.URL, after...), page)
	}
}

func TestAPageWithOnlyADateGetsANewETagWhenItChanges(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Last-Modified", r.Header.Get("Edited"))
		_, _ = w.Write([]byte(page))
	}))
	etagAt := func(seconds int64) string {
		return get(t, site.URL, with(navigate, "Edited", time.Unix(seconds, 0).UTC().Format(http.TimeFormat))...).Header.Get("Etag")
	}
	if before, after := etagAt(1e9), etagAt(1e9+1); before == after {
		t.Errorf("both versions have the ETag %s, so a cache would call the old one current", before)
	}
}

func TestRevalidationKeepsThePolicyThatAdmitsUs(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'unsafe-inline'")
		file(page, "text/html", `"v1"`)(w, r)
	}))
	got := get(t, site.URL, with(navigate, "If-None-Match", get(t, site.URL, navigate...).Header.Get("Etag"))...)
	wantStatus(t, got, http.StatusNotModified)
	wantHeader(t, got.Header, "Content-Security-Policy", "")
}

func TestUntouchedFilesKeepTheirValidatorsAndRanges(t *testing.T) {
	site := front.Serve(t, file("0123456789", "image/png", `"v1"`))
	wantStatus(t, get(t, site.URL, "Accept", "image/*", "If-None-Match", `"v1"`), http.StatusNotModified)
	wantStatus(t, get(t, site.URL+"/photo.PNG", with(navigate, "If-None-Match", `"v1"`)...), http.StatusNotModified)
	if got := get(t, site.URL, "Range", "bytes=2-4", "If-Range", `"v1"`); got.StatusCode != http.StatusPartialContent || got.raw != "234" {
		t.Errorf("got %d %q", got.StatusCode, got.raw)
	}
}

func TestARangeOfASplicedPageIsNotResumedFromTheOriginal(t *testing.T) {
	site := front.Serve(t, file(page, "text/html", `"v1"`))
	etag := get(t, site.URL, navigate...).Header.Get("Etag")
	wantSpliced(t, get(t, site.URL, with(navigate, "Range", "bytes=20-", "If-Range", etag)...), page)
}

func TestAMappedDownloadIsNotResumedFromTheOriginal(t *testing.T) {
	date := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, r.URL.Path, date, strings.NewReader(`["http://`+r.Host+`/a","the rest"]`))
	}), publicAt(public))
	byDate := []string{"Range", "bytes=20-", "If-Range", date.Format(http.TimeFormat)}
	for _, headers := range [][]string{byDate, byDate[:2]} {
		if got := get(t, site.URL+"/a.json", headers...); got.StatusCode != http.StatusOK || got.text != `["`+public+`/a","the rest"]` {
			t.Errorf("%v: got %d %q", headers, got.StatusCode, got.text)
		}
	}
	wantStatus(t, get(t, site.URL+"/a.png", byDate...), http.StatusPartialContent)
}

func TestAConditionalWriteNamesTheSitesOwnVersion(t *testing.T) {
	site := front.Serve(t, file(`{"self":"OWN/7"}`, "application/json", `"v1"`))
	wantStatus(t, send(t, http.MethodPut, site.URL, "", "If-Match", get(t, site.URL).Header.Get("Etag")), 200)
	wantHeader(t, last(site).Header, "If-Match", `"v1"`)
}

func TestWhatTheUpstreamFlushesArrivesAtOnce(t *testing.T) {
	type start struct{ contentType, text, length string }
	for _, c := range []start{
		{"text/html", "<!doctype html><head></head><body>step 1", ""},
		{"text/html", "<!doctype html><head><link rel=stylesheet href=a.css>", ""},
		{"text/html", "<!doctype html><p>Fetching OWN/a, nearly through", ""},
		{"text/html", "Working...", ""},
		{"text/event-stream", "data: 1\n\n", ""},
		{"application/json", "{\"n\":1}\n", ""},
		{"text/plain", "line 1", ""},
		{"video/mp4", "frame", "999"},
	} {
		for _, name := range codings {
			t.Run(fmt.Sprintf("%s %s", c.text, name), func(t *testing.T) {
				t.Parallel()
				site := streaming(t, func(w http.ResponseWriter, r *http.Request) {
					fixed(200, "", "Content-Type", c.contentType, "Content-Encoding", string(name), "Content-Length", c.length)(w, r)
					out := coding.NewWriter(name, w)
					defer out.Release()
					io.WriteString(out, strings.ReplaceAll(c.text, "OWN", "http://"+r.Host))
					out.Flush()
					w.(http.Flusher).Flush()
					<-r.Context().Done()
				})
				res := open(t, http.MethodGet, site.URL, nil, with(navigate, "Accept-Encoding", string(name))...)
				want := strings.ReplaceAll(c.text, "OWN", site.URL)
				body, buffer := decoding(res, res.Body), make([]byte, 4096)
				for got := ""; ours.ReplaceAllString(got, "") != want; {
					n, err := body.Read(buffer)
					if got += string(buffer[:n]); err != nil {
						t.Fatalf("after %q: %v", got, err)
					}
				}
			})
		}
	}
}

func TestABodyThatBreaksOffIsNotPassedOffAsWhole(t *testing.T) {
	zipped := encode(coding.Gzip, formPage+strings.Repeat("<p>more", 9999))
	for name, response := range map[string]string{
		"page":     "Content-Type: text/html\r\nContent-Length: 999\r\n\r\n" + formPage,
		"chunked":  "Content-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n10\r\n<!doctype html>x\r\n",
		"zipped":   "Content-Type: text/html\r\nContent-Encoding: gzip\r\nContent-Length: 9999\r\n\r\n" + zipped[:len(zipped)-20],
		"fragment": "Content-Type: text/html\r\nContent-Length: 999\r\n\r\n<li>",
		"script":   "Content-Type: text/javascript\r\nContent-Length: 999\r\n\r\nvar a",
		"image":    "Content-Type: image/png\r\nContent-Length: 999\r\n\r\nPNG",
	} {
		site := rawUpstream(t, func(conn net.Conn, reader *bufio.Reader) {
			readHead(reader)
			io.WriteString(conn, "HTTP/1.1 200 OK\r\n"+response)
		})
		if body, err := io.ReadAll(open(t, http.MethodGet, site.URL, nil, navigate...).Body); err == nil {
			t.Errorf("%s ended cleanly: %.100q", name, body)
		}
	}
}

func TestLegacyCharsetsAreSplicedAsBytes(t *testing.T) {
	for charset, value := range map[string]string{
		"Shift_JIS": "\x95\x5C", "windows-1251": "\xC4\xE0", "utf-8": "\xE2\x82\xAC", "gb18030": "\x81\x30\x81\x30", "ISO-2022-JP": "\x1b$B<\"\x1b(B",
	} {
		body := `<html><head></head><body><form><input name=a value="` + value + `"></form></body></html>`
		site := streaming(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset="+charset)
			for i := range len(body) {
				io.WriteString(w, body[i:i+1])
				w.(http.Flusher).Flush()
			}
		})
		got := get(t, site.URL, navigate...)
		wantSpliced(t, got, body)
		wantHeader(t, got.Header, "Content-Type", "text/html; charset="+charset)
		if added := strings.Join(ours.FindAllString(got.text, -1), ""); strings.ContainsFunc(added, func(r rune) bool { return r > 127 }) {
			t.Errorf("not ASCII: %q", added)
		}
	}
}

func TestUTF16PagesStayUTF16(t *testing.T) {
	const text = "<!doctype html><title>\u8868\U0001F600</title><p>x"
	for _, c := range []struct {
		order          unicode.Endianness
		bom, parameter string
	}{{unicode.LittleEndian, "\ufeff", ""}, {unicode.BigEndian, "\ufeff", "; charset=utf-8"}, {unicode.LittleEndian, "", "; charset=UTF-16"}} {
		utf16 := unicode.UTF16(c.order, unicode.IgnoreBOM)
		body, _ := utf16.NewEncoder().String(c.bom + text)
		got := get(t, serve(t, body, "Content-Type", "text/html"+c.parameter).URL, navigate...)
		got.text, _ = utf16.NewDecoder().String(got.text)
		wantSpliced(t, got, c.bom+text)
	}
}

func TestTheCharsetDeclarationStaysInTheFirstKilobyte(t *testing.T) {
	const meta = "<meta charset=windows-1251>"
	for _, before := range []string{"", "<link rel=icon href=a>", `<base href="https://static.test/">`} {
		start := "<!doctype html><head>" + before + "<!--"
		body := start + strings.Repeat("p", 1020-len(start+"-->"+meta)) + "-->" + meta + "</head>\xC4\xE0"
		site := serve(t, body)
		got := get(t, site.URL, navigate...)
		wantSpliced(t, got, body)
		if end := strings.Index(got.text, meta) + len(meta); end != 1020 {
			t.Errorf("after %q the declaration ends at byte %d", before, end)
		}
		if absolute := strings.Contains(got.text, `src="`+site.URL); absolute != strings.Contains(before, "base") {
			t.Errorf("after %q: %s", before, bootTag.FindString(got.text))
		}
	}
}
