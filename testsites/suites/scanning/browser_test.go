package scanning

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"webmcpd/proxy/scan/report"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

func scriptBuiltSite(t *testing.T) *httptest.Server {
	other := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another site received %s", r.URL) }))
	t.Cleanup(other.Close)
	app := strings.ReplaceAll(read(t, "testdata", "app.html"), "OTHER", other.URL)
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Cookie") != "session=0123456789abcdef" || r.Header.Get("X-Key") != "the-staff-key":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/":
			io.WriteString(w, app)
		case r.URL.Path == "/api/me":
			io.WriteString(w, `{"name": "Skipper"}`)
		default:
			http.NotFound(w, r)
		}
		if r.Method != http.MethodGet || r.URL.Path == "/socket" || strings.HasPrefix(r.URL.Path, "/api/") && r.URL.Path != "/api/me" {
			t.Errorf("the site received %s %s", r.Method, r.URL)
		}
	}))
	t.Cleanup(site.Close)
	return site
}

func TestInABrowserAScanFindsWhatScriptsBuildAndWritesNothing(t *testing.T) {
	t.Parallel()
	binary, site, dir := front.Binary(t), scriptBuiltSite(t), t.TempDir()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600)
	visit := []string{site.URL, "--browser", "--upstream-ca", authority, "--cookie", "session=0123456789abcdef", "--header", "X-Key: the-staff-key"}

	stdout, stderr, ok := run(t, binary, append([]string{"scan", "--rate", "0", "--format", "json", "--pack", dir}, visit...)...)
	r, err := report.Parse([]byte(stdout))
	if !ok || err != nil {
		t.Fatal(stderr, err)
	}
	var params []string
	for _, tool := range r.OwnTools() {
		params = append(params, tool.Params()[0].Name)
	}
	slices.Sort(params)
	if !slices.Equal(params, []string{"berth", "boat", "sailor"}) || !slices.Equal(r.Pages, []string{"/", "/#/crew", "/#/berths"}) {
		t.Errorf("found %v on %v; skipped %v", params, r.Pages, r.Skipped)
	}
	if !r.LoggedIn || !r.HasNotice("held-writes") || !r.HasNotice("other-scripts") || r.HasNotice("script-built") {
		t.Errorf("logged in is %v, with %v", r.LoggedIn, r.Notices)
	}

	rules := filepath.Join(dir, "policy.yaml")
	os.WriteFile(rules, []byte(strings.Replace(read(t, rules), `ref: "Hire"`, `ref: "Enlist"`, 1)), 0o600)
	stdout, _, ok = run(t, binary, append([]string{"check", "--policy", rules}, visit...)...)
	for _, want := range []string{"stops at step 2 of 2 (submit_form “Enlist”)", "way to step 2 of 2 (submit_form “Reserve”)", "way to step 3 of 3 (submit_form “Launch”)"} {
		if ok || !strings.Contains(stdout, want) {
			t.Errorf("no %s in\n%s", want, stdout)
		}
	}
}

func TestPagesThatAScanHasLeftKeepNoConnections(t *testing.T) {
	t.Parallel()
	const app = `<!doctype html><title>Harbour</title><main></main>
		<button onclick="show('boat')">Add boat</button><button onclick="show('berth')">Add berth</button><button onclick="show('sailor')">Add sailor</button>
		<script>
		const show = (name) => document.querySelector('main').innerHTML = '<form method=post action=/' + name + '><input name=' + name + '><button>Save</button></form>';
		addEventListener('beforeunload', () => {});
		for (const feed of [1, 2]) fetch('/events', {cache: 'no-store'});
		</script>`
	var polls atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			io.WriteString(w, app)
		case "/events":
			defer polls.Add(-1)
			if polls.Add(1) == 6 {
				t.Error("polls have used up the browser's six connections")
			}
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	stdout, stderr, ok := run(t, front.Binary(t), "scan", site.URL, "--browser", "--rate", "0", "--format", "json")
	r, err := report.Parse([]byte(stdout))
	if !ok || err != nil {
		t.Fatal(stderr, err)
	}
	if tools := r.OwnTools(); len(tools) != 3 {
		t.Errorf("found %d of 3 forms: %v", len(tools), r.Notices)
	}
}

func TestAPacksTaskDoesItsJobInOneCall(t *testing.T) {
	shop, dir := httptest.NewServer(demo.New()), t.TempDir()
	defer shop.Close()
	if _, stderr, ok := run(t, front.Binary(t), "scan", shop.URL, "--rate", "0", "--pack", dir); !ok {
		t.Fatal(stderr)
	}
	rules := read(t, dir, "policy.yaml")
	if strings.Contains(rules, `url: "/product`) || !strings.Contains(rules, `url: "/contact"`) {
		t.Fatal(rules)
	}
	site := front.Serve(t, demo.New(), front.Policy(rules))
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(site.URL + "/terms")
	tab.Call("send_message_task", browser.Args{"name": "Sam", "email": "sam@example.org", "message": "Is the modem in stock?"})
	tab.AwaitNavigation()
	tab.Panel().Approve()
	tab.WaitUntil("the message", func() bool { return len(site.Writes()) > 0 })
	if writes := site.Writes(); len(writes) != 1 || writes[0].Form.Get("message") != "Is the modem in stock?" {
		t.Errorf("the shop received %v", writes)
	}
}
