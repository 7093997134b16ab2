package gate_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

const postScript = `<script>const post = (path, body = '') => fetch(path, {method: 'POST', body});</script>`

func activate(tab *browser.Tab, name string) args { return args{"ref": tab.Find(name)} }

// approveOnce fails the test unless exactly one question comes.
func approveOnce(t *testing.T, tab *browser.Tab, name string) {
	t.Helper()
	call := tab.Start("activate_target", activate(tab, name))
	tab.Panel().Approve()
	if result := call.Wait(); result.Status() != "done" {
		t.Fatal(result.JSON())
	}
}

func TestControlsThatOnlyReadAskNothing(t *testing.T) {
	t.Parallel()
	tab, site := open(t, postScript+`<nav><a href="/box?name=older" onclick="fetch(href); return false">Older</a></nav>
		<button onclick="more.hidden = false">Details</button><p id=more hidden>Shown.</p>
		<button onclick="post('/graphql', JSON.stringify({query: '{ orders { id } }'}))">Orders</button>
		<button onclick="post('/messages/4/read')">Greetings</button>
		<button onclick="post('/x7', 'since=' + Date.now())">Ticker</button>
		<button onclick="worker.postMessage(2)">Sums</button>
		<button onclick="more.append(Object.assign(new Image(), {src: '/plot?days=7'}))">Week</button>
		<a href="/x.php?k=7" onclick="void 0">Frob</a>
		<script>post('/x7', 'since=' + Date.now());
		const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({data}) => postMessage(data * 2)'])));
		worker.onmessage = ({data}) => window.sum = data</script>`)
	for _, name := range []string{"older", "details", "orders", "greetings", "ticker", "sums", "week"} {
		tab.Expect("done", "activate_target", activate(tab, name))
	}
	tab.WaitFor("window.sum === 4")
	tab.WaitUntil("the picture", func() bool { return len(site.ReceivedAt("/plot")) == 1 })
	if got := writes(tab, site); len(site.Writes()) != 4 || len(site.ReceivedAt("/box")) != 1 {
		t.Errorf("the site received %s", got)
	}
	// Its handler lets the browser follow it, and nothing shows that its address only reads.
	tab.Decline("activate_target", activate(tab, "frob"))
}

func TestOneActionAsksOnce(t *testing.T) {
	t.Parallel()
	tab, site := open(t, postScript+`
		<button onclick="post('/one').then(() => post('/two')).then(() => post('/three'))">Handled</button>
		<button onclick="confirm('Delete the draft?') && post('/draft')">Delete draft</button>
		<button onclick="confirm('Shelve it?') && post('/shelf')">Shelf</button>
		<button onclick="sure.showModal()">Remove file</button>
		<dialog id=sure><p>Really remove it?</p><button onclick="sure.close(); post('/file')">Yes</button></dialog>
		<button onclick="editor.showModal()">Properties</button>
		<dialog id=editor><label>Label <input id=text></label><button onclick="window.kept = text.value; editor.close()">Save</button></dialog>
		<button onclick="post('/flows', kept)">Deploy</button>
		<button onclick="post('/tidy').then(() => fetch('/all', {method: 'DELETE'}))">Tidy</button>`)
	for _, name := range []string{"handled", "delete draft", "shelf", "remove file"} {
		approveOnce(t, tab, name)
	}
	tab.Expect("done", "activate_target", activate(tab, "yes"))
	tab.Expect("done", "activate_target", activate(tab, "properties"))
	tab.Expect("filled", "set_field", args{"ref": tab.Find("label"), "value": "Refunds"})
	tab.Expect("done", "activate_target", activate(tab, "save"))
	approveOnce(t, tab, "deploy")

	tidying := tab.Start("activate_target", activate(tab, "tidy"))
	tab.Panel().Approve()
	tab.WaitUntil("the first request", func() bool { return len(site.ReceivedAt("/tidy")) > 0 })
	tab.Panel().Decline()
	tidying.Wait()
	var paths []string
	for _, write := range site.Writes() {
		paths = append(paths, write.URL.Path)
	}
	if got := strings.Join(paths, " "); got != "/one /two /three /draft /shelf /file /flows /tidy" || len(tab.Dialogs()) > 0 {
		t.Errorf("the site received %s, and the browser asked %v", got, tab.Dialogs())
	}
}

const statePage = `<label>Memo <input id=memo></label><button id=top1>Top</button><button id=slow>Later</button><button id=mine>Keep</button><script>
	const state = JSON.parse(localStorage.state ?? '{"top":false,"later":false}');
	const save = () => void fetch('/state', {method: 'PUT', body: localStorage.state = JSON.stringify(state)}).catch(() => {});
	const afterFrames = (work, from = performance.now()) =>
		performance.now() - from > 1500 ? work() : requestAnimationFrame(() => afterFrames(work, from));
	top1.onclick = () => { state.top = true; save() };
	slow.onclick = () => { state.later = true; afterFrames(save) };
	mine.onclick = () => afterFrames(save);
	</script>`

func TestADeclinedChangeDoesNotGoWithThePersonsSave(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"top", "later"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, site := open(t, statePage)
			tab.Navigation(func() {
				tab.Start("activate_target", activate(tab, name))
				tab.Panel().Decline()
			})
			tab.Click("#mine")
			expectWrites(t, tab, site, `/state {"top":false,"later":false}`)
		})
	}
	t.Run("when the person has typed", func(t *testing.T) {
		t.Parallel()
		tab, site := open(t, statePage)
		tab.Type("#memo", "mine")
		tab.Decline("activate_target", activate(tab, "top"))
		tab.WaitForShadowText("webmcpd-notices", "may still be in this page")
		if tab.Is("localStorage.state") {
			t.Error("the declined change is still stored")
		}
		tab.Click("#mine")
		panel := tab.Panel()
		if !strings.Contains(panel.Text(), "you declined") || !tab.Is("memo.value === 'mine'") {
			t.Errorf("the panel says %s", panel.Text())
		}
		panel.Decline()
		expectWrites(t, tab, site, "")
	})
}

func TestThePersonsOwnUseIsNotHeld(t *testing.T) {
	t.Parallel()
	tab, site := open(t, statePage+`<button onclick="void 0">Details</button><script>
		let saved = '';
		setInterval(() => memo.value.length === 4 && saved !== memo.value && fetch('/memo', {method: 'POST', body: saved = memo.value}), 1500)</script>`)
	tab.Expect("done", "activate_target", activate(tab, "details"))
	tab.Type("#memo", "mine")
	expectWrites(t, tab, site, "/memo mine")
	tab.Click("#mine")
	tab.WaitUntil("the person's save", func() bool { return len(site.ReceivedAt("/state")) == 1 })
}

func TestThePersonsNextClickDoesNotSaveAnAgentsChoice(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"#blank", "#help"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			tab, site := open(t, postScript+`<button id=help>Help</button><p id=blank>Text</p>
				<div id=list role=menu><button onclick="window.chosen = 'teal'">Teal</button></div><script>
				addEventListener('click', ({target}) => {
					if (list.contains(target) || list.hidden) return;
					list.hidden = true;
					post('/colour', chosen);
				})</script>`)
			tab.Expect("done", "activate_target", activate(tab, "teal"))
			tab.Click(target)
			panel := tab.Panel()
			expectWrites(t, tab, site, "")
			panel.Approve()
			expectWrites(t, tab, site, "/colour teal")
		})
	}
}

func TestAWriteThroughAnImageIsHeld(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<label>Quantity <input name=qty onchange="new Image().src = '/qty.php?line=4&n=' + this.value"></label>`)
	change := args{"ref": tab.Find("quantity"), "value": "9"}
	tab.Decline("set_field", change)
	expectWrites(t, tab, site, "")
	if got := site.ReceivedAt("/qty.php"); len(got) > 0 {
		t.Fatalf("the site received %v", got)
	}
	tab.CallApproving("set_field", change)
	tab.WaitUntil("the image", func() bool { return len(site.ReceivedAt("/qty.php")) == 1 })
}

func TestAPageThatCannotBeGuardedAsksBeforehand(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<iframe sandbox=allow-scripts srcdoc=Editor></iframe><button onclick="window.ran = true">Details</button>`)
	tab.Decline("activate_target", activate(tab, "details"))
	if tab.Is("window.ran") {
		t.Error("the control was clicked")
	}
}

const tasksPage = postScript + `<button onclick="post('/tasks/4/star', 'on=1')">First</button><button onclick="post('/tasks/5/star', 'on=1')">Second</button>
	<button onclick="post('/tasks/5/shelve', 'on=1')">Third</button><button onclick="post('/tasks/5/trash')">Fourth</button>`

func TestRequestsCanBeAllowedAndTakenBack(t *testing.T) {
	t.Parallel()
	const offer = "Allow requests like this one"
	tab, site := open(t, tasksPage)
	starring := tab.Start("activate_target", activate(tab, "first"))
	tab.Panel()
	tab.ClickInShadow("webmcpd-panel", offer)
	tab.Panel().Approve()
	starring.Wait()
	tab.Reload()
	tab.Expect("done", "activate_target", activate(tab, "second"))
	tab.Decline("activate_target", activate(tab, "third"))
	trashing := tab.Start("activate_target", activate(tab, "fourth"))
	if strings.Contains(tab.Panel().Text(), offer) {
		t.Error("a deletion can be allowed for good")
	}
	tab.Panel().Decline()
	trashing.Wait()

	tab.ClickInShadow("webmcpd-notices", "Review")
	tab.ClickInShadow("webmcpd-notices", "Rule for the operator")
	var rule string
	tab.EvalInShadow("webmcpd-notices", "root => root.querySelector('code').textContent", &rule)
	tab.ClickInShadow("webmcpd-notices", "Take back")
	tab.Decline("activate_target", activate(tab, "second"))
	expectWrites(t, tab, site, "/tasks/4/star on=1\n/tasks/5/star on=1")

	tab, site = open(t, tasksPage, front.Policy(rule))
	tab.Expect("done", "activate_target", activate(tab, "second"))
	tab.Decline("activate_target", activate(tab, "third"))
	expectWrites(t, tab, site, "/tasks/5/star on=1")
}
