// Package presets_test holds the presets against the applications that they describe.
package presets_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"webmcpd/policy"
	"webmcpd/synth/records"
	"webmcpd/testsites/sites/realapp"
)

type args = map[string]any

// visit is a session with an application, under its preset.
type visit struct {
	*testing.T
	app    *realapp.App
	policy *policy.Policy
	client *http.Client
	source records.Source // the current page
	page   *goquery.Document
}

func start(t *testing.T, kind realapp.Kind) *visit {
	t.Parallel()
	p, err := policy.Parse("policy.yaml", []byte("presets: "+kind))
	if err != nil {
		t.Fatal(err)
	}
	jar, _ := cookiejar.New(nil)
	return &visit{T: t, app: realapp.Start(t, kind), policy: p, client: &http.Client{Jar: jar}}
}

func (v *visit) read(response *http.Response, err error) (records.Source, *goquery.Document) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	page, _ := goquery.NewDocumentFromReader(bytes.NewReader(body))
	return records.Source{URL: response.Request.URL, ContentType: response.Header.Get("Content-Type"), Body: body, Root: page.Get(0)}, page
}

func (v *visit) open(path string) { v.source, v.page = v.read(v.client.Get(v.app.URL + path)) }

// subject describes following a link or pressing a button on the current page.
func (v *visit) subject(selector string) policy.Subject {
	v.Helper()
	target := v.page.Find(selector).First()
	if target.Length() == 0 {
		v.Fatalf("%s has no %s", v.source.URL, selector)
	}
	s := policy.Subject{Page: v.source.URL, Node: target.Get(0), Method: http.MethodGet}
	if href, isLink := target.Attr("href"); isLink {
		s.Action, _ = s.Page.Parse(href)
		s.Params = s.Action.Query()
		return s
	}
	form := target.Closest("form")
	s.Method = strings.ToUpper(form.AttrOr("method", http.MethodGet))
	s.Action, _ = s.Page.Parse(form.AttrOr("action", ""))
	s.Params = s.Action.Query()
	for _, control := range form.Find("input[type=hidden]").AddSelection(target).Filter("[name]").EachIter() {
		s.Params.Add(control.AttrOr("name", ""), control.AttrOr("value", ""))
	}
	return s
}

// logIn also checks that the real login passes under --simulate.
func (v *visit) logIn(path, user, password string, more url.Values) {
	v.Helper()
	v.open(path)
	s := v.subject(fmt.Sprintf("form:has([name=%q]) [type=submit]", password))
	s.Params.Set(user, realapp.User)
	s.Params.Set(password, realapp.Password)
	maps.Copy(s.Params, more)
	if !v.policy.PassesSimulation(policy.Subject{Method: s.Method, Action: s.Action, Params: s.Params}) {
		v.Errorf("the login does not pass under --simulate: %v", slices.Collect(maps.Keys(s.Params)))
	}
	v.source, v.page = v.read(v.client.PostForm(s.Action.String(), s.Params))
}

func (v *visit) tool(name string) *policy.Tool {
	return &v.policy.Tools[slices.IndexFunc(v.policy.Tools, func(tool policy.Tool) bool { return tool.Name == name })]
}

// wantRecords calls a read tool from the current page.
func (v *visit) wantRecords(name string, given args, count int, parts ...string) {
	v.Helper()
	site, offered := records.Base(v.tool(name), v.source.URL, v.source.Root)
	if !offered {
		v.Fatalf("%s is not offered on %s", name, v.source.URL)
	}
	address, err := records.URL(v.tool(name), given, site)
	if err != nil {
		v.Fatal(err)
	}
	source, _ := v.read(v.client.Get(address.String()))
	found, err := records.Extract(v.tool(name), given, source, time.Now())
	text, _ := json.Marshal(found)
	got := strings.NewReplacer(`\u0026`, "&", `"`, "'", v.app.URL, "").Replace(string(text))
	if err != nil || len(found) != count || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got, part) }) {
		v.Errorf("%s read %s and gave %s, %v; want %d records with %q", name, address, got, err, count, parts)
	}
}

// wantPin checks that the form is pinned, and has every field that the pin names.
func (v *visit) wantPin(form, name string) {
	v.Helper()
	pin := v.policy.PinFor(v.subject(form))
	if pin == nil || pin.Name != name {
		v.Fatalf("%s on %s is pinned as %+v, want %s", form, v.source.URL, pin, name)
	}
	for field := range pin.Params {
		if v.page.Find(form).Find(fmt.Sprintf("[name=%q]", field)).Length() == 0 {
			v.Errorf("%s names the field %s, which the form lacks", name, field)
		}
	}
}

func (v *visit) wantVerdict(selector string, want policy.Verdict) {
	v.Helper()
	var got policy.Verdict
	if rule := v.policy.RuleFor(v.subject(selector)); rule != nil {
		got = rule.Verdict
	}
	if got != want {
		v.Errorf("%s on %s has the verdict %q, want %q", selector, v.source.URL, got, want)
	}
}

func TestWordPress(t *testing.T) {
	v := start(t, realapp.WordPress)
	checkWordPress(v, "", "/?p=5")
}

func TestWordPressUnderASubPathWithPrettyAddresses(t *testing.T) {
	v := start(t, realapp.WordPress)
	if err := os.Symlink(".", filepath.Join(v.app.Dir, "wordpress", "blog")); err != nil {
		t.Fatal(err)
	}
	v.app.SQL(`UPDATE wp_options SET option_value = CONCAT(option_value, '/blog') WHERE option_name IN ('siteurl', 'home')`)
	v.app.SQL(`UPDATE wp_options SET option_value = '/news/%postname%/' WHERE option_name = 'permalink_structure'`)
	v.app.SQL(`DELETE FROM wp_options WHERE option_name = 'rewrite_rules'`)
	checkWordPress(v, "/blog", "/blog/news/holiday-schedule/")
}

func checkWordPress(v *visit, base, post string) {
	v.open(post)
	v.wantPin("#commentform", "post_comment")
	v.wantRecords("find_published_posts", args{"query": "holiday"}, 1, "'title':'Holiday schedule','url':'"+post+"'", "'excerpt':'Holiday schedule: ask Carol.'")
	if _, offered := records.Base(v.tool("list_posts"), v.source.URL, v.source.Root); offered {
		v.Error("list_posts is offered before the login")
	}
	v.logIn(base+"/wp-login.php", "log", "pwd", nil)
	for _, path := range []string{post, base + "/wp-admin/edit.php"} {
		v.open(path)
		v.wantRecords("list_posts", args{"search": "holiday"}, 1, "'title':'Holiday schedule'", "'edit_url':'"+base+"/wp-admin/post.php?post=5&action=edit'")
		v.wantRecords("list_pages", nil, 2, "'title':'Privacy Policy','state':'Draft")
	}
	v.wantPin("#posts-filter", "manage_posts")
	v.wantVerdict("a.row-title", policy.Allow)
	v.wantVerdict("a.submitdelete", "")
	if !v.policy.Hides(v.page.Find(".post_password").Parent().Get(0)) {
		v.Error("Quick Edit's data is not hidden")
	}
	v.app.SQL(`UPDATE wp_posts SET post_status = 'trash' WHERE ID = 6`)
	v.wantRecords("list_posts", args{"status": "trash"}, 1, "'title':'New printer'")
	v.open(base + "/wp-admin/post.php?post=5&action=edit")
	v.wantPin("form#post", "edit_post")
	v.wantVerdict("#publish", "")
	v.open(base + "/wp-admin/options-general.php")
	v.wantPin("form[action='options.php']", "save_general_settings")
	v.open(base + "/wp-admin/edit-comments.php")
	v.wantPin("#comments-form", "moderate_comments")
	v.open(base + "/wp-admin/theme-editor.php")
	v.wantVerdict("#template #submit", policy.Prepare)
}

func TestDokuWiki(t *testing.T) {
	v := start(t, realapp.DokuWiki)
	v.logIn("/doku.php?id=start&do=login", "u", "p", nil)
	settings := filepath.Join(v.app.Dir, "conf", "local.protected.php")
	for _, path := range []string{"/doku.php?id=backups", "/doku.php/backups"} {
		if !strings.Contains(path, "?") {
			if err := os.WriteFile(settings, []byte("<?php $conf['userewrite'] = 2;"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		v.open(path)
		v.wantRecords("search_wiki", args{"query": "restore"}, 1, "'page':'backups'", "Ask Carol")
		v.wantRecords("list_wiki_pages", nil, 3, "'page':'holidays'")
	}
	v.wantVerdict(".btn_secedit button", policy.Allow)
	v.open("/doku.php?id=holidays&do=revisions")
	v.wantVerdict("[name='do[diff]']", policy.Allow)
	v.open("/doku.php?id=holidays&do=edit")
	v.wantPin("#dw__editform", "edit_page")
	v.wantVerdict("[name='do[save]']", "")
	v.open("/doku.php?do=admin&page=config")
	v.wantPin("#dw__configform", "save_wiki_settings")
	if !v.policy.IsSecretField(v.page.Find("[name='config[proxy____pass]']").Get(0)) {
		t.Error("the proxy's password is not secret")
	}
}

func TestMediaWiki(t *testing.T) {
	v := start(t, realapp.MediaWiki)
	v.logIn("/index.php?title=Special:UserLogin", "wpName", "wpPassword", nil)
	v.open("/index.php/Backups")
	v.wantRecords("search_wiki", args{"query": "checked"}, 1, "'title':'Holidays'", "No [[backups]] are checked on holidays")
	v.wantRecords("list_recent_changes", args{"user": "Admin"}, 2, "'title':'Backups','user':'Admin'")
	v.wantVerdict("#ca-edit a", policy.Allow)
	v.wantVerdict("#ca-watch a", "")
	v.open("/index.php?title=Backups&action=edit")
	v.wantPin("#editform", "edit_page")
	v.wantVerdict("#wpPreview", policy.Allow)
	v.wantVerdict("#wpDiff", policy.Allow)
	v.wantVerdict("#wpSave", "")
	v.open("/index.php/Special:Preferences")
	v.wantPin("#mw-prefs-form", "save_preferences")
}

func TestAdminer(t *testing.T) {
	v := start(t, realapp.Adminer)
	v.logIn("/", "auth[username]", "auth[password]", url.Values{"auth[driver]": {"server"}, "auth[server]": {""}, "auth[db]": {"site"}})
	v.wantRecords("list_tables", nil, 1, "'table':'customers'")
	v.wantRecords("describe_table", args{"table": "customers"}, 6, "'column':'since','type':'date NULL'")
	v.wantRecords("find_rows", args{"table": "customers"}, 3)
	v.wantRecords("find_rows", args{"table": "customers", "text": "Zoë"}, 1, "'enterprise','2020-11-15'", "edit=customers")
	v.open("/?username=admin&db=site&select=customers")
	v.wantVerdict("a.edit", policy.Allow)
	v.wantVerdict("[name=delete]", "")
	v.open("/?username=admin&db=site&edit=customers&where%5Bid%5D=1")
	v.wantPin("#form", "edit_row")
	v.open("/?username=admin&db=site&sql=")
	v.wantPin("#form", "run_sql")
	v.wantVerdict("#form [type=submit]", policy.Confirm)
}
