// Package policies_test tries each capability of the policy file in a browser.
package policies_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestMain(m *testing.M) { browser.Main(m) }

type args = browser.Args

// pages serves each body as a whole document.
func pages(bodies map[string]string) http.Handler {
	whole := map[string]string{}
	for path, body := range bodies {
		whole[path] = "<!doctype html><meta charset=utf-8><title>Page</title><body>" + body
	}
	return front.Pages(whole)
}

// visit is a tab on a site that has a policy.
type visit struct {
	*browser.Tab
	t    *testing.T
	site *front.Site
}

func open(t *testing.T, upstream http.Handler, policy string, options ...front.Option) visit {
	t.Helper()
	v := visit{browser.Open(t, browser.Native), t, front.Serve(t, upstream, append(options, front.Policy(policy))...)}
	v.open("/")
	return v
}

func (v visit) open(path string) { v.Goto(v.site.URL + path) }

func (v visit) ref(words string) args { return args{"ref": v.Find(words)} }

// wantWrites compares all writes so far, as "path body". A round trip first lets any that are under way arrive.
func (v visit) wantWrites(want ...string) {
	v.t.Helper()
	v.WaitUntil("the writes", func() bool { return len(v.site.Writes()) >= len(want) })
	v.Eval("fetch('/mark').then((response) => response.status)", nil)
	var got []string
	for _, write := range v.site.Writes() {
		got = append(got, strings.TrimSpace(write.URL.RequestURI()+" "+write.Body))
	}
	if !slices.Equal(got, want) {
		v.t.Fatalf("the site received %q, want %q", got, want)
	}
}

func (v visit) wantUnvisited(path string) {
	v.t.Helper()
	if received := v.site.ReceivedAt(path); len(received) > 0 {
		v.t.Errorf("the site received %v", received)
	}
}

// wantTools compares the tools that the page lists beyond the primitives and the display tools.
func (v visit) wantTools(want ...string) {
	v.t.Helper()
	v.Call("get_page_context", nil)
	got := slices.DeleteFunc(v.ToolNames(), func(name string) bool {
		return slices.Contains(browser.Primitives, name) || strings.HasSuffix(name, "_display") || name == "arrange_page"
	})
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		v.t.Errorf("the page lists %v, want %v", got, want)
	}
}

// wantRecords calls a read tool, and compares its records as JSON with sorted keys and single quotes.
func (v visit) wantRecords(tool string, input args, want string) {
	v.t.Helper()
	var got []string
	for _, record := range v.Expect("ok", tool, input).List("results") {
		got = append(got, strings.NewReplacer(`"`, "'", v.site.URL, "").Replace(record.JSON()))
	}
	if strings.Join(got, " ") != want {
		v.t.Errorf("%s %v gave\n%s\nwant\n%s", tool, input, strings.Join(got, " "), want)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q shows in %s", part, text)
		}
	}
}
