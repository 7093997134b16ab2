package scanning

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func TestUnderSimulationAWikiIsReadAndItsEditorLeavesNoLock(t *testing.T) {
	t.Parallel()
	app := realapp.Start(t, realapp.DokuWiki)
	wiki := front.URL(t, app.URL, front.Config(func(c *proxy.Config) { c.Simulate = true })).URL + "/doku.php"
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar}
	text := func(res *http.Response, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		body, _ := io.ReadAll(res.Body)
		return string(body)
	}
	want := func(page, part string) {
		t.Helper()
		if !strings.Contains(page, part) {
			t.Fatalf("no %s in %.500s", part, page)
		}
	}
	want(text(client.Get(wiki+"?id=settings&do=login&sectok=")), "dw__login")
	login := url.Values{"id": {"settings"}, "do": {"login"}, "u": {realapp.User}, "p": {realapp.Password}}
	want(text(client.PostForm(wiki+"?id=settings", login)), "do=logout")
	want(text(client.Get(wiki+"?id=delete")), "do=logout")
	want(text(client.Get(wiki+"?id=backups&do=edit")), "dw__editform")
	await.Until(t, "the lock to go", func() bool { return locksOf(app) == "" })
}
