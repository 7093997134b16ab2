package records_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"webmcpd/synth/records"
)

var now = time.Date(2030, time.June, 15, 12, 0, 0, 0, time.UTC)

func source(contentType, body string) records.Source {
	root, _ := html.Parse(strings.NewReader(body))
	return records.Source{URL: site.JoinPath("dir/list"), ContentType: contentType, Body: []byte(body), Root: root}
}

// extract returns the records as JSON with single quotes, or the error.
func extract(t *testing.T, keys string, given args, from records.Source) string {
	t.Helper()
	found, err := records.Extract(tool(t, keys), given, from, now)
	if err != nil {
		return err.Error()
	}
	return strings.NewReplacer(`"`, `'`, `\u0026`, "&", `\u003c`, "<").Replace(asJSON(found))
}

func TestEachFormatGivesOnlyTheDeclaredFieldsInOrder(t *testing.T) {
	const entry = `format: feed, fields: {t: title, u: url, d: date, s: summary, by: author, c: {value: categories, all: true}}`
	for _, c := range []struct{ name, read, contentType, body, want string }{
		{
			"selectors", `each: li, fields: {z: h3, link: "a[href*='@']@href", id: "@ID", tags: {value: i, all: true}, own: "li.x@class"}`, "",
			`<li id=1 class=x><h3>A<b>b</b><br>c<script>no</script></h3><a href="@me">secret</a><i>p</i><i></i><li><h3> </h3><h3>D</h3><a href="javascript:a('@')"></a><li>`,
			`[{'z':'Ab c','link':'https://site.example/dir/@me','id':'1','tags':['p',''],'own':'x'},{'z':'D'}]`,
		},
		{"one record", `fields: {name: h1, about: "meta[name=description]@content"}`, "", `<meta name=description content=B><h1>A</h1>`, `[{'name':'A','about':'B'}]`},
		{"no records", `each: li, fields: {a: .}`, "", `<p>`, `[]`},
		{
			"JSON", `format: json, each: data.rows, fields: {id: id, ok: ok, who: user, n: user.name, p: offers.price, last: offers.1.price, t: {value: t, type: html}, u: {value: u, type: url}}`, "",
			"\ufeff" + `{"data":{"rows":[{"id":12345678901234567890,"ok":false,"user":{"name":"n","hash":"h"},"offers":[{"price":1.50},{"price":2}],"t":"<p>a &amp; b</p>","u":"/p"},{"id":null}]}}`,
			`[{'id':12345678901234567890,'ok':false,'n':'n','p':1.50,'last':2,'t':'a & b','u':'https://site.example/p'}]`,
		},
		{"JSON list in Latin-1", `format: json, fields: {v: .}`, "application/json; charset=iso-8859-1", "[\"caf\xe9\"]", `[{'v':'café'}]`},
		{"JSON keyed by id", `format: json, each: "pages.*", fields: {v: t}`, "", `{"pages":{"2":{"t":"b"},"1":{"t":"a"}}}`, `[{'v':'a'},{'v':'b'}]`},
		{"JSON error", `format: json, each: rows, fields: {v: t}`, "", `{"error":"private"}`, `the site's answer has no "rows"; it may have refused these arguments`},
		{"login page", `format: json, fields: {v: t}`, "text/html", `<form>`, `the site sent a page in place of JSON; the person may need to log in`},
		{
			"JSON-LD", `format: jsonld, each: "Event, MusicEvent", fields: {name: name, at: location.name, p: offers.0.price}`, "",
			`<script type="application/ld+json">{broken</script><script type="application/ld+json"></script><script type="application/ld+json">//<![CDATA[
			{"@graph":[{"@type":["Thing","https://schema.org/Event"],"@id":"#a","name":{"@value":"A"},"location":{"@id":"#hall"},"offers":{"price":5}},
			{"@type":"Event","@id":"#a"},{"@id":"#hall","@type":"Place","name":"Hall","event":{"@type":"MusicEvent","name":"B` + "\n" + `b"}}]}//]]></script>`,
			`[{'name':'A','at':'Hall','p':5},{'name':'B b'}]`,
		},
		{
			"RSS", entry, "text/xml", "\n" + `<?xml version="1.0" encoding="ISO-8859-1"?><rss xmlns:dc="dc" xmlns:m="http://search.yahoo.com/mrss/"><channel><title>no</title><item>` +
				"<m:title>no</m:title><title>Caf\xe9&nbsp;R&D</title>" + `<link>/p?a=1&b=2</link><pubDate>Sat, 1 Jun 2030 09:00:00 +0200</pubDate>` +
				`<description><![CDATA[<p>One</p><p>two</p>]]></description><dc:creator>admin</dc:creator><category>x</category><category>y</category></item></channel></rss>`,
			`[{'t':'Café R&D','u':'https://site.example/p?a=1&b=2','d':'2030-06-01T09:00:00+02:00','s':'One two','by':'admin','c':['x','y']}]`,
		},
		{
			"RSS 1 with a charset in the header", entry, "text/xml; charset=windows-1252",
			"<?xml version='1.0' encoding='windows-1252'?><rdf:RDF><channel/><item><title>\x80</title><guid isPermaLink='false'>7</guid></item></rdf:RDF>", `[{'t':'€'}]`,
		},
		{
			"RSS dates in named zones", `format: feed, fields: {d: date}`, "", `<rss><channel><item><pubDate>Sat, 15 Jun 2030 06:00:00 PST</pubDate></item>` +
				`<item><pubDate>15 Jun 30 06:00 cest</pubDate></item><item><pubDate>Sat, 15 Jun 2030 06:00:00 GMT+0530</pubDate></item>` +
				`<item><pubDate>15 Jun 2030 06:00 Z</pubDate></item><item><pubDate>15 Jun 2030 06:00 IST</pubDate></item></channel></rss>`,
			`[{'d':'2030-06-15T06:00:00-08:00'},{'d':'2030-06-15T06:00:00+02:00'},{'d':'2030-06-15T06:00:00+05:30'},{'d':'2030-06-15T06:00:00Z'},{'d':'15 Jun 2030 06:00 IST'}]`,
		},
		{
			"xml:base at each level", `format: feed, fields: {u: url}`, "",
			`<feed xml:base="/blog/"><entry><link href="a"/></entry><entry xml:base="2030/"><link xml:base="06/" href="b"/></entry></feed>`,
			`[{'u':'https://site.example/blog/a'},{'u':'https://site.example/blog/2030/06/b'}]`,
		},
		{
			"Atom", entry, "", `<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>a &lt;b</title><link rel="edit" href="/no"/><link href="p"/><updated>2030-01-01T00:00:00Z</updated>` +
				`<content type="xhtml"><div>One <b>two</b></div></content><author><name>admin</name><email>no</email></author><category term="x"/></entry></feed>`,
			`[{'t':'a <b','u':'https://site.example/dir/p','d':'2030-01-01T00:00:00Z','s':'One two','by':'admin','c':['x']}]`,
		},
		{"a page for a feed", entry, "text/html", `<html><body></body></html>`, `the site sent a page in place of a feed; the person may need to log in`},
		{"a cut feed", entry, "text/xml", `<rss><channel><item><title>a`, `what the site sent could not be read as a feed`},
		{
			"sitemap", `format: sitemap, fields: {t: title, d: date}`, "",
			`<urlset><url><loc> https://site.example/a/old-caf%C3%A9s.html </loc><lastmod>2030-01-01</lastmod></url><url><loc>/go-1.26/</loc></url></urlset>`,
			`[{'t':'old cafés','d':'2030-01-01'},{'t':'go 1.26'}]`,
		},
	} {
		if got := extract(t, "read: {url: /x, "+c.read+"}", nil, source(c.contentType, c.body)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestASitemapIndexNamesItsSitemapsOnTheSameOrigin(t *testing.T) {
	_, err := records.Extract(tool(t, `read: {url: /x, format: sitemap, fields: {u: url}}`), nil, source("",
		`<sitemapindex><sitemap><loc>https://other.example/a.xml</loc></sitemap><sitemap><loc>/b.xml</loc></sitemap></sitemapindex>`), now)
	if index, ok := errors.AsType[*records.IndexError](err); !ok || len(index.Sitemaps) != 1 || index.Sitemaps[0].String() != "https://site.example/b.xml" {
		t.Errorf("got %#v", err)
	}
}

func TestFiltersByTextAndByField(t *testing.T) {
	const keys = `read: {url: /x, format: json, fields: {id: id, title: title, text: text, os: {value: os, all: true}}},
      params: {q: {search: [title, text]}, os: {equals: os}, id: {type: number, equals: id}}`
	from := source("", `[{"id":1.0,"title":"Start here","text":"A café clock from 2024, in JavaScript","os":["iOS","Web"]},
      {"id":2,"title":"Clocks and art","text":"5 €","os":["Web"],"private":"zebra"},{"id":3,"title":"東京の時計店"}]`)
	for _, c := range []struct {
		args args
		want string
	}{
		{nil, "1.0 2 3"}, {args{"q": "CLOCKS"}, "2 1.0"}, {args{"q": "clock cafe"}, "1.0"}, {args{"q": "art"}, "2"}, {args{"q": "時計"}, "3"},
		{args{"q": "javascript"}, "1.0"}, {args{"q": "JavaScript 2024"}, "1.0"}, {args{"q": "202"}, ""}, {args{"q": "€"}, "2"}, {args{"q": "zebra"}, ""},
		{args{"os": "ios"}, "1.0"}, {args{"os": "We"}, ""}, {args{"os": "web", "q": "and"}, "2"}, {args{"id": 1.0}, "1.0"},
	} {
		found, err := records.Extract(tool(t, keys), c.args, from, now)
		var ids []string
		for _, record := range found {
			ids = append(ids, asJSON(record[0].Value))
		}
		if got := strings.Join(ids, " "); got != c.want || err != nil || found == nil {
			t.Errorf("%v: got %q, %v; want %q", c.args, got, err, c.want)
		}
	}
}

func TestUpcomingKeepsWhatIsNotYetOver(t *testing.T) {
	const keys = `read: {url: /x, each: li, fields: {on: .}, upcoming: on}`
	for date, kept := range map[string]bool{
		"2030-06-15": true, "2030-06-14": false, "2030-06-15T12:30": true, "2030-06-15 11:59:00": false, "2030-06-15T13:00:00.5+02:00": false,
		"2030-06-15T08:00-05:00": true, "Sat, 15 Jun 2030 13:00:00 GMT": true, "Saturday, June 15th, 2030": true, "14 June 2030": false,
		"16.6.2030": true, "2030-06": true, "May 2030": false,
	} {
		want := map[bool]string{true: `[{'on':'` + date + `'}]`, false: `[]`}[kept]
		if got := extract(t, keys, nil, source("", "<li>"+date)); got != want {
			t.Errorf("%s: got %s", date, got)
		}
	}
	if got := extract(t, keys, nil, source("", "<li>01/07/2030")); !strings.Contains(got, "could be read as a date") {
		t.Errorf("an ambiguous date gave %s", got)
	}
}

func TestMaskedValuesAreHiddenFromFiltersToo(t *testing.T) {
	const keys = `read: {url: /x, format: json, fields: {a: a, b: {value: b, all: true}}}, params: {q: {search: [a, b]}}`
	from := source("", `{"a":42,"b":["x42",7]}`)
	from.Redact = strings.NewReplacer("42", "*").Replace
	if got := extract(t, keys, nil, from); got != `[{'a':'*','b':['x*',7]}]` {
		t.Errorf("got %s", got)
	}
	if got := extract(t, keys, args{"q": "42"}, from); got != `[]` {
		t.Errorf("a search for the secret gave %s", got)
	}
}
