package shipping

import (
	"context"
	"flag"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

func TestTheAdminListenerShowsWhatAgentsDidAndWhatWasSkipped(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	site := upstream(t, front.Pages(map[string]string{"/": contact, "/applet": contact}).ServeHTTP)
	p := serve(t, listen, "--upstream", site, "--admin", admin, "--policy", tempFile(t, "exclude: [/applet]"), "--log-format", "json", "--log-level", "debug")
	tab := browser.Open(t, browser.Fallback)
	tab.Goto("http://" + listen + "/applet?token=SECRET")
	tab.Goto("http://" + listen)
	tab.Decline("write", browser.Args{"message": "SECRET", "submit": "Send"})

	label := `site="` + strings.TrimPrefix(site, "http://") + `"`
	metrics := get(t, "http://"+admin+"/metrics").text
	wantText(t, metrics,
		`webmcpd_calls_total{decision="declined",`+label+`,status="declined",verdict="confirm"} 1`,
		`webmcpd_injections_total{`+label+`} 1`,
		`webmcpd_skips_total{reason="excluded",`+label+`} 1`,
		`webmcpd_requests_total{code="2xx",handler="site",`+label+`} 2`,
		`webmcpd_response_seconds_count{handler="webmcpd",`+label+`}`)
	tab.Goto("http://" + admin)
	status := tab.EvalString("document.body.innerText")
	wantText(t, status, "write", "Declined", "/applet", "excluded", "Nothing needs doing", "--origin-trial")
	wantText(t, p.log(), `"msg":"injection skipped"`)
	if strings.Contains(metrics+status+p.log(), "SECRET") {
		t.Error("a value or a query is shown")
	}
	if problems := tab.ConsoleErrors(); len(problems) > 0 {
		t.Error(problems)
	}

	for _, address := range []string{listen + "/metrics", listen + "/readyz", listen + "/_webmcpd/metrics", named("rebound.test", admin)} {
		if got := get(t, "http://"+address); got.StatusCode == http.StatusOK {
			t.Errorf("%s is served", address)
		}
	}
}

func TestAVisitorWhoLeavesIsNoServerError(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	ctx, leave := context.WithCancel(t.Context())
	serve(t, listen, "--admin", admin, "--upstream", upstream(t, func(_ http.ResponseWriter, r *http.Request) {
		leave()
		<-r.Context().Done()
	}))
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+listen, nil)
	visitor(nil).Do(request)
	await.Until(t, "the request to count as the visitor's failure", func() bool {
		return strings.Contains(get(t, "http://"+admin+"/metrics").text, `webmcpd_requests_total{code="4xx"`)
	})
}

var imageDir = flag.String("images", "", "folder in which to save the documentation's screenshot")

func TestTheStatusPageOfABusyShopFitsAPhone(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	serve(t, listen, "--admin", admin, "--policy", tempFile(t, "sites:\n  - host: shop.localhost\n    upstream: "+upstream(t, demo.New().ServeHTTP)+
		"\n    exclude: [/login]"))
	shop := "http://" + named("shop.localhost", listen)
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(shop + "/login")
	tab.Goto(shop)
	tab.Expect("ok", "get_page_context", nil)
	tab.Expect("filled", "set_field", browser.Args{"ref": tab.Find("Max. price"), "value": "50"})
	tab.Decline("add_to_cart", browser.Args{"row": "Fax", "submit": "Add to cart"})
	tab.Approve("navigating", "add_to_cart", browser.Args{"row": "Green Desk Lamp", "submit": "Add to cart"})
	tab.AwaitNavigation()

	tab.Viewport(1120, 820)
	if tab.Goto("http://" + admin); *imageDir != "" {
		tab.Screenshot(filepath.Join(*imageDir, "status.png"))
	}
	wantText(t, tab.EvalString("document.body.innerText"), "add_to_cart", "Approved", "Sent and answered", "1 approved", "verdict: allow")
	shoot(tab, "questions")
	if tab.Viewport(360, 740); tab.Is("document.documentElement.scrollWidth > innerWidth") {
		t.Error("the page scrolls sideways")
	}
}
