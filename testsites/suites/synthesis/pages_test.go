package synthesis

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func times(count int, text string) string {
	var all strings.Builder
	for n := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(n+1)))
	}
	return all.String()
}

func TestTheLastOptionAndTheLastRowAreWithinReach(t *testing.T) {
	v := open(t, `<form method=post action=/city data-agent-name=move><select name=city aria-label=City>`+times(3000, "<option value=#>Town #")+
		`</select><button>Move</button></form><table>`+
		times(500, `<tr><td>Order #<td><form method=post action=/note><input type=hidden name=id value=#><input name=note><button>Save</button></form>`))
	tools := v.own()
	if len(tools) != 2 || len(tools[0].InputSchema.JSON())+len(tools[1].InputSchema.JSON()) > 800 {
		t.Fatalf("got %+v", tools)
	}
	options := v.Expect("ok", "read_target", args{"ref": v.Find("city")})
	if len(options.JSON()) > 1500 || options.String("next") == "" {
		t.Errorf("got %s", options.JSON())
	}
	holds(t, v.Expect("filled", "move", args{"city": "Town 3000"}), "Town 3000")
	rows := tools[slices.IndexFunc(tools, func(tool browser.Tool) bool { return tool.Name != "move" })]
	equal(t, v.send(rows.Name, args{"row": "Order 500", "note": "last", "submit": "Save"}), "/note id=500&note=last")
}

func TestLateInALongPageARuleHidesOneOfAKind(t *testing.T) {
	v := open(t, `<style>#gone, ol li:last-child {display: none}</style><div>`+times(4100, "<p>Line #</p>")+`</div>
		<ul><li id=gone>walrus<li>heron</ul><ol><li>otter<li>badger</ol>`)
	for word, isShown := range map[string]bool{"walrus": false, "heron": true, "otter": true, "badger": false} {
		found := v.Expect("ok", "find_on_page", args{"query": word, "kind": "content"}).JSON()
		if strings.Contains(found, `"ref"`) != isShown {
			t.Errorf("%s is shown: %v; got %s", word, isShown, found)
		}
	}
}

func TestABusyPageCostsNothingUntilAFormAppears(t *testing.T) {
	v := open(t, `<form method=post data-agent-name=first><input name=a><button>Save</button></form><table>`+times(2000, "<tr><td>Row #<td>0"))
	v.Tool("first")
	v.Eval(`(async () => {
		for (let n = 0; n < 100; n++) {
			document.querySelector('td:last-child').textContent = n;
			await new Promise((resolve) => setTimeout(resolve));
		}
		document.body.insertAdjacentHTML('beforeend', '<form method=post data-agent-name=second><input name=b value=typed-text><button>Send</button></form>');
	})()`, nil)
	v.Tool("second")
	calls := slices.DeleteFunc(v.Requests(), func(r browser.Request) bool { return r.Method != http.MethodPost })
	if len(calls) != 1 || calls[0].Body == "" || strings.Contains(calls[0].Body, "Row 1") || strings.Contains(calls[0].Body, "typed-text") {
		t.Errorf("want one request, with the forms and no values; got %.2000v", calls)
	}
}

func TestToolsFollowASinglePageApp(t *testing.T) {
	v := open(t, `<nav><a href=/profile>Profile</a></nav><main><form method=post data-agent-name=first><input name=a><button>Go</button></form></main>
		<script>document.querySelector('a').addEventListener('click', (event) => {
			event.preventDefault();
			history.pushState(null, '', '/profile');
			document.querySelector('main').innerHTML = '<h1>Your profile</h1><form data-agent-name=second><label>City <input></label><button>Save</button></form>';
			document.forms[0].onsubmit = (event) => {
				event.preventDefault();
				fetch('/api', {method: 'PUT', body: document.forms[0][0].value}).then(() => document.forms[0].insertAdjacentHTML('afterend', '<p role=status>Saved'));
			};
		})</script>`)
	holds(t, v.Expect("done", "activate_target", args{"ref": v.Find("profile")}), "/profile", "Your profile")
	equal(t, v.only("city submit"), "second")
	if slices.Contains(v.ToolNames(), "first") {
		t.Error("the first route's tool is still listed")
	}
	holds(t, v.Approve("done", "second", args{"city": "Oslo", "submit": "Save"}), "Saved")
	equal(t, v.Writes()[0].Body, "Oslo")
}

func TestARIAFormsNeedNoFormElement(t *testing.T) {
	v := open(t, `<div role=search><input aria-label=Search onkeydown="if (event.key === 'Enter') out.textContent = 'Found ' + value"></div><p id=out></p>
		<div role=form aria-label=Note data-agent-name=note><div id=text role=textbox contenteditable aria-label=Text></div>
		<button id=pin role=switch aria-checked=false onclick="this.ariaChecked = this.ariaChecked !== 'true'">Pinned</button>
		<button onclick="fetch('/api', {method: 'POST', body: text.innerText + ' ' + pin.ariaChecked})">Save</button></div>`)
	search := v.Tool(v.ToolLike("search"))
	for name := range search.InputSchema.Object("properties") {
		holds(t, v.Expect("done", search.Name, args{name: "owls"}), "Found owls")
	}
	v.Approve("done", "note", args{"text": "Hello", "pin": true, "submit": "Save"})
	equal(t, v.Writes()[0].Body, "Hello true")
}

func TestFormsInOpenShadowRootsAreOffered(t *testing.T) {
	v := open(t, `<x-card><b slot=label>City</b></x-card><script>customElements.define('x-card', class extends HTMLElement {
		connectedCallback() {
			this.attachShadow({mode: 'open'}).innerHTML = '<form method=post action=/save><label><slot name=label></slot><input name=city></label><button>Save</button></form>';
		}
	})</script>`)
	tool := v.ToolLike("save")
	holds(t, v.Tool(tool).InputSchema, "City")
	equal(t, v.send(tool, args{"city": "Oslo", "submit": "Save"}), "/save city=Oslo")
}

func TestFormsInFramesAreOfferedOnceEach(t *testing.T) {
	v := openSite(t, front.Pages(map[string]string{
		"/":     `<html><head></head><frameset rows="40,*"><frame src=/bar><frame src=/main></frameset></html>`,
		"/bar":  `<!doctype html><form method=post action=/out data-agent-name=leave><button>Leave</button></form>`,
		"/main": `<!doctype html><form method=post action=/save data-agent-name=save><input name=city><button>Save</button></form>`,
	}))
	v.Tool("save")
	if tools := v.own(); len(tools) != 2 {
		t.Errorf("got %+v", tools)
	}
	if _, asked := v.CallApproving("save", args{"city": "Oslo", "submit": "Save"}); !asked {
		t.Error("nobody was asked")
	}
	v.WaitUntil("the write", func() bool { return len(v.Writes()) > 0 })
	equal(t, v.Writes()[0].Body, "city=Oslo")
}

func TestInvisibleTextIsNeverRead(t *testing.T) {
	var hidden strings.Builder
	for _, style := range []string{
		"display:none", "visibility:hidden", "opacity:0", "font-size:0", "color:#fff", "color:transparent", "text-indent:-9999px",
		"position:absolute;left:-9999px", "height:0;overflow:hidden", "position:absolute;clip:rect(0 0 0 0)", "transform:scale(0)", "clip-path:inset(100%)",
	} {
		fmt.Fprintf(&hidden, `<div style="%s">Unseen words (%[1]s)</div><h2 style="%[1]s" role=alert>Unseen heading (%[1]s)</h2>`, style)
	}
	v := open(t, `<main><h1>Notes</h1><p>Plain words</p>`+hidden.String()+`<!-- Unseen --><noscript>Unseen</noscript><canvas>Unseen</canvas><video>Unseen</video><details><summary>More</summary>Unseen</details>`)
	context := v.Expect("ok", "get_page_context", nil)
	text := v.Expect("ok", "read_target", args{"ref": context.List("regions")[0].String("ref")})
	holds(t, text, "Plain words")
	for _, result := range []browser.Result{context, text, v.Expect("ok", "find_on_page", args{"query": "unseen"})} {
		if strings.Contains(result.JSON(), "Unseen") {
			t.Errorf("got %s", result.JSON())
		}
	}
}

func TestASearchAnswersInTheSameCallAndThenShowsItsPage(t *testing.T) {
	v := openSite(t, front.Pages(map[string]string{
		"/":       `<!doctype html><form action=/search><input type=search name=q><button>Search</button></form>`,
		"/search": `<!doctype html><h1>Results</h1><ol class=results>` + times(12, `<li><h3><a href="/owl?id=#">Owl #</a></h3>Seen # times`) + `</ol>`,
		"/owl":    `<!doctype html><h1>An owl</h1>`,
	}))
	result := v.Expect("navigating", v.only("q"), args{"q": "owl"})
	holds(t, result, `"found":12`, "Owl 1", "Seen 1 times")
	v.AwaitNavigation()
	equal(t, v.Tab.URL(), v.Site.URL+"/search?q=owl")
	v.Expect("navigating", "activate_target", args{"ref": result.List("results")[1].String("url")})
	v.AwaitNavigation()
	equal(t, v.ReceivedAt("/owl")[0].URL.RawQuery, "id=2")
}
