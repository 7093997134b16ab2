package policies_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

const quotePage = `<form id=f1 method=post action=/quote>
<label>Qty <input name=ctl00$txtQty required></label><label>Source <input name=source value=web></label>
<label><input type=checkbox name=news checked> News</label><label><input type=checkbox name=terms> Terms</label>
<label>Town <input name=town></label><button>Ask</button></form>
<form method=post action=/leave data-agent-name=leave><button>Leave</button></form>`

const quotePolicy = `
tools:
  - name: request_quote
    description: Asks for a quote.
    match: {selector: "#f1"}
    params:
      ctl00$txtQty: {name: quantity, description: Pallets.}
      source: {fixed: agent}
      terms: {fixed: true}
      news: {drop: true}`

func TestAPinRenamesDescribesFixesAndDrops(t *testing.T) {
	v := open(t, pages(map[string]string{"/": quotePage}), quotePolicy)
	v.wantTools("request_quote", "leave")
	tool := v.Tool("request_quote")
	properties := tool.InputSchema.Object("properties")
	if names := slices.Sorted(maps.Keys(properties)); tool.Description != "Asks for a quote." ||
		!slices.Equal(names, []string{"quantity", "submit", "town"}) || properties.Object("quantity").String("description") != "Pallets." {
		t.Errorf("the tool is %+v", tool)
	}
	for _, name := range []string{"source", "news", "values"} {
		v.Expect("invalid", "request_quote", args{"quantity": "3", name: false})
	}
	v.Approve("navigating", "request_quote", args{"quantity": "3", "town": "Leeds", "submit": "Ask"})
	v.AwaitNavigation()
	v.wantWrites("/quote ctl00%24txtQty=3&source=agent&news=on&terms=on&town=Leeds")
}

func TestStrictModeOffersOnlyPinsAndReads(t *testing.T) {
	v := open(t, pages(map[string]string{"/": quotePage}), "strict: true"+quotePolicy)
	v.wantTools("request_quote")
	if names := slices.Sorted(slices.Values(v.ToolNames())); !slices.Equal(names, []string{"find_on_page", "get_page_context", "read_target", "request_quote"}) {
		t.Errorf("the page lists %v", names)
	}
	for _, name := range []string{"activate_target", "submit_form", "leave"} {
		var result browser.Result
		if v.Eval("AgentReady.executeTool("+browser.Quote(name)+", "+browser.Result(v.ref("Leave")).JSON()+")", &result); result["isError"] != true {
			t.Errorf("%s gave %s", name, result.JSON())
		}
	}
	v.Approve("navigating", "request_quote", args{"quantity": "1", "submit": "Ask"})
	v.AwaitNavigation()
	v.wantWrites("/quote ctl00%24txtQty=1&source=agent&news=on&terms=on&town=")
}

func TestJourneysNarrowTheListButNotTheGate(t *testing.T) {
	const forms = `<form method=post action=/pay data-agent-name=pay><button>Pay</button></form>
<form method=post action=/join data-agent-name=join><label>Town <input name=town></label><button>Join</button></form>
<button aria-expanded=false onclick="this.id = 'help'">More</button>`
	v := open(t, pages(map[string]string{"/": forms, "/checkout/1": forms}), `
rules: [{match: {action: /join}, verdict: deny}]
tools: [{name: faq, description: Lists answers., read: {url: /, fields: {title: title}}}]
journeys:
  - {name: checkout, match: {path: "/checkout/**"}, tools: [pay]}
  - {name: help, match: {selector: "#help"}, tools: [faq]}`)
	wantJourneys := func(want ...string) {
		t.Helper()
		if got := v.Call("get_page_context", nil).Strings("journeys"); !slices.Equal(got, want) {
			t.Errorf("the journeys are %v, want %v", got, want)
		}
	}
	v.wantTools("pay", "join", "faq")
	wantJourneys()
	v.open("/checkout/1")
	v.wantTools("pay")
	wantJourneys("checkout")
	v.Expect("done", "activate_target", v.ref("More"))
	v.wantTools("pay", "faq")
	wantJourneys("checkout", "help")
	v.Expect("refused", "submit_form", v.ref("Join"))
	v.Decline("pay", args{"submit": "Pay"})
	v.wantWrites()
}

const ownScript = `
AgentReady.register({name: 'count_hats', description: 'Counts hats.', annotations: {readOnlyHint: true}, execute: () => ({hats: 3})});
AgentReady.register({
  name: 'order_hats', description: 'Orders hats.', inputSchema: {type: 'object', properties: {n: {type: 'integer'}}, required: ['n']},
  execute: async ({n}) => ({accepted: (await fetch('/order', {method: 'POST', body: 'n=' + n})).ok}),
});`

func withScript(t *testing.T, script string) front.Option {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "tools.js"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := policy.Parse(filepath.Join(folder, "policy.yaml"), []byte("script: tools.js"))
	if err != nil {
		t.Fatal(err)
	}
	return front.Config(func(c *proxy.Config) { c.Policy = loaded })
}

func TestTheOperatorsScriptRegistersGatedTools(t *testing.T) {
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		v := visit{tab, t, front.Serve(t, pages(map[string]string{"/": "Hats"}), withScript(t, ownScript))}
		v.open("/")
		wantText(t, v.Expect("ok", "count_hats", nil).JSON(), `"hats":3`)
		v.Expect("invalid", "order_hats", args{"n": "many"})
		v.Decline("order_hats", args{"n": 1})
		wantText(t, v.Approve("done", "order_hats", args{"n": 2}).JSON(), `"accepted":true`)
		v.wantWrites("/order n=2")
	})
}
