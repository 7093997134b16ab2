package ui_test

import (
	"testing"

	"webmcpd/testsites/harness/browser"
)

func mark(tab *browser.Tab, elements string) {
	tab.Eval(`import('/ui/marks.js').then(({markTouched}) => markTouched([`+elements+`], 'fill_form'))`, nil)
}

func markPrepared(tab *browser.Tab) {
	tab.Eval(`import('/ui/marks.js').then(({markPrepared}) => markPrepared(form, pay, ['Card number', 'Expiry', 'Security code']))`, nil)
}

// wantOutlineAt checks the first outline against the top-left corner that two expressions give.
func wantOutlineAt(t *testing.T, tab *browser.Tab, x, y string) {
	t.Helper()
	nextFrames(tab)
	wantEqual(t, "outline's corner",
		inShadow[string](tab, marksTag, `(({x, y}) => [x, y].map(Math.round).join())(root.querySelector('.mark').getBoundingClientRect())`),
		tab.EvalString(`[`+x+`,`+y+`].map(Math.round).join()`))
}

func TestMarkFollowsItsElement(t *testing.T) {
	const page = `<div id="gap" style="height:2000px"></div><div id="pane" style="height:200px;overflow:auto">` +
		checkoutForm + `<div style="height:900px"></div></div><div style="height:2000px"></div>`
	for name, c := range map[string]struct {
		head  string
		setUp func(*browser.Tab)
	}{
		"plain":  {"", func(*browser.Tab) {}},
		"zoomed": {`<style>html { zoom: 1.5 }</style>`, func(*browser.Tab) {}},
		"phone":  {"", (*browser.Tab).Phone},
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, c.head+page, c.setUp)
			before := tab.EvalString(`document.body.outerHTML`)
			mark(tab, `card`)
			wantText(t, tab.ShadowText(marksTag), "fill_form")
			wantEqual(t, "site's markup", tab.EvalString(`document.body.outerHTML`), before)
			wantEqual(t, "in view and uncovered", tab.Is(`(({x, y}) => document.elementFromPoint(x + 5, y + 5))(card.getBoundingClientRect()) === card`), true)

			for _, move := range []string{``, `scrollBy(0, 40)`, `pane.scrollTop = 30`, `gap.style.height = '1950px'`} {
				tab.Eval(move, nil)
				wantOutlineAt(t, tab, `card.getBoundingClientRect().x`, `card.getBoundingClientRect().y`)
			}
			tab.Eval(`pane.scrollTop = 600`, nil)
			waitInShadow(tab, marksTag, `root.querySelector('.mark').hidden && root.querySelector('.badge').hidden`)
		})
	}
}

func TestMarkShowsOnAMenuThatHangsOutOfItsClippingParent(t *testing.T) {
	tab := open(t, `<form style="height:10px;overflow:hidden"><input name="parentElement" id="item" style="position:absolute;top:200px"></form>`)
	mark(tab, `item`)
	wantOutlineAt(t, tab, `8`, `200`)
}

func TestTheBadgeLeavesAControlAtTheTopReadable(t *testing.T) {
	tab := open(t, `<button id="item" style="position:absolute;top:8px;height:20px">Save</button>`)
	mark(tab, `item`)
	var top float64
	tab.EvalInShadow(marksTag, `root => root.querySelector('.badge').getBoundingClientRect().top`, &top)
	if top < 28 {
		t.Errorf("the badge starts at %v, over the button", top)
	}
}

func TestMarkFollowsIntoAFrameAndClearsOnInputThere(t *testing.T) {
	const field = `frames[0].card`
	tab := open(t, `<iframe src="/frame" style="position:absolute;left:100px;top:50px;border:4px solid;height:300px"></iframe>`)
	mark(tab, field)
	tab.Eval(`frames[0].scrollBy(0, 20)`, nil)
	wantOutlineAt(t, tab, field+`.getBoundingClientRect().x + 104`, field+`.getBoundingClientRect().y + 54`)
	tab.ClickElement(field)
	wantEqual(t, "marks attached", isAttached(tab, marksTag), false)
}

func TestMarksCostNothingWhileIdleAndOutlastScriptedInput(t *testing.T) {
	tab := open(t, checkoutForm+`<input type="checkbox" id="box">`)
	mark(tab, `card, box`)
	nextFrames(tab)
	tab.Eval(`reads = 0; card.getBoundingClientRect = () => (reads++, new DOMRect())`, nil)
	nextFrames(tab)
	wantEqual(t, "measurements while idle", tab.EvalString(`String(reads)`), "0")

	tab.Eval(`box.click(); card.dispatchEvent(new KeyboardEvent('keydown', {bubbles: true}))`, nil)
	wantEqual(t, "marks after a script's input", isAttached(tab, marksTag), true)
	tab.Press("a")
	wantEqual(t, "marks after a person's input", isAttached(tab, marksTag), false)
}

func TestPreparedNoticeStaysUntilTheFormIsSent(t *testing.T) {
	tab := open(t, checkoutForm)
	markPrepared(tab)
	wantText(t, tab.ShadowText(noticesTag), "An agent prepared this form", "Nothing was sent", "Card number, Expiry and Security code", "Place order")
	tab.Click("#pay")
	tab.Type("#card", "4111")
	wantEqual(t, "notice after failed validation and typing", isAttached(tab, noticesTag), true)
	tab.Click("#pay")
	wantEqual(t, "notice after sending", isAttached(tab, noticesTag), false)
}

func TestNoticesStackReplaceAndClose(t *testing.T) {
	tab := open(t, strictPolicy+`<p>Text`)
	tab.Eval(`import('/ui/notice.js').then(({showNotice}) => {
		const old = showNotice({id: 'display', text: 'Old'});
		window.banner = showNotice({id: 'simulation', text: 'Simulation', banner: true});
		showNotice({id: 'display', text: 'Display changed', actions: [{label: 'Undo', run() { window.undone = true }}]});
		old.close();
	})`, nil)
	wantEqual(t, "notices", inShadow[string](tab, noticesTag, `[...root.querySelectorAll('p')].map(p => p.textContent).join()`), "Display changed,Simulation")
	tab.ClickInShadow(noticesTag, "Undo")
	wantEqual(t, "action ran", tab.Is(`window.undone`), true)
	tab.ClickInShadow(noticesTag, "Dismiss")
	tab.Eval(`banner.close()`, nil)
	wantEqual(t, "host attached", isAttached(tab, noticesTag), false)
}
