package admin_test

import (
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/inject"
	"webmcpd/proxy/server/admin"
	"webmcpd/synth"
	"webmcpd/synth/result"
)

func noCertificates() map[string]*x509.Certificate { return nil }

func newMonitor() *admin.Monitor {
	return admin.New(admin.Options{Sites: func() []admin.Site { return nil }, Certificates: noCertificates})
}

func view(monitor *admin.Monitor, path string) string {
	got := httptest.NewRecorder()
	monitor.Handler(&net.TCPAddr{}).ServeHTTP(got, httptest.NewRequest(http.MethodGet, path, nil))
	return got.Body.String()
}

func TestWhatBrowsersReportAddsNoSeriesAndStaysText(t *testing.T) {
	monitor := newMonitor()
	for i := range 1000 {
		text := fmt.Sprint("<b>", i)
		monitor.Called("wiki", synth.Record{Tool: text, Path: text, Verdict: policy.Verdict(text), Decision: text, Status: result.Status(text), Fields: []string{text}})
		monitor.Answered(admin.Answer{Site: "wiki", Handler: "site", Status: 200, Skipped: inject.SkipNoScripts, Path: text})
	}
	metrics, page := view(monitor, "/metrics"), view(monitor, "/")
	if strings.Count(metrics, "webmcpd_calls_total{") != 1 || strings.Count(metrics, "webmcpd_skips_total{") != 1 {
		t.Error(metrics)
	}
	if rows := strings.Count(page, "<tr>"); rows > 200 || strings.Contains(page, "<b>") || !strings.Contains(page, "&lt;b&gt;999") || !strings.Contains(page, "1,000") {
		t.Errorf("%d rows in:\n%.2000s", rows, page)
	}
}

func TestReadsAndFragmentsPushNothingOffTheStatusPage(t *testing.T) {
	monitor := newMonitor()
	monitor.Called("wiki", synth.Record{Tool: "delete_page", Status: result.Done})
	monitor.Answered(admin.Answer{Status: 200, Skipped: inject.SkipNoTransform, Path: "/report"})
	for i := range 500 {
		monitor.Called("wiki", synth.Record{Tool: "read_target", Status: result.OK})
		monitor.Answered(admin.Answer{Status: 200, Skipped: inject.SkipNotDocument, Path: fmt.Sprint("/row/", i)})
		monitor.Answered(admin.Answer{Status: 200, Skipped: inject.SkipNoScripts, Path: "/applet"})
	}
	page := view(monitor, "/")
	for _, want := range []string{"delete_page", "/report", "--ignore-no-transform", ">500"} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q", want)
		}
	}
}
