package display_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webmcpd/policy"
	"webmcpd/synth/display"
	"webmcpd/synth/display/targets"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

func stageOf(t testing.TB, html string) *display.Stage {
	p, err := page.Parse([]byte(html), "text/html; charset=utf-8", &url.URL{Scheme: "http", Host: "shop.test", Path: "/"})
	if err != nil {
		t.Fatal(err)
	}
	return &display.Stage{Page: targets.Find(p, policy.Display{}, func(*page.Element) bool { return true }, strings.Clone)}
}

func arrange(t testing.TB, stage *display.Stage, from display.Preferences, operations string) (display.Preferences, error) {
	var parsed []any
	if err := json.Unmarshal([]byte("["+operations+"]"), &parsed); err != nil {
		t.Fatal(err)
	}
	next, _, err := stage.Arrange(from, parsed)
	return next, err
}

// repeat fills a template in for three products, dearest first.
func repeat(template string) string {
	var html strings.Builder
	for i, name := range []string{"Kettle", "Lamp", "Mug"} {
		html.WriteString(strings.NewReplacer("NAME", name, "PRICE", fmt.Sprintf("$%d.00", 30-10*i)).Replace(template))
	}
	return html.String()
}

const (
	head      = `<tr><th>Name</th><th>Price</th><th>More</th></tr>`
	sortPrice = `{"op":"sort","target":"products","by":["price"]}`
)

func TestWhatWouldMisleadIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ html, operation, reason string }{
		"rows of one form": {
			`<form><table>` + head + repeat(`<tr><td>NAME<td>PRICE<td><input name="qty[]" value=1>`) + `</table></form>`, sortPrice, "order in which a form submits",
		},
		"ticked boxes of one form": {
			`<form><table>` + head + repeat(`<tr><td>NAME<td>PRICE<td><input type=checkbox name=id[] checked>`) + `</table></form>`, sortPrice, "order in which a form submits",
		},
		"columns of one form": {
			`<form><table>` + head + repeat(`<tr><td>NAME<td>PRICE<input name=a[]><td><input name=a[]>`) + `</table></form>`,
			`{"op":"move","target":"products.more","before":"products.price"}`, "order in which a form submits",
		},
		"the button that Enter presses": {
			`<form>` + repeat(`<div class=c><h3>NAME</h3><p>PRICE</p><button formaction=/NAME>Buy</button></div>`) + `</form>`, sortPrice, "order in which a form submits",
		},
		"controls outside their form": {
			`<form id=f></form>` + repeat(`<div class=c><h3>NAME</h3><p>PRICE</p><input form=f name=q[]></div>`), sortPrice, "order in which a form submits",
		},
		"forms that only the parser ties": {
			`<table>` + head + repeat(`<form action=/NAME><tr><td>NAME<td>PRICE<td><input type=submit></tr></form>`) + `</table>`, sortPrice, "which form owns",
		},
		"cells that span rows": {
			`<table>` + head + repeat(`<tr><td>NAME<td>PRICE<td rowspan=2>Kitchen<tr><td>NAME 2<td>PRICE`) + `</table>`, sortPrice, "cannot be sorted",
		},
		"rows with details below them": {
			`<table>` + head + repeat(`<tr><td>NAME<td>PRICE<td>-<tr hidden><td colspan=3>About the NAME`) + `</table>`, sortPrice, "cannot be sorted",
		},
		"a fixed keyboard order": {repeat(`<div class=c><h3><a href=/NAME tabindex=2>NAME</a></h3><p>PRICE</p></div>`), sortPrice, "keyboard"},
		"an item under another heading": {
			`<h2>New</h2><ul>` + repeat(`<li><a href=/NAME>NAME</a> <b>PRICE</b>`) + `</ul><h2>Used</h2><ul>` + repeat(`<li><a href=/o>Old NAME</a> <b>PRICE</b>`) + `</ul>`,
			`{"op":"move","target":"Old Mug","before":"Lamp"}`, "placement group",
		},
		"an error":         {`<aside><p class=error>Card declined</p></aside><main>Hello</main>`, `{"op":"hide","target":"sidebar"}`, "a message"},
		"the main content": {`<aside>Links</aside><main>Hello</main>`, `{"op":"hide","target":"main"}`, "main content"},
		"a total in a sidebar": {
			`<aside><p>Gesamtsumme: <b>12,50 €</b></p></aside><main><form method=post><button>Kaufen</button></form></main>`, `{"op":"hide","target":"sidebar"}`, "a total",
		},
		"the lines of a total": {
			`<table>` + head + repeat(`<tr><td>NAME<td>PRICE<td>1`) + `</table><p>Total: $60.00</p><button>Pay</button>`, `{"op":"hide","target":"products.price"}`, "a total",
		},
		"terms dressed as a promotion": {
			`<main><div class=promo>First month free. It renews at $20.</div><button>Subscribe</button></main>`, `{"op":"hide","target":"promotions"}`, "terms",
		},
		"a ticked extra": {
			`<form method=post><div class=offer><label><input type=checkbox name=extra checked> Add insurance</label></div><button>Book</button></form>`,
			`{"op":"hide","target":"banners"}`, "its form would still send",
		},
	} {
		_, err := arrange(t, stageOf(t, c.html), display.Preferences{}, c.operation)
		if failure, _ := errors.AsType[*result.Failure](err); failure == nil || failure.Status != result.Refused || !strings.Contains(failure.Message, c.reason) {
			t.Errorf("%s: got %v, want a refusal about %q", name, err, c.reason)
		}
	}
}

func TestALinkToTheTermsInTheFooterDoesNotProtectIt(t *testing.T) {
	html := `<main>` + repeat(`<div class=c><h3>NAME</h3><p>PRICE</p><form method=post><input name=n value=1><button>Buy</button></form></div>`) +
		strings.Repeat("<p>More</p>", 20) + `</main><footer><a href=/terms>Terms of sale</a></footer>`
	if _, err := arrange(t, stageOf(t, html), display.Preferences{}, `{"op":"hide","target":"footer"},{"op":"hide","target":"Mug"},`+sortPrice); err != nil {
		t.Error(err)
	}
}

func TestALoneProductIsStillAList(t *testing.T) {
	stage := stageOf(t, `<h1>Results</h1><div id=products><div class=product><h3>Mug</h3><p>$5</p></div></div>`)
	if _, err := arrange(t, stage, display.Preferences{}, `{"op":"move","target":"products.price","before":"products.title"},`+sortPrice); err != nil {
		t.Error(err)
	}
}

func TestHidingPromotionsLeavesWhatIsOnlyNamedLikeOne(t *testing.T) {
	for html, want := range map[string]int{
		repeat(`<div class=c><h3>NAME</h3><s>$99</s> <span class=discount>PRICE</span></div>`):                          0,
		repeat(`<div class=c><h3>NAME</h3><p class=promo>2 for $50</p><p>PRICE</p></div>`):                              3,
		repeat(`<div class=offer><h3><a href=/NAME>NAME maker wanted</a></h3><p>Full time</p></div>`):                   0,
		repeat(`<div class=box><h3>NAME</h3><p>News</p></div>`) + `<div class="box promo"><h3>Win</h3><p>Now</p></div>`: 1,
		`<h1>Mug</h1><div class=offer><p>Only $5 today</p><button>Add to cart</button></div>`:                           0,
	} {
		if got := stageOf(t, html).Play(display.Preferences{Steps: []display.Step{{Op: display.Hide, Target: "promotions"}}}).Hidden(); len(got) != want {
			t.Errorf("%d hidden, want %d, in %s", len(got), want, html)
		}
	}
}

func TestTheRowsOfALayoutAreNotItems(t *testing.T) {
	for _, content := range []string{"<td id=content>", "<td>"} {
		stage := stageOf(t, `<table><tr><td><img src=logo.gif><a href=/>Shop</a> since 1998<form><input name=q><button>Go</button></form>
			<tr><td><a href=/a>Tools</a> | <a href=/b>Garden</a> | Welcome
			<tr>`+content+`<h1>About</h1><p>We post for <b>$5</b>.<ul><li>Fast<li>Safe</ul>
			<tr><td><a href=/c>Contact</a> <small>Copyright 1998</small></table>`)
		for _, target := range stage.All {
			if target.List != nil {
				t.Errorf("with %s there is a target %s", content, target.ID)
			}
		}
	}
}

var cards = `<aside>Links</aside><main>` + repeat(`<div class=c><h3>NAME</h3><p class=price>PRICE</p><p class=promo>Sale</p></div>`) + `</main>`

func TestABadOperationNamesItsField(t *testing.T) {
	for operation, field := range map[string]string{
		`"hide"`: "", `{"op":"hide","target":"sidebar","css":"x"}`: "", `{"op":"hide","target":7}`: "",
		`{"op":"delete","target":"sidebar"}`: ".op", `{"op":"hide"}`: ".target", `{"op":"hide","target":"body > div"}`: ".target",
		`{"op":"move","target":"Mug"}`: ".before", `{"op":"move","target":"Mug","after":"nothing"}`: ".after", `{"op":"move","target":"Mug","after":"Mug"}`: ".after",
		`{"op":"sort","target":"products"}`: ".by", `{"op":"sort","target":"products","by":["weight"]}`: ".by", `{"op":"sort","target":"sidebar","by":["price"]}`: ".target",
	} {
		_, err := arrange(t, stageOf(t, cards), display.Preferences{}, sortPrice+","+operation)
		if failure, _ := errors.AsType[*result.Failure](err); failure == nil || failure.Status != result.Invalid || failure.Details.Get("field") != "operations[1]"+field {
			t.Errorf("%s: got %v", operation, err)
		}
	}
}

func TestAnyOperationsSurviveStorageAndExport(t *testing.T) {
	stage, ids := stageOf(t, cards), []string{"products/mug.price"}
	for _, target := range stage.All {
		ids = append(ids, target.ID)
	}
	rapid.Check(t, func(r *rapid.T) {
		store := display.Open(nil, policy.Display{})
		for range rapid.IntRange(1, 12).Draw(r, "calls") {
			a, b := rapid.SampledFrom(ids).Draw(r, "target"), rapid.SampledFrom(ids).Draw(r, "anchor")
			operation := rapid.SampledFrom([]string{
				`"hide"`, `"show"`, `"move","before":"` + b + `"`, `"move","after":"` + b + `"`, `"sort","by":"price desc"`, `"sort","by":["title"]`,
			}).Draw(r, "op")
			if next, err := arrange(t, stage, store.Now, `{"target":"`+a+`","op":`+operation+`}`); err == nil {
				store.Commit(next)
			}
		}
		layout := stage.Play(store.Now)
		store.Compile(policy.Display{}, layout)
		imported, err := display.Import(store.Now.Export(), policy.Display{})
		if reopened := display.Open(result.JSON(store), policy.Display{}); err != nil || !reflect.DeepEqual(imported, store.Now) || !reflect.DeepEqual(reopened.Now, store.Now) {
			r.Fatalf("%v came back as %v and %v (%v)", store.Now, imported, reopened.Now, err)
		}
		var leaving, taken []int
		for _, p := range layout.Placements() {
			if p.How == "slot" {
				leaving, taken = append(leaving, p.Element), append(taken, p.Anchor)
			}
		}
		if slices.Sort(leaving); !slices.Equal(leaving, taken) {
			r.Fatalf("items %v take the places of %v", leaving, taken)
		}
		for store.Revert() {
		}
		if store.Compile(policy.Display{}, stage.Play(store.Now)); store.CSS+store.Early != "" {
			r.Fatalf("after reverting everything: %s%s", store.CSS, store.Early)
		}
	})
}

func TestTheFirstFormatOpensWhole(t *testing.T) {
	const now = `{"preset":"calm","look":{"text_scale":1.5,"theme":"dark"},"steps":[{"op":"hide","target":"sidebar"},` +
		`{"op":"move","target":"products.price","before":"products.title"},{"op":"sort","target":"products","by":["-price"]}]}`
	const stored = `{"version":1,"now":` + now + `,"history":[{}],"profiles":{"night":` + now + `},"selectors":{"sidebar":["div#side"]},"css":"","early":""}`
	if got := string(result.JSON(display.Open([]byte(stored), policy.Display{}))); got != stored {
		t.Errorf("got %s", got)
	}
}

func TestAnImportCarriesNoStyleOfItsOwn(t *testing.T) {
	for _, data := range []string{
		``, `{}`, `{"version":2}`, `{"version":1}{}`, `{"version":1,"css":"p{}"}`, `{"version":1,"look":{"theme":"dark;color:red"}}`,
		`{"version":1,"look":{"text_scale":90}}`, `{"version":1,"look":{"parameters":{"x":"1"}}}`, `{"version":1,"preset":"loud"}`,
		`{"version":1,"steps":[{"op":"hide","target":"p{color:red}"}]}`,
	} {
		if _, err := display.Import(data, policy.Display{}); err == nil || !strings.HasPrefix(err.Error(), "data: ") {
			t.Errorf("%s: got %v", data, err)
		}
	}
}

func BenchmarkSortingTenThousandRows(b *testing.B) {
	var html strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&html, `<tr><td><a href="/p/%d">Part %d</a><td>$%d.50<td>2020-01-%02d`, i, i, i*7919%1000, i%28+1)
	}
	table := `<table>` + head + html.String() + `</table>`
	for b.Loop() {
		stage := stageOf(b, table)
		next, err := arrange(b, stage, display.Preferences{}, sortPrice+`,{"op":"hide","target":"products.more"}`)
		if err != nil {
			b.Fatal(err)
		}
		(&display.Store{Now: next}).Compile(policy.Display{}, stage.Play(next))
	}
}
