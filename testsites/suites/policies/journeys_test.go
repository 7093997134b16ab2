package policies_test

import (
	"slices"
	"testing"
)

func TestAChangeOfFormsListsTheJourneysThatACallWould(t *testing.T) {
	const forms = `<form method=post action=/pay data-agent-name=pay><button>Pay</button></form>
<form method=post action=/join data-agent-name=join><button>Join</button></form>`
	const addForm = `document.body.insertAdjacentHTML('beforeend', '<form id=late method=post action=/late data-agent-name=late><button>Late</button></form>');`
	for name, test := range map[string]struct {
		match, body, change string
		active              bool
	}{
		"an element outside the forms":       {`{selector: "#basket"}`, `<p id=basket>Two hats</p>`, "", true},
		"the absence of such an element":     {`{selector: "body:not(:has(#basket))"}`, `<p id=basket>Two hats</p>`, "", false},
		"a form after such an element":       {`{selector: "p + form"}`, `<p>Two hats</p>`, "", true},
		"a form that comes":                  {`{selector: "#late"}`, "", "", true},
		"a form that goes":                   {`{selector: "#early"}`, `<form id=early><button>Go</button></form>`, "early.remove()", false},
		"an element on a path that was left": {`{path: /, selector: "#basket"}`, `<p id=basket>Two hats</p>`, "history.pushState(0, '', '/away')", false},
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, pages(map[string]string{"/": test.body + forms}), `journeys: [{name: checkout, match: `+test.match+`, tools: [pay, late]}]`)
			want := []string{"late", "pay"}
			if !test.active {
				want = append(want, "join")
			}
			v.Eval(addForm+test.change, nil)
			v.WaitUntil("the new form's tool", func() bool { return slices.Contains(v.ToolNames(), "late") })
			if names := v.ToolNames(); slices.Contains(names, "join") == test.active {
				t.Errorf("before any call, the page lists %v", names)
			}
			v.wantTools(want...)
		})
	}
}
