//go:build realapps

package display_test

import (
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func TestRealApplications(t *testing.T) {
	for _, c := range []struct {
		kind realapp.Kind
		// The last page has a list, whose titles the selector matches.
		pages  []string
		titles string
	}{
		{realapp.DokuWiki, []string{"/doku.php", "/doku.php?id=holidays&do=edit", "/doku.php?do=search&q=backups"}, ".search_results dt .wikilink1"},
		{realapp.MediaWiki, []string{"/index.php?title=Main_Page", "/index.php?title=Special:Preferences", "/index.php?title=Special:NewPages"}, ".mw-newpages-pagename"},
		{realapp.WordPress, []string{"/", "/wp-admin/options-general.php", "/wp-admin/edit.php"}, ".row-title"},
		{realapp.Adminer, []string{"/?username=admin&db=site", "/?username=admin&db=site&select=customers"}, `td[id$="[name]"]`},
	} {
		t.Run(string(c.kind), func(t *testing.T) {
			app := realapp.Start(t, c.kind)
			site, tab := front.URL(t, app.URL, front.Policy("inspector: false")), browser.Open(t, browser.Fallback)
			tab.Viewport(1280, 800)
			app.Login(tab, site.URL)
			for _, path := range c.pages {
				tab.Goto(site.URL + path)
				checkAccessible(t, tab)
			}
			want := seen(tab, c.titles)
			slices.SortFunc(want, func(a, b string) int { return strings.Compare(strings.ToLower(b), strings.ToLower(a)) })
			if len(want) < 2 {
				t.Errorf("the page lists %q", want)
			}
			list := tab.Expect("ok", "arrange_page", nil).List("targets")[0].String("id")
			t.Log(tab.Expect("ok", "arrange_page", nil).Strings("ids"))
			arrange(tab, "done", sort(list, "-title"))
			expectSeen(t, tab, c.titles, want...)
		})
	}
}
