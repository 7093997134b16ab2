package mcp_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/front"
)

const publicWiki = `
public: ["/wiki/**", "/find?q=*&in=all", "/events"]
hide: [".staff"]
rules:
  - {match: {action: "/wiki/drafts"}, verdict: deny}
tools:
  - {name: list_events, description: Events., read: {url: /events, each: ".event", fields: {title: h3}}}
  - {name: list_staff, description: Staff., read: {url: /admin, each: "p", fields: {name: .}}}
`

func wiki(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	switch r.URL.Path {
	case "/wiki/moved":
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	case "/wiki/canonical":
		http.Redirect(w, r, "http://"+r.Host+"/wiki/backups", http.StatusFound)
	case "/wiki/latin":
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
		fallthrough
	case "/wiki/backups":
		fmt.Fprintf(w, `<!doctype html><title>Backups</title><form role="search" action="/find"><input type="search" name="q" aria-label="Search">`+
			`<input type="hidden" name="in" value="all"></form><main><h1>Backups</h1><p>Backups run nightly, as <a href="http://%s/wiki/plan">the plan</a> says.</p>`+
			`<p class="staff">The vault code is marzipan.</p></main>`, r.Host)
	case "/find":
		fmt.Fprint(w, `<!doctype html><title>Found</title><main><ul class="results"><li><h2><a href="/wiki/restore">Restore</a></h2>Ask Carol about a restore.</li></ul></main>`)
	case "/events":
		fmt.Fprint(w, `<!doctype html><div class="event"><h3>Fire drill</h3></div>`)
	default:
		http.NotFound(w, r)
	}
}

func TestAnUnpairedClientReadsFindsAndSearchesPublicPages(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(wiki), newHub(t, mcp.Options{}), front.Policy(publicWiki))
	session := connect(t, site.URL, "", nil)
	list, err := session.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 7 || list.Tools[6].Name != "connect_browser" {
		t.Fatalf("got %+v, %v", list, err)
	}
	for _, tool := range list.Tools[:6] {
		if !tool.Annotations.ReadOnlyHint || tool.InputSchema.(object)["properties"].(object)["path"] == nil {
			t.Errorf("%s is not a read with a path: %v", tool.Name, tool.InputSchema)
		}
	}

	told := expect(t, session, "get_page_context", object{"path": "/wiki/canonical"}, "ok", `"title":"Backups"`, site.URL+"/wiki/backups") +
		expect(t, session, "read_target", object{"path": site.URL + "/wiki/backups#top"}, "ok", "[the plan](/wiki/plan)") +
		expect(t, session, "find_on_page", object{"path": "wiki/backups", "query": "vault nightly"}, "ok", "nightly") +
		expect(t, session, "search_site", object{"path": "/wiki/backups", "query": "restore"}, "ok", "Ask Carol", `"url":"/wiki/restore"`) +
		expect(t, session, "list_events", nil, "ok", "Fire drill")
	if strings.Contains(told, "marzipan") || strings.Contains(told, `"tool"`) || strings.Contains(told, site.Upstream) {
		t.Errorf("hidden text, a form's tool or the upstream's address came out: %s", told)
	}
	expect(t, session, "search_site", object{"path": "/wiki/latin", "query": "Zoë"}, "ok", "q=Zo%EB")
	expect(t, session, "read_target", object{"path": "/wiki/missing", "ref": "/wiki/backups"}, "ok", "nightly")
	expect(t, session, "read_target", object{"path": "/wiki/missing"}, "invalid", "404")
	expect(t, session, "read_target", object{"path": 7}, "invalid", "path")
	for _, tool := range []string{"submit_form", "connect_browser"} {
		status, body := post(t, site.URL+mcp.EndpointPath, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tool+`"}}`)
		if status != http.StatusUnauthorized || !strings.Contains(body, mcp.ConnectPath) {
			t.Errorf("%s got %d %s", tool, status, body)
		}
	}
	if !strings.Contains(site.Audit(), `"path":"/wiki/latin","tool":"search_site"`) || strings.Contains(site.Audit(), "Zo") {
		t.Errorf("the audit log holds %s", site.Audit())
	}
	for _, request := range site.Received() {
		if request.Method != http.MethodGet || request.Header.Get("Cookie")+request.Header.Get("Authorization") != "" {
			t.Errorf("the site received %s with %v", request, request.Header)
		}
	}
}

func TestNothingOutsideThePublicListIsFetched(t *testing.T) {
	elsewhere := front.Serve(t, http.HandlerFunc(wiki))
	site := front.Serve(t, http.HandlerFunc(wiki), newHub(t, mcp.Options{}), front.Policy(publicWiki))
	session := connect(t, site.URL, "", nil)
	for _, path := range []string{
		"", "/admin", "/wiki/../admin", "/wiki/%2e%2e/admin", "/wiki/..%2fadmin", "/wiki/..;/admin", `/wiki/..\admin`, "/wiki/%252e%252e/admin", "/wikipedia",
		"/find?q=x&in=private", "/wiki/drafts", "/wiki/backups?do=delete", "/wiki/backups?sectok=4f9a1c0b7d3e48e2a6b5c9d8e7f01234",
		elsewhere.Upstream + "/wiki/backups", strings.TrimPrefix(elsewhere.Upstream, "http:") + "/wiki/backups",
	} {
		expect(t, session, "read_target", object{"path": path}, "refused")
	}
	expect(t, session, "list_staff", nil, "refused")
	if received := site.Received(); len(received) > 0 {
		t.Errorf("the site received %v", received)
	}

	for _, to := range []string{"/admin", site.URL + "/admin", "/wiki/%2e%2e/admin", elsewhere.Upstream + "/wiki/backups"} {
		expect(t, session, "read_target", object{"path": "/wiki/moved?to=" + url.QueryEscape(to)}, "refused")
	}
	if len(site.Received()) != 4 || len(site.ReceivedAt("/wiki/moved")) != 4 || len(elsewhere.Received()) > 0 {
		t.Errorf("the site received %v, and the other %v", site.Received(), elsewhere.Received())
	}
}

func TestWithoutAPublicListNothingIsRead(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(wiki), newHub(t, mcp.Options{}))
	read := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_page_context","arguments":{"path":"/wiki/backups"}}}`
	if status, body := post(t, site.URL+mcp.EndpointPath, read); status != http.StatusUnauthorized || !strings.Contains(body, mcp.ConnectPath) {
		t.Errorf("got %d %s", status, body)
	}
	if received := site.Received(); len(received) > 0 {
		t.Errorf("the site received %v", received)
	}
}

func TestASiteThatKnowsItsPublicNameIsReadUnderIt(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(wiki), newHub(t, mcp.Options{}), front.Policy(publicWiki), front.Config(func(c *proxy.Config) { c.PreserveHost = true }))
	expect(t, connect(t, site.URL, "", nil), "read_target", object{"path": "/wiki/canonical"}, "ok", "[the plan](/wiki/plan)")
	if host := site.ReceivedAt("/wiki/backups")[0].Host; "http://"+host != site.URL {
		t.Errorf("the site was asked for %s", host)
	}
}
