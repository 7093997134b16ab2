package shipping

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/scan/report"
	"webmcpd/synth/display"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/sites/demo"
)

// stored returns a file that commit 82d5113 wrote for the demo shop. Those files are never written again.
func stored(t *testing.T, name string) string {
	return read(t, filepath.Join("testdata", "version1", name))
}

// holds reports whether a JSON value has every member of an earlier one. Objects may have gained some.
func holds(now, before any) bool {
	switch before := before.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		return !slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(key string) bool { return !holds(object[key], before[key]) })
	case []any:
		list, _ := now.([]any)
		return slices.EqualFunc(list, before, holds)
	}
	return reflect.DeepEqual(now, before)
}

func wantWhole(t *testing.T, opened any, file string) {
	t.Helper()
	written, _ := json.Marshal(opened)
	var now, before any
	json.Unmarshal(written, &now)
	if err := json.Unmarshal([]byte(file), &before); err != nil || !holds(now, before) {
		t.Errorf("%v: %.3000s\nopened as\n%.3000s", err, file, written)
	}
}

func TestVersion1FilesOpenWhole(t *testing.T) {
	earlier, err := report.Parse([]byte(stored(t, "report.json")))
	if err != nil {
		t.Fatal(err)
	}
	wantWhole(t, earlier, stored(t, "report.json"))
	wantWhole(t, display.Open([]byte(stored(t, "display.json")), policy.Display{}), stored(t, "display.json"))
	profile, err := display.Import(stored(t, "profile.json"), policy.Display{})
	if err != nil {
		t.Fatal(err)
	}
	wantWhole(t, json.RawMessage(profile.Export()), stored(t, "profile.json"))
	rules, err := policy.Parse("policy.yaml", []byte(stored(t, "policy.yaml")))
	if err != nil || len(rules.Tools) != strings.Count(stored(t, "policy.yaml"), "\n  - name:") || len(rules.Tools) == 0 {
		t.Fatal(err, rules)
	}
}

func TestVersion1FilesStillDoTheirWork(t *testing.T) {
	shop := httptest.NewServer(demo.New())
	defer shop.Close()
	rules, audit, listen := tempFile(t, stored(t, "policy.yaml")), tempFile(t, stored(t, "audit.jsonl")), freeAddress(t)
	var now report.Report
	json.Unmarshal([]byte(runIn(t, ".", binary, "scan", shop.URL, "--rate", "0", "--max-pages", "8", "--format", "json",
		"--policy", rules, "--compare", "testdata/version1/report.json")), &now)
	if now.Changes == nil || len(now.Changes.Removed) > 0 {
		t.Errorf("the policy no longer keeps the report's tools: %+v", now.Changes)
	}

	serve(t, listen, "--upstream", shop.URL, "--policy", rules, "--audit", audit)
	tab := browser.Open(t, browser.Fallback)
	tab.Goto("http://" + listen)
	tab.Eval(`localStorage['webmcpd:display'] = `+browser.Quote(stored(t, "display.json")), nil)
	tab.Reload()
	tab.WaitFor(`document.querySelector('strike').closest('[data-webmcpd-hidden]')`)
	wantText(t, tab.Expect("ok", "set_display", nil).JSON(), "accessible", "dark", "night", "sort products by category, -price")
	tab.Expect("done", "reset_display", nil)
	wantText(t, tab.Expect("done", "set_display", browser.Args{"profile": "import", "data": stored(t, "profile.json")}).JSON(), "hide previous_prices")

	tab.Goto("http://" + listen + "/product?id=modem")
	tab.Decline("add_to_cart", browser.Args{"submit": "Add to cart"})
	await.Until(t, "the audit line", func() bool { return strings.Contains(read(t, audit), "add_to_cart") })
	added, isKept := strings.CutPrefix(read(t, audit), stored(t, "audit.jsonl"))
	var old, latest map[string]any
	json.NewDecoder(strings.NewReader(stored(t, "audit.jsonl"))).Decode(&old)
	json.NewDecoder(strings.NewReader(added)).Decode(&latest)
	for key, value := range old {
		if !isKept || reflect.TypeOf(latest[key]) != reflect.TypeOf(value) || latest["version"] != old["version"] {
			t.Errorf("%s differs in the log:\n%s", key, read(t, audit))
		}
	}
}
