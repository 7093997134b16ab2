package display_test

import (
	"net/url"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth/display"
	"webmcpd/synth/page"
)

func TestOnlyWhatIsForSaleIsCalledProducts(t *testing.T) {
	for html, want := range map[string]string{
		repeat(`<div class="c order-2"><h3>NAME</h3><p>PRICE</p></div>`):                    "products",
		`<table>` + head + repeat(`<tr><td>NAME<td>PRICE<td>-`):                             "products",
		`<table><tr><th>Order<th>Products<th>Total` + repeat(`<tr><td>17<td>NAME<td>PRICE`): "order-entries",
		`<table><tr><th>Rechnung<th>Preis` + repeat(`<tr><td>NAME<td>PRICE`):                "rechnung-entries",
		`<table><tr><th>Customer<th>Owes` + repeat(`<tr><td>NAME<td>PRICE`):                 "customer-rows",
		repeat(`<div class=order-card><h3>NAME</h3><p>PRICE</p></div>`):                     "order-entries",
		repeat(`<div class=c><h3>Invoice #104</h3><p>For a NAME</p><p>PRICE</p></div>`):     "invoice-entries",
	} {
		if stage := stageOf(t, html); stage.ByID(want) == nil || want != "products" && stage.ByID("products") != nil {
			t.Errorf("%s is not %s: %v", html, want, stage.Overview(500))
		}
	}
}

func TestTheNewerOfAStoredSortAndTheSitesOwnWins(t *testing.T) {
	cards := repeat(`<div class=c><h3>NAME</h3><p>PRICE</p></div>`)
	const menu = `<label>Sort by <select><option>Featured<option selected>Rating</select></label>`
	store := display.Open(nil, policy.Display{})
	for i, visit := range []struct {
		query, more     string
		sorts, isSorted bool
	}{
		{query: "", sorts: true, isSorted: true},
		{query: "q=mug&sort=&order=1042", isSorted: true},
		{query: "sort=name"},
		{more: menu},
		{query: "sort=name", sorts: true, isSorted: true},
		{query: "sort=name&page=2", isSorted: true},
		{query: "sort=name&dir=desc"},
		{query: "sort=name"},
		{query: "", isSorted: true},
	} {
		stage := stageOf(t, visit.more+cards)
		p, _ := page.Parse([]byte(visit.more+cards), "text/html", &url.URL{Path: "/", RawQuery: visit.query})
		stage.Weigh(store, display.SiteSort(p))
		if visit.sorts {
			next, _ := arrange(t, stage, store.Now, sortPrice)
			store.Commit(next)
		}
		layout := stage.Play(store.Now)
		store.Compile(policy.Display{}, layout)
		if isSorted := len(layout.Placements()) > 0; isSorted != visit.isSorted || strings.Contains(store.SortedOver, "name") {
			t.Errorf("visit %d: sorted is %v", i+1, isSorted)
		}
	}
}
