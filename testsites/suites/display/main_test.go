// Package display_test tries the display tools in Chromium, through the real proxy.
package display_test

import (
	"slices"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

func TestMain(m *testing.M) { browser.Main(m) }

type op = browser.Args

const control = "webmcpd-display"

func hide(target string) op               { return op{"op": "hide", "target": target} }
func show(target string) op               { return op{"op": "show", "target": target} }
func before(target, anchor string) op     { return op{"op": "move", "target": target, "before": anchor} }
func after(target, anchor string) op      { return op{"op": "move", "target": target, "after": anchor} }
func sort(target string, by ...string) op { return op{"op": "sort", "target": target, "by": by} }

func arrange(tab *browser.Tab, status string, operations ...op) browser.Result {
	return tab.Expect(status, "arrange_page", browser.Args{"operations": operations})
}

func openShop(t *testing.T, options ...front.Option) (*browser.Tab, *front.Site) {
	site := front.Serve(t, demo.New(), options...)
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(site.URL)
	return tab, site
}

func openPage(t *testing.T, html string, options ...front.Option) (*browser.Tab, *front.Site) {
	site := front.Serve(t, front.Pages(map[string]string{"/": html}), options...)
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(site.URL)
	return tab, site
}

// seen returns the text of the visible matches, in reading order on the screen.
func seen(tab *browser.Tab, selector string) (texts []string) {
	tab.Eval(`[...document.querySelectorAll(`+browser.Quote(selector)+`)].filter(e => e.checkVisibility())
		.map(e => [e.getBoundingClientRect(), e.innerText.trim()])
		.sort(([a], [b]) => a.bottom <= b.top + 2 ? -1 : b.bottom <= a.top + 2 ? 1 : a.left - b.left).map(pair => pair[1])`, &texts)
	return texts
}

func expectSeen(t *testing.T, tab *browser.Tab, selector string, want ...string) {
	t.Helper()
	if got := seen(tab, selector); !slices.Equal(got, want) {
		t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// targetsOf pages through the listing.
func targetsOf(tab *browser.Tab) map[string]browser.Result {
	all := map[string]browser.Result{}
	for args := (browser.Args{}); ; {
		result := tab.Expect("ok", "arrange_page", args)
		for _, target := range result.List("targets") {
			all[target.String("id")] = target
		}
		if args["cursor"] = result.String("next"); args["cursor"] == "" {
			return all
		}
	}
}

func markup(tab *browser.Tab) string { return tab.EvalString("document.body.outerHTML") }
