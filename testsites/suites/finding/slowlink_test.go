//go:build bench

package finding_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

// TestSlowLink times calls on DokuWiki's syntax page, at 100 ms and 1 Mbit/s up.
func TestSlowLink(t *testing.T) {
	// The search box asks for suggestions by POST, and a question would be timed too.
	suggestions := front.Policy(`{version: 1, rules: [{match: {action: /lib/exe/ajax.php}, verdict: allow}]}`)
	site := front.URL(t, realapp.Start(t, realapp.DokuWiki).URL, suggestions)
	tab := browser.Open(t, browser.Native)
	tab.CDP("Network.enable", nil, nil)
	times := map[string][]time.Duration{}
	timed := func(name, status, tool string, args browser.Args) browser.Result {
		start := time.Now()
		result := tab.Expect(status, tool, args)
		times[name] = append(times[name], time.Since(start).Round(time.Millisecond))
		return result
	}
	const first, firstOnPage, read, fill = "first read of a visit", "first read on a page", "read", "fill"
	tab.CDP("Network.emulateNetworkConditions", map[string]any{"offline": false, "latency": 100, "uploadThroughput": 125_000, "downloadThroughput": 1_250_000}, nil)
	for load := range 6 {
		tab.Goto(site.URL + "/doku.php?id=wiki:syntax")
		name := firstOnPage
		if load == 0 {
			name = first
		}
		box := timed(name, "ok", "find_on_page", browser.Args{"query": "search", "kind": "field"}).List("results")[0]["ref"]
		for i, query := range []string{"footnotes", "syntax highlighting"} {
			timed(read, "ok", "find_on_page", browser.Args{"query": query})
			timed(fill, "filled", "set_field", browser.Args{"ref": box, "value": fmt.Sprint("tables ", i)})
		}
	}
	limits := map[string]time.Duration{read: 450 * time.Millisecond, fill: 900 * time.Millisecond}
	for _, name := range []string{first, firstOnPage, read, fill} {
		median := slices.Sorted(slices.Values(times[name]))[len(times[name])/2]
		fmt.Printf("%-22s median %v of %v\n", name, median, times[name])
		if limits[name] > 0 && median > limits[name] {
			t.Errorf("a %s may take %v", name, limits[name])
		}
	}
}
