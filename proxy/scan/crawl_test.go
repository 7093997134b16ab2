package scan_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"webmcpd/policy"
	"webmcpd/proxy/scan"
)

const loginForm = `<title>Log in</title><form method=post><input name=user><input type=password name=pass><button>Log in</button></form>`

func TestOnlyLinksThatTheGateAllowsAreFollowed(t *testing.T) {
	other := serve(t, routes{})
	s := serve(t, routes{
		"/": menu("/about", "/about#team", "/logout", "/item?action=delete&id=7", "/wiki?do=edit", "/manual.pdf", other.url.String(), "/cart/add?id=1") +
			`<a href=/vote onclick="x()">Vote</a><iframe src=/framed></iframe><form action=/search><input name=q></form>`,
		"/about": `<meta http-equiv=refresh content="0; URL='/moved'">`, "/moved": "<p>Here", "/framed": "<p>Framed",
	})
	r := s.scan(t, func(o *scan.Options) {
		o.Policy, _ = policy.Parse("p", []byte("rules: [{match: {action: /cart/add}, verdict: allow}]"))
	})
	s.gotOnly(t, "/", "/about", "/moved", "/framed")
	other.gotOnly(t)
	contains(t, written(t, r, "text"), "/logout", "/wiki?do=edit", "may lock")
}

func TestALoggedInScanKeepsToMenusEvenThroughRedirects(t *testing.T) {
	s := serve(t, routes{
		"/": menu("/reports", "/goodbye", "/latest", "/post-new.php", "/edit.php", "/edit.php?id=7", "/posts/7/edit") +
			`<nav><a href="/page?x=1">Edit this page</a></nav><p>There is a long sentence here about <a href=/prose>something</a> else.</p>`,
		"/reports":     `<table><tr><td><b><a href=/reports/7>Sales in May</a></b><td>1<tr><td><b><a href=/reports/8>Sales in June</a></b><td>2</table><a rel=next href="/reports?page=2">Next</a>`,
		"/goodbye":     http.RedirectHandler("/logout", http.StatusFound),
		"/latest":      http.RedirectHandler("/wiki?id=start&do=edit", http.StatusFound),
		"/sitemap.xml": `<urlset><url><loc>ORIGIN/listed</loc></url><url><loc>ORIGIN/user/signout</loc></url></urlset>`,
	})
	r := s.scan(t, loggedIn(nil, "session=0123456789abcdef"))
	s.gotOnly(t, "/", "/reports", "/reports/7", "/reports/8", "/reports?page=2", "/goodbye", "/latest", "/edit.php", "/listed")
	contains(t, written(t, r, "text"), "/prose", "only navigation", "/goodbye", "redirects to an address that was not followed")
}

func TestRobotsAndSitemapsAreRespected(t *testing.T) {
	pages := routes{
		"/":           menu("/open", "/private/a", "/detour"),
		"/detour":     http.RedirectHandler("/private/b", http.StatusFound),
		"/robots.txt": "\uFEFFDisallow: /stray\r\nUser-agent: *\r\nCrawl-delay: soon\r\nDisallow: /private\r\nSitemap: ORIGIN/index.xml\r\n",
		"/index.xml":  `<sitemapindex><sitemap><loc>ORIGIN/pages.xml.gz</loc></sitemap></sitemapindex>`,
		"/pages.xml.gz": func(w http.ResponseWriter, r *http.Request) {
			zipped := gzip.NewWriter(w)
			fmt.Fprintf(zipped, `<urlset><url><loc>http://%[1]s/orphan</loc></url><url><loc>http://%[1]s/private/c</loc></url></urlset>`, r.Host)
			zipped.Close()
		},
	}
	s := serve(t, pages)
	s.scan(t)
	s.gotOnly(t, "/", "/open", "/detour", "/index.xml", "/pages.xml.gz", "/orphan")

	s = serve(t, pages)
	s.scan(t, func(o *scan.Options) { o.IgnoreRobots = true })
	contains(t, strings.Join(s.received, " "), "/private/a", "/private/b", "/private/c")
}

func TestAFirstPageThatCannotBeReadGivesItsCause(t *testing.T) {
	other := serve(t, routes{})
	for want, pages := range map[string]routes{
		"redirect loop":                     {"/": http.RedirectHandler("/a", http.StatusFound), "/a": http.RedirectHandler("/", http.StatusFound)},
		other.url.Host + "/, which is anot": {"/": http.RedirectHandler(other.url.String(), http.StatusFound)},
		`not an HTML page but "application`: {"/": func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "%PDF-1.4") }},
		"401 Unauthorized. Give --cookie":   {"/": status(401)},
		"404 Not Found":                     {},
		"add --ignore-robots":               {"/": "<p>Hi", "/robots.txt": "User-agent: webmcpd\nDisallow: /"},
		"503 Service Unavailable":           {"/": "<p>Hi", "/robots.txt": status(503)},
		"cannot reach":                      {"/robots.txt": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
	} {
		_, err := scan.Site(t.Context(), serve(t, pages).url, options())
		contains(t, fmt.Sprint(err), want)
	}
	other.gotOnly(t)
}

func TestTroubleFurtherInGivesAPartialReport(t *testing.T) {
	other := serve(t, routes{})
	counting := func(format string) any {
		return func(w http.ResponseWriter, r *http.Request) {
			n, _ := strconv.Atoi(r.URL.RawQuery[strings.Index(r.URL.RawQuery, "=")+1:])
			fmt.Fprintf(w, `<html><a rel=next href="`+format+`">Next</a>`, n+1)
		}
	}
	for kind, pages := range map[string]routes{
		"login-wall":       {"/": http.RedirectHandler("/login?next=/", http.StatusFound), "/login": loginForm},
		"unread-pages":     {"/": menu("/a"), "/a": http.RedirectHandler("/a", http.StatusFound)},
		"other-host":       {"/": menu("/a"), "/a": http.RedirectHandler(other.url.String(), http.StatusFound)},
		"throttled":        {"/": menu("/a"), "/a": status(429)},
		"endless-calendar": {"/": menu("/events?month=1"), "/events": counting("/events?month=%d")},
		"depth-limit":      {"/": menu("/list?offset=1"), "/list": counting("/list?offset=%d")},
		"script-built":     {"/": `<div id=root></div><script src=/app.js></script>`},
	} {
		if r := serve(t, pages).scan(t); len(r.Notices) != 1 || !r.HasNotice(kind) || len(r.Pages) == 0 || len(r.Pages) > 25 {
			t.Errorf("%s: read %d pages, with %v", kind, len(r.Pages), r.Notices)
		}
	}
	other.gotOnly(t)
}

func TestALoginBoxOnAnOpenSiteIsNoWall(t *testing.T) {
	if r := serve(t, routes{"/": menu("/a", "/b", "/c") + loginForm, "/a": "<h1>A", "/b": "<h1>B", "/c": "<h1>C"}).scan(t); r.Partial {
		t.Error(r.Notices)
	}
}

func TestASlowSiteEndsAtTheTimeLimit(t *testing.T) {
	s := serve(t, routes{"/": menu("/a", "/b"), "/robots.txt": "User-agent: *\nCrawl-delay: 3600"})
	r := s.scan(t, func(o *scan.Options) { o.Rate, o.MaxTime = 1000, time.Minute })
	s.gotOnly(t, "/")
	if !r.HasNotice("time-limit") || !r.Partial {
		t.Error(r.Notices)
	}
}

func shop() routes {
	pages := routes{"/contact": `<h1>Contact</h1><form method=post><textarea name=message></textarea><button>Send</button></form>`}
	var links []string
	for i := range 40 {
		links = append(links, fmt.Sprint("/product/", i))
		pages[links[i]] = fmt.Sprintf(`<h1>Item %d</h1><div class=buy><form method=post action=/cart><input type=number name=qty><button>Add to cart</button></form></div>`, i)
	}
	pages["/"] = menu(append(links, "/contact")...)
	return pages
}

func TestAFewPagesCoverEveryKind(t *testing.T) {
	s := serve(t, shop())
	r := s.scan(t, func(o *scan.Options) { o.MaxPages = 4 })
	s.gotOnly(t, "/", "/product/0", "/contact", "/product/1")
	if !r.HasNotice("page-limit") {
		t.Error(r.Notices)
	}
}

func TestPagesOfOneTemplateAreGroupedAndTheReportRepeats(t *testing.T) {
	s := serve(t, shop())
	r := s.scan(t)
	tools := r.OwnTools()
	if len(r.Templates) != 3 || len(r.Templates[0].Pages) != 40 || len(tools) != 2 || len(tools[0].Pages) != 40 || tools[0].Verdict != policy.Confirm {
		t.Errorf("%+v\n%+v", r.Templates, tools)
	}
	again := s.scan(t)
	if again.Date = r.Date; written(t, again, "json") != written(t, r, "json") {
		t.Error("a second scan gave another report")
	}
}

func TestASiteThatPutsItsSessionInLinksIsStillCrawled(t *testing.T) {
	const id = "9F2C4E6A8B0D1F3E5A7C9B1D3F5E7A90"
	s := serve(t, routes{"/about": "<h1>About", "/": func(w http.ResponseWriter, r *http.Request) {
		link := "/about"
		if _, err := r.Cookie("JSESSIONID"); err != nil {
			http.SetCookie(w, &http.Cookie{Name: "JSESSIONID", Value: id})
			link += ";jsessionid=" + id
		}
		io.WriteString(w, menu(link))
	}})
	if r := s.scan(t); len(r.Pages) != 2 || r.LoggedIn {
		t.Errorf("read %v", r.Pages)
	}
}

func TestASessionThatBeginsInARedirectIsKeptAndNotShown(t *testing.T) {
	const id = "9F2C4E6A8B0D1F3E5A7C9B1D3F5E7A90"
	inSession := func(html string) any {
		return func(w http.ResponseWriter, r *http.Request) {
			if cookie, err := r.Cookie("JSESSIONID"); err == nil && cookie.Value == id {
				io.WriteString(w, html)
				return
			}
			http.SetCookie(w, &http.Cookie{Name: "JSESSIONID", Value: id})
			http.Redirect(w, r, "/home;jsessionid="+id, http.StatusFound)
		}
	}
	home := inSession(menu("/about"))
	r := serve(t, routes{"/": home, "/home;jsessionid=" + id: home, "/about": inSession("<h1>About")}).scan(t)
	if fmt.Sprint(r.Pages) != "[/ /about]" || strings.Contains(written(t, r, "json"), id) {
		t.Errorf("read %v", r.Pages)
	}
}

func TestAnswersAndCommandsAreNotFollowed(t *testing.T) {
	s := serve(t, routes{
		"/":            `<nav><a href=/ask>Customer</a> <a href=/t.php>Clock in</a> <a href=/period/close>Period</a></nav>`,
		"/ask":         `<p>Remove Ann for good? <a href=/customers/7>Continue</a> <a href=/list>No</a>`,
		"/sitemap.xml": `<urlset><url><loc>ORIGIN/item.php?id=7;sure=1</loc></url></urlset>`,
	})
	s.scan(t)
	s.gotOnly(t, "/", "/ask", "/list")
}

func TestADeadLoginIsToldFromALiveOne(t *testing.T) {
	const visitor = `<nav><a href=/about>About</a> <a href="/?do=login">Log In</a></nav>`
	byCookie := func(known, unknown any) any {
		return func(w http.ResponseWriter, r *http.Request) {
			page := unknown
			if r.Header.Get("Cookie") == "session=live" {
				page = known
			}
			if code, isStatus := page.(int); isStatus {
				w.WriteHeader(code)
				return
			}
			fmt.Fprint(w, "<html>", page)
		}
	}
	wiki := byCookie(`<nav><a href=/about>About</a></nav><ul hidden><li><a href="/?do=logout">Log Out</a></ul>`, visitor)
	for name, c := range map[string]struct {
		home       any
		cookie     string
		isLoggedIn bool
	}{
		"live":                       {wiki, "session=live", true},
		"dead, on an open site":      {wiki, "session=dead", false},
		"dead, at a wall":            {byCookie("Hello", loginForm), "session=dead", false},
		"for a gate before the site": {byCookie(visitor, http.StatusForbidden), "session=live", true},
		"a site that speaks of none": {menu("/about"), "session=live", true},
	} {
		r := serve(t, routes{"/": c.home, "/about": "<h1>About"}).scan(t, loggedIn(nil, c.cookie))
		if r.LoggedIn != c.isLoggedIn || r.HasNotice(scan.LoginWall) == c.isLoggedIn {
			t.Errorf("%s: logged in is %v, with %v", name, r.LoggedIn, r.Notices)
		}
	}
}
