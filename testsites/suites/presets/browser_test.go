//go:build presets

package presets_test

import (
	"slices"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
	"webmcpd/testsites/suites/tasks"
)

func TestMain(m *testing.M) { browser.Main(m) }

// session is a tab that is logged in to an application through the proxy.
type session struct {
	*browser.Tab
	t    *testing.T
	app  *realapp.App
	site *front.Site
}

func enter(t *testing.T, app *realapp.App, options ...front.Option) session {
	t.Helper()
	s := session{browser.Open(t, browser.Native), t, app, front.URL(t, app.URL, options...)}
	app.Login(s.Tab, s.site.URL)
	return s
}

func presetOf(kind realapp.Kind) front.Option { return front.Policy("presets: " + string(kind)) }

// solve walks the application's tasks, and returns the number of calls that each took.
func (s session) solve() (calls []int) {
	for _, task := range tasks.On(s.app.Kind, tasks.Twelve) {
		s.Goto(s.site.URL + task.Start)
		calls = append(calls, len(task.Run(s.t, s.app, tasks.InTab(s.Tab)).Calls))
	}
	return calls
}

// wantListed opens a page and checks that the budget left room for these tools.
func (s session) wantListed(path string, names ...string) {
	s.t.Helper()
	s.Goto(s.site.URL + path)
	s.Call("get_page_context", nil)
	if listed := s.ToolNames(); slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(listed, name) }) {
		s.t.Fatalf("%s lists %v, want %v", path, listed, names)
	}
}

func (s session) wantRead(name string, input args, want string) {
	s.t.Helper()
	if got := s.Expect("ok", name, input).JSON(); !strings.Contains(got, want) {
		s.t.Errorf("%s gave %s, want %s", name, got, want)
	}
}

// wantWrite calls a tool with approval, and then asks the database.
func (s session) wantWrite(name string, input args, query, want string) {
	s.t.Helper()
	s.Approve("navigating", name, input)
	s.AwaitNavigation()
	if got := s.app.SQL(query); len(got) != 1 || got[0][0] != want {
		s.t.Errorf("after %s the database has %v, want %s", name, got, want)
	}
}

func TestWordPressInABrowser(t *testing.T) {
	without := enter(t, realapp.Start(t, realapp.WordPress)).solve()
	s := enter(t, realapp.Start(t, realapp.WordPress), presetOf(realapp.WordPress))
	with := s.solve()
	t.Logf("calls for W1 to W3: %v without the preset, %v with it", without, with)
	saved := 0
	for i := range with {
		if saved += without[i] - with[i]; with[i] > without[i] {
			t.Errorf("W%d takes more calls with the preset", i+1)
		}
	}
	if saved <= 0 {
		t.Error("the preset saves no call")
	}
	s.wantListed("/wp-admin/index.php", "list_posts", "list_pages")
	s.wantRead("list_posts", args{"status": "trash"}, "New printer")
	s.wantRead("list_pages", nil, "Privacy Policy")
	s.wantListed("/?p=5", "find_published_posts", "post_comment")
	s.wantRead("find_published_posts", args{"query": "holiday"}, "closed on 24 December")
	s.wantWrite("post_comment", args{"comment": "Noted.", "submit": "Post Comment"}, `SELECT comment_content FROM wp_comments WHERE comment_post_ID = 5`, "Noted.")
	s.wantListed("/wp-admin/edit-comments.php?p=5", "moderate_comments")
	comments := s.Tool("moderate_comments").InputSchema.Object("properties").Object("comments")
	var chosen any = true
	if comments.String("type") == "array" {
		chosen = comments.Object("items").Strings("enum")
	}
	s.wantWrite("moderate_comments", args{"comments": chosen, "action": "Mark as spam", "submit": "Apply"},
		`SELECT comment_approved FROM wp_comments WHERE comment_post_ID = 5`, "spam")
}

func TestDokuWikiInABrowser(t *testing.T) {
	s := enter(t, realapp.Start(t, realapp.DokuWiki), presetOf(realapp.DokuWiki))
	s.wantListed("/doku.php?id=holidays&do=edit", "edit_page")
	s.wantListed("/doku.php?do=admin&page=config", "save_wiki_settings")
	s.wantListed("/doku.php", "search_wiki", "list_wiki_pages")
	s.wantRead("search_wiki", args{"query": "restore"}, "Ask Carol")
	s.wantRead("list_wiki_pages", nil, "holidays")
	t.Log("calls:", s.solve())
}

func TestMediaWikiInABrowser(t *testing.T) {
	s := enter(t, realapp.Start(t, realapp.MediaWiki), presetOf(realapp.MediaWiki))
	s.wantListed("/index.php?title=Special:Preferences", "save_preferences")
	s.wantListed("/index.php?title=Backups&action=edit", "edit_page")
	s.Expect("navigating", "edit_page", args{"submit": "Show preview"})
	s.AwaitNavigation()
	s.wantListed("/index.php/Backups", "search_wiki", "list_recent_changes")
	s.wantRead("search_wiki", args{"query": "checked"}, "are checked on holidays")
	t.Log("calls:", s.solve())
	s.wantListed("/index.php/Backups")
	s.wantRead("list_recent_changes", args{"user": "Admin"}, "new schedule")
}

func TestAdminerInABrowser(t *testing.T) {
	s := enter(t, realapp.Start(t, realapp.Adminer), presetOf(realapp.Adminer))
	s.wantListed("/?username=admin&db=site&edit=customers&where%5Bid%5D=1", "edit_row")
	s.wantListed("/?username=admin&db=site", "list_tables", "describe_table", "find_rows")
	s.wantRead("list_tables", nil, "customers")
	s.wantRead("describe_table", args{"table": "customers"}, "since")
	s.wantRead("find_rows", args{"table": "customers", "text": "Zoë"}, "2020-11-15")
	t.Log("calls:", s.solve())
	s.wantListed("/?username=admin&db=site&sql=", "run_sql")
	s.wantWrite("run_sql", args{"sql": "UPDATE customers SET since = '2001-02-03' WHERE id = 1", "submit": "Execute"},
		`SELECT since FROM customers WHERE id = 1`, "2001-02-03")
}

// The owner logs in and looks around, with no preset too, and saves to no effect.
func TestSimulationInABrowser(t *testing.T) {
	for kind, tour := range map[realapp.Kind]struct {
		pages []string
		save  string
	}{
		realapp.WordPress: {[]string{"/", "/wp-admin/", "/wp-admin/edit.php", "/wp-admin/post.php?post=5&action=edit", "/wp-admin/options-general.php"}, "#submit"},
		realapp.DokuWiki:  {[]string{"/doku.php?do=search&q=delete", "/doku.php?id=holidays&do=edit", "/doku.php?do=admin&page=config"}, "#dw__configform [type=submit]"},
		realapp.MediaWiki: {[]string{"/index.php/Special:Preferences", "/index.php?title=Backups&action=history", "/index.php?title=New&action=edit"}, "#wpSave"},
		realapp.Adminer:   {[]string{"/?username=admin&db=site&select=customers", "/?username=admin&db=site&edit=customers"}, "#form [value=Save]"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			app := realapp.Start(t, kind)
			for _, policy := range []front.Option{front.Policy(""), presetOf(kind)} {
				s := enter(t, app, policy, front.Config(func(c *proxy.Config) { c.Simulate = true }))
				before := app.Content()
				for _, path := range tour.pages {
					s.Goto(s.site.URL + path)
				}
				for _, request := range s.Requests() {
					if request.Status == 403 && request.Type != "XHR" && request.Type != "Fetch" {
						t.Errorf("%s was stopped", request.URL)
					}
				}
				s.Navigation(func() { s.Click(tour.save) })
				if changes := realapp.Changes(before, app.Content()); changes != "" || s.Text("h1") != "Nothing was sent" {
					t.Errorf("the page says %q, and the application changed by %q", s.Text("h1"), changes)
				}
			}
		})
	}
}
