package policies_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"webmcpd/testsites/sites/blog"
)

func TestTheBlogsReadToolsAnswerFromAnyPage(t *testing.T) {
	v := open(t, blog.New(), blog.Policy)
	v.open("/posts/readable-forms")
	v.wantTools("search_posts", "list_pages", "list_upcoming_talks", "get_contact_card", "list_projects")
	v.wantRecords("search_posts", args{"query": "battery sqlite"},
		"{'date':'2024-05-03T00:00:00Z','summary':'A small database is kinder to the battery than a radio.','title':'SQLite on a watch','url':'/posts/sqlite-on-a-watch'}")
	v.wantRecords("list_pages", args{"query": "forms"}, "{'title':'readable forms','url':'/posts/readable-forms'}")
	day := func(months, days int) string { return time.Now().AddDate(0, months, days).Format(time.DateOnly) }
	v.wantRecords("list_upcoming_talks", nil,
		"{'date':'"+day(0, 14)+"','place':'Utrecht','title':'Databases in small places'} {'date':'"+day(3, 0)+"','place':'Porto','title':'Life without a signal'}")
	// The street and the invoices are served, but no tool declares them.
	v.wantRecords("get_contact_card", nil, "{'email':'hello@studio.example','name':'Small Apps Studio','town':'Bristol'}")
	v.wantRecords("list_projects", args{"platform": "Android"}, "{'name':'Ferry Times','platforms':['iOS','Android'],'year':2024}")
	v.Expect("invalid", "list_projects", args{"platform": "Palm"})
	v.Expect("invalid", "search_posts", nil)
	if !strings.HasSuffix(v.URL(), "/posts/readable-forms") {
		t.Errorf("the tab has moved to %s", v.URL())
	}
	v.wantWrites()
}

func TestOnlyAPersonSendsTheBlogsContactForm(t *testing.T) {
	v := open(t, blog.New(), blog.Policy)
	v.open("/contact")
	v.Expect("prepared", "draft_message", args{"name": "Ada", "email": "ada@example.com", "message": "Hello", "submit": "Send"})
	v.Expect("prepared", "activate_target", v.ref("Send button"))
	v.wantWrites()
	v.Navigation(func() { v.Click("#contact button") })
	v.wantWrites("/contact f1=Ada&f2=ada%40example.com&f3=Hello&f4=An+agent")
}

const officePolicy = `
tools:
  - name: list_orders
    description: Lists orders.
    params: {shelf: {default: open}}
    read: {url: "/orders/{shelf}", each: li, fields: {item: b}}
  - name: export_people
    description: Exports everybody.
    verdict: confirm
    params: {page: {type: integer}}
    read: {url: "/people.json?page={page}", format: json, fields: {name: name}}
  - name: find_pages
    description: Searches the sitemap.
    params: {query: {search: title}}
    read: {url: /sitemap.xml, format: sitemap, fields: {title: title}}`

// office keeps its orders behind a login.
func office() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", pages(map[string]string{"/": "Office", "/login": `<form method=post><input name=user><input type=password name=pw><button>Log in</button></form>`}))
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("user"), HttpOnly: true})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	mux.HandleFunc("/orders/", func(w http.ResponseWriter, r *http.Request) {
		user, err := r.Cookie("user")
		if err != nil {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		fmt.Fprintf(w, "<!doctype html><ul><li><b>A hat for %s</b> at 12 Private Road</ul>", user.Value)
	})
	mux.HandleFunc("/people.json", func(w http.ResponseWriter, r *http.Request) {
		var people []string
		for i := range 90 {
			people = append(people, fmt.Sprintf(`{"name": "Person %s.%d", "salary": 5}`, r.FormValue("page"), i))
		}
		fmt.Fprintf(w, "[%s]", strings.Join(people, ","))
	})
	mux.HandleFunc("/sitemap.xml", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<sitemapindex>`)
		for i := range 24 {
			fmt.Fprintf(w, `<sitemap><loc>https://canonical.test/maps/%d</loc></sitemap>`, i)
		}
		fmt.Fprint(w, `</sitemapindex>`)
	})
	mux.HandleFunc("/maps/{n}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<urlset><url><loc>http://%s/hat-%s</loc></url></urlset>`, r.Host, r.PathValue("n"))
	})
	return mux
}

func TestAReadToolUsesTheVisitorsLoginAndStaysOnItsPath(t *testing.T) {
	v := open(t, office(), officePolicy)
	wantText(t, v.Expect("refused", "list_orders", nil).String("message"), "log in")
	v.open("/login")
	v.Fill("[name=user]", "sam")
	v.Navigation(func() { v.Click("button") })
	v.wantRecords("list_orders", nil, "{'item':'A hat for sam'}")
	before := len(v.site.Received())
	for _, shelf := range []string{"..", "../people.json", `\elsewhere.test`, "%2e%2e", "a?b"} {
		v.Expect("invalid", "list_orders", args{"shelf": shelf})
	}
	if received := v.site.Received()[before:]; len(received) > 0 {
		t.Errorf("the site received %v", received)
	}
}

func TestAnExportWaitsForThePersonAndPages(t *testing.T) {
	v := open(t, office(), officePolicy)
	v.Decline("export_people", nil)
	v.wantUnvisited("/people.json")
	var got, want []string
	for input := (args{"page": 2}); input["cursor"] != ""; {
		result := v.Approve("ok", "export_people", input)
		for _, person := range result.List("results") {
			got = append(got, person.JSON())
		}
		input["cursor"] = result.String("next")
	}
	for i := range 90 {
		want = append(want, fmt.Sprintf(`{"name":"Person 2.%d"}`, i))
	}
	if reads := len(v.site.ReceivedAt("/people.json")); !slices.Equal(got, want) || reads < 2 {
		t.Errorf("%d reads gave %v", reads, got)
	}
}

func TestASitemapIndexIsFollowedOnTheSiteOnly(t *testing.T) {
	v := open(t, office(), officePolicy)
	v.wantRecords("find_pages", args{"query": "hat 23"}, "{'title':'hat 23'}")
	wantNone(t, fmt.Sprint(v.Requests()), "canonical")
}
