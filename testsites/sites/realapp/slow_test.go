//go:build realapps

package realapp_test

import (
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func TestSlowApplicationsIgnoreLookingThroughTheProxy(t *testing.T) {
	for kind, looks := range map[realapp.Kind][]string{
		realapp.Redmine:   {"/projects/warehouse/issues", "/issues/1", "/my/account", "/my/page", "/settings"},
		realapp.Gitea:     {"/admin/warehouse", "/admin/warehouse/issues/1", "/user/settings", "/notifications"},
		realapp.Roundcube: {"/?_task=mail&_mbox=INBOX&_uid=1&_action=show", "/?_task=addressbook", "/?_task=settings"},
		realapp.Syncthing: {"/"},
		realapp.NodeRED:   {"/"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			app := realapp.Start(t, kind)
			site := front.URL(t, app.URL)
			tab := browser.Open(t, browser.Fallback)
			app.Login(tab, site.URL)
			before := app.Content()
			for _, path := range looks {
				tab.Goto(site.URL + path)
			}
			if changes := realapp.Changes(before, app.Content()); before == "" || changes != "" {
				t.Errorf("%d bytes of content; looking changed:\n%s", len(before), changes)
			}
		})
	}
}
