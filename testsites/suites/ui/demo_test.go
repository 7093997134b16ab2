package ui_test

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
)

var imageDir = flag.String("images", "", "folder in which to save the documentation's screenshots")

func openDemo(t *testing.T, console bool, path string) (*front.Site, *browser.Tab) {
	t.Helper()
	site := front.Serve(t, demo.New(), front.Config(func(config *proxy.Config) { config.Console = console }))
	tab := browser.Open(t, browser.Fallback)
	tab.Viewport(1280, 760)
	tab.BeforeLoad(`AgentReadyConfig = {siteName: 'The Gadget Cupboard'}`)
	tab.Goto(site.URL + path)
	return site, tab
}

func saveImage(tab *browser.Tab, name string) {
	if *imageDir != "" {
		nextFrames(tab)
		tab.Screenshot(filepath.Join(*imageDir, name))
	}
}

func TestNewcomerShopsThroughTheConsole(t *testing.T) {
	site, tab := openDemo(t, true, "/")
	tab.ClickInShadow(drawerTag, "See the page get_page_context")
	tab.WaitForShadowText(drawerTag, "All products")

	tab.ClickInShadow(drawerTag, "Search search_products")
	typeArgument(tab, "q", "lamp")
	tab.Navigation(func() { tab.ClickInShadow(drawerTag, "Run") })
	wantText(t, tab.WaitForShadowText(drawerTag, "on the last page"), "results", "Green Desk Lamp")
	tab.ClickInShadow(drawerTag, "Activity")
	wantText(t, tab.ShadowText(drawerTag), "search", "navigating", "get_page_context")
	tab.ClickInShadow(drawerTag, "Console")

	tab.ClickInShadow(drawerTag, "Send a form add_to_cart")
	tab.ClickInShadow(drawerTag, "Run")
	tab.WaitForShadowText(drawerTag, "invalid")
	wantEqual(t, "focus after a missing argument", inShadow[string](tab, drawerTag, `root.activeElement.ariaLabel`), "row")
	typeArgument(tab, "row", "Green Desk Lamp")
	tab.ClickInShadow(drawerTag, "Run")
	wantText(t, tab.Panel().Text(), "Add to cart", "Green Desk Lamp")
	tab.Panel().Decline()
	tab.WaitForShadowText(drawerTag, "declined")
	wantEqual(t, "writes after declining", len(site.Writes()), 0)

	// The focus is back on Run, and the arguments are still there.
	tab.Press("Enter")
	tab.Navigation(tab.Panel().Approve)
	wantEqual(t, "writes after approving", len(site.Writes()), 1)
	tab.WaitForShadowText(drawerTag, "last_action")
	wantEqual(t, "console errors", strings.Join(tab.ConsoleErrors(), "\n"), "")
}

func TestRefInTheConsoleOpensALink(t *testing.T) {
	_, tab := openDemo(t, true, "/")
	tab.ClickInShadow(drawerTag, "Tools")
	tab.ClickInShadow(drawerTag, "find_on_page read-only")
	tab.ClickInShadow(drawerTag, "Open in console")
	typeArgument(tab, "query", "desk lamp")
	tab.ClickInShadow(drawerTag, "Run")
	tab.WaitForShadowText(drawerTag, "Green Desk Lamp")
	saveImage(tab, "console.png")

	tab.ClickInShadow(drawerTag, inShadow[string](tab, drawerTag,
		`[...root.querySelectorAll('.items .line')].find(line => line.lastChild.textContent === 'link').firstChild.textContent`))
	tab.Navigation(func() { tab.ClickInShadow(drawerTag, "Run") })
	wantText(t, tab.URL(), "/product")
}

func TestPanelShowsAnAgentsMessageOnTheDemo(t *testing.T) {
	site, tab := openDemo(t, false, "/contact")
	wantEqual(t, "launcher before any agent", isAttached(tab, launcherTag), false)
	form := tab.Call("find_on_page", browser.Args{"query": "message", "kind": "field"}).List("results")[0].String("ref")
	filled := tab.Call("fill_form", browser.Args{"ref": form, "values": browser.Args{
		"name": "Test Buyer", "email": "buyer@example.com", "message": "Hello,\nDoes the Green Desk Lamp come with a bulb?",
	}})
	wantEqual(t, filled.JSON(), filled.Status(), "filled")

	call := tab.Start("submit_form", browser.Args{"ref": form, "summary": "Ask the shop about the lamp before ordering it."})
	wantText(t, tab.Panel().Text(), "Test Buyer", "come with a bulb?", "not verified", "Ask the shop")
	waitInShadow(tab, browser.PanelTag, `!`+approveButton+`.disabled`)
	saveImage(tab, "panel.png")
	tab.Press("Escape")
	wantEqual(t, "status", call.Wait().Status(), "declined")
	wantEqual(t, "writes", len(site.Writes()), 0)
}
