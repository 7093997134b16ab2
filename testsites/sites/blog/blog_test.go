package blog_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"webmcpd/policy"
	"webmcpd/synth/records"
	"webmcpd/testsites/sites/blog"
)

var site = &url.URL{Scheme: "http", Host: "blog.example", Path: "/"}

func load(t *testing.T) *policy.Policy {
	p, err := policy.Parse("policy.yaml", []byte(blog.Policy))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func get(t *testing.T, address *url.URL) records.Source {
	response := httptest.NewRecorder()
	blog.New().ServeHTTP(response, httptest.NewRequest(http.MethodGet, address.String(), nil))
	if response.Code != http.StatusOK {
		t.Fatalf("%s gave %d", address, response.Code)
	}
	body := response.Body.Bytes()
	root, _ := html.Parse(response.Body)
	return records.Source{URL: address, Body: body, Root: root}
}

func TestReadToolsGiveTheDeclaredFields(t *testing.T) {
	p := load(t)
	day := func(months, days int) string { return time.Now().AddDate(0, months, days).Format(time.DateOnly) }
	for _, c := range []struct {
		tool string
		args map[string]any
		want string
	}{
		{"search_posts", map[string]any{"query": "battery sqlite"}, `[{"title":"SQLite on a watch","url":"http://blog.example/posts/sqlite-on-a-watch",` +
			`"date":"2024-05-03T00:00:00Z","summary":"A small database is kinder to the battery than a radio."}]`},
		{"list_pages", map[string]any{"query": "forms"}, `[{"title":"readable forms","url":"http://blog.example/posts/readable-forms"}]`},
		{"list_upcoming_talks", nil, `[{"title":"Databases in small places","date":"` + day(0, 14) + `","place":"Utrecht"},` +
			`{"title":"Life without a signal","date":"` + day(3, 0) + `","place":"Porto"}]`},
		{"get_contact_card", nil, `[{"name":"Small Apps Studio","email":"hello@studio.example","town":"Bristol"}]`},
		{"list_projects", map[string]any{"platform": "android"}, `[{"name":"Ferry Times","year":2024,"platforms":["iOS","Android"]}]`},
	} {
		tool := &p.Tools[slices.IndexFunc(p.Tools, func(tool policy.Tool) bool { return tool.Name == c.tool })]
		address, err := records.URL(tool, c.args, site)
		if err != nil || !p.IsPublic(address) {
			t.Fatalf("%s reads %v, which is not public: %v", c.tool, address, err)
		}
		found, err := records.Extract(tool, c.args, get(t, address), time.Now())
		if got, _ := json.Marshal(found); err != nil || string(got) != c.want {
			t.Errorf("%s gave %s, %v\nwant %s", c.tool, got, err, c.want)
		}
	}
}

func TestOnlyAPersonSendsTheContactForm(t *testing.T) {
	p, contact := load(t), site.JoinPath("contact")
	button := cascadia.Query(get(t, contact).Root, cascadia.MustCompile("button"))
	send := policy.Subject{Page: contact, Node: button, Method: http.MethodPost, Action: contact}
	if pin, rule := p.PinFor(send), p.RuleFor(send); pin == nil || pin.Name != "draft_message" || rule == nil || rule.Verdict != policy.Prepare {
		t.Errorf("got %+v and %+v", pin, rule)
	}
}
