package proxy

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/inject/stencil"
)

// echoSite answers with the page and policy that the request carries.
type echoSite struct{}

func (echoSite) RoundTrip(r *http.Request) (*http.Response, error) {
	header := http.Header{"Content-Type": {"text/html; charset=utf-8"}, policyHeader: r.Header["Policy"]}
	page := strings.NewReader(r.Header.Get("Page"))
	// The end comes with the last bytes, as from net/http, so that a busy machine cannot pass for a pause.
	body := readerFunc(func(p []byte) (n int, err error) {
		if n, err = page.Read(p); page.Len() == 0 {
			err = io.EOF
		}
		return n, err
	})
	return &http.Response{StatusCode: http.StatusOK, Header: header, ContentLength: page.Size(), Body: io.NopCloser(body), Request: r}, nil
}

// Each list's members are ways in which pages differ. Their capitals change with every response.
var liveParts = [][]string{
	{"<!doctype html><head><title>Shop</title>", "<html><meta name=csrf content=BASE64><script nonce=NONCE>go()</script>", "<title>NUMBER new</title>"},
	{"", `<a href="http://HOST/a">`, `<a href="http://legacy.test/out?t=HEX">Leave</a>`, `<p>See http://legacy.test/NUMBER`, `<script>u="http:\/\/legacy.test\/",t=NUMBER</script>`},
	{`<form action="http://legacy.test/find">`, `<form method=post>`, `<form method=post action="/save?n=HEX">`},
	{"", `<input type=hidden name=csrf value="BASE64">`, `<input type=hidden name=csrf value=HEX>`, `<input type=password name=p>`},
	{`<input name=q>`, `<label>Note <input name=n></label>`, `<label>Item NUMBER <input name=n></label>`},
	{"<button>Go</button></form>", "</form><p>Made in NUMBER ms", "</form><!-- NUMBER"},
}

func beforeEchoSite(t *testing.T) *Proxy {
	p, err := New(Config{Upstream: &url.URL{Scheme: "http", Host: "legacy.test"}})
	if err != nil {
		t.Fatal(err)
	}
	p.transport = echoSite{}
	return p
}

func TestAFilledPasswordIsWatchedAtEverySightAndHoweverLateItComes(t *testing.T) {
	for _, before := range []int{0, 3 * gatherSize} {
		p, request := beforeEchoSite(t), httptest.NewRequest(http.MethodGet, "/", nil)
		request.Header.Set("Page", "<!doctype html><body>"+strings.Repeat(".", before)+"<input type=password value=x>")
		for sight := range 6 {
			if got, _ := answerOf(t, p, request); !strings.Contains(got, "data-watch") {
				t.Errorf("sight %d of a field after %d bytes: %.120s", sight, before, got)
			}
		}
	}
}

func TestARepeatIsAnsweredAsAFirstSightIs(t *testing.T) {
	remembering, forgetful := beforeEchoSite(t), beforeEchoSite(t)
	forgetful.repeats = stencil.NewShelf[pageWork](0)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	word := func(letters string, length int) (drawn string) {
		for range length {
			drawn += pick(strings.Split(letters, "")...)
		}
		return drawn
	}
	const base64, pages = "ABCDEFGHabcdefgh0123456789+/", 120
	var prose strings.Builder
	for range 400 {
		fmt.Fprintf(&prose, "<p>%s %d", word("abcde", 4), random.IntN(100))
	}
	reused := 0
	for number := range pages {
		var template string
		for _, choices := range liveParts {
			template += pick(choices...)
			if len(template) < prose.Len() {
				template += prose.String()
			}
		}
		policy := pick("", "script-src 'nonce-NONCE'", "script-src 'strict-dynamic' 'unsafe-inline'")
		for range 16 {
			fill := strings.NewReplacer("HEX", word("0123456789abcdef", 16), "BASE64", word(base64, 30)+"==", "NONCE", word(base64, 22)+pick("==", "==", "==", ""),
				"HOST", pick("first1.test", "other2.test", "third3.test", "legacy.test"), "NUMBER", word("0123456789", 1+random.IntN(3)))
			request := httptest.NewRequest(http.MethodGet, fmt.Sprint("https://app.test/", number, pick("", "", "?do=delete")), nil)
			request.Header = http.Header{"Page": {fill.Replace(template)}, "Policy": {fill.Replace(policy)}, "Accept-Encoding": {"gzip, zstd"}}
			got, encoding := answerOf(t, remembering, request)
			if want, _ := answerOf(t, forgetful, request); got != want {
				t.Fatalf("\n got %s\nwant %s", strings.ReplaceAll(got, prose.String(), "…"), strings.ReplaceAll(want, prose.String(), "…"))
			}
			if encoding == coding.Gzip {
				reused++
			}
		}
	}
	if reused < 2*pages {
		t.Errorf("only %d responses were not compressed anew", reused)
	}
}

// answerOf returns the decoded body, with a nonce that the proxy made up taken out.
func answerOf(t *testing.T, p *Proxy, request *http.Request) (string, coding.Coding) {
	got := httptest.NewRecorder()
	p.ServeHTTP(got, request)
	encoding := coding.Coding(got.Header().Get("Content-Encoding"))
	body, err := io.ReadAll(coding.NewReader(encoding, got.Body))
	if err != nil {
		t.Fatal(err)
	}
	if _, added, _ := strings.Cut(got.Header().Get(policyHeader), "'nonce-"); added != "" && !strings.Contains(request.Header.Get("Policy"), "nonce") {
		nonce, _, _ := strings.Cut(added, "'")
		return strings.Replace(string(body), nonce, "", 1), encoding
	}
	return string(body), encoding
}
