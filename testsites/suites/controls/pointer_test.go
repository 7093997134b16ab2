package controls_test

import (
	"strings"
	"testing"
)

func TestAClickHasAPersonsEvents(t *testing.T) {
	p := open(t, `<div style="padding:40px"><div id=box><button id=go type=button aria-expanded=false>Details</button></div></div>
		<script>for (const type of 'pointerover pointerenter mouseover mouseenter pointerdown mousedown focus pointerup mouseup click'.split(' '))
			for (const element of [go, box]) element.addEventListener(type, (e) => log.push([element.id, type, e.button, e.buttons, e.detail,
				type === 'focus' || document.elementFromPoint(e.clientX, e.clientY) === go].join(':')))</script>`)
	p.use("click", "Details")
	agent := p.takeLog()
	p.Reload()
	p.Click("#go")
	// The test's own mouse does not say which buttons are down.
	ignoreButtons := `.replace(/(down:0):\d/g, '$1')`
	person := p.EvalString(`log.join(' ')` + ignoreButtons)
	p.expectValue("'"+agent+"'"+ignoreButtons, person)
}

func TestAClickGoesToWhatLiesUnderIt(t *testing.T) {
	p := open(t, `<header style="position:fixed;top:0;left:0;right:0;height:60px;background:#eee"></header>
		<div style="margin-top:80px;cursor:pointer;width:400px;height:30px;position:relative" onclick="log.push('row')">Heron
			<button style="position:absolute;left:120px;width:160px;height:30px" onclick="log.push('inner')">Release</button></div>
		<div id=widget><span>Slotted</span></div>
		<iframe style="margin-left:100px" srcdoc="<button onclick='parent.log.push(document.elementFromPoint(event.clientX, event.clientY).localName)'>Framed</button>"></iframe>
		<div style="height:100px;overflow:auto;margin-top:2000px"><button style="margin-top:900px" onclick="log.push(document.elementFromPoint(event.clientX, event.clientY) === this)">Far</button></div>
		<p style="position:relative"><button onclick="log.push('hidden')">Beneath</button><span id=cover style="position:absolute;inset:0;background:white">We use biscuits</span></p>
		<script>widget.attachShadow({mode: 'open'}).innerHTML = '<button onclick="log.push(\'shadow\')"><slot></slot></button>'</script>`)
	for _, words := range []string{"Heron", "Slotted", "Framed", "Far"} {
		p.use("click", words)
	}
	p.expectLog("row shadow button true")
	beneath := args{"ref": p.Find("Beneath")}
	p.expectIn(p.Expect("invalid", "activate_target", beneath), "covers", "We use biscuits")
	p.expectLog("")
	p.Eval("cover.remove()", nil)
	p.do("done", "activate_target", beneath)
	p.expectLog("hidden")
}

func TestOtherClicks(t *testing.T) {
	p := open(t, `<table><tr ondblclick="log.push('opened')"><td>32<td>Bandsaw</table>
		<p oncontextmenu="log.push('menu' + event.button)" onclick="log.push(event.ctrlKey + '/' + event.shiftKey)">Lathe</p>
		<p id=prose>Oak <b>and ash</b> are hard.</p>
		<button onclick="fetch('/pay', {method: 'POST'})">Pay now</button> <button onclick="fetch('/next', {method: 'POST'})">Onward</button>`)
	p.use("double", "Bandsaw")
	for _, how := range []string{"right", "ctrl", "shift"} {
		p.use(how, "Lathe")
	}
	p.expectLog("opened menu2 true/false false/true")
	p.do("done", "activate_target", args{"ref": p.Find("Oak hard"), "how": "select", "onto": "ash are"})
	p.expectValue("getSelection()", "ash are")
	p.Approve("done", "activate_target", args{"ref": p.Find("Pay now"), "how": "double"})
	p.Approve("done", "activate_target", args{"ref": p.Find("Onward"), "how": "double"})
	p.expectWrites("/pay ", "/next ")
}

func TestHoverOpensMenus(t *testing.T) {
	p := open(t, `<style>li ul{display:none} li:hover ul{display:block}</style>
		<nav><button type=button id=reports aria-haspopup=menu>Reports</button><div id=slot></div></nav>
		<ul><li>Loans<ul id=styled><li><a href=/overdue>Overdue</a></ul></ul>
		<script>reports.onmouseenter = () => slot.innerHTML = '<a href=/lost>Lost items</a>'; reports.onmouseleave = () => log.push('left')</script>`)
	p.expectIn(p.Expect("done", "activate_target", args{"ref": p.Find("Reports"), "how": "hover"}), "Lost items")
	p.expectIn(p.use("hover", "Loans"), "Overdue")
	p.expectLog("left")
	p.expectValue("styled.checkVisibility()", "true")
	p.use("hover", "Reports")
	p.expectValue("styled.checkVisibility()", "false")
}

func TestDragging(t *testing.T) {
	p := open(t, `<script src=/npm/jquery/dist/jquery.js></script><script src=/npm/jquery-ui-dist/jquery-ui.js></script>
		<ul id=list><li>Alder<li>Birch<li>Cedar<li>Damson</ul>
		<p draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')" ondragend="log.push('end')">Ticket</p>
		<div style="height:60px" ondragover="event.preventDefault()" ondrop="fetch('/move', {method: 'POST', body: event.dataTransfer.getData('text/plain')})">Finished</div>
		<div id=knob style="width:50px" onpointerdown="this.setPointerCapture(event.pointerId); this.from = event.clientX"
			onpointerup="log.push(this.hasPointerCapture(event.pointerId), event.clientX - this.from)">Knob</div>
		<script>$('#list').sortable()</script>`)
	drag := func(what, onto string) args { return args{"ref": p.Find(what), "how": "drag", "onto": onto} }
	const order = "[...list.children].map((item) => item.textContent[0]).join('')"
	if moved := p.do("done", "activate_target", drag("Alder", p.Find("Cedar"))); strings.Contains(moved.JSON(), "still in its place") {
		t.Errorf("got %s", moved.JSON())
	}
	p.expectValue(order, "BCAD")
	p.do("done", "activate_target", drag("Damson", p.Find("Birch")))
	p.expectValue(order, "DBCA")
	p.do("done", "activate_target", drag("Knob", "120,0"))
	p.expectLog("true 120")
	p.Approve("done", "activate_target", drag("Ticket", p.Find("Finished")))
	p.expectLog("end")
	p.expectWrites("/move card")
}

func TestADropWaitsForWhatThePressLoads(t *testing.T) {
	const mailbox = `<p id=mail style="cursor:pointer">Cheap toner</p><div id=gap></div><p id=junk>Junk</p><p>Calendar</p><p id=shown></p><iframe id=preview></iframe>
		<script>
			let isBusy = false;
			const show = () => { isBusy = false; shown.textContent = 'Opened'; gap.style.height = '80px' };
			mail.onmousedown = () => { isBusy = true; LOAD; return false };
			junk.onmouseup = () => isBusy || fetch('/move', {method: 'POST', body: 'toner'});
		</script>`
	for name, load := range map[string]string{
		"frame": `preview.onload = show; preview.contentWindow.location.href = '/view'`,
		"fetch": `fetch('/view').then(show)`,
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, strings.Replace(mailbox, "LOAD", load, 1))
			missed := p.do("done", "activate_target", args{"ref": p.Find("Cheap toner"), "onto": p.Find("Calendar")})
			p.expectIn(missed, "still in its place, and nothing was sent", "Opened")

			p.Goto(p.site.URL)
			moved := p.Approve("done", "activate_target", args{"ref": p.Find("Cheap toner"), "onto": p.Find("Junk")})
			p.expectWrites("/move toner")
			if strings.Contains(moved.JSON(), "still in its place") {
				t.Errorf("got %s", moved.JSON())
			}
		})
	}
}

func TestAWriteInTheMiddleOfADragStaysHeld(t *testing.T) {
	p := open(t, `<p onmousedown="fetch('/claim', {method: 'POST', body: 'toner'}); fetch('/mails/7/delete')">Cheap toner</p><p>Junk</p>`)
	p.Decline("activate_target", args{"ref": p.Find("Cheap toner"), "onto": p.Find("Junk")})
	p.expectWrites()
	if got := p.site.ReceivedAt("/mails/7/delete"); len(got) > 0 {
		t.Errorf("the site received %v", got)
	}
}

func TestAButtonThatIsDrawnAgainOnceBeforeItsClickIsFoundAgain(t *testing.T) {
	// The bar is drawn again as soon as the page has been read for the first time with the text in it.
	const page = `<form onsubmit="log.push(box.value); return false" role=search><input id=box name=q aria-label=Search value=old><p id=bar><button>Go</button></p></form>
		<input id=probe aria-label=Note><script>let wanted;
		Object.defineProperty(probe, 'value', { get: () => {
			if (box.value === wanted) queueMicrotask(() => (bar.innerHTML += '', wanted = null));
			return '';
		} })</script>`
	for text, call := range map[string]func(ref string) (string, args){
		"old": func(ref string) (string, args) { return "activate_target", args{"ref": ref} },
		"new": func(ref string) (string, args) {
			return "submit_form", args{"ref": ref, "values": args{"Search": "new"}}
		},
	} {
		p := open(t, page)
		tool, input := call(p.Find("Go"))
		p.EvalString(`wanted = '` + text + `'`)
		p.Expect("done", tool, input)
		p.expectLog(text)
	}
}

func TestAButtonThatIsDrawnAgainAtEachLookIsStale(t *testing.T) {
	for _, label := range []string{"Show more", "Delete all"} {
		p := open(t, `<input id=box aria-label=Note><div id=bar><button onclick="log.push('click')">`+label+`</button></div>`)
		ref := p.Find(label)
		// The page is drawn again as soon as it has been read for the call.
		p.EvalString(`Object.defineProperty(box, 'value', { get: () => (queueMicrotask(() => (bar.innerHTML += '')), '') }), ''`)
		p.Expect("stale", "activate_target", args{"ref": ref})
		p.expectLog("")
	}
}
