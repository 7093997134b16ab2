package ui_test

import (
	"strconv"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

// inspect shows the inspector over a stand-in runtime that records its calls.
func inspect(tab *browser.Tab, options string) {
	tab.Eval(`import('/ui/inspector.js').then(({showInspector}) => {
		const text = {type: 'string'};
		const tool = (name, properties, annotations) => ({name, description: 'What ' + name + ' does.', annotations, inputSchema: {type: 'object', properties}});
		const tools = [
			tool('get_page_context', {cursor: text}, {readOnlyHint: true, untrustedContentHint: true}),
			tool('activate_target', {ref: text}, {consequentialHint: true}),
			tool('place_order', {name: {...text, description: 'Full name'}, note: text, count: {type: 'integer'}, price: {type: 'number'}, gift: {type: 'boolean'}, any: {type: ['string', 'array']},
				extras: {type: 'array', items: {enum: ['Bag', 'Card']}}, values: {type: 'object'}, submit: {enum: ['Place order']}}),
		];
		const page = {status: 'ok', title: 'Private title', headings: ['One', 'Two'], results: [{ref: 'e7', role: 'link', name: 'Kettle', context: 'Kitchen'}], text: 'Tea [button: Buy](e9)', next: 'c2'};
		window.calls = [];
		window.activity = [];
		window.inspector = showInspector({
			siteName: 'Test shop',
			inspect: () => ({api: 'fallback', tools, activity}),
			async executeTool(name, args) {
				calls.push(name + JSON.stringify(args));
				const result = name === 'get_page_context' ? page : {status: 'navigating', message: 'The page is leaving.'};
				activity.push({tool: name, time: Date.now(), status: result.status, message: result.message});
				inspector.refresh();
				return result;
			},
		}, `+options+`);
	})`, nil)
}

func openConsole(t *testing.T, page string, setUp ...func(*browser.Tab)) *browser.Tab {
	t.Helper()
	tab := open(t, page, setUp...)
	inspect(tab, `{open: true, console: true}`)
	tab.WaitForShadowText(drawerTag, "See the page")
	return tab
}

func typeArgument(tab *browser.Tab, name, text string) {
	tab.ClickInShadow(drawerTag, name)
	for _, key := range text {
		tab.Press(string(key))
	}
}

func lastCall(tab *browser.Tab) string { return tab.EvalString(`calls.at(-1) ?? ''`) }

func TestDrawerListsToolsAndActivity(t *testing.T) {
	tab := open(t, strictPolicy+`<p>Text`)
	inspect(tab, `{}`)
	tab.ClickInShadow(launcherTag, "Agent tools")
	text := tab.WaitForShadowText(drawerTag, "place_order")
	wantText(t, text, "Test shop", "fallback", "get_page_context", "read-only", "activate_target", "consequential")
	if strings.Contains(text, "Console") {
		t.Error("the console is offered though it is off")
	}
	tab.ClickInShadow(drawerTag, "place_order")
	tab.Eval(`activity.push({tool: 'place_order', time: 0, status: 'waiting'}); inspector.refresh()`, nil)
	wantText(t, tab.ShadowText(drawerTag), "What place_order does.", `"type": "integer"`)

	tab.ClickInShadow(drawerTag, "Tools")
	tab.Press("ArrowRight")
	wantText(t, tab.ShadowText(drawerTag), "place_order", "waiting")
	tab.Press("Escape")
	wantEqual(t, "drawer attached", isAttached(tab, drawerTag), false)
	wantEqual(t, "focus", tab.EvalString(`document.activeElement.localName`), launcherTag)
	wantEqual(t, "styles left on the page", tab.Is(`document.adoptedStyleSheets.length`), false)
	wantEqual(t, "console errors", strings.Join(tab.ConsoleErrors(), "\n"), "")
}

func TestConsoleSendsTypedArgumentsAndLeavesOutEmptyOnes(t *testing.T) {
	tab := openConsole(t, strictPolicy+`<p>Text`)
	tab.ClickInShadow(drawerTag, "Send a form place_order")
	typeArgument(tab, "name", "A <b>")
	typeArgument(tab, "count", "0")
	typeArgument(tab, "price", "1.5")
	tab.Press("Tab")
	tab.Press("End")
	typeArgument(tab, "any", `["x"]`)
	tab.ClickInShadow(drawerTag, "Card")
	typeArgument(tab, "values", `{"a": 1`)
	tab.ClickInShadow(drawerTag, "Run")
	wantText(t, tab.ShadowText(drawerTag), "values is not valid JSON")
	wantEqual(t, "call with bad JSON", lastCall(tab), "")

	tab.Press("}")
	tab.ClickInShadow(drawerTag, "Run")
	wantEqual(t, "call", lastCall(tab),
		`place_order{"name":"A <b>","count":0,"price":1.5,"gift":false,"any":["x"],"extras":["Card"],"values":{"a":1},"submit":"Place order"}`)
	wantEqual(t, "console errors", strings.Join(tab.ConsoleErrors(), "\n"), "")
}

func TestResultLeadsToTheNextCall(t *testing.T) {
	tab := openConsole(t, `<script src="/npm/prototype-js-core/prototype.js"></script><body onkeydown="heard = true">`+checkoutForm)
	tab.ClickInShadow(drawerTag, "See the page get_page_context")
	wantText(t, tab.ShadowText(drawerTag), "Private title", "Kettle", "Kitchen")
	tab.ClickInShadow(drawerTag, "Get the next part")
	wantEqual(t, "call", lastCall(tab), `get_page_context{"cursor":"c2"}`)
	tab.ClickInShadow(drawerTag, "e7")
	tab.Press("Enter")
	wantEqual(t, "call", lastCall(tab), `activate_target{"ref":"e7"}`)
	tab.ClickInShadow(drawerTag, "See the page get_page_context")
	tab.ClickInShadow(drawerTag, "e9")
	tab.Press("Enter")
	wantEqual(t, "call from a ref in text", lastCall(tab), `activate_target{"ref":"e9"}`)
	wantEqual(t, "site heard keys", tab.Is(`window.heard`), false)
}

func TestConsoleCarriesOnAfterANavigationWithoutStoringContent(t *testing.T) {
	tab := openConsole(t, checkoutForm)
	tab.ClickInShadow(drawerTag, "See the page get_page_context")
	tab.ClickInShadow(drawerTag, "Send a form place_order")
	typeArgument(tab, "name", "Private name")
	tab.Press("Enter")
	if stored := tab.EvalString(`JSON.stringify([sessionStorage, localStorage])`); strings.Contains(stored, "Private") {
		t.Errorf("storage holds content: %s", stored)
	}

	tab.Reload()
	inspect(tab, `{open: true, console: true}`)
	wantText(t, tab.WaitForShadowText(drawerTag, "Private title"), "place_order", "navigating", "on the last page")

	tab.ClickInShadow(drawerTag, "Close")
	tab.Reload()
	inspect(tab, `{open: true, console: true}`)
	tab.Eval(`import('/ui/drawer.js').then(() => {})`, nil)
	nextFrames(tab)
	wantEqual(t, "drawer that the person closed", isAttached(tab, drawerTag), false)
}

func TestDrawerMakesRoomForAPageOfFixedWidth(t *testing.T) {
	const page = `<div style="width:1000px;height:2000px"></div><p style="width:1000px" align="right"><button id="last">Last</button>`
	tab := open(t, page)
	inspect(tab, `{}`)
	tab.ShadowText(launcherTag)
	tab.Press("Alt+Shift+a")
	tab.WaitForShadowText(drawerTag, "place_order")
	wantEqual(t, "focus after the shortcut", tab.EvalString(`document.activeElement.localName`), drawerTag)
	for _, width := range []int{800, 1100, 1300} {
		tab.Viewport(width, 700)
		tab.WaitFor(`innerWidth === ` + strconv.Itoa(width))
		nextFrames(tab)
		tab.Eval(`last.scrollIntoView({block: 'nearest'})`, nil)
		isUncovered := tab.Is(`(({x, y}) => document.elementFromPoint(x + 5, y + 5))(last.getBoundingClientRect()) === last`)
		wantEqual(t, "uncovered at "+strconv.Itoa(width), isUncovered, true)
	}
}

func TestDrawerLeavesThePageWithinReach(t *testing.T) {
	const page = `<div style="height:3000px"></div><p align="right"><button id="last">Last</button>`
	for name, setUp := range map[string]func(*browser.Tab){"desktop": func(*browser.Tab) {}, "phone": (*browser.Tab).Phone} {
		t.Run(name, func(t *testing.T) {
			tab := openConsole(t, page, setUp)
			nextFrames(tab)
			mark(tab, `last`)
			wantEqual(t, "uncovered", tab.Is(`(({x, y}) => document.elementFromPoint(x + 5, y + 5))(last.getBoundingClientRect()) === last`), true)
		})
	}
}
