package ui_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

var pagesWithSubjects = map[string]string{
	"/kiln": `<!doctype html><title>Kiln 2</title><h1>Kiln 2</h1><form method="post" action="/save">
		<input type="hidden" name="crew" id="crew"><input type="hidden" name="csrf_token" value="k3J9x0QpLm27ZbV4tYw8">
		<label>Fuel <select name="fuel"><option>Gas<option>Wood</select></label>
		<label>Potter <input name="potter" onchange="crew.value = 'night shift'"></label>
		<label>Notes <textarea name="notes">` + strings.Repeat("Let it cool. ", 40) + `Fire to 900 degrees. ` + strings.Repeat("Keep a log. ", 40) + `</textarea></label>
		<button>Save</button></form>`,
	"/flow": `<!doctype html><title>Flow</title><button onclick="fetch('/deploy', {method: 'POST', body: JSON.stringify({limit: kept})})">Deploy</button>
		<section id="tray"><h2>Edit limit</h2><label>Limit <input value="5" oninput="kept = value"></label></section>`,
	"/corner": `<!doctype html><meta name="viewport" content="width=device-width"><title>Corner</title>
		<form id="form" method="post" action="/remove" style="position: fixed; right: 20px; bottom: 20px"><p>Remove Kiln 2?</p><button>Delete</button></form>`,
	"/bowl":  `<!doctype html><h1>Bowl</h1><form method="post" action="/cart"><input type="hidden" name="item" value="1"><button>Add to cart</button></form>`,
	"/mug":   `<!doctype html><h1>Mug</h1><form method="post" action="/cart"><input type="hidden" name="item" value="2"><button>Add to cart</button></form>`,
	"/login": `<!doctype html><form method="post" action="/in"><label>User <input name="user"></label><input type="password" name="pass"><button>Log in</button></form>`,
}

// askAbout clicks a control, and returns the panel's text after answering it.
func askAbout(tab *browser.Tab, words string, answer func(*browser.Panel)) string {
	pending := tab.Start("activate_target", browser.Args{"ref": tab.Find(words)})
	text := tab.Panel().Text()
	answer(tab.Panel())
	pending.Wait()
	return text
}

func lastActionOf(tab *browser.Tab) string {
	last, _ := tab.Call("get_page_context", browser.Args{})["last_action"].(map[string]any)
	return browser.Result(last).JSON()
}

func TestPanelIsAboutTheThing(t *testing.T) {
	site := front.Serve(t, front.Pages(pagesWithSubjects))
	tab := browser.Open(t, browser.Fallback)
	set := func(field string, args browser.Args) {
		args["ref"] = tab.Find(field)
		tab.Expect("filled", "set_field", args)
	}
	decline, approve := (*browser.Panel).Decline, (*browser.Panel).Approve

	t.Log("old and new values, a difference, and a hidden input")
	tab.Goto(site.URL + "/kiln")
	set("Fuel", browser.Args{"value": "Wood"})
	set("Potter", browser.Args{"value": "Apprentice"})
	set("Notes", browser.Args{"value": "1200", "replace": "900"})
	text := askAbout(tab, "Save", decline)
	wantText(t, text, "Kiln 2", "Gas → Wood", "Apprentice", "…", "Fire to 9001200 degrees", "…", "out of sight", "crew", "night shift")
	wantText(t, lastActionOf(tab), `"status":"declined"`)

	t.Log("a field that has gone")
	tab.Goto(site.URL + "/flow")
	set("Limit", browser.Args{"value": "8"})
	tab.Eval(`tray.remove()`, nil)
	wantText(t, askAbout(tab, "Deploy", decline), "Edit limit", "5 → 8")

	t.Log("only the same thing is a repeat")
	for _, c := range []struct {
		path     string
		isRepeat bool
	}{{"/bowl", false}, {"/mug", false}, {"/bowl", true}} {
		tab.Goto(site.URL + c.path)
		text := askAbout(tab, "Add to cart", approve)
		tab.AwaitNavigation()
		wantEqual(t, "a repeat on "+c.path, strings.Contains(text, "already"), c.isRepeat)
	}

	t.Log("the person sends a prepared form")
	tab.Goto(site.URL + "/login")
	tab.Expect("prepared", "submit_form", browser.Args{"ref": tab.Find("Log in")})
	tab.Fill("[name=pass]", "not-a-real-one")
	tab.Navigation(func() { tab.Press("Enter") })
	wantText(t, lastActionOf(tab), "The person sent the form", `"status":"done"`)

	t.Log("the panel leaves its subject in sight, on a phone too")
	for _, screen := range []func(){func() {}, tab.Phone} {
		screen()
		tab.Goto(site.URL + "/corner")
		askAbout(tab, "Delete", func(panel *browser.Panel) {
			overlaps := inShadow[bool](tab, browser.PanelTag, `((a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
				(root.querySelector('.card').getBoundingClientRect(), form.getBoundingClientRect())`)
			wantEqual(t, "the panel covers the form", overlaps, false)
			panel.Decline()
		})
	}
	wantEqual(t, "writes", len(site.Writes()), 4)
}
