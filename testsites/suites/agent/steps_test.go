package agent_test

import (
	"testing"

	"webmcpd/testsites/harness/front"
)

func step(tool string, input args) args { return args{"tool": tool, "args": input} }

func click(words string) args { return step("activate_target", args{"ref": words}) }

const harbourMenu = `<!doctype html><title>Harbour</title><style>.list{display:none}.open .list{display:block}</style>
<nav><a href=/>Office</a> <a href=/x/7/tides>Tide tables</a> <a href=/note>Note</a></nav>`

var harbour = front.Pages(map[string]string{
	"/": harbourMenu + `<main><h1>Office</h1><p>The slipway is closed.</p>
		<div><button aria-haspopup=true onclick="parentNode.classList.toggle('open')">More</button><div class=list><a href=/note>Archive</a></div></div>
		<button aria-expanded=false onclick="setTimeout(() => setTimeout(() => more.hidden = false, 700), 700)">Details</button>
		<div id=more hidden><label>Berth <input id=berth></label>
		<button onclick="fetch('/berth', {method: 'POST', body: 'berth=' + berth.value})">Save berth</button></div></main>`,
	"/note":      harbourMenu + `<main><form method=post action=/saved><label>Title <input name=t></label><button>Save</button></form></main>`,
	"/saved":     harbourMenu + `<main><p>Thank you.</p></main>`,
	"/x/7/tides": `<!doctype html><title>Tides</title><p>High water at noon.`,
})

func TestAJobTakesFewCalls(t *testing.T) {
	t.Parallel()
	tab, site := openSite(t, harbour)
	contains(t, tab.Expect("ok", "get_page_context", nil).String("view"), "slipway", "[Tide tables](")
	menu := tab.Expect("done", "activate_target", args{"ref": "More"}).String("view")
	contains(t, menu, "[Archive](")
	lacks(t, menu, "slipway")

	saved := tab.Approve("done", "run_steps", args{"steps": []args{
		click("Details"), step("set_field", args{"ref": "Berth", "value": "11"}),
		step("submit_form", args{"ref": "Save berth", "values": args{"Berth": "12"}}),
	}})
	if writes := site.Writes(); len(saved.List("steps")) != 3 || len(writes) != 1 {
		t.Errorf("result %s, writes %v", saved.JSON(), writes)
	}

	missed := tab.Expect("invalid", "run_steps", args{"steps": []args{click("Moor"), click("Note")}})
	contains(t, missed.String("message"), "Stopped at step 1 of 2")

	send := step("submit_form", args{"ref": "Save", "values": args{"Title": "Tides"}})
	tab.Navigation(func() {
		contains(t, tab.Expect("navigating", "run_steps", args{"steps": []args{click("Note"), send}}).JSON(), `"remaining":[{`, "Tides")
	})
	view := tab.Expect("ok", "get_page_context", nil).String("view")
	contains(t, view, "Title", "menus as before")
	lacks(t, view, "Tide tables")
	tab.Decline("run_steps", args{"steps": []args{send, click("Office")}})
	tab.Navigation(func() { tab.Approve("navigating", "submit_form", send["args"]) })
	if writes := site.Writes(); len(writes) != 2 || writes[1].Form.Get("t") != "Tides" {
		t.Errorf("writes %v", writes)
	}
}

func TestPlacesAreRememberedAndOpened(t *testing.T) {
	t.Parallel()
	tab, site := openSite(t, harbour)
	for _, address := range []string{"/note", "/x/7/tides"} {
		tab.Navigation(func() { tab.Expect("navigating", "open_page", args{"url": address}) })
	}
	contains(t, tab.Expect("ok", "find_on_page", args{"query": "office"}).JSON(), `"elsewhere":[{"name":"Office","url":"/"}]`)
	for _, address := range []string{"/note", "/"} {
		tab.Navigation(func() { tab.Expect("navigating", "open_page", args{"url": "back"}) })
		if tab.URL() != site.URL+address {
			t.Errorf("going back led to %s, not %s", tab.URL(), address)
		}
	}
	tab.Decline("open_page", args{"url": "/item.php?id=7&op=delete"})
	if got := site.ReceivedAt("/item.php"); len(got) > 0 {
		t.Errorf("the site received %v", got)
	}
}
