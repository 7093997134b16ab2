package policies_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestHiddenPartsReachNoAgent(t *testing.T) {
	const notes = `<div class=notes><h2>Grumbles</h2>owes money <a href=/debts>Debts</a>
<form method=post><input name=grudge><button>Keep</button></form></div>`
	v := open(t, pages(map[string]string{
		"/":     `<main><h1>Sam</h1><p>Sam buys hats.</p>` + notes + `</main><form action=/find data-agent-name=find><input type=search name=q></form>`,
		"/find": `<main><h1>Results</h1><ul><li><a href=/sam>Sam</a> buys hats <span class=notes>and owes money</span><li class=notes><a href=/x>Sam Debts</a></ul></main>`,
	}), `
hide: .notes
tools:
  - name: list_people
    description: Lists people.
    params: {query: {search: about}}
    read: {url: /find, each: li, fields: {about: ., note: .notes}}`)
	v.wantTools("find", "list_people")
	v.wantRecords("list_people", nil, "{'about':'Sam buys hats'}")
	v.wantRecords("list_people", args{"query": "owes"}, "")
	context := v.Expect("ok", "get_page_context", nil)
	results := []string{context.JSON(), v.Expect("ok", "find_on_page", args{"query": "money debts keep"}).JSON()}
	for _, region := range context.List("regions") {
		results = append(results, v.Expect("ok", "read_target", args{"ref": region.String("ref")}).JSON())
	}
	seen := strings.Join(results, "")
	wantText(t, v.Text("main"), "owes money")
	found := v.Expect("navigating", "find", args{v.onlyParameter("find"): "Sam"}).JSON()
	wantText(t, seen, "Sam buys hats.")
	wantText(t, found, "buys hats")
	wantNone(t, seen+found, "owes", "Grumbles", "Debts", "Keep", "grudge")
}

func (v visit) onlyParameter(tool string) string {
	for name := range v.Tool(tool).InputSchema.Object("properties") {
		return name
	}
	return ""
}

func TestExtraSecretsReachOnlyTheSite(t *testing.T) {
	v := open(t, pages(map[string]string{"/": `<main><p class=who>Badge EMP-204817 is Sam's.</p>
<form method=post action=/door data-agent-name=door><label>Gate <input name=gate value=opensesame></label>
<label>Visitor <input name=visitor></label><button>Save</button></form></main>`}), `
secrets: {fields: "input[name=gate]", patterns: 'EMP-\d{6}'}
tools:
  - name: list_badges
    description: Lists badges.
    params: {query: {search: who}}
    read: {url: /, each: .who, fields: {who: .}}`)
	seen := v.Tool("door").InputSchema.JSON() + v.Expect("ok", "read_target", v.ref("Badge")).JSON() + v.Expect("ok", "read_target", v.ref("Gate")).JSON()
	v.wantRecords("list_badges", nil, "{'who':'Badge [redacted] is Sam's.'}")
	v.wantRecords("list_badges", args{"query": "2048"}, "")
	v.Expect("refused", "set_field", args{"ref": v.Find("Gate"), "value": "x"})
	seen += v.Approve("navigating", "door", args{"visitor": "Ada", "submit": "Save"}).JSON()
	v.AwaitNavigation()
	v.wantWrites("/door gate=opensesame&visitor=Ada")
	wantText(t, seen, "Badge [redacted]")
	wantNone(t, seen+v.site.Audit(), "-204817", "opensesame")
}

func TestExcludedPathsAreServedUntouched(t *testing.T) {
	v := open(t, pages(map[string]string{"/": "Home", "/applet/run": "<form><input name=q></form>"}), `exclude: "/applet/**"`)
	v.Tool("get_page_context")
	v.open("/applet/run")
	if v.Is("document.scripts.length || window.AgentReady") || len(v.ToolNames()) > 0 {
		t.Errorf("the page has scripts, and the tools %v", v.ToolNames())
	}
}

func TestTheOutputBudgetBoundsEachResult(t *testing.T) {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "<p>Paragraph %d says a little about hats.</p>", i)
	}
	for budget, wantOneResult := range map[int]bool{600: false, 5000: true} {
		v := open(t, pages(map[string]string{"/": "<main>" + text.String() + "</main>"}), fmt.Sprint("output_budget: ", budget))
		input, all, results := args{"ref": v.Call("get_page_context", nil).List("regions")[0].String("ref")}, "", 0
		for input["cursor"] != "" {
			result := v.Expect("ok", "read_target", input)
			if size := len(utf16.Encode([]rune(result.JSON()))); size > budget {
				t.Errorf("a result has %d units under a budget of %d", size, budget)
			}
			input["cursor"], all, results = result.String("next"), all+result.String("text"), results+1
		}
		if strings.Count(all, "Paragraph") != 40 || wantOneResult != (results == 1) {
			t.Errorf("a budget of %d gave %d results: %s", budget, results, all)
		}
	}
}

func TestThePanelStaysWithoutTheInspector(t *testing.T) {
	site := pages(map[string]string{"/": `<form method=post action=/save data-agent-name=note><label>Note <input name=note></label><button>Save</button></form>`})
	const inspector = `document.querySelector('webmcpd-inspector')`

	v := open(t, site, "")
	v.Call("get_page_context", nil)
	v.WaitFor(inspector)

	v = open(t, site, "inspector: false")
	v.Call("get_page_context", nil)
	call := v.Start("note", args{"note": "hi", "submit": "Save"})
	panel := v.Panel()
	if v.Is(inspector) {
		t.Error("the inspector shows")
	}
	v.wantWrites()
	panel.Approve()
	call.Wait()
	v.AwaitNavigation()
	v.wantWrites("/save note=hi")
}
