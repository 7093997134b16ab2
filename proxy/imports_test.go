package proxy_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var (
	forwardOrInject = regexp.MustCompile(`^webmcpd/proxy/(forward|inject)(/|$)`)
	mcpScanOrServer = regexp.MustCompile(`^webmcpd/proxy/(mcp|scan|server)(/|$)`)
)

// The order of the seven top-level folders is the linter's job.
func TestImportsRunDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "webmcpd/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		packages := strings.Fields(line)
		importer := packages[0]
		for _, imported := range packages[1:] {
			if strings.HasPrefix(importer, imported+"/") {
				t.Errorf("%s depends on its parent, %s", importer, imported)
			}
			if forwardOrInject.MatchString(importer) && mcpScanOrServer.MatchString(imported) {
				t.Errorf("%s must know nothing of %s", importer, imported)
			}
		}
	}
}
