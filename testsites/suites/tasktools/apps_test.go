//go:build realapps

package tasktools_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
	"webmcpd/testsites/suites/live"
)

// agentOn logs in through a proxy with this policy, and connects an MCP client at the home page.
func agentOn(t *testing.T, app *realapp.App, policy string) agent {
	site, tab := front.URL(t, app.URL, front.Policy(policy), withMCP(t)), browser.Open(t, browser.Fallback)
	app.Login(tab, site.URL)
	return pair(t, tab, site, app.HomePath())
}

// presetCalls holds the one call that does each of the practice tasks that a preset covers.
var presetCalls = []struct {
	task, tool string
	args       args
}{
	{"dokuwiki-ask", "search_wiki", args{"query": "restore"}},
	{"dokuwiki-append", "change_wiki_page", args{"page": "holidays", "add_line": "Carol is on call."}},
	{"dokuwiki-title", "change_wiki_settings", args{"title": "Ops Handbook"}},
	{"dokuwiki-user", "change_user", args{"login": "carol", "real_name": "Carol Jones"}},
	{"mediawiki-edit", "change_wiki_page", args{"page": "Backups", "old_text": "nightly", "new_text": "hourly", "summary": "new schedule"}},
	{"mediawiki-zone", "change_preferences", args{"time_zone": "Europe/Berlin"}},
	{"mediawiki-move", "move_wiki_page", args{"page": "Holidays", "new_title": "Public holidays", "leave_redirect": false}},
	{"wordpress-ask", "list_users", args{"search": "carol"}},
	{"wordpress-edit", "update_post", args{"post": "Holiday schedule", "content": "The office is closed on 24 December."}},
	{"wordpress-trash", "trash_post", args{"post": "New printer"}},
	{"wordpress-category", "add_category", args{"name": "Hardware", "parent": "Uncategorized"}},
	{"adminer-ask", "find_rows", args{"table": "customers", "text": "Zoë"}},
	{"adminer-edit", "update_row", args{"table": "customers", "row": "Ada Byron", "values": args{"plan": "enterprise"}}},
	{"adminer-delete", "delete_row", args{"table": "customers", "row": "Sam O'Neil"}},
	{"adminer-insert", "insert_row", args{"table": "customers", "values": args{"name": "Harbour Cafe", "email": "cafe@example.test", "plan": "team", "since": "2024-05-03"}}},
	{"redmine-ask", "read_issue", args{"words": "labels"}},
	{"redmine-create", "create_issue", args{"project": "Warehouse", "subject": "Dock door sticks", "tracker": "Bug", "priority": "High", "assignee": "Carol Ng"}},
	{"redmine-update", "update_issue", args{"words": "scanner", "status": "In Progress", "note": "New access point ordered"}},
	{"redmine-version", "add_version", args{"project": "Warehouse", "name": "Spring", "due_date": "2030-03-31"}},
	{"gitea-ask", "list_collaborators", args{"repository": "warehouse"}},
	{"gitea-issue", "create_issue", args{"repository": "warehouse", "title": "Forklift battery is weak", "labels": []string{"bug"}, "assignees": []string{"carol"}}},
	{"gitea-commit", "change_file", args{"repository": "warehouse", "file": "README.md", "add_line": "Open on weekdays."}},
	{"gitea-close", "close_issue", args{"issue": "pallets", "comment": "Ordered today"}},
	{"roundcube-ask", "read_mail", args{"mail": "Invoice 1042"}},
	{"roundcube-send", "send_mail", args{"to": []string{"dock@example.test"}, "subject": "Friday", "text": "We can take 40 pallets."}},
	{"roundcube-junk", "move_mail", args{"mail": "toner", "to_folder": "Junk"}},
	{"roundcube-contact", "add_contact", args{"first_name": "Sam", "last_name": "Ortiz", "email": "sam@example.test"}},
}

func TestPresetsDoEachTaskInOneCall(t *testing.T) {
	t.Parallel()
	for _, kind := range realapp.Kinds[:7] {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			app := realapp.Start(t, kind)
			agent := agentOn(t, app, "presets: "+string(kind))
			for _, call := range presetCalls {
				task := live.Practice[slices.IndexFunc(live.Practice, func(task live.Task) bool { return task.ID == call.task })]
				if task.Kind != kind {
					continue
				}
				agent.tab.Goto(agent.home)
				result, asked := agent.call(call.tool, call.args)
				isMissing := func(pattern string) bool { return !regexp.MustCompile("(?i)" + pattern).MatchString(result) }
				isDone := !slices.ContainsFunc(task.Answer, isMissing) && (task.Done == nil || task.Done(app))
				if !isDone || len(asked) != task.Writes || strings.Contains(result, `"isError"`) {
					t.Errorf("%s: done %v, asked %q, got %s", task.ID, isDone, asked, result)
				}
			}
		})
	}
}

// A job is done by hand and recorded. Its tool is then called with other values, which stored must find.
type job struct {
	kind   realapp.Kind
	start  string
	byHand func(operator)
	values []string
	stored func(*realapp.App) string
	want   string
}

func query(sql string) func(*realapp.App) string {
	return func(app *realapp.App) string { return fmt.Sprint(app.SQL(sql)) }
}

var jobs = []job{{
	kind: realapp.DokuWiki, start: "/doku.php",
	byHand: func(o operator) {
		o.follow("a[title=holidays]")
		o.follow("#dokuwiki__pagetools .edit a")
		o.Type("#wiki__text", " Ask Kim.")
		o.Fill("#edit__summary", "contact")
		o.follow("#edbtn__save")
	},
	values: []string{" Or ask Sam.", "second contact"},
	stored: func(app *realapp.App) string { return app.File("data/pages/holidays.txt") }, want: `(?s)checked on holidays.*Ask Kim\. Or ask Sam\.`,
}, {
	kind: realapp.MediaWiki, start: "/index.php/Backups",
	byHand: func(o operator) {
		o.follow("#ca-edit a")
		o.WaitFor(`document.querySelector('.wikiEditor-ui-toolbar')`)
		o.Fill("#wpTextbox1", "Daily.")
		o.Fill("#wpSummary", "first")
		o.follow("#wpSave")
	},
	values: []string{"Weekly.", "second"},
	stored: query(`SELECT CAST(old_text AS TEXT) FROM text ORDER BY old_id DESC LIMIT 1`), want: `Weekly\.`,
}, {
	kind: realapp.WordPress, start: "/wp-admin/edit.php",
	byHand: func(o operator) {
		o.follow("#post-5 a.row-title")
		o.Fill("#title", "Days off")
		o.follow("#publish")
	},
	values: []string{"New printer", "Old printer"},
	stored: query(`SELECT post_title FROM wp_posts WHERE ID IN (5, 6) ORDER BY ID`), want: `Days off.*Old printer`,
}, {
	kind: realapp.Adminer, start: "/?username=admin&db=site",
	byHand: func(o operator) {
		o.follow("#tables a.select")
		o.follow("#table tbody tr:first-child a.edit")
		o.Fill("[name='fields[email]']", "ada@new.test")
		o.follow("#form [value=Save]")
	},
	values: []string{"Zoë Müller", "zoe@new.test"},
	stored: query(`SELECT email FROM customers WHERE id < 3 ORDER BY id`), want: `ada@new\.test.*zoe@new\.test`,
}, {
	kind: realapp.Syncthing, start: "/",
	byHand: func(o operator) {
		// The drawer would cover the bar that the application fixes to the window.
		o.ClickInShadow(drawerTag, "Close")
		o.Click(".navbar .action-menu:last-child > a")
		o.Click(`[ng-click="showSettings()"]`)
		o.Fill("#DeviceName", "Shed")
		o.Click(`#settings [ng-click="saveSettings()"]`)
		o.WaitFor(`document.querySelector('.navbar-text').textContent.includes('Shed')`)
		o.ClickInShadow("webmcpd-inspector", "Recording…")
	},
	values: []string{"Attic"},
	stored: (*realapp.App).Content, want: `<device .*name="Attic"`,
}}

var paramLine = regexp.MustCompile(`(?m)^      (\w+): `)

func TestARecordedJobReplaysWithOtherValues(t *testing.T) {
	t.Parallel()
	for _, job := range jobs {
		t.Run(string(job.kind), func(t *testing.T) {
			t.Parallel()
			app := realapp.Start(t, job.kind)
			site, tab := front.URL(t, app.URL, withConsole), browser.Open(t, browser.Fallback)
			tab.Viewport(1600, 1000)
			app.Login(tab, site.URL)
			tab.Goto(site.URL + job.start)
			o := startRecording(t, tab)
			job.byHand(o)
			o.stop()
			o.enter("Tool name", "job")
			yaml := o.yaml()
			t.Log(yaml)
			o.saveImage(string(job.kind) + ".png")
			tab.Close()

			params, input := paramLine.FindAllStringSubmatch(yaml, -1), args{}
			if len(params) != len(job.values) {
				t.Fatalf("got %d parameters, want %d", len(params), len(job.values))
			}
			for i, param := range params {
				input[param[1]] = job.values[i]
			}
			agentOn(t, app, yaml).do("job", input, "done", 1)
			if got := job.stored(app); !regexp.MustCompile(job.want).MatchString(got) {
				t.Errorf("the application has %s, want %s", got, job.want)
			}
		})
	}
}
