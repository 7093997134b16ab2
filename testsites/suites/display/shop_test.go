package display_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

const priceIsAboveTitle = `[...document.querySelectorAll('.product')].every(card =>
	card.querySelector('.price').getBoundingClientRect().bottom <= card.querySelector('h3').getBoundingClientRect().top)`

func isByCategoryThenPrice(tab *browser.Tab) bool {
	var cards [][2]string
	tab.Eval(`[...document.querySelectorAll('.product')].map(c => [c.querySelector('.category').innerText, c.querySelector('.price').innerText])`, &cards)
	dollars := func(text string) float64 {
		value, _ := strconv.ParseFloat(text[1:], 64)
		return value
	}
	return len(cards) > 5 && slices.IsSortedFunc(cards, func(a, b [2]string) int {
		return cmp.Or(strings.Compare(a[0], b[0]), cmp.Compare(dollars(a[1]), dollars(b[1])))
	})
}

func TestPreviousPricesHideAndPromotionsStay(t *testing.T) {
	site := front.Serve(t, demo.New())
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		tab.Goto(site.URL)
		promotions, prices := seen(tab, ".promo"), seen(tab, ".price")
		if len(seen(tab, "strike")) == 0 {
			t.Fatal("the shop has no previous prices")
		}
		found := tab.Expect("ok", "find_on_page", browser.Args{"query": "crossed-out prices"}).List("results")
		arrange(tab, "done", hide(found[0].String("id")))
		expectSeen(t, tab, "strike")
		expectSeen(t, tab, ".promo", promotions...)
		expectSeen(t, tab, ".price", prices...)
		if targetsOf(tab)["products.previous_price"]["hidden"] != true {
			t.Error("the listing does not say that they are hidden")
		}
		arrange(tab, "done", show("previous_prices"))
		if len(seen(tab, "strike")) == 0 || tab.Is(`document.querySelector('`+control+`')`) {
			t.Error("showing them again did not leave the site as it was")
		}
	})
}

func TestSortingByCategoryThenPriceAlsoOrdersTheKeyboard(t *testing.T) {
	tab, _ := openShop(t)
	if isByCategoryThenPrice(tab) {
		t.Fatal("the shop is sorted already")
	}
	arrange(tab, "done", sort("products", "category", "price"))
	if !isByCategoryThenPrice(tab) {
		t.Errorf("not sorted: %q", seen(tab, ".category, .price"))
	}
	titles := seen(tab, ".product h3")
	tab.Eval(`document.querySelector('[value=Filter]').focus()`, nil)
	for _, title := range titles[:3] {
		if tab.Press("Tab"); tab.EvalString("document.activeElement.innerText") != title {
			t.Errorf("Tab did not reach %q", title)
		}
		tab.Press("Tab")
	}
}

func TestPriceMovesAboveTheTitleOnEveryCard(t *testing.T) {
	tab, _ := openShop(t)
	arrange(tab, "done", before("products.price", "products.title"))
	if !tab.Is(priceIsAboveTitle) {
		t.Error("a price is not above its title")
	}
}

func TestOneProductMovesBeforeAnother(t *testing.T) {
	tab, _ := openShop(t)
	titles := seen(tab, ".product h3")
	id := tab.Expect("ok", "find_on_page", browser.Args{"query": "move " + titles[5]}).List("results")[1].String("id")
	arrange(tab, "done", before(id, titles[1]))
	expectSeen(t, tab, ".product h3", slices.Concat(titles[:1], titles[5:6], titles[1:5], titles[6:])...)
}

func TestAPriceCannotMoveIntoTheFooterAndTheRestOfTheCallIsNotDone(t *testing.T) {
	tab, _ := openShop(t)
	original := markup(tab)
	result := arrange(tab, "refused", hide("sponsored"), sort("products", "price"), before("products.price", "footer"))
	if result.String("field") != "operations[2]" || !slices.Contains(result.Strings("options"), "products.title") {
		t.Errorf("the refusal does not help: %s", result.JSON())
	}
	if markup(tab) != original || tab.Is(`localStorage.length`) {
		t.Error("something changed")
	}
}

func TestRevertUndoesAWholeCallAndAReset(t *testing.T) {
	tab, _ := openShop(t)
	original := markup(tab)
	arrange(tab, "done", hide("sidebar"))
	first := markup(tab)
	arrange(tab, "done", hide("previous_prices"), sort("products", "-rating", "title"), before("products.price", "products.title"))
	second := markup(tab)
	for _, step := range []struct{ tool, want string }{
		{"reset_display", original}, {"revert_display", second}, {"revert_display", first}, {"revert_display", original},
	} {
		if tab.Expect("done", step.tool, nil); markup(tab) != step.want {
			t.Fatalf("after %s the page is\n%s\nwant\n%s", step.tool, markup(tab), step.want)
		}
	}
	tab.Expect("ok", "revert_display", nil)
}

func TestEverythingOutlastsAReloadAndCheckoutStillWorks(t *testing.T) {
	tab, site := openShop(t)
	tab.Expect("done", "set_display", browser.Args{"preset": "accessible", "text_scale": 1.2})
	titles := seen(tab, ".product h3")
	arrange(tab, "done", hide("previous_prices"), sort("products", "category", "price"), before("products.price", "products.title"))
	if !isByCategoryThenPrice(tab) {
		t.Error("not sorted")
	}
	arrange(tab, "done", before(titles[4], seen(tab, ".product h3")[0]))
	arranged := seen(tab, ".product h3")

	tab.Reload()
	tab.WaitFor(priceIsAboveTitle)
	expectSeen(t, tab, ".product h3", arranged...)
	expectSeen(t, tab, "strike")

	wanted := tab.EvalString(`new URL(document.querySelector('.product a').href).searchParams.get('id')`)
	tab.Navigation(func() { tab.Click(".product .button") })
	if got := site.Writes()[0].Form.Get("id"); got != wanted {
		t.Errorf("the first card added %q, want %q", got, wanted)
	}
	tab.Goto(site.URL + "/checkout")
	for _, target := range []string{"form-checkout", "main"} {
		arrange(tab, "refused", hide(target))
	}
	order := map[string]string{
		"full_name": "A Buyer", "email": "a@example.com", "address": "1 Road", "city": "Town", "postcode": "123", "country": "CA",
		"card_number": "4111111111111111", "card_expiry": "01/39", "card_cvv": "123",
	}
	for name, value := range order {
		tab.Eval(`document.forms.checkout.`+name+`.value = `+browser.Quote(value), nil)
	}
	if len(seen(tab, ".total, .terms")) != 2 {
		t.Error("the total or the terms are not shown")
	}
	tab.Click("#terms")
	tab.Navigation(func() { tab.Click(`[value="Place order"]`) })
	for name, value := range order {
		if got := site.Writes()[1].Form.Get(name); got != value {
			t.Errorf("%s arrived as %q, want %q", name, got, value)
		}
	}
	if !strings.Contains(tab.Text("#content"), titles[4]) || tab.Is(`document.querySelector('.error')`) {
		t.Errorf("the order was not placed: %s", tab.Text("#content"))
	}
	if errors := tab.ConsoleErrors(); len(errors) > 0 {
		t.Error(errors)
	}
}

func TestThePersonUndoesAndResetsWithoutAnAgent(t *testing.T) {
	tab, site := openShop(t)
	original := markup(tab)
	tab.Expect("done", "set_display", browser.Args{"theme": "dark"})
	arrange(tab, "done", hide("sidebar"))
	tab.Goto(site.URL)
	const isDark, hasSidebar = `getComputedStyle(document.body).color == 'rgb(228, 230, 235)'`, `sidebar.checkVisibility()`
	tab.ClickInShadow(control, "Undo")
	tab.WaitFor(hasSidebar + "&&" + isDark)
	tab.ClickInShadow(control, "Reset")
	tab.WaitFor(`!document.querySelector('` + control + `')`)
	if tab.Is(isDark) || markup(tab) != original {
		t.Error("the site does not have its own look back")
	}
	tab.ClickInShadow("webmcpd-notices", "Undo")
	tab.WaitFor(isDark)
}

func TestOrdinarySearchesFindNoTargets(t *testing.T) {
	tab, _ := openShop(t)
	for _, query := range []string{"price", "sort by", "special offers", "add to cart modem", "products", "search", "rating", "remove"} {
		if result := tab.Expect("ok", "find_on_page", browser.Args{"query": query}); strings.Contains(result.JSON(), "arrange_page") {
			t.Errorf("%q: %s", query, result.JSON())
		}
	}
	for query, id := range map[string]string{"sponsored": "sponsored", "hide prices": "products.price", "the sidebar": "sidebar", "product cards": "products"} {
		result := tab.Expect("ok", "find_on_page", browser.Args{"query": query})
		if !slices.ContainsFunc(result.List("results"), func(r browser.Result) bool { return r.String("id") == id }) {
			t.Errorf("%q does not find %s: %s", query, id, result.JSON())
		}
	}
}
