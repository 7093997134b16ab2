package npm_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/npm"
)

func TestMain(m *testing.M) { browser.Main(m) }

func TestPagesLoadScriptsAndModules(t *testing.T) {
	page := "<!doctype html>" + npm.CodeMirrorImportMap(t) + `<script src="/npm/jquery/dist/jquery.js"></script>`
	mux := http.NewServeMux()
	mux.Handle(npm.Prefix, npm.Handler(t))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	tab := browser.Open(t, browser.Fallback)
	tab.Goto(server.URL)
	shown := tab.EvalString(`import('codemirror6').then(({EditorView, basicSetup}) => {
		new EditorView({doc: 'hello', extensions: [basicSetup], parent: document.body});
		return jQuery('.cm-line').text();
	})`)
	if shown != "hello" {
		t.Errorf("the editor shows %q", shown)
	}
}
