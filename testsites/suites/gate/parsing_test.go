package gate_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

const swap = `a.replaceWith(Object.assign(document.createElement('input'), {value: a.value}))`

func expectSecretKept(t *testing.T, tab *browser.Tab) {
	t.Helper()
	if said := everythingShown(tab); strings.Contains(said, "CANARY") || !strings.Contains(said, `"filled":true`) {
		t.Errorf("the agent was told %s", said)
	}
}

func TestAPasswordSwappedWhileThePageIsParsedStaysSecret(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<input id=a type=PassWord value=CANARY><script>`+swap+`</script>`)
	expectSecretKept(t, tab)
}

func TestAPageThatIsWrittenAnewBeforeItIsParsedIsWatched(t *testing.T) {
	t.Parallel()
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/never.js" {
			<-r.Context().Done()
			return
		}
		io.WriteString(w, `<!doctype html><body><script>setTimeout(() => {
			document.open();
			document.write('<form action=/find><input type=search name=q></form><input id=a type=password value=CANARY>');
			document.close();
		})</script><script src=/never.js></script>`)
	}))
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	tab.WaitFor("window.a")
	tab.Eval(swap, nil)
	expectSecretKept(t, tab)
	tab.Tool("search")
}

func TestAFormThatAScriptDeclaresIsTakenFromChromiumWhileThePageIsStillParsed(t *testing.T) {
	t.Parallel()
	t.Run("document.modelContext", func(t *testing.T) { declareWhileParsing(t, "") })
	t.Run("navigator.modelContext", func(t *testing.T) {
		declareWhileParsing(t, `Object.defineProperty(navigator, 'modelContext', {value: document.modelContext}); delete Document.prototype.modelContext`)
	})
}

func declareWhileParsing(t *testing.T, beforeLoad string) {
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
	tab.BeforeLoad(beforeLoad)
	tab.Goto(site.URL)
	tab.Eval("document.modelContext ??= navigator.modelContext, 0", nil) // where the tab looks for tools
	tab.Eval("AgentReady.getTools().then(() => 0)", nil)
	tab.Call("get_page_context", nil)
	tab.Decline("submit_form", args{"ref": tab.Find("sum")})
	expectWrites(t, tab, site, "")
}
