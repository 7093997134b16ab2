package scanning

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/scan/pack"
	"webmcpd/proxy/scan/report"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/sites/realapp"
)

var (
	allApps = flag.Bool("all-apps", false, "scan all four applications, not only DokuWiki")
	keep    = flag.String("keep", "", "folder in which to keep each application's pack")
)

func TestALoggedInScanChangesNothingAndKeepsTheLogin(t *testing.T) {
	t.Parallel()
	kinds, maxPages := []realapp.Kind{realapp.DokuWiki}, 25
	if *allApps {
		kinds, maxPages = append(kinds, realapp.MediaWiki, realapp.WordPress, realapp.Adminer), 100
	}
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			app, tab := realapp.Start(t, kind), browser.Open(t, browser.Fallback)
			app.Login(tab, app.URL)
			start, cookies := tab.URL(), cookiesOf(tab)
			before, locksBefore := app.Content(), locksOf(app)

			r := scanSite(t, start, policy.Default(), maxPages, cookies...)

			if changes := policyGuideCache.ReplaceAllString(realapp.Changes(before, app.Content()), ""); changes != "" {
				t.Errorf("the content changed:\n%s", changes)
			}
			if locks := locksOf(app); locks != locksBefore {
				t.Errorf("locks were %q, and are %q", locksBefore, locks)
			}
			if tab.Goto(start); !tab.Is(`!!document.querySelector("a[href*=logout i], #logout")`) {
				t.Error("the login has ended")
			}
			if len(r.Pages) < 8 || len(r.OwnTools()) < 3 || r.Score.With <= r.Score.Today {
				t.Errorf("read %v and found %d tools", r.Pages, len(r.OwnTools()))
			}
			t.Logf("%d pages, %d tools, score %d today and %d with webmcpd; %v", len(r.Pages), len(r.OwnTools()), r.Score.Today, r.Score.With, r.Areas)

			dir := t.TempDir()
			if *keep != "" {
				dir = filepath.Join(*keep, string(kind))
			}
			if err := pack.Write(dir, r, "repo"); err != nil {
				t.Fatal(err)
			}
			if *allApps {
				pinned, _ := policy.Load(filepath.Join(dir, "policy.yaml"))
				keepsItsTools(t, r, scanSite(t, start, pinned, maxPages, cookies...))
			}
			written, _ := os.ReadFile(filepath.Join(dir, "report.json"))
			for _, cookie := range cookies {
				if _, value, _ := strings.Cut(cookie, "="); len(value) > 8 && strings.Contains(string(written), value) {
					t.Errorf("the report shows %s", cookie)
				}
			}
		})
	}
}

// keepsItsTools lets options follow live data, and the budget fold a large form's fields into "values".
func keepsItsTools(t *testing.T, before, after *report.Report) {
	t.Helper()
	after.CompareWith(before)
	if len(after.Changes.Added)+len(after.Changes.Removed) > 0 || slices.ContainsFunc(after.Changes.Changed, func(change report.Change) bool {
		return slices.ContainsFunc(change.Differences, func(d string) bool {
			return strings.HasPrefix(d, "verdict") || strings.HasSuffix(d, " added") && d != "parameter values added"
		})
	}) {
		t.Errorf("the pack's policy changes the tools: %+v", after.Changes)
	}
}

// policyGuideCache is what WordPress notes for itself whenever an administrator views its privacy guide.
var policyGuideCache = regexp.MustCompile(`(?m)^\+ .*"_wp_suggested_.*\n?`)

func cookiesOf(tab *browser.Tab) []string {
	var jar struct {
		Cookies []struct{ Name, Value string }
	}
	tab.CDP("Network.getCookies", nil, &jar)
	var cookies []string
	for _, cookie := range jar.Cookies {
		cookies = append(cookies, cookie.Name+"="+cookie.Value)
	}
	return cookies
}

// locksOf lists what App.Content leaves out, but a scan must not make either.
func locksOf(app *realapp.App) string {
	var locks []string
	if app.Kind == realapp.WordPress {
		for _, row := range app.SQL("SELECT post_id FROM wp_postmeta WHERE meta_key = '_edit_lock' UNION ALL SELECT ID FROM wp_posts WHERE post_status = 'auto-draft'") {
			locks = append(locks, row[0])
		}
	}
	filepath.WalkDir(app.Dir, func(path string, _ fs.DirEntry, _ error) error {
		if strings.Contains(path, "/locks/") && strings.HasSuffix(path, ".lock") {
			locks = append(locks, path)
		}
		return nil
	})
	return strings.Join(locks, " ")
}
