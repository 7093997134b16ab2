//go:build bench

package bench

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/testsites/sites/realapp"
)

// Each application is given a small and a large record with these marks, which the site replaces for every request.
const (
	smallID, largeID     = "90417", "90418"
	smallName, largeName = "Zorvane", "Quilmet"
	// markedWords stand in a record's text.
	markedWords = "Drovitch plamber"
)

// A tour says which of an application's pages are captured.
type tour struct {
	kind realapp.Kind
	// user and password name the login form's fields.
	user, password string
	// public and private pages are the same for every request, but for their tokens.
	public, private string
	// addRecords runs after the login, and records are then the pages that show and edit them.
	addRecords func(testing.TB, *visitor)
	records    string
}

var tours = []tour{
	{
		kind: realapp.DokuWiki, user: "u", password: "p",
		public: `/doku.php /doku.php?id=wiki:syntax /doku.php?do=search&q=wiki /doku.php?do=login`,
		private: `/doku.php?do=recent /doku.php?do=index /doku.php?do=media /doku.php?do=profile
			/doku.php?do=admin&page=usermanager /doku.php?do=admin&page=config`,
		addRecords: func(t testing.TB, v *visitor) {
			for name, paragraphs := range map[string]int{smallName: 3, largeName: 250} {
				v.submit(t, "/doku.php?do=edit&id="+strings.ToLower(name), "#dw__editform", url.Values{"wikitext": {prose(paragraphs)}, "do[save]": {"1"}})
			}
		},
		records: `/doku.php?id=zorvane /doku.php?id=quilmet /doku.php?id=zorvane&do=edit`,
	},
	{
		kind: realapp.MediaWiki, user: "wpName", password: "wpPassword",
		public: `/index.php?title=Main_Page /index.php?title=Special:CreateAccount /index.php?search=wiki&fulltext=1 /index.php?title=Special:RecentChanges`,
		private: `/index.php?title=Special:Preferences /index.php?title=Special:SpecialPages /index.php?title=Special:Log
			/index.php?title=Special:Block /index.php?title=Special:ListUsers /index.php?title=Special:Version`,
		addRecords: func(t testing.TB, v *visitor) {
			for name, paragraphs := range map[string]int{smallName: 3, largeName: 250} {
				v.submit(t, "/index.php?action=edit&title="+name, "#editform", url.Values{"wpTextbox1": {prose(paragraphs)}, "wpSave": {"1"}})
			}
		},
		records: `/index.php?title=Zorvane /index.php?title=Quilmet /index.php?title=Zorvane&action=edit`,
	},
	{
		kind: realapp.WordPress, user: "log", password: "pwd",
		public:  `/ /?s=hello /?cat=1 /wp-login.php`,
		private: `/wp-admin/edit.php /wp-admin/edit-comments.php /wp-admin/users.php /wp-admin/profile.php /wp-admin/options-general.php`,
		addRecords: func(_ testing.TB, v *visitor) {
			const post = `INSERT INTO wp_posts (ID, post_author, post_date, post_date_gmt, post_title, post_name, post_content, post_excerpt, to_ping, pinged,
				post_content_filtered) VALUES (%s, 1, '2024-05-01', '2024-05-01', '%s', LOWER('%[2]s'), '%s', '', '', '', '')`
			v.app.SQL(fmt.Sprintf(post, smallID, smallName, prose(3)))
			v.app.SQL(fmt.Sprintf(post, largeID, largeName, prose(200)))
			v.app.SQL(fmt.Sprintf(`UPDATE wp_comments SET comment_ID = %s, comment_author = '%s', comment_content = '%s'`, smallID, smallName, prose(1)))
		},
		records: `/?p=90417 /?p=90418 /wp-admin/comment.php?action=editcomment&c=90417`,
	},
	{
		kind: realapp.Adminer, user: "auth[username]", password: "auth[password]",
		public: `/`,
		private: `/?username=admin&db=site /?username=admin&db=site&sql= /?username=admin&db=site&create=
			/?username=admin&db=site&select=customers /?username=admin&db=information_schema&select=COLLATIONS`,
		addRecords: func(_ testing.TB, v *visitor) {
			const row = `INSERT INTO customers (id, name, email, notes) VALUES (%s, '%s', '%[2]s@example.test', '%s')`
			v.app.SQL(fmt.Sprintf(row, smallID, smallName, prose(1)))
			v.app.SQL(fmt.Sprintf(row, largeID, largeName, prose(120)))
		},
		records: `/?username=admin&db=site&edit=customers&where%5Bid%5D=90417 /?username=admin&db=site&edit=customers&where%5Bid%5D=90418`,
	},
	{
		kind: realapp.Redmine, user: "username", password: "password",
		private: `/ /issues /projects/warehouse/settings /my/account`,
		addRecords: func(_ testing.TB, v *visitor) {
			const issue = `UPDATE issues SET id = %s, root_id = %[1]s, subject = '%s', description = '%s' WHERE id = %d`
			v.app.SQL(fmt.Sprintf(issue, smallID, smallName, prose(2), 1))
			v.app.SQL(fmt.Sprintf(issue, largeID, largeName, prose(10), 2))
			for range 25 {
				v.app.SQL(fmt.Sprintf(`INSERT INTO journals (journalized_id, journalized_type, user_id, notes, created_on)
					VALUES (%s, 'Issue', 1, '%s', '2024-05-01 09:00:00')`, largeID, prose(2)))
			}
		},
		records: `/issues/90417 /issues/90418 /issues/90417/edit`,
	},
	{
		kind: realapp.Gitea, user: "user_name", password: "password",
		private: `/ /admin/warehouse /admin/warehouse/issues /user/settings`,
		addRecords: func(t testing.TB, v *visitor) {
			const issue = `UPDATE issue SET "index" = %s, name = '%s', content = '%s' WHERE "index" = %d`
			v.app.SQL(fmt.Sprintf(issue, smallID, smallName, prose(2), 1))
			v.app.SQL(fmt.Sprintf(issue, largeID, largeName, prose(10), 2))
			for range 6 {
				v.submit(t, "/admin/warehouse/issues/"+largeID, "#comment-form", url.Values{"content": {prose(2)}})
			}
		},
		records: `/admin/warehouse/issues/90417 /admin/warehouse/issues/90418`,
	},
	{
		kind: realapp.Roundcube, user: "_user", password: "_pass",
		public:  `/`,
		private: `/?_task=mail /?_task=addressbook`,
		addRecords: func(t testing.TB, v *visitor) {
			const mail = "From: %s <%[1]s@example.test>\nTo: admin@example.test\nSubject: %[1]s\nMessage-ID: <%s@example.test>\n\n%s\n"
			must(t, os.WriteFile(filepath.Join(v.app.Dir, "mail/new/8.seed"), fmt.Appendf(nil, mail, smallName, smallID, prose(2)), 0o666))
			must(t, os.WriteFile(filepath.Join(v.app.Dir, "mail/new/9.seed"), fmt.Appendf(nil, mail, largeName, largeID, prose(150)), 0o666))
		},
		records: `/?_task=mail&_mbox=INBOX&_action=show&_uid=5&_n=90417 /?_task=mail&_mbox=INBOX&_action=show&_uid=6&_n=90418`,
	},
	// These two make all their records' views in the browser, out of one page.
	{kind: realapp.Syncthing, records: `/?record=90417`},
	{kind: realapp.NodeRED, records: `/?record=90417`},
}
