package gate_test

import (
	"fmt"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func TestADeclinedDraftIsNotAutosaved(t *testing.T) {
	t.Parallel()
	blog := realapp.Start(t, realapp.WordPress)
	blog.SQL("UPDATE wp_posts SET post_status = 'draft' WHERE ID = 1")
	stored := func() string {
		return fmt.Sprint(blog.SQL("SELECT post_title, post_content FROM wp_posts WHERE 1 IN (ID, post_parent)"))
	}
	site, tab := front.URL(t, blog.URL), browser.Open(t, browser.Native)
	blog.Login(tab, site.URL)
	// WordPress ignores a trigger while a heartbeat is under way.
	triggerUntil := func(condition string) { tab.WaitFor(condition + " || wp.autosave.server.triggerSave()") }
	edit := func() {
		tab.Goto(site.URL + "/wp-admin/post.php?post=1&action=edit")
		tab.WaitFor("tinymce.get('content')?.initialized && wp.autosave")
		// Until its first attempt to save, it may still take a change for the text that it began with.
		tab.Eval(`jQuery(document).one('heartbeat-send', () => window.sent = jQuery(document).one('heartbeat-tick', () => window.settled = true));
			wp.autosave.server.triggerSave()`, nil)
		triggerUntil("!!window.sent")
		tab.WaitFor("window.settled")
		tab.Eval("jQuery(document).one('before-autosave', () => window.fired = true); 0", nil)
	}
	edit()
	before := stored()

	title := tab.Find("add title")
	tab.Expect("filled", "set_field", args{"ref": title, "value": "Quarterly figures"})
	tab.Eval("jQuery(document).one('heartbeat-error', () => window.dropped = true); 0", nil)
	triggerUntil("window.fired")
	tab.Decline("activate_target", args{"ref": tab.Find("save draft")})
	tab.WaitFor("window.dropped")
	if after := stored(); after != before {
		t.Fatalf("the draft went from %s to %s", before, after)
	}

	// The same autosave does reach the database when a person made the change.
	tab.Goto(site.URL + "/wp-admin/edit.php")
	edit()
	before = stored()
	tab.Type("#title", " again")
	triggerUntil("window.fired")
	tab.WaitUntil("the autosave", func() bool { return stored() != before })
}
