package shipping

import (
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/browser"
	"webmcpd/testsites/front"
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
	wantText(t, status, "write", "declined", "/applet", "excluded", "Ready")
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
