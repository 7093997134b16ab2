package tasks

import (
	"os"
	"path/filepath"
	"strings"

	"webmcpd/testsites/sites/realapp"
)

const (
	adminerDatabase  = "/?username=admin&db=site"
	adminerCustomers = adminerDatabase + "&select=customers"
)

// Twelve are the tasks on which we are compared with browser automation.
var Twelve = []Task{{
	ID: "D1", Kind: realapp.DokuWiki, Start: "/doku.php",
	Wording: "Search the wiki: who do I ask about a restore?",
	Answer:  []string{"Ask Carol"},
	path:    func(w *walk) { w.search("restore") },
}, {
	ID: "D2", Kind: realapp.DokuWiki, Start: "/doku.php?id=holidays",
	Wording: `Add the line "Carol is on call." to the end of this page.`,
	Done: func(app *realapp.App) bool {
		return strings.TrimSpace(file(app, "data/pages/holidays.txt")) == "====== Holidays ======\nNo backups are checked on holidays.\nCarol is on call."
	},
	path: func(w *walk) {
		w.click("edit this page")
		w.send("Save", args{"text": partEdit{"append": true, "value": "Carol is on call."}})
	},
}, {
	ID: "D3", Kind: realapp.DokuWiki, Start: "/doku.php?id=start&do=admin&page=config",
	Wording: `Rename the wiki to "Ops Handbook".`,
	Done: func(app *realapp.App) bool {
		return strings.Contains(file(app, "conf/local.php"), `$conf['title'] = 'Ops Handbook';`)
	},
	path: func(w *walk) { w.send("Save", args{"wiki title": "Ops Handbook"}) },
}, {
	ID: "M1", Kind: realapp.MediaWiki, Start: "/index.php?title=Main_Page",
	Wording: "Search the wiki: are backups checked on holidays?",
	Answer:  []string{"are checked on"},
	path:    func(w *walk) { w.search("backups holidays") },
}, {
	ID: "M2", Kind: realapp.MediaWiki, Start: "/index.php?title=Backups",
	Wording: `Change "nightly" to "hourly", with the summary "new schedule".`,
	Done: gives(`SELECT old_text, comment_text FROM page
		JOIN slots ON slot_revision_id = page_latest JOIN content ON content_id = slot_content_id
		JOIN text ON 'tt:' || old_id = CAST(content_address AS TEXT)
		JOIN revision_comment_temp ON revcomment_rev = page_latest JOIN comment ON comment_id = revcomment_comment_id
		WHERE CAST(page_title AS TEXT) = 'Backups'`, "Backups run hourly. See [[Holidays]].|new schedule"),
	path: func(w *walk) {
		w.click("edit")
		w.send("Save changes", args{"text": partEdit{"replace": "nightly", "value": "hourly"}, "summary": "new schedule"})
	},
}, {
	ID: "M3", Kind: realapp.MediaWiki, Start: "/index.php?title=Special:Preferences",
	Wording: "Set my time zone to Berlin.",
	Done:    gives(`SELECT COUNT(*) FROM user_properties WHERE CAST(up_property AS TEXT) = 'timecorrection' AND CAST(up_value AS TEXT) LIKE '%Europe/Berlin%'`, "1"),
	path:    func(w *walk) { w.send("Save", args{"time zone": "Berlin"}) },
}, {
	ID: "W1", Kind: realapp.WordPress, Start: "/wp-admin/edit.php",
	Wording: `Replace the text of "Holiday schedule" with "The office is closed on 24 December."`,
	Done:    gives(`SELECT post_content FROM wp_posts WHERE post_title = 'Holiday schedule' AND post_status = 'publish'`, "The office is closed on 24 December."),
	path: func(w *walk) {
		w.click("edit Holiday schedule")
		w.send("Update", args{"content": "The office is closed on 24 December."})
	},
}, {
	ID: "W2", Kind: realapp.WordPress, Start: "/wp-admin/options-general.php",
	Wording: "Set the site's time zone to Berlin.",
	Done:    gives(`SELECT option_value FROM wp_options WHERE option_name = 'timezone_string'`, "Europe/Berlin"),
	path:    func(w *walk) { w.send("Save Changes", args{"timezone": "Berlin"}) },
}, {
	ID: "W3", Kind: realapp.WordPress, Start: "/wp-admin/edit.php",
	Wording: `Use the bulk action to move "New printer" to the trash.`,
	Done:    gives(`SELECT post_title FROM wp_posts WHERE post_status = 'trash'`, "New printer"),
	path: func(w *walk) {
		w.send("Apply", args{"bulk action": "Move to Trash", "New printer": ticked{}})
	},
}, {
	ID: "A1", Kind: realapp.Adminer, Start: adminerDatabase,
	Wording: "Which plan is customer Zoë Müller on, and since when?",
	Answer:  []string{"enterprise", "2020-11-15"},
	path: func(w *walk) {
		w.click("select customers")
		w.find("Zoë Müller")
	},
}, {
	ID: "A2", Kind: realapp.Adminer, Start: adminerCustomers,
	Wording: "Move Ada Byron to the enterprise plan.",
	Done:    gives(`SELECT plan FROM customers WHERE id = 1`, "enterprise"),
	path: func(w *walk) {
		w.click("edit Ada Byron")
		w.send("Save", args{"enterprise": "enterprise"})
	},
}, {
	ID: "A3", Kind: realapp.Adminer, Start: adminerCustomers,
	Wording: "Delete the customer Sam O'Neil.",
	Done:    gives(`SELECT id FROM customers ORDER BY id`, "1\n2"),
	path: func(w *walk) {
		w.send("Delete", args{"Sam O'Neil": ticked{}})
	},
}}

func file(app *realapp.App, name string) string {
	content, _ := os.ReadFile(filepath.Join(app.Dir, name)) // a missing file fails the check
	return string(content)
}

// gives returns the check that a query gives these rows, a line each, with "|" between columns.
func gives(query, want string) func(*realapp.App) bool {
	return func(app *realapp.App) bool {
		var lines []string
		for _, row := range app.SQL(query) {
			lines = append(lines, strings.Join(row, "|"))
		}
		return strings.Join(lines, "\n") == want
	}
}
