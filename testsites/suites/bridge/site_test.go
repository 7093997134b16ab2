// Package bridge tests MCP clients against paired tabs in Chromium without WebMCP.
package bridge

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"webmcpd/proxy"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestMain(m *testing.M) { browser.Main(m) }

const policy = `
tools:
  - {name: send_note, match: {selector: "#note"}}
  - {name: search_notes, match: {selector: "#search"}}
`

const searchForm = `<form id="search" role="search" action="/search"><input type="search" name="q" aria-label="Words"><button>Search</button></form>`

func noteForm(action string) string {
	return `<!doctype html><title>New note</title><h1>New note</h1><form id="note" method="post" action="` + action + `">` +
		`<label>Text <input name="text"></label><button>Send</button></form>`
}

// notes is a small site under a strict CSP. It answers POST /slow once release is closed.
func notes(release <-chan struct{}) http.Handler {
	pages := front.Pages(map[string]string{
		"/": `<!doctype html><title>Notes</title><nav><a href="/new">New note</a> <a href="/report.csv">Yearly report</a> ` +
			`<a href="/bare">Bare page</a> <a href="/hop">Old address</a> <a href="/app">App</a> ` +
			`<a href="/latest?year=2020">Latest archive</a></nav><main><h1>Notes</h1></main>` + searchForm,
		"/new": noteForm("/notes"), "/new-slow": noteForm("/slow"), "/new-quiet": noteForm("/quiet"), "/new-broken": noteForm("/broken"),
		"/new-printed": noteForm("/latest"),
		"/saved":       `<!doctype html><title>Saved</title><p role="status">Your note was saved.</p>`,
		"/search": `<!doctype html><title>Results</title><main><h1>Results</h1><ul class="results">` +
			`<li><h2><a href="/notes/1">Restore drill</a></h2>Ask Carol about a restore.</li>` +
			`<li><h2><a href="/notes/2">Restore log</a></h2>The last restore went well.</li></ul></main>`,
		"/hop": `<!doctype html><title>Moved</title><script nonce="site">location.replace('/new')</script>`,
		"/app": `<!doctype html><title>App</title><nav><a href="/app/inbox">Inbox</a> <a href="/">Home</a></nav><script nonce="site">` +
			`navigation.onnavigate = (e) => e.intercept({ handler() { document.title = 'Inbox view'; } })</script>`,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		csp := "default-src 'none'; script-src 'nonce-site'"
		if r.URL.Query().Has("may-fetch") {
			csp += "; connect-src 'self'"
		}
		w.Header().Set("Content-Security-Policy", csp)
		switch r.URL.Path {
		case "/slow":
			select {
			case <-release:
			case <-r.Context().Done():
			}
			fallthrough
		case "/notes":
			http.Redirect(w, r, "/saved", http.StatusSeeOther)
		case "/quiet":
			w.WriteHeader(http.StatusNoContent)
		case "/broken":
			w.WriteHeader(http.StatusInternalServerError)
			fmt.Fprint(w, "<!doctype html><title>Error</title><h1>Error</h1>")
		case "/report.csv":
			w.Header().Set("Content-Disposition", "attachment")
			fmt.Fprint(w, "year,notes\n")
		case "/latest":
			http.Redirect(w, r, "notes.zip?part=1", http.StatusSeeOther)
		case "/notes.zip":
			w.Header().Set("Content-Type", "application/zip")
			fmt.Fprint(w, "PK\x03\x04")
		case "/bare":
			w.Header().Set("Content-Type", "text/plain")
			fmt.Fprint(w, "No script runs here.")
		default:
			pages.ServeHTTP(w, r)
		}
	})
}

func withHub(t testing.TB, options mcp.Options) front.Option {
	hub := mcp.NewHub(options)
	t.Cleanup(func() { hub.Close() })
	return front.Config(func(config *proxy.Config) { config.MCP = hub })
}

// shortTimeout shortens one of the relay's waits, for a test in which what it waits for never happens.
func shortTimeout(wait func(*relay.Timeouts) *time.Duration) mcp.Options {
	options := mcp.Options{Timeouts: relay.DefaultTimeouts}
	*wait(&options.Timeouts) = 2 * time.Second
	return options
}

// pair does what a person does on the connect page, and returns the server's entry in the configuration shown.
func pair(t testing.TB, tab *browser.Tab, origin string) browser.Args {
	t.Helper()
	tab.Goto(origin + mcp.ConnectPath)
	tab.Click("#connect")
	tab.WaitFor(`!document.getElementById('after').hidden`)
	var configuration struct{ MCPServers map[string]browser.Args }
	if err := json.Unmarshal([]byte(tab.Text("#configuration")), &configuration); err != nil || len(configuration.MCPServers) != 1 {
		t.Fatalf("the configuration shown is of no use: %v", err)
	}
	return configuration.MCPServers["site"]
}

const notices = "webmcpd-notices"

func open(tab *browser.Tab, address string) {
	tab.Goto(address)
	tab.WaitForShadowText(notices, "attached to this tab")
}

// paired returns the notes site, a paired tab on one of its pages, and the client.
func paired(t *testing.T, options mcp.Options, path string) (*front.Site, *browser.Tab, *client) {
	t.Helper()
	site := front.Serve(t, notes(nil), front.Policy(policy), withHub(t, options))
	tab := browser.Open(t, browser.Fallback)
	agent := connect(t, pair(t, tab, site.URL))
	open(tab, site.URL+path)
	return site, tab, agent
}

func sendNote(agent *client, text string) pending {
	return agent.call("send_note", browser.Args{"text": text, "submit": "Send"})
}

func wantWrites(t *testing.T, site *front.Site, texts ...string) {
	t.Helper()
	var got []string
	for _, write := range site.Writes() {
		got = append(got, write.Form.Get("text"))
	}
	if fmt.Sprint(got) != fmt.Sprint(texts) {
		t.Fatalf("the site received %q, want %q", got, texts)
	}
}

// throughHost returns the entry with a loopback address that leads to origin under the entry's own Host.
func throughHost(t *testing.T, server browser.Args, origin string) browser.Args {
	named, _ := url.Parse(server["url"].(string))
	target, _ := url.Parse(origin)
	forwarder := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = named.Host
	}})
	t.Cleanup(forwarder.Close)
	return browser.Args{"url": forwarder.URL + named.Path, "headers": server["headers"]}
}
