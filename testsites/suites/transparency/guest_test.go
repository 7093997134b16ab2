package transparency_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestReactHydratesTheWholeDocument(t *testing.T) {
	const libraries = `<script src="/npm/react/umd/react.development.js"></script><script src="/npm/react-dom/umd/react-dom.development.js"></script>`
	site := serve(t, routes{
		"/": page(`<!doctype html><html><head><title>t</title>` + libraries + `</head><body><form role="search"><input name="q"/></form><script src="/app.js"></script></body></html>`),
		"/app.js": script(`const h = React.createElement, original = document.forms[0];
			function App() {
				React.useEffect(() => { window.outcome = document.forms[0] === original ? 'hydrated' : 'replaced' });
				return h('html', null,
					h('head', null, h('title', null, 't'), h('script', {src: '/npm/react/umd/react.development.js'}), h('script', {src: '/npm/react-dom/umd/react-dom.development.js'})),
					h('body', null, h('form', {role: 'search'}, h('input', {name: 'q'})), h('script', {src: '/app.js'})));
			}
			ReactDOM.hydrateRoot(document, h(App));`),
	})
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		tab.Goto(site.URL)
		tab.WaitFor("window.outcome")
		if outcome := tab.EvalString("outcome"); outcome != "hydrated" {
			t.Errorf("the markup was %s", outcome)
		}
		wantQuietConsole(t, tab)
	})
}

func TestInPageNavigationLeavesOneRuntime(t *testing.T) {
	for name, start := range map[string]string{
		"htmx":  `<script src="/npm/htmx.org/dist/htmx.min.js"></script></head><body hx-boost=true>`,
		"turbo": `<script src="/npm/@hotwired/turbo/dist/turbo.es2017-umd.js"></script></head><body>`,
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
				trail := r.FormValue("trail")
				page(`<!doctype html><html><head><title>t</title>`+start+`<h1>at`+trail+`</h1><a href="/?trail=`+trail+`x">next</a>`+payForm)(w, r)
			}})
			tab := browser.Open(t, browser.Native)
			tab.Goto(site.URL)
			tab.Eval("window.first = AgentReady; 0", nil)
			for visits := 1; visits <= 10; visits++ {
				tab.Click("a")
				tab.WaitFor(`document.querySelector('h1').textContent === 'at` + strings.Repeat("x", visits) + `' && !document.querySelector('.htmx-settling')`)
			}
			if !tab.Is("window.first === AgentReady") {
				t.Error("the runtime was replaced")
			}
			wantEachToolOnce(t, tab)
			wantQuietConsole(t, tab)
			wantPayment(t, tab, site)
		})
	}
}

func TestABusyPageCostsNoScansAndANewFormIsFound(t *testing.T) {
	site := serve(t, routes{"/": page("<!doctype html>" + searchForm + "<table>" + strings.Repeat("<tr><td>0", 2000) + "</table>")})
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	tab.WaitFor("AgentReady.inspect().tools.some((tool) => tool.name.startsWith('search'))")
	tab.Eval(`(async () => {
		window.changes = 0;
		document.modelContext.addEventListener('toolchange', () => changes++);
		for (let n = 1; n <= 100; n++) {
			document.querySelector('td').innerHTML = '<b>' + n + '</b>';
			await new Promise((resolve) => setTimeout(resolve, 4));
		}
	})()`, nil)
	if calls := countRequests(tab, "/_webmcpd/"); calls != 1 || !tab.Is("changes === 0") {
		t.Errorf("%d requests of ours, %s tool changes", calls, tab.EvalString("String(changes)"))
	}
	tab.Eval("document.body.insertAdjacentHTML('afterbegin', "+browser.Quote(payForm)+")", nil)
	tab.Tool("pay")
	if calls := countRequests(tab, "/_webmcpd/call"); calls != 1 {
		t.Errorf("one new form took %d calls", calls)
	}
}

func TestFormsInFramesAreOfferedOnceWithoutWaitingForLoad(t *testing.T) {
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		site := serve(t, routes{
			"/":     page(`<html><head></head><frameset rows="20,*"><frame src=/bar><frame src=/main></frameset></html>`),
			"/main": page("<html><body>" + searchForm),
			"/bar": func(w http.ResponseWriter, r *http.Request) {
				page("<html><body>"+payForm)(w, r)
				w.(http.Flusher).Flush()
				<-r.Context().Done()
			},
		})
		tab.CDP("Page.navigate", map[string]any{"url": site.URL}, nil)
		tab.WaitFor("frames[0].document.forms.length && frames[1].document.forms.length")
		tab.Tool("pay")
		tab.WaitUntil("the search tool", func() bool {
			return slices.ContainsFunc(tab.ToolNames(), func(name string) bool { return strings.HasPrefix(name, "search") })
		})
		wantEachToolOnce(t, tab)
		call := tab.Start("pay", browser.Args{"sum": "7", "submit": "Pay"})
		panel := tab.Panel()
		if !tab.Is("document.querySelector('webmcpd-panel')") {
			t.Error("the panel is not in the top document")
		}
		panel.Approve()
		call.Wait()
		tab.WaitUntil("the payment", func() bool { return len(site.Writes()) == 1 })
	})
}

func TestAnOldUploaderReadsItsReplyFromAFrame(t *testing.T) {
	const reply = `{"id":42}`
	site := serve(t, routes{"/upload": page(reply), "/": page(`<!doctype html><iframe name=sink hidden></iframe><form method=post action=/upload target=sink><button>Send</button></form>`)})
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	tab.Click("button")
	tab.WaitFor("frames[0].document.documentElement.innerHTML === " + browser.Quote("<head></head><body>"+reply+"</body>"))
}

func TestPagesFromAServiceWorkerHaveWorkingTools(t *testing.T) {
	const shell = "<!doctype html><title>Shell</title>"
	site := serve(t, routes{
		"/":           page("<!doctype html><script>navigator.serviceWorker.register('/worker.js')</script>" + payForm),
		"/shell.html": page(shell),
		"/cached":     page("<!doctype html>" + payForm),
		"/worker.js": script(`
			// The stored page names the scripts of an older release.
			const age = async (response) => new Response((await response.text()).replace(/_webmcpd\/\w+/, '_webmcpd/older'), {headers: {'content-type': 'text/html'}});
			oninstall = (event) => event.waitUntil(Promise.all([
				fetch('/shell.html', {integrity: '` + hashOf(shell) + `'}),
				caches.open('pages').then(async (cache) => cache.put('/cached', await age(await fetch('/cached')))),
			]));
			onfetch = (event) => event.respondWith(caches.match(event.request).then((stored) => stored ?? fetch(event.request)));`),
	}, front.Policy(`{version: 1, exclude: [/shell.html]}`))
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	tab.Eval("navigator.serviceWorker.ready.then(() => 0)", nil)
	for _, path := range []string{"/", "/cached"} {
		tab.Goto(site.URL + path)
		if !tab.Is("navigator.serviceWorker.controller") {
			t.Fatal("the worker does not control the page")
		}
		wantPayment(t, tab, site)
		tab.AwaitNavigation()
	}
	if countRequests(tab, "/_webmcpd/older/boot.js") == 0 {
		t.Error("the stored page was not used")
	}
}

func TestToolsOutliveTheBackForwardCache(t *testing.T) {
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		site := serve(t, routes{
			"/":     page(`<!doctype html><script>onpageshow = (event) => { window.restored = event.persisted }</script><a href=/away>away</a>` + payForm),
			"/away": page("<!doctype html>away"),
		})
		tab.Goto(site.URL)
		tab.Call("get_page_context", nil)
		tab.Navigation(func() { tab.Click("a") })
		tab.Back()
		if !tab.Is("window.restored") {
			t.Fatal("the page was not restored from the cache")
		}
		wantEachToolOnce(t, tab)
		wantPayment(t, tab, site)
		wantQuietConsole(t, tab)
	})
}

func TestToolsWorkBesideLibrariesThatReplaceBuiltIns(t *testing.T) {
	for name, library := range map[string]string{
		"Prototype": `<script src=/npm/prototype-js-core/prototype.js></script>`,
		"home-made": `<script>
			Array.prototype.toJSON = function () { return '[]' };
			Object.prototype.extend = function () {};
			function Map() {} function Set() {} function Request() {} function Event() {} var URL = '/cgi-bin/';
			JSON = {encode: function () {}};
		</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
				site := serve(t, routes{"/": page("<!doctype html>" + library + payForm)})
				tab.Goto(site.URL)
				var result browser.Result
				if tab.Eval("AgentReady.executeTool('find_on_page', {query: 'sum'})", &result); len(result.List("results")) == 0 {
					t.Errorf("found %s", result.JSON())
				}
				tab.Eval("void AgentReady.executeTool('pay', {sum: '7', submit: 'Pay'})", nil)
				tab.Panel().Approve()
				tab.WaitUntil("the payment", func() bool { return len(site.Writes()) == 1 })
				wantQuietConsole(t, tab)
			})
		})
	}
}

func TestASitesOwnToolKeepsItsName(t *testing.T) {
	const register = `window.registered = document.modelContext.registerTool({name: 'pay', description: 'The site’s own.', execute: () => ({status: 'theirs'})})`
	for name, when := range map[string]string{"before ours": register, "after ours": "onload = () => { " + register + " }"} {
		t.Run(name, func(t *testing.T) {
			browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
				tab.Goto(serve(t, routes{"/": page("<!doctype html><meta charset=utf-8><script>" + when + "</script>" + payForm)}).URL)
				tab.Eval("registered", nil)
				if ours, theirs := tab.Call("pay_2", browser.Args{"sum": "7"}), tab.Call("pay", nil); ours.Status() != "filled" || theirs.Status() != "theirs" {
					t.Errorf("ours: %s, theirs: %s", ours.JSON(), theirs.JSON())
				}
				wantQuietConsole(t, tab)
			})
		})
	}
}

func TestAStreamedPageIsShownAndUsableBeforeItEnds(t *testing.T) {
	site := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		io.WriteString(w, "<!doctype html><head></head><body><h1>step 1</h1>")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}})
	tab := browser.Open(t, browser.Native)
	tab.CDP("Page.navigate", map[string]any{"url": site.URL}, nil)
	tab.WaitFor("document.querySelector('h1')")
	if context := tab.Call("get_page_context", nil).JSON(); !strings.Contains(context, "step 1") {
		t.Errorf("got %s", context)
	}
}
