package display_test

import (
	"os"
	"path/filepath"
	"testing"

	"webmcpd/testsites/harness/browser"
)

func TestTheSitesOwnSortingWinsOverAnOlderOne(t *testing.T) {
	tab, site := openShop(t)
	tab.Goto(site.URL + "/?sort=name")
	byName := seen(tab, ".product h3")
	tab.Goto(site.URL)
	arrange(tab, "done", sort("products", "category", "price"), hide("sidebar"))
	tab.Goto(site.URL + "/?sort=name")
	tab.WaitFor(`sidebar.hasAttribute('data-webmcpd-hidden')`)
	expectSeen(t, tab, ".product h3", byName...)
	if arrange(tab, "done", sort("products", "category", "price")); !isByCategoryThenPrice(tab) {
		t.Error("a later sort did not win")
	}
}

func TestUndoAndResetAreClearOfTheLauncherOnAPhone(t *testing.T) {
	tab, _ := openPage(t, `<!doctype html><meta name=viewport content="width=device-width"><h1>Shop</h1>`)
	tab.Expect("done", "set_display", browser.Args{"theme": "dark"})
	tab.WaitForShadowText("webmcpd-inspector", "Agent tools")
	for _, width := range []int{320, 390, 430} {
		tab.Viewport(width, 700)
		tab.Eval(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`, nil)
		var ours, launcher float64
		tab.EvalInShadow(control, `root => root.querySelector('.card').getBoundingClientRect().right`, &ours)
		tab.EvalInShadow("webmcpd-inspector", `root => root.querySelector('.launcher').getBoundingClientRect().left`, &launcher)
		if ours > launcher {
			t.Errorf("at %d px, the control ends at %v and the launcher starts at %v", width, ours, launcher)
		}
		if folder := os.Getenv("WEBMCPD_SCREENSHOTS"); folder != "" && width == 390 {
			tab.Screenshot(filepath.Join(folder, "display-phone.png"))
		}
	}
}

func TestWithoutTheEngineUndoGoesBackOneStep(t *testing.T) {
	tab, _ := openPage(t, `<h1>Shop</h1><div id=deal class=promo>Sale</div>`+cards)
	designed := number(tab, textWidth)
	tab.Expect("done", "set_display", browser.Args{"text_scale": 2})
	arrange(tab, "done", hide("promotions"))
	arrange(tab, "done", sort("products", "price"))
	tab.CDP("Network.setBlockedURLs", map[string]any{"urls": []string{"*/_webmcpd/*"}}, nil)
	tab.ClickInShadow(control, "Undo")
	tab.WaitFor(`document.querySelector('h3').innerText == 'Lamp'`)
	tab.ClickInShadow(control, "Undo")
	tab.WaitForShadowText(control, "needs a connection")
	if number(tab, textWidth) < 1.9*designed || tab.Is(`deal.checkVisibility()`) {
		t.Error("more than the last step was undone")
	}
	tab.ClickInShadow(control, "Reset")
	tab.WaitFor(`deal.checkVisibility()`)
}
