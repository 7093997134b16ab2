//go:build bench

package bench

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"webmcpd/testsites/sites/realapp"
)

// capturedFile is ignored by git: the pages are the applications' work, not ours.
const capturedFile = "../../../.tools/bench-pages.json"

// captured is one page, with ownPort where its application named its port.
type captured struct{ Name, Target, Body string }

const ownPort = "@PORT@"

type tour struct {
	kind                  realapp.Kind
	login, user, password string
	public, private       string
}

var tours = []tour{
	{realapp.DokuWiki, "/doku.php?do=login", "u", "p",
		`/doku.php /doku.php?id=wiki:syntax /doku.php?id=wiki:dokuwiki /doku.php?id=wiki:welcome /doku.php?do=search&q=wiki /doku.php?do=login`,
		`/doku.php?id=wiki:syntax&do=edit /doku.php?id=fresh&do=edit /doku.php?do=recent /doku.php?do=index /doku.php?do=media /doku.php?do=profile
		/doku.php?do=admin /doku.php?do=admin&page=usermanager /doku.php?do=admin&page=acl /doku.php?do=admin&page=config`},
	{realapp.MediaWiki, "/index.php?title=Special:UserLogin", "wpName", "wpPassword",
		`/index.php?title=Main_Page /index.php?title=Special:UserLogin /index.php?title=Special:CreateAccount /index.php?search=wiki&fulltext=1
		/index.php?title=Main_Page&action=history /index.php?title=Special:RecentChanges /index.php?title=Special:AllPages`,
		`/index.php?title=Main_Page&action=edit /index.php?title=Special:Preferences /index.php?title=Special:SpecialPages /index.php?title=Special:Log
		/index.php?title=Special:MovePage/Main_Page /index.php?title=Special:Block /index.php?title=Special:ListUsers /index.php?title=Main_Page&action=delete
		/index.php?title=Special:Version /index.php?title=Special:ListGroupRights`},
	{realapp.WordPress, "/wp-login.php", "log", "pwd",
		`/ /?p=1 /?page_id=2 /?s=hello /?cat=1 /?author=1 /wp-login.php /wp-login.php?action=lostpassword`,
		`/wp-admin/edit.php /wp-admin/edit-comments.php /wp-admin/users.php /wp-admin/user-new.php /wp-admin/profile.php
		/wp-admin/options-general.php /wp-admin/options-discussion.php /wp-admin/edit-tags.php?taxonomy=category`},
	{realapp.Adminer, "/?db=site", "auth[username]", "auth[password]",
		`/`,
		`/?username=admin /?username=admin&db=site /?username=admin&db=site&sql= /?username=admin&db=site&create= /?username=admin&db=site&dump=
		/?username=admin&variables=
		/?username=admin&db=site&select=customers /?username=admin&db=information_schema&select=COLLATIONS
		/?username=admin&db=site&edit=customers`},
	{kind: realapp.Roundcube, public: "/"},
}

// realPages returns the pages, and captures them first unless an earlier run has.
func realPages(t testing.TB) []captured {
	var pages []captured
	if text, err := os.ReadFile(capturedFile); err == nil {
		must(t, json.Unmarshal(text, &pages))
		return pages
	}
	for _, tour := range tours {
		pages = append(pages, tour.capture(t)...)
	}
	text, err := json.Marshal(pages)
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(capturedFile), 0o755))
	must(t, os.WriteFile(capturedFile, text, 0o644))
	return pages
}

func (tour tour) capture(t testing.TB) []captured {
	app := realapp.Start(t, tour.kind)
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar}
	read := func(res *http.Response, err error) []byte {
		must(t, err)
		defer res.Body.Close()
		body, err := io.ReadAll(res.Body)
		must(t, err)
		if res.StatusCode != http.StatusOK {
			t.Fatalf("%s: %s", res.Request.URL, res.Status)
		}
		return body
	}
	var pages []captured
	visit := func(targets string) {
		for target := range strings.FieldsSeq(targets) {
			body := strings.ReplaceAll(string(read(client.Get(app.URL+target))), app.URL[strings.LastIndex(app.URL, ":")+1:], ownPort)
			pages = append(pages, captured{string(tour.kind) + target, target, body})
		}
	}
	visit(tour.public)
	if tour.login == "" {
		return pages
	}
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(read(client.Get(app.URL + tour.login))))
	must(t, err)
	form, values := document.Find("form:has([type=password])"), url.Values{}
	for _, input := range form.Find("input[name]:not([type=checkbox]), select[name]").EachIter() {
		values.Set(input.AttrOr("name", ""), input.AddSelection(input.Children()).Filter("[value]").AttrOr("value", ""))
	}
	values.Set(tour.user, realapp.User)
	values.Set(tour.password, realapp.Password)
	address, _ := url.Parse(app.URL + tour.login)
	address, err = address.Parse(form.AttrOr("action", ""))
	must(t, err)
	if !bytes.Contains(bytes.ToLower(read(client.PostForm(address.String(), values))), []byte("logout")) {
		t.Fatalf("%s refused the login", tour.kind)
	}
	visit(tour.private)
	return pages
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
