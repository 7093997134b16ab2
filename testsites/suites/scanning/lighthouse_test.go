//go:build lighthouse

package scanning

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

func TestLighthouseFindsTheToolsAndPassesTheirSchemas(t *testing.T) {
	site := front.Serve(t, demo.New())
	chromium, err := browser.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for path, own := range map[string]string{"/": "add_to_cart", "/contact": "send_message"} {
		dir := t.TempDir()
		arguments := append([]string{"testdata/lighthouse.mjs", site.URL + path, dir, chromium}, browser.Flags(browser.Native)...)
		if said, err := exec.CommandContext(t.Context(), "node", arguments...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		var result struct {
			LighthouseVersion string
			Audits            map[string]struct {
				Score            *float64
				ScoreDisplayMode string
				Details          json.RawMessage
			}
		}
		if err := json.Unmarshal([]byte(read(t, dir, "report.json")), &result); err != nil {
			t.Fatal(err)
		}
		for id, audit := range result.Audits {
			if strings.Contains(id, "webmcp") || strings.Contains(id, "llms") {
				t.Logf("Lighthouse %s at %s: %s is %s", result.LighthouseVersion, path, id, audit.ScoreDisplayMode)
			}
		}
		for _, name := range append([]string{own}, browser.Primitives...) {
			if !strings.Contains(string(result.Audits["webmcp-registered-tools"].Details), `"`+name+`"`) {
				t.Errorf("%s: Lighthouse does not list %s", path, name)
			}
		}
		for _, id := range []string{"webmcp-schema-validity", "llms-txt"} {
			if audit := result.Audits[id]; audit.Score == nil || *audit.Score != 1 {
				t.Errorf("%s: %s does not pass: %s", path, id, audit.Details)
			}
		}
	}
}
