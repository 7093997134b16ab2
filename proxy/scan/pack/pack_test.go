package pack_test

import (
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/scan"
	"webmcpd/proxy/scan/pack"
	"webmcpd/proxy/scan/report"
	"webmcpd/testsites/harness/front"
)

func TestAPackPinsOnlyWhatItCanTellApartAndChangesNoTool(t *testing.T) {
	const menu = `<meta charset=utf-8><meta name=generator content="DokuWiki"><nav><a href=/a>A</a> <a href=/b>B</a> <a href="/caf%C3%A9/{x},y">C</a></nav>`
	site := httptest.NewServer(front.Pages(map[string]string{
		"/":  menu + `<form action=/s><input type=search name=q></form><form action=/t><input type=search name=term></form>`,
		"/a": menu + `<form method=post action=/do><input name=email><button>Subscribe</button></form>`,
		"/b": menu + `<form method=post action=/do><input name=email><input type=password name=pass><button>Log in</button></form>`,
		"/café/{x},y": menu + `<form method=post id='it"s: #1' toolname=order><label>City <input name='ctl00$txt"City: #'></label>` +
			`<input name="yes"><button>Order</button></form>`,
	}))
	defer site.Close()
	start, _ := url.Parse(site.URL)
	scanWith := func(rules *policy.Policy) *report.Report {
		r, err := scan.Site(t.Context(), start, scan.Options{Policy: rules, MaxPages: 10, MaxDepth: 2, MaxTime: scan.DefaultMaxTime})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	dir, before := t.TempDir(), scanWith(policy.Default())
	if err := pack.Write(dir, before, "none"); err != nil {
		t.Fatal(err)
	}
	rules, _ := policy.Load(filepath.Join(dir, "policy.yaml"))
	var pinned []string
	for _, tool := range rules.Tools {
		if !tool.IsTask() {
			pinned = append(pinned, tool.Name)
		}
	}
	after := scanWith(rules)
	// The newsletter's selector would match the login form too.
	if after.CompareWith(before); after.Changes.Count() > 0 || len(rules.Rules) > 0 || !slices.Equal(pinned, []string{"search", "log_in", "order"}) {
		written, _ := os.ReadFile(filepath.Join(dir, "policy.yaml"))
		t.Errorf("%+v\n%s", after.Changes, written)
	}
}
