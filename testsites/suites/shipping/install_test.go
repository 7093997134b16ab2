//go:build release

package shipping

import (
	"path/filepath"
	"runtime"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/sites/realapp"
)

func TestInstallFromAnArchive(t *testing.T) {
	folder := t.TempDir()
	runIn(t, checkout, "make", "dist", "DIST="+folder, "VERSION=1.2.3", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	runIn(t, folder, "sha256sum", "--check", "SHA256SUMS")
	name := "webmcpd_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	runIn(t, folder, "tar", "-xzf", name+".tar.gz")
	installed := filepath.Join(folder, name, "webmcpd")
	wantText(t, runIn(t, folder, installed, "--version"), "1.2.3")
	useInstalled(t, installed)
}

func TestInstallFromAClone(t *testing.T) {
	source, _ := filepath.Abs(checkout)
	folder, bin := t.TempDir(), t.TempDir()
	runIn(t, folder, "git", "clone", "file://"+source, ".")
	runIn(t, folder, "env", "GOBIN="+bin, "GOFLAGS=-buildvcs=auto", "go", "install", "./cmd/webmcpd")
	commit := runIn(t, folder, "git", "describe", "--tags", "--always")
	runIn(t, bin, "rm", "-rf", folder)
	wantText(t, runIn(t, bin, "./webmcpd", "--version"), commit[max(0, len(commit)-7):])
	useInstalled(t, filepath.Join(bin, "webmcpd"))
}

func useInstalled(t *testing.T, installed string) {
	demo, wiki := freeAddress(t), freeAddress(t)
	launch(t, installed, "demo", "--listen", demo).awaitLog("Ctrl+C", 1)
	tab := browser.Open(t, browser.Native)
	tab.Goto("http://" + demo)
	wantText(t, tab.Expect("ok", "find_on_page", browser.Args{"query": "desk lamp"}).JSON(), "Green Desk Lamp")

	launch(t, installed, "serve", "--listen", wiki, "--upstream", realapp.Shared(t, realapp.DokuWiki).URL).awaitLog("serving", 1)
	useWiki(t, wiki)
}

func useWiki(t *testing.T, address string) {
	tab := browser.Open(t, browser.Native)
	tab.Goto("http://" + address + "/doku.php")
	wantText(t, tab.Expect("ok", "get_page_context", nil).JSON(), "Operations Wiki", `"tool":"search"`)
}
