package scanning

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"webmcpd/proxy/scan/pack"
	"webmcpd/proxy/scan/report"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheCommand(t *testing.T) {
	t.Parallel()
	binary, shop, dir := front.Binary(t), httptest.NewServer(demo.New()), t.TempDir()
	defer shop.Close()
	scan := func(t *testing.T, args ...string) (string, string, bool) {
		return run(t, binary, append([]string{"scan", "--rate", "0"}, args...)...)
	}
	saved, policyFile := filepath.Join(dir, "report.json"), filepath.Join(dir, "policy.yaml")
	stdout, stderr, ok := scan(t, shop.URL, "--format", "json", "--pack", dir)
	r, err := report.Parse([]byte(stdout))
	if !ok || err != nil {
		t.Fatal(stderr, err)
	}

	t.Run("writes a policy that serves unedited", func(t *testing.T) {
		if _, stderr, ok := run(t, binary, "check", "--policy", policyFile); !ok {
			t.Fatal(stderr)
		}
		// A pin that took hold gives its name, whatever that is.
		site := front.Serve(t, demo.New(), front.Policy(strings.Replace(read(t, policyFile), "add_to_cart", "put_in_basket", 1)))
		tab := browser.Open(t, browser.Native)
		tab.Goto(site.URL + "/product?id=modem")
		tab.Tool("put_in_basket")
		tab.Navigation(func() {
			tab.Approve("navigating", "put_in_basket", map[string]any{"quantity": 2, "submit": "Add to cart"})
		})
		if writes := site.Writes(); len(writes) != 1 || writes[0].Form.Get("quantity") != "2" {
			t.Errorf("the shop received %v", writes)
		}
		if stdout, stderr, ok := scan(t, shop.URL, "--policy", policyFile, "--compare", saved, "--fail-on-change"); !ok {
			t.Error(stderr, stdout)
		}
	})

	t.Run("foretells the score behind the proxy", func(t *testing.T) {
		stdout, stderr, _ := scan(t, front.Serve(t, demo.New()).URL, "--format", "json")
		if behind, err := report.Parse([]byte(stdout)); err != nil || behind.Score.Today != r.Score.With || r.Score.With <= r.Score.Today {
			t.Errorf("foretold %v: %v %s %.600s", r.Score, err, stderr, stdout)
		}
	})

	t.Run("exports each tool once for evals", func(t *testing.T) {
		var file struct{ Tools []map[string]any }
		json.Unmarshal([]byte(read(t, dir, "evals-tools.json")), &file)
		var names []string
		for _, tool := range file.Tools {
			_, hasOutput := tool["outputSchema"]
			if name := tool["name"].(string); len(tool) == 4 && hasOutput && tool["inputSchema"] != nil && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if len(names) != len(r.Tools) {
			t.Errorf("exported %v of %d", names, len(r.Tools))
		}
	})

	t.Run("fits the brief to the owner's access", func(t *testing.T) {
		for access, want := range map[string]string{"none": "no access to the site's code", "cms": "screen by screen", "agency": "one ticket", "repo": "Mend these in the templates"} {
			dir := t.TempDir()
			if err := pack.Write(dir, r, access); err != nil || !strings.Contains(read(t, dir, "BRIEF.md"), want) {
				t.Errorf("%s: %v", access, err)
			}
		}
	})

	t.Run("knows the pages that the proxy would leave alone", func(t *testing.T) {
		locked := httptest.NewServer(front.Pages(map[string]string{"/": `<!doctype html><html amp><title>Fast</title><form><input name=q></form>`}))
		defer locked.Close()
		stdout, _, _ := scan(t, locked.URL, "--format", "json")
		if r, err := report.Parse([]byte(stdout)); err != nil || r.Score.With != r.Score.Today || !r.HasNotice("no-tools") {
			t.Error(err, stdout)
		}
	})

	t.Run("fails with one line that names the cause", func(t *testing.T) {
		closed := httptest.NewServer(nil)
		closed.Close()
		for want, args := range map[string][]string{
			"cannot reach":          {closed.URL},
			"with a scheme":         {"shop.example"},
			"not an HTML page":      {shop.URL + "/static/shop.css"},
			"below --min-score 99":  {shop.URL, "--min-score", "99"},
			"removed or changed":    {shop.URL, "--max-pages", "1", "--compare", saved, "--fail-on-change"},
			"--format must be":      {shop.URL, "--format", "pdf"},
			"--max-pages must be":   {shop.URL, "--max-pages", "0"},
			"--compare: not a":      {shop.URL, "--compare", policyFile},
			"--out:":                {shop.URL, "--out", filepath.Join(dir, "missing", "r.html")},
			"may have been edited":  {shop.URL, "--pack", dir},
			"may change something.": {shop.URL + "/logout", "--cookie", "a=b"},
		} {
			if _, stderr, ok := scan(t, args...); ok || !strings.Contains(stderr, want) || strings.Count(stderr, "\n") != 1 {
				t.Errorf("%v: want %q, got %q", args, want, stderr)
			}
		}
	})
}
