//go:build realapps

package controls_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func openApp(t *testing.T, kind realapp.Kind) (*page, *realapp.App) {
	app := realapp.Start(t, kind)
	p := &page{Tab: browser.Open(t, browser.Native), t: t, site: front.URL(t, app.URL)}
	p.Viewport(1280, 800)
	app.Login(p.Tab, p.site.URL)
	return p, app
}

// act calls a tool on the best match of a kind, approves what it asks, and logs the result.
func (p *page) act(tool, kind, words string, input args) browser.Result {
	p.t.Helper()
	found := p.Expect("ok", "find_on_page", args{"query": words, "kind": kind})
	if len(found.List("results")) == 0 {
		p.t.Fatalf("finding %s: %s", words, found.JSON())
	}
	input["ref"] = found.List("results")[0].String("ref")
	result, asked := p.CallApproving(tool, input)
	p.t.Logf("%s %s, asked: %v\n%s", tool, found.List("results")[0].JSON(), asked, result.JSON())
	if result["isError"] == true {
		p.t.FailNow()
	}
	return result
}

func TestRoundcubeSendsAMailToANewAddress(t *testing.T) {
	p, app := openApp(t, realapp.Roundcube)
	p.act("activate_target", "action", "Compose", args{})
	p.AwaitNavigation()
	p.act("set_field", "field", "To", args{"value": "dana@example.test"})
	p.act("set_field", "field", "Subject", args{"value": "Pallets"})
	p.act("set_field", "field", "Message", args{"value": "Forty will do."})
	sent := p.act("activate_target", "action", "Send", args{})
	p.WaitUntil("the mail", func() bool { return strings.Contains(app.File("sent"), "Forty will do.") })
	if mail := app.File("sent"); strings.Count(mail, "To: dana@example.test") != 1 {
		t.Errorf("the server received %s", mail)
	}
	p.expectIn(sent, "sent successfully")
}

func TestNodeREDChangesAFunctionAndDeploys(t *testing.T) {
	p, app := openApp(t, realapp.NodeRED)
	p.act("activate_target", "any", "Add reserve", args{"how": "double"})
	p.act("set_field", "field", "Editor content", args{"value": "msg.payload += 7;\nreturn msg;"})
	p.act("press_key", "field", "Editor content", args{"key": "Control+Enter"})
	p.expectIn(p.act("activate_target", "action", "Deploy", args{}), "Successfully deployed")
	p.WaitUntil("the deployed flow", func() bool { return strings.Contains(app.File("flows.json"), "+= 7") })
}

func TestRoundcubeMovesAMailThatIsDraggedOntoAFolder(t *testing.T) {
	p, _ := openApp(t, realapp.Roundcube)
	p.WaitFor(`document.querySelector('tr.message')`)
	moved := p.Approve("done", "activate_target", args{"ref": p.Find("Cheap toner"), "onto": p.Find("Junk")})
	p.expectIn(moved, "moved successfully")
	writes := p.site.Writes()
	if last := writes[len(writes)-1]; !strings.Contains(last.Body, "_target_mbox=Junk") {
		t.Errorf("the site received %v", writes)
	}
}
