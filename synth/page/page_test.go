package page

import (
	"net/url"
	"strings"
	"testing"
)

func parse(t *testing.T, html string) *Page {
	t.Helper()
	p, err := Parse([]byte(html), "text/html; charset=utf-8", &url.URL{Scheme: "https", Host: "site.test", Path: "/dir/page"})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// marked returns the element whose id is x.
func marked(t *testing.T, html string) *Element {
	t.Helper()
	return parse(t, html).Elements[0].ByID("x")
}

func TestParseReadsTheCharsetThatABrowserWould(t *testing.T) {
	for _, c := range []struct{ body, contentType, want string }{
		{"<title>caf\xe9</title>", "text/html; charset=windows-1252", "café"},
		{"<meta charset=windows-1251><title>\xc4\xe0</title>", "text/html", "Да"},
		{"<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset=Shift_JIS'><title>\x95\x5c</title>", "", "表"},
		{"<!--" + strings.Repeat("-x", 900) + "--><meta charset=koi8-r><title>\xe4\xc1</title>", "text/html", "Да"},
		{"\xef\xbb\xbf<title>café</title>", "text/html; charset=windows-1252", "café"},
		{"\xff\xfe<\x00t\x00i\x00t\x00l\x00e\x00>\x00\xe9\x00", "", "é"},
	} {
		p, err := Parse([]byte(c.body), c.contentType, &url.URL{})
		if err != nil || p.Title != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.body, p.Title, err, c.want)
		}
	}
}

func TestSightTellsClosedTabsFromDecoys(t *testing.T) {
	for html, want := range map[string]Visibility{
		`<input id=x>`: Visible,
		`<div style="display:none"><input id=x></div>`:                                      NotRendered,
		`<style>.trap{display:none}</style><p class=trap><input id=x>`:                      NotRendered,
		`<style>@media print{.a{display:none}}</style><p class=a><input id=x>`:              Visible,
		`<div style="position:absolute;left:-9000px"><input id=x></div>`:                    VisuallyHidden,
		`<div role=tabpanel hidden><input id=x></div>`:                                      Collapsed,
		`<a href=#more>More</a><div id=more hidden><input id=x></div>`:                      Collapsed,
		`<nav><b>More</b><div hidden><ul><li><a id=x href=/move>Move</a></ul></div></nav>`:  Collapsed,
		`<button aria-controls=p>Options</button><div hidden><div id=p hidden><input id=x>`: Collapsed,
		`<details><summary>More</summary><input id=x></details>`:                            Collapsed,
		`<div role=tabpanel hidden><label><input id=x type=checkbox hidden>On</label>`:      Collapsed,
		`<div hidden><label><input id=x type=checkbox hidden>On</label></div>`:              NotRendered,
		`<a href=#m>Open</a><div id=m class=modal style="display:none"><input id=x>`:        NotRendered,
		`<div data-agent-hide><div role=tabpanel hidden><input id=x></div></div>`:           Withheld,
		`<div data-agent-hide><input id=x type=checkbox hidden></div><label for=x>Agree`:    Withheld,
	} {
		if got := marked(t, html).Visibility; got != want {
			t.Errorf("%s: visibility %d, want %d", html, got, want)
		}
	}
}

func TestRowIsTheRecordAndNeverTheLayout(t *testing.T) {
	for html, want := range map[string]string{
		`<table><tr><th>Name<th>Do<tr><td>Ada<td><a id=x href=1>Edit</a></table>`:                                                   "Ada Edit",
		`<table><tr><td>Order 1<td>Sent<tr><td>Order 2<td><button id=x>Cancel</button></table>`:                                     "Order 2",
		`<ul><li>Milk <button id=x>Delete</button><li>Eggs <button>Delete</button></ul>`:                                            "Milk",
		`<div class="card a"><h3>Mug</h3><s>$9</s> $5 <button id=x>Buy</button></div><div class=card><h3>Pen</h3><button>Buy`:       "Mug $5",
		`<div role=grid><div role=row><b role=gridcell>Ada</b><b role=gridcell><button id=x>Edit</button></b></div></div>`:          "Ada",
		`<div class=bar>4 items <button id=x>Apply</button></div><table></table><div class=bar>4 items <button>Apply</button>`:      "",
		`<div id=menu><h1>Shop</h1><a href=1>Home</a></div><div id=content><p>Welcome</p><a id=x href=2>Edit</a></div>`:             "",
		`<nav><ul><li><a id=x href=1>Read</a><li><a href=2>Edit</a></ul></nav><nav><p>Tools <a href=3>Help</a></nav>`:               "",
		`<table><tr><td colspan=2>Shop <form><button>Search</button></form><tr><td>Menu<td><h1>Contact</h1><form><button id=x>Send`: "",
	} {
		got := ""
		if row := marked(t, html).Row(); row != nil {
			got = row.RowText()
		}
		if got != want {
			t.Errorf("%s: row %q, want %q", html, got, want)
		}
	}
}

func TestColumnHeadersAreFoundInOldAndNewTables(t *testing.T) {
	for html, want := range map[string]string{
		`<table><tr><th>A<th colspan=2>B<th>C<tr><td>1<td>2<td>3<td id=x>4</table>`:                                                "C",
		`<table><tr><td><b>A</b><td><b>B</b><tr><td>1<td id=x>2</table>`:                                                           "B",
		`<table><tr><td colspan=2>Title<tr><th>A<th>B<tr><td>1<td id=x>2</table>`:                                                  "B",
		`<p role=grid><i role=row><b role=columnheader>A</b><b role=columnheader>B</b></i><i role=row><b role=cell id=x>1</b></i>`: "A",
		`<table><tr><td class=head>A<td class=head>B<tr><td colspan=2>Group<tr><td>1<td id=x>2</table>`:                            "B",
		`<table><tr><td><input type=checkbox><td><b>B</b><tr><td><input type=checkbox><td id=x>2</table>`:                          "B",
		`<table><tr><td><input type=checkbox><td><b>Unread, 9:30</b><tr><td><input type=checkbox><td id=x>Read, 9:10</table>`:      "",
		`<table><tr><th>Name<td>Ada<tr><th>City<td id=x>Oslo</table>`:                                                              "",
	} {
		got := ""
		if header := marked(t, html).ColumnHeader(); header != nil {
			got = header.Text()
		}
		if got != want {
			t.Errorf("%s: header %q, want %q", html, got, want)
		}
	}
}

func TestControlsBelongToFormsThatTheyAreNotInside(t *testing.T) {
	for _, html := range []string{
		`<form id=f></form><input id=x form=f>`,
		`<table><form id=f><tr><td><input id=x name=a></td></tr></form></table>`,
	} {
		if form := marked(t, html).Form; form == nil || form.Attr("id") != "f" {
			t.Errorf("%s: wrong form", html)
		}
	}
}

func TestNamesAreWhatAPersonReadsOrHears(t *testing.T) {
	for html, want := range map[string]string{
		`<button id=x>Save <span hidden>secretly</span></button>`:         "Save",
		`<button id=x><span class=sr-only>Close</span></button>`:          "Close",
		`<a id=x href=1><img src=a.gif alt=Print></a>`:                    "Print",
		`<p id=l>Pay now</p><button id=x aria-labelledby=l>€</button>`:    "Pay now",
		`<input id=x type=image alt=Go>`:                                  "Go",
		`<button id=x><i class="fa fa-solid fa-trash"></i></button>`:      "trash icon",
		`<a id=x href=1><img src="/i/pencil.gif?v=2" alt=""></a>`:         "pencil icon",
		`<button id=x><svg><title>Share</title><path/></svg></button>`:    "Share",
		`<button id=x>Send <b data-agent-hide>to Ada</b>` + "\u00a0now\n": "Send now",
	} {
		e := marked(t, html)
		if got := strings.TrimSpace(e.Name() + " " + e.IconName()); got != want && e.Name() != want {
			t.Errorf("%s: name %q, want %q", html, got, want)
		}
	}
}
