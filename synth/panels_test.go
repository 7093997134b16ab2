package synth_test

import (
	"fmt"
	"strings"
	"testing"
)

// formsOf sums up each tool of a page as "parameters [buttons]".
func formsOf(t *testing.T, html string) string {
	var all []string
	for _, tool := range ownTools(t, html) {
		var params, buttons []string
		for _, name := range tool.InputSchema.PropertyOrder {
			if name != "submit" {
				params = append(params, name)
				continue
			}
			for _, label := range tool.InputSchema.Properties[name].Enum {
				buttons = append(buttons, fmt.Sprint(label))
			}
		}
		all = append(all, strings.Join(params, " ")+" ["+strings.Join(buttons, ", ")+"]")
	}
	return strings.Join(all, "; ")
}

// withMarkup spells out {Name} as a labelled field and (Name) as a script button.
func withMarkup(sketch string) string {
	return strings.NewReplacer("{", "<label>", "}", " <input></label>", "(", "<button type=button>", ")", "</button>").Replace(sketch)
}

func TestDialogsAndPanelsAreFormsWithTheirRealButtons(t *testing.T) {
	for _, c := range [][3]string{
		{"a footer outside the form", `<div role=dialog><form>{Alias}{City}</form><footer>(Keep)(Dismiss)</footer></div>`, "alias city [Keep]"},
		{"no form element", `<dialog open><div>(×)</div>{Alias}<div>(Cancel)(Delete)(Save)</div></dialog>`, "alias [Save, Delete]"},
		{"another language", `<div role=dialog>{Ort}<div>(Abbrechen)(Los geht's)</div></div>`, "ort [Los geht's]"},
		{"a toolbar above", `<div><div>(Delete)(Cancel)(Done)</div><div><form>{Alias}{City}<a href=#>add</a></form></div></div>`, "alias city [Done, Delete]"},
		{"forms in tabs", `<div role=dialog><form>{Alias}{City}</form><div role=tabpanel hidden><form>{Zone}</form>{Note}</div><p>(OK)</div>`, "alias city zone note [OK]"},
		{"a real form beside a footer", `<div role=dialog><form method=post action=/a>{Alias}<button>Check</button></form><p>(Save)(Close)</div>`, "alias [Check, Save]"},
		{"two real forms in a dialog", `<div role=dialog><form method=post action=/a>{Alias}<button>Save</button></form>
			<form method=post action=/b>{City}<button>Send</button></form></div>`, "alias [Save]; city [Send]"},
		{"settings that apply at once", `<div role=dialog>{Alias}{City}<p>(Close)</div>`, "alias city []"},
		{"loose fields", `<h1>Trip</h1><div><p>{From}<p>{To}<p>(Onward)</div>`, "from to [Onward]"},
		{"a link as the button", `<div>{From}{To}<a href="#">Send</a> <a href="/help">Send feedback</a></div>`, "from to [Send]"},
		{"sections with a button each", `<main><section><h2>A</h2>{Alias}{City}(Save)</section><section><h2>B</h2>{Zone}{Note}(Save)</section></main>`,
			"alias city [Save]; zone note [Save]"},
		{"rows", `<ul><li>Heron <input name=qty>(Save)<li>Otter <input name=qty>(Save)</ul>`, "row qty [Save]"},
		{"a lone field with a verb", `<div>{Coupon}(Add)</div>`, "coupon [Add]"},
		{"a lone field in a larger panel", `<div><div>{Tag}(Add)</div>{Alias}<p>(Save)</div>`, "tag alias [Save]"},

		{"a side button before the footer", `<div role=dialog><form>{Alias}{City}<input readonly value=x>(Roll)</form><footer>(Keep)</footer></div>`, "alias city [Keep]"},
		{"only a side button", `<form method=post>{Alias}<div>{Slug}(Shorten)</div></form>`, "alias slug []"},
		{"a side button without a type", `<form method=post>{Alias}<div>{Slug}<button onclick=x>Generate</button></div><button>Save</button></form>`, "alias slug [Save]"},
		{"choices in the form", `<div><form>{Amount}<p>(Checking)(Savings)</p></form><p>(Withdraw)</div>`, "amount [Withdraw]"},
		{"choices beside the button", `<form>{Amount}(Checking)(Savings)($20)(Withdraw)</form>`, "amount [Withdraw]"},
		{"choices without a type", `<form method=post>{Amount}<button aria-pressed=true>Checking</button><button>Pay</button></form>`, "amount [Pay]"},
		{"only choices", `<form>{Amount}{Memo}<p>(Checking)(Savings)</form>`, "amount memo []"},
		{"a hidden input that listens", `<div role=tabpanel hidden><form>{Alias}{City}<input type=hidden name=k value=e8ba2bcd4b onclick=x></form></div>`, "alias city []"},
		{"a form that Enter sends", `<form method=post>{Task}</form>`, "task [Enter]"},

		{"a list's toolbar", `<div><input type=search><select name=state><option>Open</select>(Add user)</div>`, ""},
		{"a pager", `<div><select name=size><option>10</select>(Previous)(Next)</div>`, ""},
		{"a lone field and an unknown button", `<div>{Alias}(Weather)</div>`, ""},
		{"a grid's buttons", `<div>{Alias}<table><tr><th>Name<th><tr><td>Heron<td>(Send)<tr><td>Otter<td>(Send)</table></div>`, ""},
		{"a closed dialog", `<dialog>{Alias}(Save)</dialog>`, ""},
	} {
		if got := formsOf(t, withMarkup(c[1])); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestASearchBoxDoesNotMakeADialogRunAtOnce(t *testing.T) {
	html := withMarkup(`<div role=dialog><input type=search aria-label=Search><label><input type=checkbox>Ann</label><p>(Keep)(Cancel)</div>`)
	if tool := ownTools(t, html)[0]; tool.Annotations.ReadOnly || tool.InputSchema.Properties["submit"] == nil {
		t.Errorf("got %+v", tool)
	}
}

func TestAFormIsNeverSentWithoutAButtonOrEnter(t *testing.T) {
	play(t, []scenario{{
		name: "only choices", html: withMarkup(`<form id=f><select name=from><option>Checking</select><p>(Weekly)(Monthly)</form>`),
		tool: "submit_form", args: `{"ref":"@f"}`, steps: []step{{send: "start", want: "invalid", has: texts("no button")}},
	}})
}
