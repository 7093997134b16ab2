package scanning

import (
	"flag"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/harness/npm"
	"webmcpd/testsites/sites/demo"
)

var picture = flag.String("picture", "", "PNG file in which to save the top of the demo's report")

func TestTheHTMLReportStandsAloneFitsAPhoneAndIsAccessible(t *testing.T) {
	t.Parallel()
	shop := httptest.NewServer(demo.New())
	defer shop.Close()
	var html strings.Builder
	if err := scanSite(t, shop.URL, policy.Default(), 100).Write(&html, "html"); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(front.Pages(map[string]string{"/": html.String()}))
	defer server.Close()
	tab := browser.Open(t, browser.Fallback)
	tab.Viewport(1100, 1140)
	tab.Goto(server.URL)
	if *picture != "" {
		tab.Screenshot(filepath.Clean(*picture))
	}
	if !tab.Is(`!document.querySelector("script, link, img, [src]") && document.querySelectorAll("svg").length > 0`) || len(tab.ConsoleErrors()) > 0 {
		t.Errorf("it needs something else, or has no charts: %v", tab.ConsoleErrors())
	}
	tab.Eval(`document.querySelectorAll("details").forEach((details) => { details.open = true });`+read(t, npm.Path(t, "axe-core/axe.min.js"))+";0", nil)
	for _, scheme := range []string{"light", "dark"} {
		tab.EmulateMedia("prefers-color-scheme", scheme)
		if faults := tab.EvalString(`axe.run().then((r) => r.violations.map((v) => v.id + " " + v.nodes[0].html).join("\n"))`); faults != "" {
			t.Errorf("%s:\n%s", scheme, faults)
		}
	}
	if tab.Viewport(340, 700); !tab.Is("document.documentElement.scrollWidth <= innerWidth") {
		t.Error("it scrolls sideways on a phone")
	}
}
