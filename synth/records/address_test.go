package records_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"webmcpd/policy"
	"webmcpd/synth/records"
)

type args = map[string]any

var site = &url.URL{Scheme: "https", Host: "site.example", Path: "/"}

func tool(t testing.TB, keys string) *policy.Tool {
	t.Helper()
	p, err := policy.Parse("policy.yaml", []byte("tools: {name: t, "+keys+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return &p.Tools[0]
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

const shelf = `read: {url: "/shelf/{id}.json?q={q}&page={page}&sale={sale}&sort={sort}&in=für all", fields: {a: b}},
  params: {id: {}, q: {description: Words.}, page: {type: integer, default: 1}, sale: {type: boolean}, sort: {enum: [Name, price]}}`

func TestTheSchemaIsTypedAndClosed(t *testing.T) {
	want := `{"type":"object","properties":{"cursor":{"type":"string"},"id":{"type":"string"},"page":{"type":"integer","default":1},` +
		`"q":{"type":"string","description":"Words."},"sale":{"type":"boolean"},"sort":{"type":"string","enum":["Name","price"]}},"required":["id"],"additionalProperties":false}`
	if got := asJSON(records.Schema(tool(t, shelf))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestArgumentsFillTheAddressOrAreNamedInTheError(t *testing.T) {
	for _, c := range []struct {
		args args
		want string
	}{
		{args{"id": "a", "cursor": "x", "q": nil}, "https://site.example/shelf/a.json?page=1&in=f%C3%BCr+all"},
		{
			args{"id": "é b", "q": "a&page=9#", "page": 2e7, "sale": false, "sort": "name"},
			"https://site.example/shelf/%C3%A9%20b.json?q=a%26page%3D9%23&page=20000000&sale=false&sort=Name&",
		},
		{args{"id": 7.0, "page": "3", "q": "{id}"}, "https://site.example/shelf/7.json?q=%7Bid%7D&page=3&"},
		{args{"id": " "}, `"id" is required`},
		{args{"id": "../admin"}, `"id" becomes part of a path`},
		{args{"id": "a", "page": 1.5}, `"page" must be a whole number`},
		{args{"id": "a", "page": "NaN"}, `"page" must be a number`},
		{args{"id": "a", "sale": 2.0}, `"sale" must be true or false`},
		{args{"id": "a", "sort": "age"}, `"sort" must be one of Name, price`},
		{args{"id": []any{"a"}}, `"id" must be a single value`},
		{args{"id": "a", "q": "a\r\nb"}, `"q" must be one line`},
		{args{"id": "a", "q": strings.Repeat("a", 1001)}, `"q" must be at most 1000 bytes`},
		{args{"id": "a", "query": "b"}, `there is no parameter "query"; this tool takes id, page, q, sale, sort, cursor`},
	} {
		address, err := records.URL(tool(t, shelf), c.args, site)
		if err == nil && !strings.HasPrefix(address.String(), c.want) || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%v: got %v, %v; want %s", c.args, address, err, c.want)
		}
	}
}

func TestAParameterStaysOnTheHostAndInItsSegment(t *testing.T) {
	value := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(strings.Fields(`. .. / \ % 2e 2f %2e ; ? # : @ a other.example ． ／`)), 1, 3),
		func(pieces []string) string { return strings.Join(pieces, "") })
	for template, prefix := range map[string]string{"/in/{a}{b}/x": "/in/", "/{a}/{b}/x": "/", "{a}/{b}/x": "/", "/in/.{a}/x?b={b}": "/in/"} {
		read := tool(t, `read: {url: "`+template+`", fields: {a: b}}, params: {a: {}, b: {}}`)
		rapid.Check(t, func(t *rapid.T) {
			address, err := records.URL(read, args{"a": value.Draw(t, "a"), "b": value.Draw(t, "b")}, site)
			if err != nil {
				return
			}
			sent, _ := url.Parse(address.String())
			path := sent.Path
			if twice, err := url.PathUnescape(path); err == nil {
				path = twice
			}
			if sent.Host != site.Host || !strings.HasPrefix(path, prefix) || !strings.HasSuffix(path, "/x") ||
				strings.Count(path, "/") != 3 || strings.Contains(path, "/../") || strings.ContainsAny(path, `\;`) {
				t.Fatalf("%s became %s", template, address)
			}
		})
	}
}

func TestFromFindsTheApplicationOnThePageButNeverAnotherHost(t *testing.T) {
	read := tool(t, `read: {from: ["link@href", "form@action"], keep: [db, user], url: "api.php?list=1", fields: {a: b}}`)
	for markup, want := range map[string]string{
		`<form action="/w/index.php?db=a+b&token=1#top">`:               "https://site.example/w/api.php?db=a+b&list=1",
		`<base href="/deep/"><form action="index.php">`:                 "https://site.example/deep/api.php?list=1",
		`<link href="//other.example/"><form action="index.php">`:       "https://site.example/wiki/api.php?list=1",
		`<base href="https://other.example/"><form action="index.php">`: "",
		`<form>`: "",
	} {
		root, _ := html.Parse(strings.NewReader(markup))
		got := ""
		if base, offered := records.Base(read, site.JoinPath("wiki/Page"), root); offered {
			address, _ := records.URL(read, nil, base)
			got = address.String()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}
