//go:build realapps

package scanning

import (
	"encoding/base64"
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
	stdout, stderr, ok := run(t, front.Binary(t), "scan", app.URL, "--browser", "--header", login, "--format", "json", "--max-time", "20m")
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
