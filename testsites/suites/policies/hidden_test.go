package policies_test

import (
	"strings"
	"testing"
)

func TestRulesAndPinsSeeHiddenParameters(t *testing.T) {
	v := open(t, pages(map[string]string{"/": `
<p><a id=app href=/app/>App</a></p>
<form method=post action=/do data-agent-name=tidy><input type=hidden name=op value=purge><button>Tidy</button></form>
<form method=post action=/do><input type=hidden name=op value=note><input name=f1><button>Save</button></form>`}), `
rules: [{match: {params: {op: purge}}, verdict: deny}]
tools:
  - {name: add_note, description: Adds a note., match: {params: {op: note}}, params: {f1: {name: text}}}
  - {name: list_notes, description: Lists notes., read: {from: "#app@href", url: notes, fields: {text: p}}}`)
	v.Expect("refused", "tidy", args{"submit": "Tidy"})
	// A form that comes late has the page listed again, from a snapshot without values.
	v.Eval(`document.body.insertAdjacentHTML('beforeend', '<form method=post data-agent-name=late><input name=a><button>Go</button></form>')`, nil)
	v.Tool("late")
	wantText(t, v.Tool("add_note").Description, "Adds a note.")
	wantText(t, strings.Join(v.ToolNames(), " "), "list_notes")
	v.Approve("navigating", "add_note", args{"text": "hi", "submit": "Save"})
	v.AwaitNavigation()
	v.wantWrites("/do op=note&f1=hi")
}
