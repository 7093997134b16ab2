package display_test

import (
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

const textWidth = `(range => (range.selectNodeContents(document.querySelector('h1')), range.getBoundingClientRect().width))(new Range())`

func number(tab *browser.Tab, expression string) (value float64) {
	tab.Eval(expression, &value)
	return value
}

func TestTextScalesOnAPixelTableAndStillFitsTheWindow(t *testing.T) {
	tab, _ := openShop(t)
	tab.Viewport(1000, 700)
	designed := number(tab, textWidth)
	controlWidth := func() (width float64) {
		tab.EvalInShadow(control, `root => root.querySelector('.card').getBoundingClientRect().width`, &width)
		return width
	}
	tab.Expect("done", "set_display", browser.Args{"motion": "reduced"})
	ours := controlWidth()
	tab.Expect("done", "set_display", browser.Args{"text_scale": 1.5, "spacing": "normal"})
	if scale := number(tab, textWidth) / designed; math.Abs(scale-1.5) > 0.03 {
		t.Errorf("the text grew by %v", scale)
	}
	if tab.Is(`document.body.scrollWidth > innerWidth || document.documentElement.scrollWidth > innerWidth`) {
		t.Error("the page scrolls sideways")
	}
	if tab.Expect("done", "set_display", browser.Args{"preset": "accessible"}); controlWidth() != ours {
		t.Error("our own control was restyled")
	}
}

func TestTextScalesAtOnceOnAPageWithTransitions(t *testing.T) {
	tab, _ := openPage(t, `<!doctype html><body style="transition:all 600s"><div style="width:760px"><h1>Shop</h1></div>`)
	tab.Viewport(800, 600)
	designed := number(tab, textWidth)
	tab.Expect("done", "set_display", browser.Args{"text_scale": 2})
	if scale := number(tab, textWidth) / designed; math.Abs(scale-2) > 0.03 {
		t.Errorf("the text grew by %v", scale)
	}
}

func TestALayoutOfFixedBoxesFitsAndItsPopUpsKeepTheirPlace(t *testing.T) {
	tab, _ := openPage(t, `<!doctype html><div style="width:760px;margin:auto"><div style="width:740px"><h1>Shop</h1>
		<table width=700><tr><td width=500>`+strings.Repeat("word ", 80)+`<td width=200><input id=field size=8></table></div></div>`)
	tab.Viewport(800, 600)
	if tab.Expect("done", "set_display", browser.Args{"text_scale": 2}); tab.Is(`document.documentElement.scrollWidth > innerWidth`) {
		t.Error("the page scrolls sideways")
	}
	if !tab.Is(`(box => {
		const menu = document.body.appendChild(document.createElement('ul'));
		menu.style.cssText = 'position:absolute;margin:0;left:' + box.left + 'px;top:' + box.bottom + 'px';
		return Math.abs(menu.getBoundingClientRect().left - box.left) < 2;
	})(field.getBoundingClientRect())`) {
		t.Error("a menu opens away from its field")
	}
}

func TestEachSettingHasItsEffect(t *testing.T) {
	tab, _ := openPage(t, `<style>@keyframes a{to{opacity:0}} p{animation:a 1s infinite;line-height:12px;color:#999!important;font-size:12px}
		#menu{position:absolute;background:#fff} #swatch{background:red}</style>
		<p id=p>Words</p><table><tr><td id=cell style="padding:4px">Cell</table><img id=picture width=9 height=9>
		<div id=menu>Menu</div><div id=swatch></div><iframe srcdoc="<p style='color:#999'>Framed"></iframe><div id=editor contenteditable><b style="background:red">Draft</b></div>`)
	style := func(id, property string) string { return "getComputedStyle(" + id + ")." + property }
	for _, c := range []struct{ name, value, effect string }{
		{"contrast", "high", style("p", "color") + `== 'rgb(0, 0, 0)'`},
		{"theme", "dark", style("menu", "backgroundColor") + `== 'rgb(0, 0, 0)' &&` + style("swatch", "backgroundColor") + `== 'rgb(255, 0, 0)' &&` +
			style("frames[0].document.querySelector('p')", "color") + `== 'rgb(255, 255, 255)' && !editor.innerHTML.includes('webmcpd')`},
		{"density", "roomy", `parseFloat(` + style("cell", "paddingTop") + `) > 4`},
		{"density", "compact", style("cell", "paddingTop") + `== '1px'`},
		{"spacing", "wide", `parseFloat(` + style("p", "lineHeight") + `) >= 18`},
		{"motion", "reduced", style("p", "animationIterationCount") + `== 1`},
		{"images", "muted", style("picture", "filter") + `!= 'none'`},
		{"images", "hide", `!picture.checkVisibility()`},
	} {
		if tab.Is(c.effect) {
			t.Errorf("%s: %s holds beforehand", c.name, c.value)
		}
		if tab.Expect("done", "set_display", browser.Args{c.name: c.value}); !tab.Is(c.effect) {
			t.Errorf("%s: %s had no effect", c.name, c.value)
		}
	}
}

func TestReducedMotionLeavesScriptsTheirSizesAndEvents(t *testing.T) {
	tab, _ := openPage(t, `<!doctype html><h1>Shop</h1><p id=plain style="width:10px">a<p id=slow style="width:10px;transition:width 600s">b
		<p id=awaited style="width:10px;transition:width 50ms" ontransitionend="window.ended = true">c`)
	tab.Expect("done", "set_display", browser.Args{"motion": "reduced"})
	for _, id := range []string{"plain", "slow", "awaited"} {
		if width := number(tab, id+".offsetWidth, "+id+".style.width = '200px', "+id+".offsetWidth"); width != 200 {
			t.Errorf("#%s measures %v after it was set to 200", id, width)
		}
	}
	tab.WaitFor("window.ended")
}

func TestABadArgumentIsNamedAndChangesNothing(t *testing.T) {
	tab, _ := openPage(t, cards)
	for field, args := range map[string]browser.Args{
		"text_scale": {"theme": "dark", "text_scale": 40}, "preset": {"preset": "loud"}, "css": {"css": "p{}"}, "theme": {"theme": 1},
		"name": {"theme": "dark", "profile": "save"}, "data": {"profile": "import", "data": "{"},
	} {
		if result := tab.Expect("invalid", "set_display", args); result.String("field") != field || tab.Is("localStorage.length") {
			t.Errorf("%v: %s", args, result.JSON())
		}
	}
}

func TestPreferencesApplyBeforeFirstPaintUnderAStrictPolicy(t *testing.T) {
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-abc'; require-trusted-types-for 'script'")
		_, _ = w.Write([]byte(`<!doctype html><title>Shop</title><h1>Shop</h1><div id=deal class=promo>Sale</div>` + cards +
			`<script nonce=abc>window.atFirst = {width: ` + textWidth + `, deal: deal.checkVisibility()}</script>`))
	}))
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(site.URL)
	designed := number(tab, "atFirst.width")
	if slices.ContainsFunc(tab.Requests(), func(r browser.Request) bool { return strings.Contains(r.URL, "/display/") }) {
		t.Error("display code was loaded for a visitor without preferences")
	}
	tab.Expect("done", "set_display", browser.Args{"preset": "calm", "text_scale": 2})
	audited := site.Audit()
	visit := tab.NewTab()
	visit.Goto(site.URL + "/another")
	if number(visit, "atFirst.width") < 1.9*designed || visit.Is("atFirst.deal") {
		t.Errorf("while it was parsed, the page had %s", visit.EvalString("JSON.stringify(atFirst)"))
	}
	visit.WaitFor(`deal.hasAttribute('data-webmcpd-hidden')`)
	if site.Audit() != audited {
		t.Error("loading a page was logged as a tool call")
	}
	visit.Expect("done", "reset_display", nil)
	tab.WaitFor(`deal.checkVisibility() && !document.querySelector('` + control + `')`)
	if errors := append(tab.ConsoleErrors(), visit.ConsoleErrors()...); len(errors) > 0 {
		t.Error(errors)
	}
}

func TestDamagedOrUnavailableStorageMeansTheDefaultLook(t *testing.T) {
	tab, _ := openPage(t, `<h1>Shop</h1>`)
	designed := number(tab, textWidth)
	for _, stored := range []string{`{"version":1,"css":"h1{zo`, `null`, `{"version":99,"css":"h1{zoom:2}"}`, `{"version":1,"css":7,"now":[]}`} {
		tab.Eval(`localStorage['webmcpd:display'] = `+browser.Quote(stored), nil)
		if tab.Reload(); number(tab, textWidth) != designed || tab.Is(`document.querySelector('`+control+`')`) {
			t.Errorf("%s changed the page", stored)
		}
	}
	tab.Expect("done", "set_display", browser.Args{"text_scale": 2})
	tab.BeforeLoad(`Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('no', 'SecurityError') }})`)
	if tab.Reload(); number(tab, textWidth) != designed {
		t.Error("the page is changed without storage")
	}
	result := tab.Expect("done", "set_display", browser.Args{"text_scale": 2})
	if number(tab, textWidth) == designed || !strings.Contains(result.String("message"), "only for this page") {
		t.Errorf("without storage: %s", result.JSON())
	}
	if tab.Expect("done", "revert_display", nil); number(tab, textWidth) != designed || len(tab.ConsoleErrors()) > 0 {
		t.Errorf("not reverted, or errors: %v", tab.ConsoleErrors())
	}
}

func TestWithoutTheEngineNothingStaysHiddenAndResetStillWorks(t *testing.T) {
	tab, _ := openPage(t, `<h1>Shop</h1><div id=deal class=promo>Sale</div>`)
	designed := number(tab, textWidth)
	tab.Expect("done", "set_display", browser.Args{"preset": "calm", "text_scale": 2})
	tab.CDP("Network.setBlockedURLs", map[string]any{"urls": []string{"*/_webmcpd/call"}}, nil)
	tab.Reload()
	tab.WaitFor(`deal.checkVisibility()`)
	tab.ClickInShadow(control, "Reset")
	tab.WaitFor(`!document.querySelector('` + control + `')`)
	if number(tab, textWidth) != designed {
		t.Error("the text is still large")
	}
}

func TestProfilesAreSavedAppliedAndCarriedToAnotherBrowser(t *testing.T) {
	tab, site := openPage(t, cards)
	arrange(tab, "done", sort("products", "-price"))
	tab.Expect("done", "set_display", browser.Args{"theme": "dark", "profile": "save", "name": "Night"})
	tab.Expect("done", "reset_display", nil)
	data := tab.Expect("ok", "set_display", browser.Args{"profile": "export", "name": "night"}).String("data")
	expectSeen(t, tab, "h3", "Lamp", "Mug", "Kettle")
	tab.Expect("done", "set_display", browser.Args{"profile": "apply", "name": "night"})
	expectSeen(t, tab, "h3", "Lamp", "Kettle", "Mug")
	tab.Expect("done", "set_display", browser.Args{"profile": "delete", "name": "night"})
	tab.Expect("invalid", "set_display", browser.Args{"profile": "apply", "name": "night"})

	other := browser.Open(t, browser.Fallback)
	other.Goto(site.URL)
	result := other.Expect("done", "set_display", browser.Args{"profile": "import", "data": data, "name": "mine"})
	expectSeen(t, other, "h3", "Lamp", "Kettle", "Mug")
	if result.Object("settings").String("theme") != "dark" || !slices.Equal(result.Strings("profiles"), []string{"mine"}) {
		t.Error(result.JSON())
	}
}

func TestThePolicyAddsTargetsPresetsAndParameters(t *testing.T) {
	tab, _ := openPage(t, `<style>:root{--column:100px} #nl{width:var(--column)}</style><div id=nl>Join us</div><aside><p id=law>Recall</p></aside>`+
		strings.ReplaceAll(cards, "</p>", "</p><i>Tin</i>"), front.Policy(`
display:
  targets:
    - {name: signup, selector: "#nl"}
    - {name: material, selector: ".card i"}
    - {name: recall, selector: "#law", protected: true}
  presets:
    calm: {hide: [signup]}
    wide: {parameters: {column: 300}}
  parameters:
    column: {property: --column, min: 50, max: 400, unit: px}`))
	tab.Expect("invalid", "set_display", browser.Args{"parameters": op{"column": 401}})
	tab.Expect("invalid", "set_display", browser.Args{"parameters": op{"column": "60px;color:red"}})
	if tab.Expect("done", "set_display", browser.Args{"preset": "wide"}); number(tab, "nl.offsetWidth") != 300 {
		t.Error("the preset did not set the property")
	}
	if tab.Expect("done", "set_display", browser.Args{"parameters": op{"column": 60}}); number(tab, "nl.offsetWidth") != 60 {
		t.Error("the parameter did not set the property")
	}
	if result := tab.Expect("done", "set_display", browser.Args{"preset": "calm"}); result.Object("settings").String("motion") != "reduced" {
		t.Errorf("calm was replaced, not extended: %s", result.JSON())
	}
	arrange(tab, "refused", hide("recall"))
	arrange(tab, "refused", hide("sidebar"))
	arrange(tab, "done", before("products.material", "products.title"), hide("products/mug"))
	expectSeen(t, tab, "#nl, #law, i, h3", "Recall", "Tin", "Lamp", "Tin", "Kettle")
}

func TestThePolicySwitchesTheToolsAndStoredPreferencesOff(t *testing.T) {
	tab, _ := openPage(t, `<h1>Shop</h1>`, front.Policy(`display: false`))
	designed := number(tab, textWidth)
	tab.Eval(`localStorage['webmcpd:display'] = '{"version":1,"css":"h1{zoom:2}","early":""}'`, nil)
	if tab.Reload(); number(tab, textWidth) != designed || slices.Contains(tab.ToolNames(), "set_display") {
		t.Errorf("the tools are %v", tab.ToolNames())
	}
}
