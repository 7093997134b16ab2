package gate_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/browser"
	"webmcpd/testsites/front"
)

func TestAPasswordSwappedWhileThePageIsParsedStaysSecret(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<input id=a type=PassWord value=CANARY>
		<script>a.replaceWith(Object.assign(document.createElement('input'), {value: a.value}))</script>`)
	if said := everythingShown(tab); strings.Contains(said, "CANARY") || !strings.Contains(said, `"filled":true`) {
		t.Errorf("the agent was told %s", said)
	}
}

func TestAFormThatAScriptDeclaresIsTakenFromChromiumWhileThePageIsStillParsed(t *testing.T) {
	t.Parallel()
	// The page has no sign of the form, and stays unfinished until the declaration is gone.
	const declare = `document.write('<form method=post toolname=pay tooldescription=Pay toolautosubmit><input name=sum></form>');
		new MutationObserver(() => fetch('/taken')).observe(document.forms[0], {attributeFilter: ['toolname']})`
	taken := make(chan struct{})
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			io.WriteString(w, `<!doctype html><body><script src=/declare.js></script><script src=/wait.js></script>`)
		case "/declare.js":
			io.WriteString(w, declare)
		case "/taken":
			close(taken)
		case "/wait.js":
			select {
			case <-taken:
			case <-r.Context().Done():
			}
		}
	}))
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	tab.Eval("AgentReady.getTools().then(() => 0)", nil)
	tab.Call("get_page_context", nil)
	tab.Decline("submit_form", args{"ref": tab.Find("sum")})
	expectWrites(t, tab, site, "")
}
