// Package scanning tests the scan command against the demo, generated sites and real applications.
package scanning

import (
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/scan"
	"webmcpd/proxy/scan/report"
	"webmcpd/testsites/harness/browser"
)

func TestMain(m *testing.M) { browser.Main(m) }

// scanSite scans in this process, with the rate limit lifted.
func scanSite(t *testing.T, address string, rules *policy.Policy, maxPages int, cookies ...string) *report.Report {
	t.Helper()
	start, _ := url.Parse(address)
	credentials, err := scan.ParseCredentials(nil, cookies)
	if err != nil {
		t.Fatal(err)
	}
	r, err := scan.Site(t.Context(), start, scan.Options{
		Policy: rules, Credentials: credentials, MaxPages: maxPages, MaxDepth: scan.DefaultMaxDepth, MaxTime: scan.DefaultMaxTime,
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func run(t *testing.T, binary string, args ...string) (stdout, stderr string, ok bool) {
	var out, errs strings.Builder
	command := exec.CommandContext(t.Context(), binary, args...)
	command.Stdout, command.Stderr = &out, &errs
	err := command.Run()
	return out.String(), errs.String(), err == nil
}
