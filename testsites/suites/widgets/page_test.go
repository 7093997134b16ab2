// Package widgets_test sets fields behind real third-party widgets and checks what the site receives.
package widgets_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/harness/npm"
)

func TestMain(m *testing.M) { browser.Main(m) }

// Without a pause for approval, a widget has the least time to catch up before its form is sent.
const sendAtOnce = `{version: 1, rules: [{match: {action: /save}, verdict: allow}]}`

// page is a file of testdata, open behind the proxy.
type page struct {
	*browser.Tab
	t    *testing.T
	site *front.Site
	refs map[string]string
}

func open(t *testing.T, name string) *page {
	t.Helper()
	importMap := npm.CodeMirrorImportMap(t)
	upstream := http.NewServeMux()
	upstream.Handle(npm.Prefix, npm.Handler(t))
	upstream.Handle("/bundled/", npm.Bundled(t, "testdata/bundled"))
	upstream.Handle("/save", front.Pages(nil))
	upstream.Handle("/upload", front.Pages(map[string]string{"/upload": "Stored"}))
	upstream.HandleFunc("/customers", searchCustomers)
	upstream.HandleFunc("/{file}", func(w http.ResponseWriter, r *http.Request) {
		text, err := os.ReadFile(filepath.Join("testdata", r.PathValue("file")))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, strings.Replace(string(text), "<!-- import map -->", importMap, 1))
	})
	p := &page{t: t, site: front.Serve(t, upstream, front.Policy(sendAtOnce)), refs: map[string]string{}}
	p.Tab = browser.Open(t, browser.Fallback)
	name, query, _ := strings.Cut(name, "?")
	p.Goto(p.site.URL + "/" + name + ".html?" + query)
	p.WaitFor("!document.querySelector('#app:empty')")
	p.Eval(`(async () => { if (typeof loaded !== 'undefined') await loaded; })()`, nil)
	return p
}

func searchCustomers(w http.ResponseWriter, r *http.Request) {
	found := []values{}
	for i, name := range []string{"Birch Joinery", "Birch Mill", "Alder Works"} {
		if strings.HasPrefix(name, r.FormValue("q")) {
			found = append(found, values{"id": 77 + i, "text": name})
		}
	}
	_, _ = io.WriteString(w, jsonOf(values{"results": found}))
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value) // it was decoded from JSON, or is plain
	return string(text)
}

// named returns the fields that an agent finds under a label.
func (p *page) named(label string) (fields []browser.Result) {
	p.t.Helper()
	for _, found := range p.Call("find_on_page", map[string]any{"query": label, "kind": "field"}).List("results") {
		if strings.EqualFold(found.String("name"), label) {
			fields = append(fields, found)
		}
	}
	return fields
}

// ref fails the test unless the label is offered as exactly one field.
func (p *page) ref(label string) string {
	p.t.Helper()
	if p.refs[label] == "" {
		fields := p.named(label)
		if len(fields) != 1 {
			p.t.Fatalf("want one field named %s; the page has %s", label,
				p.Call("find_on_page", map[string]any{"query": label, "kind": "field"}).JSON())
		}
		p.refs[label] = fields[0].String("ref")
	}
	return p.refs[label]
}

func (p *page) try(label string, value any) browser.Result {
	p.t.Helper()
	return p.Call("set_field", map[string]any{"ref": p.ref(label), "value": value})
}

func (p *page) read(label string) (value string) {
	p.t.Helper()
	for args := map[string]any{"ref": p.ref(label)}; args["cursor"] != ""; {
		result := p.Expect("ok", "read_target", args)
		value += result.String("value")
		args["cursor"] = result.String("next")
	}
	return value
}

func (p *page) submit() url.Values {
	p.t.Helper()
	// The page may be gone before it answers; what counts is what arrives.
	result, _ := p.Start("submit_form", map[string]any{"ref": p.Find("Save")}).Outcome()
	if result["isError"] == true {
		p.t.Fatalf("submitting: %s", result.JSON())
	}
	p.WaitUntil("the form to arrive", func() bool { return len(p.site.Writes()) > 0 })
	return p.site.Writes()[0].Form
}

// formTool returns the name of the tool for the page's one form, as it is once an agent has looked at the page.
func (p *page) formTool() string {
	p.t.Helper()
	return p.Call("get_page_context", nil).List("forms")[0].String("tool")
}
