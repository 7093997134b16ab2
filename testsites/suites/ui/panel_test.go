package ui_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

const (
	orderPrompt = `{tool: 'place_order', kind: 'submit', button: 'Place order', method: 'POST', destination: '/checkout',
		summary: 'Order the kettle that you chose, with standard delivery.', reason: 'Sending this form may change something on the site.',
		stake: 'payment', page: 'Checkout', amount: 'Total $41.00',
		values: [{label: 'Country', value: 'Portugal'}, {label: 'Card number', value: '4111111111111111', secret: true},
			{label: 'Name', value: 'Test Buyer', was: 'Guest', changed: true}, {label: 'Address', value: '1 Example Street\nLisbon', changed: true}]}`
	longPrompt = `{tool: 'save_settings', kind: 'submit', button: 'Save', method: 'POST', destination: 'https://other.example/admin?page=config',
		leavesSite: true, repeated: true, rememberable: true, row: 'Order 1042, 3 May',
		values: [...Array(183).keys()].map(i => ({label: 'Setting ' + i, value: i % 3 ? 'value ' + i : ''})).concat(
			{label: 'Text', changed: true, value: [...Array(300).keys()].map(i => 'This is line ' + i).join('\n')})}`

	approveButton = `root.querySelector('.primary')`

	// holdTimers makes the page's long timers wait for fire(delay), so that no test depends on the clock.
	holdTimers = `{
		const held = new Map(), real = setTimeout;
		window.setTimeout = (run, delay) => delay >= 500 ? (held.set(delay, run), 0) : real(run, delay);
		window.fire = delay => held.get(delay)();
	}`
)

func ask(tab *browser.Tab, prompt string) {
	tab.Eval(`import('/ui/panel.js').then(({askPerson}) => {
		window.decision = '';
		window.withdrawal = new AbortController();
		askPerson(`+prompt+`, withdrawal.signal).then(answer => { window.decision = answer });
	})`, nil)
}

// askArmed opens the panel with Approve already enabled.
func askArmed(tab *browser.Tab, prompt string) {
	tab.Eval(holdTimers, nil)
	ask(tab, prompt)
	tab.Eval(`fire(500)`, nil)
}

func wantDecision(t *testing.T, tab *browser.Tab, want string) {
	t.Helper()
	wantEqual(t, "decision", tab.EvalString(`decision`), want)
	wantEqual(t, "panel attached", isAttached(tab, browser.PanelTag), want == "")
}

func TestPanelShowsWhatWouldBeSent(t *testing.T) {
	tab := open(t, strictPolicy+`<button>Pay</button>`)
	ask(tab, orderPrompt)
	text := tab.Panel().Text()
	wantText(t, text, "payment", "Place order", "$41.00", "Checkout", "Set by the agent", "Guest", "Test Buyer", "1 Example Street\nLisbon",
		"Unchanged", "Portugal", "Card number", "••••", "not verified", "Order the kettle")
	tab.ClickInShadow(browser.PanelTag, "Technical details")
	wantText(t, tab.Panel().Text(), "POST /checkout")
	if strings.Contains(inShadow[string](tab, browser.PanelTag, `root.innerHTML`), "4111") {
		t.Error("the panel holds the secret")
	}
	wantEqual(t, "modal", inShadow[bool](tab, browser.PanelTag, `root.querySelector('dialog').matches(':modal')`), true)
	wantEqual(t, "root open to the page", tab.Is(`document.querySelector('webmcpd-panel').shadowRoot`), false)
	tab.Panel().Approve()
	wantDecision(t, tab, "approved")
	wantEqual(t, "console errors", strings.Join(tab.ConsoleErrors(), "\n"), "")
}

func TestPanelFoldsUnchangedFieldsAndKeepsLongTextWhole(t *testing.T) {
	tab := open(t, checkoutForm)
	askArmed(tab, longPrompt)
	text := tab.Panel().Text()
	wantText(t, text, "already sent once", "another site", "Order 1042", "This is line 0\n", "This is line 299", "183 more unchanged")
	if strings.Contains(text, "Setting 182") {
		t.Error("unchanged fields are not folded")
	}
	tab.ClickInShadow(browser.PanelTag, "183 more unchanged")
	wantText(t, tab.Panel().Text(), "Setting 182")
	tab.ClickInShadow(browser.PanelTag, "Allow requests like this one")
	tab.Panel().Approve()
	wantDecision(t, tab, "always")
}

func TestPanelKeepsAHugeTextWhole(t *testing.T) {
	tab := open(t, checkoutForm)
	tab.Eval(`window.huge = [...Array(5000).keys()].map(i => 'Line ' + i).join('\n') + '\u{1F6A2}x'.repeat(9000)`, nil)
	askArmed(tab, `{tool: 'save', kind: 'submit', button: 'Save', values: [{label: 'Text', changed: true, value: huge}]}`)
	var isWhole bool
	tab.EvalInShadow(browser.PanelTag, `(root) => root.querySelector('.long').textContent === huge`, &isWhole)
	if !isWhole {
		t.Error("the text is not whole")
	}
}

func TestPanelShowsMarkupAndReversedTextAsText(t *testing.T) {
	tab := open(t, checkoutForm)
	ask(tab, `{tool: 't', kind: 'link', button: '<b>Go</b>', summary: '<img src=x>', values: [{label: 'File', value: 'a\u202etxt.exe'}]}`)
	wantText(t, tab.Panel().Text(), "<b>Go</b>", "a\ufffdtxt.exe", "<img src=x>")
}

func TestPanelEndsWithoutApproval(t *testing.T) {
	tab := open(t, checkoutForm)
	tab.Click("#name")
	for name, c := range map[string]struct {
		act  func()
		want string
	}{
		"Decline":            {func() { tab.Panel().Decline() }, "declined"},
		"Escape":             {func() { tab.Press("Escape") }, "declined"},
		"Enter on its focus": {func() { tab.Press("Enter") }, "declined"},
		"two minutes":        {func() { tab.Eval(`fire(120000)`, nil) }, "timeout"},
		"abort":              {func() { tab.Eval(`withdrawal.abort()`, nil) }, "withdrawn"},
	} {
		t.Log(name)
		askArmed(tab, orderPrompt)
		c.act()
		wantDecision(t, tab, c.want)
		wantEqual(t, "focus afterwards", tab.EvalString(`document.activeElement.id`), "name")
	}
}

func TestKeyboardApprovesAndTheSiteHearsNothing(t *testing.T) {
	for _, key := range []string{"Enter", "Space"} {
		t.Run(key, func(t *testing.T) {
			tab := open(t, checkoutForm+`<script>
				heard = [];
				for (const type of ['keydown', 'keyup', 'keypress', 'click', 'mousedown', 'pointerup', 'submit'])
					document.addEventListener(type, event => { heard.push(type); event.preventDefault() }, true);
			</script>`)
			askArmed(tab, orderPrompt)
			tab.ClickInShadow(browser.PanelTag, "Technical details")
			tab.Press("Tab")
			tab.Press("Tab")
			tab.Press(key)
			wantDecision(t, tab, "approved")
			wantEqual(t, "events heard", tab.EvalString(`heard.join()`), "")
			tab.Press("a")
			wantText(t, tab.EvalString(`heard.join()`), "keydown", "keyup")
		})
	}
}

func TestScriptCannotApprove(t *testing.T) {
	tab := open(t, checkoutForm)
	askArmed(tab, orderPrompt)
	inShadow[any](tab, browser.PanelTag, `{
		`+approveButton+`.click();
		`+approveButton+`.dispatchEvent(new MouseEvent('click', {bubbles: true}));
		root.querySelector('form').requestSubmit(`+approveButton+`);
	}`)
	wantDecision(t, tab, "")
}

func TestPressThatBeganTooEarlyDoesNotApprove(t *testing.T) {
	tab := open(t, checkoutForm)
	tab.Eval(holdTimers, nil)
	ask(tab, orderPrompt)
	wantEqual(t, "disabled at first", inShadow[bool](tab, browser.PanelTag, approveButton+`.disabled`), true)
	at := inShadow[struct{ X, Y float64 }](tab, browser.PanelTag, approveButton+`.getBoundingClientRect().toJSON()`)
	mouse := func(kind string) {
		tab.CDP("Input.dispatchMouseEvent", map[string]any{"type": kind, "x": at.X + 9, "y": at.Y + 9, "button": "left", "clickCount": 1}, nil)
	}
	mouse("mousePressed")
	tab.Eval(`fire(500)`, nil)
	mouse("mouseReleased")
	wantDecision(t, tab, "")

	inShadow[any](tab, browser.PanelTag, approveButton+`.focus()`)
	tab.CDP("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13, "autoRepeat": true}, nil)
	wantDecision(t, tab, "")

	tab.Panel().Approve()
	wantDecision(t, tab, "approved")
}

func TestQuestionsComeOneAtATime(t *testing.T) {
	tab := open(t, checkoutForm)
	ask(tab, orderPrompt)
	ask(tab, `{tool: 't', kind: 'control', button: 'Second'}`)
	wantEqual(t, "panels", tab.EvalString(`String(document.querySelectorAll('webmcpd-panel').length)`), "1")
	tab.Panel().Decline()
	wantText(t, tab.Panel().Text(), "Second")
}

func TestPanelStaysUsableOnAwkwardPages(t *testing.T) {
	const modal = `<dialog id="theirs"><button>Theirs</button></dialog>`
	for name, c := range map[string]struct{ page, afterwards string }{
		"earlier modal":  {page: modal + `<script>theirs.showModal()</script>`},
		"later modal":    {modal, `theirs.showModal()`},
		"frameset":       {page: `<frameset rows="20,*"><frame src="/frame"><frame src="/frame"></frameset>`},
		"replaced body":  {checkoutForm, `document.body = document.createElement('body')`},
		"emptied page":   {checkoutForm, `document.documentElement.replaceChildren()`},
		"rewritten page": {checkoutForm, `document.open(); document.write('<p>New'); document.close()`},
		"XHTML":          {page: `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><body><p>Text</p></body></html>`},
		"Prototype":      {page: `<script src="/npm/prototype-js-core/prototype.js"></script>` + checkoutForm},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab := open(t, c.page)
			ask(tab, orderPrompt)
			tab.Eval(c.afterwards, nil)
			tab.WaitFor(`document.elementFromPoint(innerWidth / 2, innerHeight / 2).localName === 'webmcpd-panel'`)
			tab.Panel().Approve()
			wantDecision(t, tab, "approved")
			wantEqual(t, "site's modal closed", tab.Is(`window.theirs?.open === false`), false)
		})
	}
}

func TestPanelRisesAndArmsAgainWhenAPopoverCoversIt(t *testing.T) {
	tab := open(t, `<div id="note" popover="manual">Note</div>`)
	askArmed(tab, orderPrompt)
	tab.Eval(`note.showPopover()`, nil)
	waitInShadow(tab, browser.PanelTag, approveButton+`.disabled`)
	tab.Eval(`fire(500)`, nil)
	tab.Panel().Approve()
	wantDecision(t, tab, "approved")
}

func TestSiteStylesDoNotChangeThePanel(t *testing.T) {
	// Heights are left out: a font rounds its lines differently at each zoom.
	const look = `(({x, width}, {color, direction, fontSize, letterSpacing, visibility}) =>
		[...[x, width].map(Math.round), color, direction, fontSize, letterSpacing, visibility].join())
		(root.querySelector('dialog').getBoundingClientRect(), getComputedStyle(root.querySelector('h2')))`
	lookOn := func(page string) string {
		tab := open(t, page)
		ask(tab, orderPrompt)
		return inShadow[string](tab, browser.PanelTag, look)
	}
	wantEqual(t, "look", lookOn(`<html dir="rtl"><style>
		html { zoom: 2; transform: rotate(3deg); font-size: 40px; overflow: hidden; --ink: red }
		* { color: red !important; letter-spacing: 9px !important; direction: rtl !important; visibility: hidden !important }
		html > * { display: none !important; zoom: 3 !important; opacity: 0 !important }
	</style>`), lookOn(checkoutForm))
}

func TestPanelIsFullSizeOnAPhone(t *testing.T) {
	for name, head := range map[string]string{"desktop page": "", "responsive page": `<meta name="viewport" content="width=device-width">`} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, head+checkoutForm, (*browser.Tab).Phone)
			askArmed(tab, longPrompt)
			wantEqual(t, "Approve's height on the screen", inShadow[int](tab, browser.PanelTag,
				`Math.round(`+approveButton+`.getBoundingClientRect().height * visualViewport.scale)`), 44)
			tab.Panel().Approve()
			wantDecision(t, tab, "approved")
		})
	}
}
