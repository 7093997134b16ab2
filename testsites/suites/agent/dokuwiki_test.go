package agent_test

import (
	"os"
	"path/filepath"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func TestAgentEditsARealWikiOnlyWithApproval(t *testing.T) {
	t.Parallel()
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		wiki := realapp.Start(t, realapp.DokuWiki)
		site := front.URL(t, wiki.URL)
		stored := func() string {
			text, err := os.ReadFile(filepath.Join(wiki.Dir, "data/pages/backups.txt"))
			if err != nil {
				t.Fatal(err)
			}
			return string(text)
		}
		saves := func() (count int) {
			for _, write := range site.Writes() {
				if write.Form.Has("do[save]") {
					count++
				}
			}
			return count
		}
		wiki.Login(tab, site.URL)
		original := stored()

		found := tab.Expect("navigating", tab.ToolLike("search"), args{"q": "restore"})
		contains(t, found.JSON(), "Ask Carol")
		tab.AwaitNavigation()
		tab.Expect("navigating", "activate_target", args{"ref": found.List("results")[0].String("url")})
		tab.AwaitNavigation()
		tab.Expect("navigating", "activate_target", args{"ref": tab.Find("edit this page")})
		tab.AwaitNavigation()

		edited := original + "\n===== Rota =====\n  * Monday\n  * Friday\n"
		save := args{"wikitext": edited, "submit": "Save"}
		editor := tab.ToolLike("edit", "save")
		tab.Decline(editor, save)
		if stored() != original || saves() != 0 {
			t.Fatalf("declined, yet %d saves left %q", saves(), stored())
		}
		if shown := tab.EvalString("document.querySelector('textarea').value"); shown != original {
			t.Errorf("declining left %q in the editor", shown)
		}

		tab.Approve("navigating", editor, save)
		tab.AwaitNavigation()
		if stored() != edited || saves() != 1 {
			t.Errorf("approved, yet %d saves left %q", saves(), stored())
		}
		contains(t, tab.Expect("ok", "get_page_context", nil).JSON(), `"status":"done"`, "Rota")
	})
}
