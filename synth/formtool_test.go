package synth_test

import (
	"slices"
	"strings"
	"testing"

	"webmcpd/synth"
	"webmcpd/synth/result"
)

func namesOf(tools []synth.Tool) string {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func TestNoiseIsLeftOutAndTwinsAreNamedApart(t *testing.T) {
	const search = `<form action=/find><input type=search name=q>`
	for html, want := range map[string]string{
		`<form method=post action=/out><input type=hidden name=t value=1><button>Log out</button></form>`:                "",
		`<form method=post><button>Star</button></form>`:                                                                 "",
		`<form method=post data-agent-name=star><button>Star</button></form>`:                                            "star",
		`<form method=post><select name=lang><option>en<option>de</select><button>Change</button></form>`:                "",
		`<form><select name=to onchange=submit()><option>Home<option>Shop</select></form>`:                               "",
		`<form><label>Rows per page <select name=n><option>10<option>50</select></label><button>Apply</button></form>`:   "",
		`<form method=post><label>State <select name=s><option>Open<option>Closed</select></label><button>Save</button>`: "save_state",
		search + `</form><div>` + search + `<input type=checkbox name=all></form></div>`:                                 "search",
		search + `<button>Search posts</button></form><div>` + search + `<button>Search users</button></form></div>`:     "search_posts search_users",
		`<form method=post action=/shop/orders/7><input name=a><input name=b><button>Save</button></form>`:               "save_changes",
		`<h2>Mail settings</h2><form method=post><input name=a><button>Save</button></form>` +
			`<h2>Print settings</h2><form method=post><input name=b><button>Save</button></form>`: "save_settings save_print_settings",
	} {
		if got := namesOf(ownTools(t, html)); got != want {
			t.Errorf("%s: got %q, want %q", html, got, want)
		}
	}
}

func TestDefinitionsSayWhatAFormDoesAndNeeds(t *testing.T) {
	const title = `<form method=post><label>Title <input name=title required></label>`
	for html, parts := range map[string][]string{
		title + `<button>Save</button>`:                                                      {`"required":["title"]`, `press \"Save\" once`},
		title + `<button formnovalidate>Drop table</button><button>Publish</button>`:         {`Needed for \"Publish\"`, `Destructive: \"Drop table\"`},
		title + times(40, "<label>Size # <input name=s#></label>") + `<button>Save</button>`: {`\"Title\" (required), \"Size 1\"`, "41 fields: find_on_page"},
	} {
		got := string(result.JSON(ownTools(t, html)))
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("no %s in %s", part, got)
			}
		}
	}
}

func TestRequiredGoesByButton(t *testing.T) {
	const form = `<form method=post data-agent-name=post><input name=title required><button>Publish</button><button formnovalidate>Save draft</button></form>`
	play(t, []scenario{
		{name: "draft", html: form, tool: "post", args: `{"submit":"Save draft"}`, steps: []step{{send: "start", want: "ask click"}}},
		{name: "publish", html: form, tool: "post", args: `{"submit":"Publish"}`, steps: []step{{send: "start", want: "invalid", has: texts("title: is required")}}},
	})
}

func TestNamesAndParametersOutliveWhatScriptsDo(t *testing.T) {
	const (
		narrow = `<div><form action=/s><input name=q aria-label=Search></form></div>`
		rest   = `<h3>Profile</h3><form action=/s><input type=hidden name=scope><input name=q aria-label=Search></form>
			<form method=post><label for=g>Guests</label> <span><textarea id=g name=guests></textarea></span><button>Invite</button></form>`
	)
	before, known := ownTools(t, narrow+rest), map[string]string{}
	for _, tool := range before {
		known[tool.Key] = tool.Name
	}
	live := strings.NewReplacer("<div>", "<div hidden>", "<textarea", "<ul><li><input></ul><textarea hidden").Replace(narrow + rest)
	reply := defaultEngine.Call(pageOf(t, live), &synth.Call{Tool: "invite_guests", Args: map[string]any{"guests": "Kim"}, Known: known})
	if !reply.Fill || namesOf(reply.Manifest.Tools) != namesOf(before) {
		t.Errorf("%s became %s", namesOf(before), result.JSON(reply))
	}
	if !slices.Contains(reply.Manifest.Tools[1].InputSchema.PropertyOrder, "guests") {
		t.Errorf("got %s", result.JSON(reply.Manifest.Tools))
	}
}

func TestRowBoxesAndBareFieldsAreNamedByTheWordsAroundThem(t *testing.T) {
	const head, edit = `<table><tr><th><th><th>Name`, `<a href=/e><img alt=Edit> Edit</a>`
	rows := func(row string) string {
		return strings.ReplaceAll(row, "@", "Heron") + strings.ReplaceAll(row, "@", "Otter")
	}
	for html, want := range map[string]string{
		head + rows(`<tr><td><input type=checkbox name=r value=@1><td>`+edit+`<td>@`):                      `["Heron","Otter"]`,
		head + rows(`<tr><td><input type=checkbox name=r value=@1> `+edit+` `+edit+`<td>-<td>@`):           `["Heron","Otter"]`,
		head + rows(`<tr><td><input type=checkbox name=r value=@1 aria-label=Select><td><td>@`):            `["Select (Heron)","Select (Otter)"]`,
		rows(`<div class=r><div><input type=checkbox name=r value=7@></div><div><h4>@</h4></div></div>`):   `["Heron","Otter"]`,
		`<div><h4>Blue mug</h4><div><span>133</span><input name=133></div></div><div><input name=b></div>`: `"blue_mug`,
	} {
		got := string(result.JSON(ownTools(t, "<form method=post><button>Save</button>"+html)))
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}
