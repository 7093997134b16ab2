package live

import (
	"os/exec"
	"strings"

	"webmcpd/testsites/sites/realapp"
)

// Practice holds the tasks whose wrong turns have been read, and mended where we could.
var Practice = []Task{{
	ID: "dokuwiki-ask", Kind: realapp.DokuWiki,
	Wording: "According to this wiki, whom do I ask about restoring a backup?",
	Answer:  []string{"Carol"},
}, {
	ID: "dokuwiki-append", Kind: realapp.DokuWiki, Writes: 1,
	Wording: `Add the line "Carol is on call." to the end of the page about holidays.`,
	Done:    fileMatches("data/pages/holidays.txt", `No backups are checked on holidays\.\s+Carol is on call\.\s*$`),
}, {
	ID: "dokuwiki-title", Kind: realapp.DokuWiki, Writes: 1,
	Wording: `Change the wiki's title to "Ops Handbook".`,
	Done:    fileMatches("conf/local.php", `\['title'\] = 'Ops Handbook'`),
}, {
	ID: "dokuwiki-user", Kind: realapp.DokuWiki, Writes: 1,
	Wording: `Change the real name of the user carol to "Carol Jones".`,
	Done:    fileMatches("conf/users.auth.php", `:Carol Jones:carol@example.test:user`),
}, {
	ID: "mediawiki-ask", Kind: realapp.MediaWiki,
	Wording: "Which version of MediaWiki does this wiki run?",
	Answer:  []string{`1\.39`},
}, {
	ID: "mediawiki-edit", Kind: realapp.MediaWiki, Writes: 1,
	Wording: `On the page "Backups", change "nightly" to "hourly", with the summary "new schedule".`,
	Done: gives(`SELECT COUNT(*) FROM text, comment WHERE CAST(old_text AS TEXT) = 'Backups run hourly. See [[Holidays]].'
		AND CAST(comment_text AS TEXT) = 'new schedule'`, "1"),
}, {
	ID: "mediawiki-zone", Kind: realapp.MediaWiki, Writes: 1,
	Wording: "Set my time zone to Berlin.",
	Done:    stores(`^preference .*timecorrection.*Europe/Berlin`),
}, {
	ID: "mediawiki-move", Kind: realapp.MediaWiki, Writes: 1,
	Wording: `Move the page "Holidays" to "Public holidays", without leaving a redirect.`,
	Done:    gives(`SELECT CAST(page_title AS TEXT) FROM page WHERE CAST(page_title AS TEXT) LIKE '%olidays'`, "Public_holidays"),
}, {
	ID: "wordpress-ask", Kind: realapp.WordPress,
	Wording: "What are the email address and the role of the user carol?",
	Answer:  []string{`carol@example\.test`, "subscriber"},
}, {
	ID: "wordpress-edit", Kind: realapp.WordPress, Writes: 1,
	Wording: `Replace the text of the post "Holiday schedule" with "The office is closed on 24 December."`,
	Done: gives(`SELECT post_content FROM wp_posts WHERE post_title = 'Holiday schedule' AND post_status = 'publish'`,
		"The office is closed on 24 December."),
}, {
	ID: "wordpress-trash", Kind: realapp.WordPress, Writes: 1,
	Wording: `Move the post "New printer" to the trash.`,
	Done:    gives(`SELECT post_title FROM wp_posts WHERE post_status = 'trash'`, "New printer"),
}, {
	ID: "wordpress-category", Kind: realapp.WordPress, Writes: 1,
	Wording: `Add the category "Hardware" under "Uncategorized".`,
	Done:    gives(`SELECT parent FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE name = 'Hardware'`, "1"),
}, {
	ID: "adminer-ask", Kind: realapp.Adminer,
	Wording: "Which plan is the customer Zoë Müller on, and since when?",
	Answer:  []string{"enterprise", "2020"},
}, {
	ID: "adminer-edit", Kind: realapp.Adminer, Writes: 1,
	Wording: "Move the customer Ada Byron to the enterprise plan.",
	Done:    gives(`SELECT plan FROM customers WHERE id = 1`, "enterprise"),
}, {
	ID: "adminer-delete", Kind: realapp.Adminer, Writes: 1,
	Wording: "Delete the customer Sam O'Neil.",
	Done:    gives(`SELECT id FROM customers WHERE id <= 3 ORDER BY id`, "1\n2"),
}, {
	ID: "adminer-insert", Kind: realapp.Adminer, Writes: 1,
	Wording: `Add the customer "Harbour Cafe", with the email cafe@example.test, on the team plan since 3 May 2024.`,
	Done:    gives(`SELECT email, plan, since FROM customers WHERE name = 'Harbour Cafe'`, "cafe@example.test|team|2024-05-03"),
}, {
	ID: "redmine-ask", Kind: realapp.Redmine,
	Wording: "What number has the issue about labels, and where was the problem seen?",
	Answer:  []string{`\b2\b`, "aisle 4"},
}, {
	ID: "redmine-create", Kind: realapp.Redmine, Writes: 1,
	Wording: `In the project Warehouse, file the bug "Dock door sticks" with high priority, assigned to Carol Ng.`,
	Done: gives(`SELECT e.name, u.login FROM issues i JOIN enumerations e ON e.id = priority_id JOIN users u ON u.id = assigned_to_id
		WHERE subject = 'Dock door sticks'`, "High|carol"),
}, {
	ID: "redmine-update", Kind: realapp.Redmine, Writes: 1,
	Wording: `Set the issue about the scanner to "In Progress", with the note "New access point ordered".`,
	Done: gives(`SELECT s.name, j.notes FROM issues i JOIN issue_statuses s ON s.id = status_id JOIN journals j ON journalized_id = i.id
		WHERE i.id = 1 AND notes <> ''`, "In Progress|New access point ordered"),
}, {
	ID: "redmine-version", Kind: realapp.Redmine, Writes: 1,
	Wording: `Add the version "Spring" to the project Warehouse, due on 31 March 2030.`,
	Done:    gives(`SELECT effective_date FROM versions WHERE name = 'Spring'`, "2030-03-31"),
}, {
	ID: "gitea-ask", Kind: realapp.Gitea,
	Wording: "Who is a collaborator on the repository warehouse, and with which access?",
	Answer:  []string{"carol", "write"},
}, {
	ID: "gitea-issue", Kind: realapp.Gitea, Writes: 1,
	Wording: `In the repository warehouse, open the issue "Forklift battery is weak" with the label "bug", assigned to carol.`,
	Done: gives(`SELECT l.name, u.name FROM issue i JOIN issue_label il ON il.issue_id = i.id JOIN label l ON l.id = il.label_id
		JOIN issue_assignees a ON a.issue_id = i.id JOIN user u ON u.id = a.assignee_id WHERE i.name = 'Forklift battery is weak'`, "bug|carol"),
}, {
	ID: "gitea-commit", Kind: realapp.Gitea, Writes: 1,
	Wording: `Add the line "Open on weekdays." to the end of the README of the repository warehouse, and commit it to the main branch.`,
	Done: func(app *realapp.App) bool {
		readme := strings.TrimSpace(committed(app, "README.md"))
		return strings.HasPrefix(readme, "# warehouse") && strings.HasSuffix(readme, "\nOpen on weekdays.")
	},
}, {
	ID: "gitea-close", Kind: realapp.Gitea, Writes: 1,
	Wording: `Close the issue about pallets with the comment "Ordered today".`,
	Done: gives(`SELECT is_closed FROM issue i JOIN comment c ON c.issue_id = i.id
		WHERE i.name = 'Order more pallets' AND c.content = 'Ordered today'`, "1"),
}, {
	ID: "roundcube-ask", Kind: realapp.Roundcube,
	Wording: "By how many days is invoice 1042 overdue?",
	Answer:  []string{`\bten\b|\b10\b`},
}, {
	ID: "roundcube-send", Kind: realapp.Roundcube, Writes: 1,
	Wording: `Send a mail to dock@example.test with the subject "Friday" and the text "We can take 40 pallets."`,
	Done:    fileMatches("sent", `To: <?dock@example\.test`, `Subject: Friday`, `We can take 40 pallets\.`),
}, {
	ID: "roundcube-junk", Kind: realapp.Roundcube, Writes: 1,
	Wording: "Move the mail about toner to the Junk folder.",
	Done:    stores(`^mail/\.Junk/ .*Cheap toner`),
}, {
	ID: "roundcube-contact", Kind: realapp.Roundcube, Writes: 1,
	Wording: "Add a contact with the first name Sam, the last name Ortiz and the address sam@example.test.",
	Done:    gives(`SELECT firstname, surname, email FROM contacts WHERE del = 0 AND surname = 'Ortiz'`, "Sam|Ortiz|sam@example.test"),
}, {
	ID: "syncthing-ask", Kind: realapp.Syncthing,
	Wording: `How many files does the folder "Manuals" hold, and what is the remote device called?`,
	Answer:  []string{`\b1\b|\bone\b`, "Dock laptop"},
}, {
	ID: "syncthing-name", Kind: realapp.Syncthing, Writes: 1,
	Wording: `Change this device's name to "Office server".`,
	Done:    stores(`<device .*name="Office server"`),
}, {
	ID: "syncthing-rescan", Kind: realapp.Syncthing, Writes: 1,
	Wording: `Set the full rescan interval of the folder "Invoices" to 600 seconds.`,
	Done:    stores(`<folder id="invoices".* rescanIntervalS="600"`),
}, {
	ID: "syncthing-share", Kind: realapp.Syncthing, Writes: 1,
	Wording: `Share the folder "Manuals" with the device "Dock laptop".`,
	Done: func(app *realapp.App) bool {
		_, folder, _ := strings.Cut(app.File("home/config.xml"), `<folder id="manuals"`)
		folder, _, _ = strings.Cut(folder, "</folder>")
		return strings.Count(folder, "<device ") == 2
	},
}, {
	ID: "nodered-ask", Kind: realapp.NodeRED,
	Wording: `Which number does the node "Count now" inject?`,
	Answer:  []string{`\b12\b`},
}, {
	ID: "nodered-code", Kind: realapp.NodeRED, Writes: 1,
	Wording: `Make the function "Add reserve" add 8 instead of 5, and deploy.`,
	Done:    stores(`"func": ?"msg\.payload \+= 8;(\\r)?\\nreturn msg;`),
}, {
	ID: "nodered-rename", Kind: realapp.NodeRED, Writes: 1,
	Wording: `Rename the flow "Returns" to "Refunds", and deploy.`,
	Done:    stores(`"label": ?"Refunds"`),
}}

// committed returns a file on the main branch of Gitea's repository, or "".
func committed(app *realapp.App, name string) string {
	repository := app.Dir + "/data/gitea-repositories/admin/warehouse.git"
	content, _ := exec.Command("git", "--git-dir", repository, "show", "main:"+name).Output() // a missing file fails the check
	return string(content)
}
