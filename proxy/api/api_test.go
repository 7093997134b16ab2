package api

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/shim"
)

const smallCall = `{"tool":"get_page_context","page":{"url":"http://example.com/a","prefix":"abc","tree":[1,0,0,0,0],"strings":["html"]}}`

func newAPI(t *testing.T, options Options) *API {
	t.Helper()
	options.Policy = policy.Default()
	a, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func send(a *API, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set(callHeader, "1")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	a.ServeHTTP(w, r)
	return w
}

func TestOnlyTheSitesOwnPagesMayCall(t *testing.T) {
	a := newAPI(t, Options{PublicOrigin: func(*http.Request) string { return "http://public.test" }})
	for want, attempts := range map[int][][]string{
		http.StatusOK: {{"Sec-Fetch-Site", "same-origin"}, {"Origin", "http://example.com"}, {"Origin", "http://public.test"}},
		http.StatusForbidden: {
			{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://other.test"}, {"Origin", "null"}, {callHeader, ""},
		},
	} {
		for _, headers := range attempts {
			if got := send(a, "POST", Prefix+"call", smallCall, headers...); got.Code != want {
				t.Errorf("%v: %d %s", headers, got.Code, got.Body)
			}
		}
	}
}

func TestCallsPastALimitAreRefused(t *testing.T) {
	var bomb bytes.Buffer
	packer := gzip.NewWriter(&bomb)
	_, _ = packer.Write(make([]byte, maxCallSize+1))
	_ = packer.Close()
	deep := strings.Replace(smallCall, "1,0,0,0,0", strings.Repeat("1,0,0,0,", 700)+"0", 1)
	a := newAPI(t, Options{})
	for name, test := range map[string]struct {
		got  *httptest.ResponseRecorder
		code int
		says string
	}{
		"unpacked size": {send(a, "POST", Prefix+"call", bomb.String(), "Content-Encoding", "gzip"), 413, "32 MB"},
		"depth":         {send(a, "POST", Prefix+"call", deep), 413, "deep"},
		"not JSON":      {send(a, "POST", Prefix+"call", `{"tool": hunter2`), 400, "malformed"},
		"no page":       {send(a, "POST", Prefix+"call", `{}`), 400, "malformed"},
	} {
		if body := test.got.Body.String(); test.got.Code != test.code || !strings.Contains(body, test.says) || strings.Contains(body, "hunter") {
			t.Errorf("%s: %d %s", name, test.got.Code, body)
		}
	}
}

func TestOneVisitorCannotUseUpAnothersAllowance(t *testing.T) {
	l := newLimits(callCPU, maxCallWait)
	greedy, other := netip.MustParseAddr("2001:db8::1"), netip.MustParseAddr("192.0.2.1")
	var leaves []func()
	for range maxPerVisitor {
		leave, _ := l.enter(greedy)
		leaves = append(leaves, leave)
	}
	if _, ok := l.enter(netip.MustParseAddr("2001:db8::2")); ok {
		t.Error("one network has more calls under way than its share")
	}
	for _, leave := range leaves {
		leave()
	}
	admitted := 0
	for range 100 * requestBurst {
		if leave, ok := l.enter(greedy); ok {
			admitted++
			leave()
		}
	}
	if _, ok := l.enter(other); !ok || admitted == 100*requestBurst {
		t.Errorf("the other visitor admitted: %v; the greedy one %d times", ok, admitted)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left on device") }

func TestAnAuditLineThatCannotBeWrittenGoesToTheLog(t *testing.T) {
	var log bytes.Buffer
	a := newAPI(t, Options{Audit: fullDisk{}, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	if got := send(a, "POST", Prefix+"call", smallCall); got.Code != 200 || !strings.Contains(log.String(), "no space") || !strings.Contains(log.String(), "get_page_context") {
		t.Errorf("%d, and the log says %s", got.Code, &log)
	}
}

func TestAnyVersionOfAScriptIsServedButOnlyThisOneIsKept(t *testing.T) {
	a := newAPI(t, Options{})
	current, old := send(a, "GET", a.BootPath(), ""), send(a, "GET", Prefix+"0123456789/boot.js", "")
	if current.Body.String() != old.Body.String() || !strings.Contains(current.Header().Get("Cache-Control"), "immutable") || old.Header().Get("Cache-Control") != "no-cache" {
		t.Errorf("current %v, old %v", current.Header(), old.Header())
	}
	if missing := send(a, "GET", Prefix+"0123456789/newer.js", ""); missing.Code != 404 || missing.Header().Get("Cache-Control") != "no-store" {
		t.Errorf("a missing script: %d, %v", missing.Code, missing.Header())
	}
	if a.BootPath() == newAPI(t, Options{Console: true}).BootPath() {
		t.Error("two configurations share a path")
	}
}

func TestScriptsStayWithinTheirSizes(t *testing.T) {
	a := newAPI(t, Options{})
	boot, _ := io.ReadAll(send(a, "GET", a.BootPath(), "").Body)
	modules, _ := shim.Modules()
	imports, loaded := regexp.MustCompile(`(?:from|import)\s*"([^"]+)"`), map[string]int{}
	var load func(name string)
	load = func(name string) {
		if _, done := loaded[name]; !done {
			loaded[name] = len(modules[name])
			for _, match := range imports.FindAllSubmatch(modules[name], -1) {
				load((&url.URL{Path: "/" + name}).JoinPath("..", string(match[1])).Path[1:])
			}
		}
	}
	load("core.js")
	core := 0
	for _, size := range loaded {
		core += size
	}
	t.Logf("boot is %d bytes; the core is %d bytes in %d modules", len(boot), core, len(loaded))
	if len(boot) > 15_000 || core > 90_000 || loaded["snapshot.js"] == 0 {
		t.Error("boot may be 15 KB, and the core 90 KB")
	}
}
