package subject

import (
	"net/url"
	"strings"
	"testing"

	"webmcpd/synth/page"
)

func summary(s Subject) string {
	var parts []string
	add := func(name, words string) {
		if words != "" {
			parts = append(parts, name+": "+words)
		}
	}
	add("record", s.Record.Words)
	add("heading", s.Heading.Words)
	for _, block := range s.Question {
		add("says", block.Words)
	}
	for _, row := range s.Selected {
		add("selected", row.Words)
	}
	add("amount", s.Amount.Words)
	return strings.Join(parts, " | ")
}

func TestOf(t *testing.T) {
	for name, c := range map[string]struct{ html, want string }{
		"a confirmation page": {
			`<nav><h2>Menu</h2><p>Signed in</p></nav><h1>Really?</h1><p>This removes <a href=/k>Kiln 2</a> and:</p><ul><li>3 firings</ul>
			<form method=post><a href=/>Back</a> <button id=it>Yes</button></form>`,
			"heading: Really? | says: This removes Kiln 2 and: | says: 3 firings",
		},
		"a dialog": {
			`<h1>Kilns</h1><p>All of them.</p><div role=dialog><h2>Remove</h2><p>Remove Kiln 2?</p><button id=it>OK</button></div>`,
			"heading: Remove | says: Remove Kiln 2?",
		},
		"a section among others": {
			`<h2>East wing</h2><button>Lock</button><h2>West wing</h2><button id=it>Lock</button>`,
			"heading: West wing",
		},
		"help between fields": {
			`<h1>Profile</h1><form method=post><p>Tell us more.</p><input name=a><button id=it>Save</button></form>`,
			"heading: Profile",
		},
		"a row": {
			`<table><tr><th>Name<th><tr><td>Kiln 1<td><button>Drop</button><tr><td>Kiln 2<td><button id=it>Drop</button></table>`,
			"record: Kiln 2",
		},
		"ticked rows": {
			`<form method=post><button id=it>Delete</button><table><thead><tr><th><input type=checkbox checked><th>Name<th>Fuel<tbody>
			<tr><td><input type=checkbox name=k value=1 checked><td>Kiln 1<td>Gas<tr><td><input type=checkbox name=k value=2><td>Kiln 2<td>Wood</table></form>`,
			"selected: Kiln 1 · Gas",
		},
		"a highlighted row": {
			`<ul><li class=selected><a href=/in>Inbox</a></ul><button id=it>Junk</button>
			<table><tr><th>From<th>Subject<tr><td>Shop<td>Clay<tr aria-selected=true><td>Offers<td>Glaze</table>`,
			"selected: Offers · Glaze",
		},
		"the last total": {
			`<button id=it>Order</button><dl><dt>Total<dd>1 200,00 €<dt>Gesamtbetrag<dd><s>1 500,00 €</s> 1 204,90 €<dt>Total tax<dd>200,00 €</dl>`,
			"amount: Gesamtbetrag 1 204,90 €",
		},
		"a total that is no money": {`<button id=it>Order</button><p>Total: 12 items</p>`, ""},
	} {
		p, err := page.Parse([]byte(c.html), "text/html; charset=utf-8", &url.URL{Scheme: "http", Host: "site.test"})
		if err != nil {
			t.Fatal(err)
		}
		e := p.Elements[0].ByID("it")
		if got := summary(Of(e, e.Form)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
