package addrmap

import (
	"crypto/sha256"
	"encoding/base64"
	"flag"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"webmcpd/policy/web"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "400")
	m.Run()
}

func between(own, public string) *Mapping {
	from, _ := url.Parse(own)
	to, _ := url.Parse(public)
	return New(web.OriginOf(from), web.OriginOf(to))
}

func check(t *testing.T, r *Replacer, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if want == "" {
			want = text
		}
		if got := r.String(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAnAddressKeepsItsSpelling(t *testing.T) {
	check(t, between("http://legacy.test", "https://app.test:8443").Out, map[string]string{
		"http://legacy.test/a":                       "https://app.test:8443/a",
		"HTTPS://Legacy.TEST:443":                    "https://app.test:8443",
		"http://legacy.test:80.":                     "https://app.test:8443.",
		`"http:\/\/legacy.test\/a"`:                  `"https:\/\/app.test:8443\/a"`,
		`http:\\\/\\\/legacy.test`:                   `https:\\\/\\\/app.test:8443`,
		`http:\u002F\u002Flegacy.test`:               `https:\u002F\u002Fapp.test:8443`,
		"http&#x3A;&#x2F;&#x2F;legacy.test&#x2F;":    "https&#x3A;&#x2F;&#x2F;app.test&#x3A;8443&#x2F;",
		"url(//legacy.test/a)":                       "url(//app.test:8443/a)",
		"ws://legacy.test/live":                      "wss://app.test:8443/live",
		"%22http%3A%5C%2F%5C%2Flegacy.test%5C%2F%22": "%22https%3A%5C%2F%5C%2Fapp.test%3A8443%5C%2F%22",
	})
}

func TestOtherAddressesAreLeftAlone(t *testing.T) {
	check(t, between("http://legacy.test", "https://app.test").Out, map[string]string{
		"http://legacy.test:8080/": "", "http://legacy.test.evil.test": "", "http://legacy.tester": "", "http://legacy.test@evil.test": "",
		"http://www.legacy.test": "", "ftp://legacy.test": "", "someone@legacy.test": "", "/a//legacy.test": "",
		"'http://legacy.test:' + port": "", "?back=http%3A%2F%2Flegacy.test%2F": "",
	})
	check(t, between("http://127.0.0.1:808", "https://app.test").Out, map[string]string{"http://127.0.0.1:8080": "", "http://127.0.0.1/": ""})
}

func TestEveryMentionIsMappedBack(t *testing.T) {
	check(t, between("http://wiki:81", "https://app.test").Back, map[string]string{
		"a=https%3a%2f%2fapp.test%2f": "a=http%3a%2f%2fwiki%3a81%2f",
		"https%3A//app.test":          "http%3A//wiki%3A81",
		"src%3D%22%2F%2Fapp.test%2Fa": "src%3D%22%2F%2Fwiki%3A81%2Fa",
		"at https://app.test: done":   "at http://wiki:81: done",
	})
	check(t, between("http://wiki", "http://[::1]:8080").Back, map[string]string{
		"http://[::1]:8080/": "http://wiki/", "http%3A%2F%2F%5B%3A%3A1%5D%3A8080": "http%3A%2F%2Fwiki",
	})
}

func TestMappingIsUndoneAndDoesNotDependOnChunks(t *testing.T) {
	m := between("http://legacy.test:8080", "https://app.test")
	words := rapid.SampledFrom([]string{"http://legacy.test:8080", `http:\/\/legacy.test:8080`, "//legacy.test:8080", "http://legacy.test:80801", "http://legacy", "ftp:", "h", "%22"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(words).Draw(t, "words"), rapid.SampledFrom([]string{" ", `"`, "/", ""}).Draw(t, "separator"))
		var streamed strings.Builder
		m.Out.Copy(&streamed, iotest.OneByteReader(strings.NewReader(text)))
		if whole := m.Out.String(text); streamed.String() != whole {
			t.Fatalf("streamed %q, whole %q", &streamed, whole)
		}
		if back := m.Back.String(streamed.String()); back != text {
			t.Fatalf("came back as %q", back)
		}
	})
}

func TestResponseHeadersAreMapped(t *testing.T) {
	m := between("http://www.legacy.test", "https://app.test")
	for _, c := range [][3]string{
		{"Refresh", "5; URL='http://www.legacy.test/a'", "5; URL='https://app.test/a'"},
		{"Refresh", "5", "5"},
		{"Link", `<http://www.legacy.test/a>; rel="next", <//www.legacy.test/b>`, `<https://app.test/a>; rel="next", <//app.test/b>`},
		{"Hx-Redirect", "http://www.legacy.test", "https://app.test"},
		{"Set-Cookie", "a=b c; DOMAIN = .Legacy.test; Path=/;HttpOnly", "a=b c; Path=/;HttpOnly"},
		{"Set-Cookie", "domain=legacy.test; Domain=www.legacy.test", "domain=legacy.test"},
		{"Set-Cookie", "a=1; Domain=other.test", "a=1; Domain=other.test"},
	} {
		header := http.Header{c[0]: {c[1]}}
		if m.ResponseHeaders(header); header.Get(c[0]) != c[2] {
			t.Errorf("%s: got %s, want %s", c[0], header.Get(c[0]), c[2])
		}
	}
	const shared = "a=1; Domain=corp.test"
	if got := between("http://old.corp.test", "https://new.corp.test").cookie(shared); got != shared {
		t.Errorf("a domain that covers both became %s", got)
	}
}

func TestAHashIsLearntHoweverItIsCut(t *testing.T) {
	sum := sha256.Sum256([]byte("pinned"))
	hashes := NewHashes()
	text := `{"integrity":"sha256-` + strings.ReplaceAll(base64.StdEncoding.EncodeToString(sum[:]), "/", `\/`) + `"}`
	io.Copy(io.Discard, hashes.Watch(iotest.OneByteReader(strings.NewReader(text))))
	if !hashes.Holds([]byte("pinned")) || hashes.Holds([]byte("free")) {
		t.Errorf("learnt %v", hashes.seen.Keys())
	}
}

func FuzzMapping(f *testing.F) {
	const field, file = "\r\n--b\r\nContent-Disposition: form-data; name=a\r\n\r\n", "\r\n--b\r\nContent-Disposition: form-data; filename=a\r\n\r\n"
	for _, seed := range []string{
		`http://legacy.test:8080/a "http:\/\/legacy.test:8080" //legacy.test:80801`, "a=https%3A%2F%2Fapp.test%2F&b=%22http%3A%5C%2F%5C%2Flegacy.test%3A8080",
		field + "https://app.test" + file + "https://app.test" + field + "//app.test:443\r\n--b--", "5; url=http://legacy.test:8080; Domain=legacy.test",
	} {
		f.Add(seed)
	}
	m := between("http://legacy.test:8080", "https://app.test")
	f.Fuzz(func(t *testing.T, text string) {
		for _, change := range []func() appender{
			func() appender { return m.Out.Append }, func() appender { return m.Back.Append },
			func() appender { return (&parts{back: m.Back, delimiter: []byte("\n--b")}).append },
		} {
			whole, _ := change()(nil, []byte(text), 0, true)
			if cut, _ := io.ReadAll(newMapper(iotest.OneByteReader(strings.NewReader(text)), change(), nil, 0)); string(cut) != string(whole) {
				t.Fatalf("\n  cut %q\nwhole %q", cut, whole)
			}
			if !strings.Contains(strings.ToLower(text), ".test") && string(whole) != text {
				t.Fatalf("text without an address became %q", whole)
			}
		}
		m.ResponseHeaders(http.Header{"Location": {text}, "Refresh": {text}, "Link": {text}, "Set-Cookie": {text}})
		request := http.Header{"Origin": {text}}
		if m.RequestHeaders(request); request.Get("Origin") != text && !strings.HasPrefix(text, m.Public.String()) {
			t.Fatalf("a foreign origin became %q", request.Get("Origin"))
		}
		NewHashes().Learn([]byte(text))
	})
}
