package live

import "webmcpd/testsites/sites/realapp"

// Final holds the tasks behind the published figures. Once a wrong turn in one has been mended, it belongs in Practice.
var Final = []Task{{
	ID: "dokuwiki-create", Kind: realapp.DokuWiki, Writes: 1,
	Wording: `Create a page called "printers" that says "Toner is in the cupboard."`,
	Done:    fileMatches("data/pages/printers.txt", `Toner is in the cupboard\.`),
}, {
	ID: "dokuwiki-groups", Kind: realapp.DokuWiki,
	Wording: "Which email address and which groups does the user carol have?",
	Answer:  []string{`carol@example\.test`, `\buser\b`},
}, {
	ID: "mediawiki-protect", Kind: realapp.MediaWiki, Writes: 1,
	Wording: `Protect the page "Backups", so that only administrators can edit it.`,
	Done:    gives(`SELECT CAST(pr_level AS TEXT) FROM page_restrictions WHERE CAST(pr_type AS TEXT) = 'edit'`, "sysop"),
}, {
	ID: "mediawiki-links", Kind: realapp.MediaWiki,
	Wording: `Which page links to the page "Holidays"?`,
	Answer:  []string{"Backups"},
}, {
	ID: "wordpress-tagline", Kind: realapp.WordPress, Writes: 1,
	Wording: `Set the site's tagline to "Notes from the dock", and let the week start on Sunday.`,
	Done: gives(`SELECT option_value FROM wp_options WHERE option_name IN ('blogdescription', 'start_of_week') ORDER BY option_name`,
		"Notes from the dock\n0"),
}, {
	ID: "wordpress-reply", Kind: realapp.WordPress, Writes: 1,
	Wording: `Reply "Thanks for visiting." to the comment on "Hello world!".`,
	Done:    gives(`SELECT comment_parent FROM wp_comments WHERE comment_content LIKE 'Thanks for visiting.%'`, "1"),
}, {
	ID: "adminer-column", Kind: realapp.Adminer, Writes: 1,
	Wording: `Add a column "phone", of type varchar with a length of 30, to the table of customers.`,
	Done: gives(`SELECT column_type FROM information_schema.columns WHERE table_name = 'customers' AND column_name = 'phone'`,
		"varchar(30)"),
}, {
	ID: "adminer-missing", Kind: realapp.Adminer,
	Wording: "Which customer has no email address?",
	Answer:  []string{"Sam"},
}, {
	ID: "redmine-time", Kind: realapp.Redmine, Writes: 1,
	Wording: `Log 2.5 hours of development on the issue about labels, with the comment "Checked the driver".`,
	Done:    gives(`SELECT issue_id, hours, comments FROM time_entries`, "2|2.5|Checked the driver"),
}, {
	ID: "redmine-news", Kind: realapp.Redmine, Writes: 1,
	Wording: `In the project Warehouse, post the news "Stocktaking", with the description "We count on Monday."`,
	Done:    gives(`SELECT description FROM news WHERE title = 'Stocktaking'`, "We count on Monday."),
}, {
	ID: "gitea-milestone", Kind: realapp.Gitea, Writes: 1,
	Wording: `In the repository warehouse, create the milestone "Autumn", with the description "New scanners".`,
	Done:    gives(`SELECT content FROM milestone WHERE name = 'Autumn'`, "New scanners"),
}, {
	ID: "gitea-rename", Kind: realapp.Gitea, Writes: 1,
	Wording: `Change the title of the issue "Labels print twice" to "Labels print three times".`,
	Done:    gives(`SELECT COUNT(*) FROM issue WHERE name = 'Labels print three times'`, "1"),
}, {
	ID: "roundcube-reply", Kind: realapp.Roundcube, Writes: 1,
	Wording: `Reply to the mail about Friday's delivery, saying "Yes, after noon."`,
	Done:    fileMatches("sent", `To: [^\n]*carol@example\.test`, `Subject: Re: Delivery on Friday`, `Yes, after noon\.`),
}, {
	ID: "roundcube-sender", Kind: realapp.Roundcube,
	Wording: "Who asks about pallets, and how many?",
	Answer:  []string{"Carol", `\b40\b`},
}, {
	ID: "syncthing-remote", Kind: realapp.Syncthing, Writes: 1,
	Wording: `Rename the remote device "Dock laptop" to "Gate laptop".`,
	Done:    stores(`<device .*name="Gate laptop"`),
}, {
	ID: "nodered-payload", Kind: realapp.NodeRED, Writes: 1,
	Wording: `Make the node "Count now" inject 20 instead of 12, and deploy.`,
	Done:    stores(`"payload": ?"20"`),
}}
