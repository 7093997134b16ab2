package bridge

import (
	_ "embed"
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

//go:embed testdata/probes.js
var probes string

func TestTheFallbackAgreesWithChromium(t *testing.T) {
	t.Parallel()
	pages := front.Pages(map[string]string{"/": `<!doctype html><title>Probes</title><script>` + probes + `</script>`})
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Permissions-Policy", r.URL.Query().Get("policy"))
		pages.ServeHTTP(w, r)
	}))
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		tab.Goto(site.URL + "/?policy=tools=(self)")
		if api := tab.EvalString(`AgentReady.inspect().api`); api != string(tab.Mode()) {
			t.Fatalf("the API is %s", api)
		}
		var failures []string
		tab.Eval(`runProbes()`, &failures)
		for _, failure := range failures {
			t.Error(failure)
		}

		tab.Goto(site.URL + "/?policy=camera=(),tools=()")
		if got := tab.EvalString(`Promise.all([register(), context.getTools()].map((p) => p.catch((error) => error.name))).then(String)`); got != "NotAllowedError,NotAllowedError" {
			t.Errorf("where tools are forbidden: %s", got)
		}
	})
}

// The Chromium that we test with has neither waitForToolsUntil nor outputSchema, so a stand-in takes the calls.
func TestANewerBrowserIsAskedToWaitAndGetsTitlesAndOutputSchemas(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, notes(nil), front.Policy(policy))
	tab := browser.Open(t, browser.Fallback)
	tab.BeforeLoad(`window.given = {}; document.modelContext = {
		registerTool: async (tool) => void (given[tool.name] = tool),
		waitForToolsUntil: (promise) => (window.whenReady ??= promise.then(() => Object.keys(given))),
	}`)
	tab.Goto(site.URL + "/new")
	if names := tab.EvalString(`whenReady.then(String)`); !strings.Contains(names, "send_note") {
		t.Errorf("agents were told to wait only for %s", names)
	}
	tab.Eval(`AgentReady.register({name: 'count', title: 'Count', description: 'Counts.', outputSchema: {type: 'object'}, execute: () => ({})})`, nil)
	if got := tab.EvalString(`given.count.title + given.count.outputSchema.type`); got != "Countobject" {
		t.Errorf("the browser was given %s", got)
	}
}
