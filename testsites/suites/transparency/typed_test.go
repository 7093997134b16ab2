package transparency_test

import (
	"html"
	"net/http"
	"testing"

	"webmcpd/testsites/harness/browser"
)

func TestTypedAddressesAreShownAsTyped(t *testing.T) {
	site := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		note, link := html.EscapeString(r.FormValue("note")), html.EscapeString(r.FormValue("link"))
		page(`<!doctype html><p>`+note+`</p><form method=post><textarea name=note>`+note+`</textarea>
			<input name=link value="`+link+`"><button>Save</button></form>`)(w, r)
	}})
	note, link := "We moved from "+site.Upstream+"/help to "+site.URL+"/help.", site.URL+"/a?b=c"
	tab := browser.Open(t, browser.Native)
	tab.Goto(site.URL)
	tab.Fill("textarea", note)
	tab.Fill("input", link)
	for range 2 {
		tab.Navigation(func() { tab.Click("button") })
		shown := tab.EvalString(`[document.querySelector('p').textContent, document.forms[0].note.value, document.forms[0].link.value].join('|')`)
		if want := note + "|" + note + "|" + link; shown != want {
			t.Fatalf("\n got %s\nwant %s", shown, want)
		}
	}
}
