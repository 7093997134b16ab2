package tasks

import (
	"strings"

	"webmcpd/testsites/sites/realapp"
)

// More are further tasks, on pages that the twelve do not visit. They may follow them on the same instance.
var More = []Task{{
	ID: "D4", Kind: realapp.DokuWiki, Start: "/doku.php?id=start&do=admin&page=usermanager",
	Wording: `Change the real name of the user carol to "Carol Jones".`,
	Done: func(app *realapp.App) bool {
		return strings.Contains(file(app, "conf/users.auth.php"), ":Carol Jones:carol@example.test:user")
	},
	path: func(w *walk) {
		w.click("edit user carol")
		w.send("Save Changes", args{"real name": "Carol Jones"})
	},
}, {
	ID: "M4", Kind: realapp.MediaWiki, Start: "/index.php?title=Holidays",
	Wording: `Move this page to "Public holidays", without leaving a redirect.`,
	Done:    gives(`SELECT CAST(page_title AS TEXT) FROM page WHERE CAST(page_title AS TEXT) LIKE '%olidays'`, "Public_holidays"),
	path: func(w *walk) {
		w.click("move")
		w.send("Move page", args{"new title": "Public holidays", "redirect": false})
	},
}, {
	ID: "W4", Kind: realapp.WordPress, Start: "/wp-admin/edit-tags.php?taxonomy=category",
	Wording: `Add the category "Hardware" under "Uncategorized".`,
	Done:    gives(`SELECT parent FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE name = 'Hardware'`, "1"),
	path: func(w *walk) {
		w.send("Add New Category", args{"name": "Hardware", "parent": "Uncategorized"})
	},
}, {
	ID: "W5", Kind: realapp.WordPress, Start: "/wp-admin/users.php",
	Wording: "Make carol an editor.",
	Done:    gives(`SELECT meta_value FROM wp_usermeta WHERE user_id = 2 AND meta_key = 'wp_capabilities'`, `a:1:{s:6:"editor";b:1;}`),
	path:    func(w *walk) { w.send("Change", args{"change role": "Editor", "carol": ticked{}}) },
}, {
	ID: "W6", Kind: realapp.WordPress, Start: "/wp-admin/edit-comments.php",
	Wording: `Unapprove the comment on "Hello world!".`,
	Done:    gives(`SELECT comment_approved FROM wp_comments`, "0"),
	path:    func(w *walk) { w.confirm(w.click("unapprove comment Hello world")) },
}, {
	ID: "A4", Kind: realapp.Adminer, Start: adminerDatabase + "&table=customers",
	Wording: "Add an index on the customers' email.",
	Done:    gives(`SELECT COUNT(*) FROM information_schema.statistics WHERE table_name = 'customers' AND column_name = 'email'`, "1"),
	path: func(w *walk) {
		w.click("alter indexes")
		w.send("Save", args{"index type row 2": "INDEX", "columns row 2": "email"})
	},
}}
