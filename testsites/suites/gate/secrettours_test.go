//go:build realapps

package gate_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"webmcpd/testsites/sites/realapp"
)

// Notes of the kind that people keep in wikis and tickets.
const (
	noteKey   = "Zk4wT8pQ1nRv6YbX3mHs9LcD"
	noteToken = "c81e07d4a9b35f62e1d08c74b6a3f952"
	notes     = "The courier gave us a new key for the label printer:\n\n " + noteKey +
		"\n\nCOURIER_TOKEN=" + noteToken + "\n\nSee order 7F3K9Q2MX8 and commit 4be1a09c77d2e85f3a6b0c19d4e7f8a25b3c6d90."
)

// secretTours makes secrets in each application, and visits them and the pages that are full of ids.
var secretTours = map[realapp.Kind]func(*secretsSurvey){
	realapp.DokuWiki: func(s *secretsSurvey) {
		s.open("/doku.php?id=courier&do=edit")
		s.set("#wiki__text", notes)
		s.submit("#edbtn__save")
		s.inspect(noteKey, noteToken)
		s.open("/doku.php?id=courier&do=edit")
		s.inspect(append(s.values("#dw__editform [name=sectok]"), noteKey, noteToken)...)
		s.visit("/doku.php?id=wiki:syntax", "/doku.php?do=recent")
	},
	realapp.MediaWiki: func(s *secretsSurvey) {
		s.open("/index.php?title=Special:BotPasswords/Backups")
		s.submit("button[value=create]")
		s.inspect(regexp.MustCompile(`\b[0-9a-w]{32}\b`).FindString(s.tab.Text("#mw-content-text")))
		s.open("/index.php?title=Special:ResetTokens")
		s.inspect(regexp.MustCompile(`[0-9a-f]{40}`).FindString(s.tab.Text("#mw-content-text")))
		s.open("/index.php?title=Courier&action=edit")
		s.set("#wpTextbox1", notes)
		s.submit("#wpSave")
		s.inspect(noteKey, noteToken)
		s.visit("/index.php?title=Special:Version", "/index.php?title=Main_Page&action=info")
	},
	realapp.WordPress: func(s *secretsSurvey) {
		// Without HTTPS, application passwords must be turned on.
		plugins := filepath.Join(s.app.Dir, "wordpress/wp-content/mu-plugins")
		const plugin = "<?php add_filter('wp_is_application_passwords_available', '__return_true');"
		if err := errors.Join(os.MkdirAll(plugins, 0o755), os.WriteFile(filepath.Join(plugins, "passwords.php"), []byte(plugin), 0o644)); err != nil {
			s.Fatal(err)
		}
		s.open("/wp-admin/user-new.php")
		s.inspect(s.values("#pass1")...)
		s.open("/wp-admin/profile.php")
		s.set("#new_application_password_name", "Backups")
		s.tab.Click("#do_new_application_password")
		s.inspect(s.values(".application-password-display input")...)
	},
	realapp.Adminer: func(s *secretsSurvey) {
		s.app.SQL(`CREATE TABLE integrations (id INT PRIMARY KEY, uuid CHAR(36), client_id TEXT, api_key TEXT, totp_seed TEXT, order_ref TEXT)`)
		s.app.SQL(`INSERT INTO integrations SELECT seq, UUID(), LEFT(MD5(RAND()), 20), SHA1(RAND()), CONCAT(CONV(LEFT(MD5(RAND()), 15), 16, 32), CONV(LEFT(MD5(RAND()), 15), 16, 32)),
			CONCAT('SO', LEFT(UPPER(MD5(RAND())), 8), 'X1') FROM seq_1_to_3`)
		const secrets = "SELECT api_key, totp_seed FROM integrations"
		s.open("/?username=admin&db=site&select=integrations")
		s.inspect(s.column(secrets)...)
		s.open("/?username=admin&db=site&edit=integrations&where%5Bid%5D=1")
		s.inspect(s.column(secrets + " WHERE id = 1")...)
	},
	realapp.Redmine: func(s *secretsSurvey) {
		s.open("/my/api_key")
		s.inspect(s.values("#content pre")...)
		s.open("/projects/warehouse/issues")
		s.inspect(s.column("SELECT value FROM tokens WHERE action = 'feeds'")...)
		s.open("/settings?tab=mail_handler")
		s.tab.Click("#settings_mail_handler_api_enabled")
		s.tab.Click("#tab-content-mail_handler a[onclick*=randomKey]")
		s.inspect(s.values("#settings_mail_handler_api_key")...)
		s.open("/my/account")
		s.submit("a[href*='twofa/totp/activate']")
		s.inspect(s.values("#content code")...)
	},
	realapp.Gitea: func(s *secretsSurvey) {
		s.open("/user/settings/applications")
		s.set("#name", "Backups")
		s.tab.Eval(`document.querySelector('[name=scope-issue][value^=read], [name^=scope][value="read:issue"]').checked = true`, nil)
		s.submit("form[action$='/settings/applications'] button")
		s.inspect(s.values(".flash-info")...)
		s.set("#application-name", "Dock")
		s.set("#redirect-uris", "http://127.0.0.1/back")
		s.submit("form[action$='/oauth2'] button")
		s.inspect(s.values("#client-secret")...)
		s.open("/user/settings/security/two_factor/enroll")
		s.inspect(regexp.MustCompile(`[A-Z2-7]{32,}`).FindString(s.tab.Text("body")))
		s.open("/admin/warehouse/settings/hooks/gitea/new")
		s.set("#payload_url", "http://127.0.0.1/hook")
		s.set("[name=secret]", noteKey)
		s.set("[name=authorization_header]", "token "+noteToken)
		s.inspect(noteKey, noteToken)
		s.open("/admin/warehouse/settings/actions/runners")
		s.tab.Click(".ui.top.attached.header button")
		s.inspect(s.column("SELECT token FROM action_runner_token")...)
		s.visit("/admin/warehouse", "/admin/warehouse/commits/branch/shifts", "/admin/warehouse/pulls/4", "/admin/warehouse/branches")
		s.visit("/admin/warehouse/commit/"+s.column("SELECT commit_id FROM branch WHERE name = 'shifts'")[0], "/admin/warehouse/graph", "/")
	},
	realapp.Roundcube: func(s *secretsSurvey) {
		s.open("/?_task=mail&_mbox=INBOX&_uid=3&_action=show")
		s.inspect("482913", "Tr0ub4dor-77x", "9f8e7d6c5b4a39281706f5e4d3c2b1a0")
		s.open("/?_task=mail&_mbox=INBOX&_reply_uid=3&_action=compose")
		s.inspect("482913", "Tr0ub4dor-77x", "9f8e7d6c5b4a39281706f5e4d3c2b1a0")
	},
	realapp.Syncthing: func(s *secretsSurvey) {
		_, key, _ := strings.Cut(s.app.File("home/config.xml"), "<apikey>")
		key, _, _ = strings.Cut(key, "<")
		s.inspect(key)
		s.tab.Eval(`document.querySelector('[ng-click^="showSettings"]').click()`, nil)
		s.tab.WaitFor("document.querySelector('#settings.in')")
		s.inspect(key)
		s.open("/")
		s.tab.WaitFor("document.body.innerText.includes('Invoices')")
		s.tab.Eval(`document.querySelector('[ng-click^="showDeviceIdentification"]').click()`, nil)
		s.tab.WaitFor("document.querySelector('#idqr.in')")
		s.inspect(key)
	},
	realapp.NodeRED: func(s *secretsSurvey) {
		const value = "k9Xv2mQ7rT4wZp8Lc3Nd"
		s.tab.Eval(`RED.actions.invoke('core:show-export-dialog')`, nil)
		s.tab.Click("#red-ui-clipboard-dialog-export-rng-full")
		s.tab.Click("a[href='#red-ui-clipboard-dialog-export-tab-clipboard-json']")
		s.inspect(value)
		s.tab.Click("#red-ui-clipboard-dialog-cancel")
		s.tab.WaitFor("!document.querySelector('.ui-widget-overlay')")
		s.tab.Eval(`RED.actions.invoke('core:edit-flow')`, nil)
		const environmentTab = "document.querySelector('.red-ui-tray .red-ui-tab-link-button:has(.fa-list)')"
		s.tab.WaitFor(environmentTab)
		s.tab.Eval(environmentTab+".click()", nil)
		s.tab.WaitFor("document.querySelector('.node-input-env-name')?.offsetWidth")
		s.inspect(value)
	},
}
