//go:build realapps

package synthesis

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func openApp(t *testing.T, kind realapp.Kind) (visit, *realapp.App) {
	app := realapp.Start(t, kind)
	v := visit{browser.Open(t, browser.Fallback), front.URL(t, app.URL), t}
	app.Login(v.Tab, v.Site.URL)
	return v, app
}

func TestRealAppSyncthingSavesSettingsOfTwoTabsInOneCall(t *testing.T) {
	v, app := openApp(t, realapp.Syncthing)
	v.WaitFor("angular.element(document.documentElement).scope().config.options")
	v.Eval(`document.querySelector('[ng-click="showSettings()"]').click()`, nil)
	v.WaitFor("document.querySelector('#settings.in')?.checkVisibility({opacityProperty: true})")
	v.Expect("ok", "get_page_context", nil)
	values := args{"Device Name": "Shed", "Incoming Rate Limit": 640}
	result, asked := v.CallApproving(v.ToolLike("settings"), args{"values": values, "submit": "Save"})
	if !asked || result["isError"] == true {
		t.Fatalf("asked %v, got %s", asked, result.JSON())
	}
	v.WaitUntil("both settings", func() bool {
		stored := app.Content()
		return strings.Contains(stored, "Shed") && strings.Contains(stored, "640")
	})
}

func TestRealAppNodeREDTrayIsAForm(t *testing.T) {
	v, _ := openApp(t, realapp.NodeRED)
	v.WaitFor("RED.nodes.node('n2')")
	v.Eval("RED.editor.edit(RED.nodes.node('n2'))", nil)
	v.WaitFor("document.querySelector('#node-input-func-editor .view-line')")
	v.Expect("ok", "get_page_context", nil)
	result, _ := v.CallApproving(v.ToolLike("edit"), args{"node_input_name": "Double", "submit": "Done"})
	equal(t, result.Status(), "done")
	equal(t, v.EvalString("RED.nodes.node('n2').name"), "Double")
}
