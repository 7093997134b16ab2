package display_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

// Every page in testdata sells the same four things, and Anvil was 120 or 1,200 before.
func TestDifferentlyBuiltShopsTakeTheSameOperations(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.html")
	pages := map[string]string{}
	for _, file := range files {
		html, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		pages["/"+file] = string(html)
	}
	site, tab := front.Serve(t, front.Pages(pages)), browser.Open(t, browser.Fallback)
	priceThenTitle := regexp.MustCompile(`(?s)99.*Anvil.*(100|1,005).*Bench.*3,?00.*Clamp.*1.?0.?49.*Drill`)
	for path := range pages {
		tab.Goto(site.URL + path)
		original := markup(tab)
		arrange(tab, "done", hide("previous_prices"), sort("products", "price"), before("products.price", "products.title"))
		expectSeen(t, tab, ".t", "Anvil", "Bench", "Clamp", "Drill")
		text := tab.Text("body")
		if strings.Contains(text, "120") || strings.Contains(text, "1,200") || !priceThenTitle.MatchString(text) {
			t.Errorf("%s shows:\n%s", path, text)
		}
		if strings.HasSuffix(path, "cells.html") && !strings.Contains(text, "Our price: £300.00\nClamp\nSold out") {
			t.Errorf("the price lost its label or its line:\n%s", text)
		}
		if strings.HasSuffix(path, "table.html") {
			arrange(tab, "done", sort("products", "arrivee"))
			expectSeen(t, tab, "b, .t", "Prix", "Article", "Arrivée", "Bench", "Clamp", "Anvil", "Drill")
		}
		if tab.Expect("done", "reset_display", nil); markup(tab) != original {
			t.Errorf("%s is not as it was:\n%s", path, markup(tab))
		}
	}
}

const cards = `<div id=list>
	<div class=card><h3>Lamp</h3><p class=price>$30</p></div>
	<div class=card><h3>Mug</h3><p class=price>$10</p></div>
	<div class=card><h3>Kettle</h3><p class=price>$20</p></div></div>`

func TestLaterContentIsArrangedAndLaterErrorsAreShown(t *testing.T) {
	tab, _ := openPage(t, `<aside id=side>Links</aside><main>`+cards+`</main>`)
	arrange(tab, "done", sort("products", "price"), hide("sidebar"))
	tab.Eval(`list.firstElementChild.remove();
		list.append(list.firstElementChild.cloneNode(true));
		list.lastElementChild.children[0].textContent = 'Spoon'; list.lastElementChild.children[1].textContent = '$1'`, nil)
	tab.WaitFor(`list.innerText.startsWith('Spoon')`)
	expectSeen(t, tab, "h3, aside", "Spoon", "Kettle", "Lamp")
	tab.Eval(`side.append(Object.assign(document.createElement('p'), {className: 'error', textContent: 'Out of stock'}))`, nil)
	tab.WaitFor(`side.checkVisibility()`)
	tab.Expect("done", "reset_display", nil)
	expectSeen(t, tab, "h3", "Lamp", "Kettle", "Spoon")
}

func TestAMoveThatTheStylesheetWouldOverruleIsRefused(t *testing.T) {
	tab, _ := openPage(t, `<style>.card{display:flex}.price{order:2}</style>`+cards)
	arrange(tab, "refused", before("products.price", "products.title"))
	arrange(tab, "done", sort("products", "price"))
}

func TestAFormKeepsWhatWasTypedAndWhatItSends(t *testing.T) {
	tab, site := openPage(t, `<form method=post action=/save><table><tr><th>Name<th>Price<th>Quantity
		<tr><td>Lamp<td>$30<td><input id=first name=qty[] value=1><tr><td>Mug<td>$10<td><input name=qty[] value=2></table><button>Save</button></form>`)
	tab.Fill("#first", "7")
	arrange(tab, "refused", sort("products", "price"))
	arrange(tab, "refused", hide("products.quantity"))
	arrange(tab, "done", after("products.name", "products.quantity"), before("products.quantity", "products.price"))
	expectSeen(t, tab, "th", "Quantity", "Price", "Name")
	if !tab.Is(`document.activeElement == first`) {
		t.Error("the field lost the focus")
	}
	tab.Navigation(func() { tab.Press("Enter") })
	if got := site.Writes()[0].Body; got != "qty%5B%5D=7&qty%5B%5D=2" {
		t.Errorf("the site received %s", got)
	}
}

func TestTargetsShowNothingThatIsKeptFromAgents(t *testing.T) {
	tab, _ := openPage(t, strings.ReplaceAll(cards, "</h3>", ` <i class=private>classified</i> ACCT-991</h3><p data-agent-hide>concealed</p>`),
		front.Policy(`{hide: [.private], secrets: {patterns: ['ACCT-\d+']}}`))
	for _, target := range targetsOf(tab) {
		if text := target.JSON(); strings.Contains(text, "classified") || strings.Contains(text, "concealed") || strings.Contains(text, "-991") {
			t.Error(text)
		}
	}
}
