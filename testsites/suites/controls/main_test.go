// Package controls_test checks that an agent's pointer and keyboard do what a person's would, and no more than the gate allows.
package controls_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/harness/npm"
)

func TestMain(m *testing.M) { browser.Main(m) }

type args = browser.Args

const prologue = `<!doctype html><meta charset=utf-8><title>Page</title><script>var log = [];</script><body>`

// page is a test's page, open behind the proxy. Its scripts note what they see in log.
type page struct {
	*browser.Tab
	t    *testing.T
	site *front.Site
}

func open(t *testing.T, body string, options ...front.Option) *page {
	t.Helper()
	return openWith(t, http.NewServeMux(), body, options...)
}

// openWith serves body at /, and a plain page at every path that routes leaves out.
func openWith(t *testing.T, routes *http.ServeMux, body string, options ...front.Option) *page {
	t.Helper()
	routes.Handle(npm.Prefix, npm.Handler(t))
	routes.Handle("/{$}", front.Pages(map[string]string{"/": prologue + body}))
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><title>Other</title><h1>Other</h1>")
	})
	p := &page{Tab: browser.Open(t, browser.Native), t: t, site: front.Serve(t, routes, options...)}
	p.Goto(p.site.URL)
	return p
}

// do calls a tool, approves whatever it asks, and expects a status.
func (p *page) do(status, tool string, input args) browser.Result {
	p.t.Helper()
	result, _ := p.CallApproving(tool, input)
	if result.Status() != status {
		p.t.Fatalf("%s %v: got %s, want %s", tool, input, result.JSON(), status)
	}
	return result
}

func (p *page) use(how, words string) browser.Result {
	p.t.Helper()
	return p.do("done", "activate_target", args{"ref": p.Find(words), "how": how})
}

func (p *page) press(key string) browser.Result {
	p.t.Helper()
	return p.do("done", "press_key", args{"key": key})
}

func (p *page) pressIn(words, key string) browser.Result {
	p.t.Helper()
	return p.do("done", "press_key", args{"key": key, "ref": p.Find(words)})
}

func (p *page) takeLog() string { return p.EvalString(`log.splice(0).join(' ')`) }

func (p *page) expectLog(want string) {
	p.t.Helper()
	if got := p.takeLog(); got != want {
		p.t.Errorf("the page saw\n%s\nwant\n%s", got, want)
	}
}

func (p *page) expectValue(script, want string) {
	p.t.Helper()
	if got := p.EvalString("String(" + script + ")"); got != want {
		p.t.Errorf("%s is %q, want %q", script, got, want)
	}
}

func (p *page) expectIn(result browser.Result, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(result.JSON(), part) {
			p.t.Errorf("no %s in %s", part, result.JSON())
		}
	}
}

// expectWrites checks all that the site has been sent. A round trip first lets what is under way arrive.
func (p *page) expectWrites(want ...string) {
	p.t.Helper()
	p.WaitUntil("the writes", func() bool { return len(p.site.Writes()) >= len(want) })
	_ = p.TryEval("fetch('/mark').then((response) => response.status)", nil)
	var got []string
	for _, write := range p.site.Writes() {
		got = append(got, write.URL.Path+" "+write.Body)
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		p.t.Errorf("the site received %q, want %q", got, want)
	}
}

// contextOnceSettled returns the page's context once the last action's navigation has ended.
func (p *page) contextOnceSettled() (context browser.Result) {
	p.t.Helper()
	p.WaitUntil("the navigation to end", func() bool {
		context = p.Call("get_page_context", nil)
		return context.Status() == "ok" && context.Object("last_action").Status() != "navigating"
	})
	return context
}
