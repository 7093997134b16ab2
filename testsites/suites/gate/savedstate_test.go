package gate_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

// savingPage keeps its data in one object, and saves all of it on loading and after every click.
const savingPage = `<button onclick="save()">Birds</button>
	<button onclick="state.birds[1].ringed = true; save()">Ringed</button>
	<button onclick="state.birds[1].ringed = false; save()">Plain</button>
	<button onclick="state.birds.shift(); save()">Oldest</button>
	<button onclick="state.openBird++; save()">Following</button>
	<button onclick="state.openBird--; state.apiKey = {current: 'plainwords'}; save()">Former</button>
	<button onclick="save('POST')">Again</button>
	<button onclick="state.comments.push('More'); save()">Longer</button>
	<button onclick="state.comments = []; save()">Blank</button>
	<button onclick="fetch('/state/birds/1', {method: 'DELETE'}).then(() => window.isGone = true)" id=own>Own</button>
	<script>
	const state = {openBird: 1, apiKey: {current: 'otherwords'}, comments: ['None'], birds: ['Heron', 'Wren'].map((name, id) => ({id, name, ringed: false, notes: 'x '.repeat(300)}))};
	const save = (method = 'PUT') => fetch('/state', {method, body: JSON.stringify(state)}).then(() => window.saves = (window.saves ?? 0) + 1);
	save();
	</script>`

func TestASaveOfAllDataIsJudgedByWhatItChanges(t *testing.T) {
	t.Parallel()
	tab, site := open(t, savingPage)
	tab.WaitFor("window.saves === 1")
	answer := func(button string, wanted, unwanted []string, press func(*browser.Panel)) {
		t.Helper()
		call := tab.Start("activate_target", activate(tab, button))
		panel := tab.Panel()
		text := strings.Join(strings.Fields(panel.Text()), " ")
		for _, words := range wanted {
			if !strings.Contains(text, words) {
				t.Errorf("%s: the panel lacks %q: %s", button, words, text)
			}
		}
		for _, words := range unwanted {
			if strings.Contains(text, words) {
				t.Errorf("%s: the panel has %q: %s", button, words, text)
			}
		}
		press(panel)
		call.Wait()
	}
	approve := (*browser.Panel).Approve

	tab.Expect("done", "activate_target", activate(tab, "Birds"))
	answer("Ringed", []string{"birds › Wren › ringed false → true"}, []string{"Heron", "sends a message"}, approve)
	tab.Expect("done", "activate_target", activate(tab, "Birds"))

	// The person's own save counts as the last one, so going back to the agent's is a change.
	tab.Click("button:nth-of-type(3)")
	tab.WaitFor("window.saves === 5")
	answer("Ringed", []string{"ringed false → true"}, nil, approve)

	answer("Following", []string{"openBird 1 → 2", "Changes to openBird alone"}, nil, func(panel *browser.Panel) {
		tab.ClickInShadow("webmcpd-panel", "Allow requests like this one")
		panel.Approve()
	})
	tab.Expect("done", "activate_target", activate(tab, "Following"))
	answer("Former", []string{"openBird 3 → 2", "apiKey"}, []string{"plainwords", "otherwords"}, approve)
	answer("Longer", []string{"Added: More"}, nil, approve)
	answer("Blank", []string{"Removed: None", "comments (removing)"}, nil, approve)

	// The same document would now undo the person's own write.
	tab.Click("#own")
	tab.WaitFor("window.isGone")
	answer("Birds", nil, nil, approve)
	answer("Again", nil, nil, approve)
	// What a POST sent is not known to be what the address holds.
	answer("Birds", nil, nil, approve)
	answer("Oldest", []string{"This deletes something", "Removed: Heron"}, []string{"Allow requests"}, (*browser.Panel).Decline)
	for _, write := range site.Writes() {
		if write.Method != http.MethodDelete && !strings.Contains(write.Body, "Heron") {
			t.Errorf("the declined change arrived: %.200s", write.Body)
		}
	}
}

func TestOnlyAnAcceptedPutCountsAsSaved(t *testing.T) {
	t.Parallel()
	const page = `<!doctype html><title>Page</title><button onclick="byFetch('PUT', first)">Birds</button><script>
		const body = JSON.stringify({notes: 'x '.repeat(600)});
		let first;
		const byFetch = (method, url) => fetch(first = url, {method, body}).then(() => true, () => true);
		const byXHR = (method, url) => new Promise((resolve) => {
			const request = new XMLHttpRequest();
			request.open(method, first = url);
			request.onloadend = () => resolve(true);
			request.send(body);
		});
		</script>`
	site := front.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/broken":
			w.WriteHeader(http.StatusInternalServerError)
		case "/expired":
			http.Redirect(w, r, "/", http.StatusSeeOther)
		default:
			w.Header().Set("Content-Type", "text/html")
			io.WriteString(w, page)
		}
	}))
	tab := browser.Open(t, browser.Native)
	for _, send := range []string{"byFetch", "byXHR"} {
		for first, isSaved := range map[string]bool{"'put', '/state'": true, "'POST', '/state'": false, "'PUT', '/broken'": false, "'PUT', '/expired'": false} {
			tab.Goto(site.URL)
			tab.Eval(fmt.Sprintf("%s(%s)", send, first), nil)
			if result, asked := tab.CallDeclining("activate_target", activate(tab, "Birds")); asked == isSaved {
				t.Errorf("after %s(%s): asked %v, %s", send, first, asked, result.JSON())
			}
		}
	}
}

func TestARepeatedPostIsShownAndJudgedWhole(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<button onclick="post()">Onward</button><script>let ref = 0;
		const post = () => fetch('/x', {method: 'POST', body: JSON.stringify({payment: {amount: 900}, ref: ref++, terms: 'x '.repeat(600)})})</script>`)
	for range 2 {
		call := tab.Start("activate_target", activate(tab, "Onward"))
		panel := tab.Panel()
		if text := panel.Text(); !strings.Contains(text, "This is a payment") || !strings.Contains(text, "900") || strings.Contains(text, "Allow requests") {
			t.Error(text)
		}
		panel.Approve()
		call.Wait()
	}
}

func TestAnApprovalDoesNotFollowAButtonToAnotherRecord(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<main><h1 id=boat></h1><p>A boat.</p><div id=bar></div></main><script>
		function show(name) {
			boat.textContent = name;
			bar.innerHTML = '<button>Delete</button>';
			bar.firstChild.onclick = () => fetch('/boats/' + name, {method: 'DELETE'});
		}
		show('Heron')</script>`)
	call := tab.Start("activate_target", activate(tab, "Delete"))
	tab.Panel()
	tab.Eval("show('Tern')", nil)
	if result := call.Wait(); result.Status() != "stale" || len(site.Writes()) > 0 {
		t.Errorf("%s, and the site received %s", result.JSON(), writes(tab, site))
	}
}
