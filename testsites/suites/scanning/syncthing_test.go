//go:build realapps

package scanning

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"

	"webmcpd/proxy/scan/report"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func TestInABrowserSyncthingShowsItsFormsAndStaysUnchanged(t *testing.T) {
	t.Parallel()
	app := realapp.Start(t, realapp.Syncthing)
	before := app.Content()
	login := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(realapp.User+":"+realapp.Password))
	// The scan holds this read, since a device's id looks like a token, and Syncthing then covers its page with an error.
	rules := filepath.Join(t.TempDir(), "policy.yaml")
	os.WriteFile(rules, []byte("version: 1\nsimulate: {pass: [{action: /rest/db/completion, method: GET}]}"), 0o600)
	stdout, stderr, ok := run(t, front.Binary(t), "scan", app.URL, "--browser", "--header", login, "--format", "json", "--policy", rules)
	r, err := report.Parse([]byte(stdout))
	if !ok || err != nil {
		t.Fatal(stderr, err)
	}
	for _, tool := range r.OwnTools() {
		t.Log(tool.Signature())
	}
	t.Log(r.Pages, r.Score, r.Notices, r.Skipped)
	if changes := realapp.Changes(before, app.Content()); changes != "" || len(r.OwnTools()) < 2 {
		t.Errorf("%d tools, and the changes %s", len(r.OwnTools()), changes)
	}
}
