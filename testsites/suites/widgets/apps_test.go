//go:build realapps

package widgets_test

import (
	"fmt"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

func openApp(t *testing.T, kind realapp.Kind) (*page, *realapp.App) {
	app := realapp.Start(t, kind)
	p := &page{Tab: browser.Open(t, browser.Fallback), t: t, site: front.URL(t, app.URL), refs: map[string]string{}}
	app.Login(p.Tab, p.site.URL)
	return p, app
}

// send makes a call that must not fail, and approves whatever it asks.
func (p *page) send(tool string, args values) {
	p.t.Helper()
	if result, _ := p.CallApproving(tool, args); result["isError"] == true {
		p.t.Fatalf("%s: %s", tool, result.JSON())
	}
}

// toolWith returns the name of the form tool that has a parameter.
func (p *page) toolWith(param string) string {
	p.t.Helper()
	p.Call("get_page_context", nil)
	for _, tool := range p.Tools() {
		if strings.Contains(jsonOf(tool.InputSchema), `"`+param+`"`) {
			return tool.Name
		}
	}
	p.t.Fatalf("no tool takes %s: %s", param, jsonOf(p.Tools()))
	return ""
}

func TestRealAppGitea(t *testing.T) {
	p, app := openApp(t, realapp.Gitea)
	p.Goto(p.site.URL + "/admin/warehouse/issues/new")
	p.send(p.toolWith("label_ids"), values{
		"title": "Door sticks", "label_ids": []string{"bug", "help wanted"}, "assignee_ids": []string{"carol"}, "submit": "Create Issue",
	})
	p.WaitFor("/issues.\\d/.test(location.pathname)")
	const filed = `select l.name, u.name from issue i join issue_label il on il.issue_id = i.id join label l on l.id = il.label_id
		join issue_assignees a on a.issue_id = i.id join user u on u.id = a.assignee_id where i.name = 'Door sticks' order by 1`
	if got := fmt.Sprint(app.SQL(filed)); got != "[[bug carol] [help wanted carol]]" {
		t.Errorf("the issue has %s", got)
	}

	// On an issue's own page, a list sends its value as it closes. Gitea then reloads, which would abort any other navigation.
	p.WaitFor("document.querySelector('.issue-sidebar-combo [role=combobox]')")
	p.Navigation(func() { p.send("set_field", values{"ref": p.ref("Labels"), "value": []string{"bug", "question"}}) })
	p.WaitUntil("the labels", func() bool { return fmt.Sprint(app.SQL(filed)) == "[[bug carol] [question carol]]" })

	p.Goto(p.site.URL + "/admin/warehouse/_edit/main/README.md")
	p.WaitFor("document.querySelector('.view-line')")
	const text = "# Warehouse\n\n- one\n  - two\n"
	p.send(p.toolWith("content"), values{"content": text, "submit": "Commit Changes"})
	p.WaitFor("location.pathname.includes('/src/')")
	if got := p.EvalString("fetch('/admin/warehouse/raw/branch/main/README.md').then((reply) => reply.text())"); got != text {
		t.Errorf("the file holds %q", got)
	}
}

func TestRealAppRoundcube(t *testing.T) {
	p, app := openApp(t, realapp.Roundcube)
	p.Goto(p.site.URL + "/?_task=mail&_action=compose")
	p.WaitFor("document.querySelector('.recipient-input input')")
	p.set("To", "wrong@example.test")
	p.set("To", []string{"Dana Wu <dana@example.test>", "eli@example.test"})
	p.set("Subject", "Pallets")
	p.send("fill_form", values{"ref": p.ref("Subject"), "values": values{"_message": "Forty, please."}})
	// Whatever the result says of the frame that the mail goes into, the mail server is the judge.
	p.CallApproving("activate_target", values{"ref": p.Find("Send")})
	p.WaitUntil("the mail", func() bool { return strings.Contains(app.Content(), "Pallets") })
	if mail := app.File("sent"); !strings.Contains(mail, "To: Dana Wu <dana@example.test>, eli@example.test\r\n") {
		t.Errorf("the server received %s", mail)
	}
}

func TestRealAppRedmine(t *testing.T) {
	p, app := openApp(t, realapp.Redmine)
	p.Goto(p.site.URL + "/issues/new")
	p.send("set_field", values{"ref": p.ref("Files"), "value": values{"name": "count.csv", "text": "aisle,sum"}})
	if got := fmt.Sprint(app.SQL("select filename, filesize from attachments")); got != "[[count.csv 9]]" {
		t.Errorf("the site stores %s", got)
	}

	p.Goto(p.site.URL + "/issues")
	p.Click("#options legend")
	p.set("Selected Columns", []string{"Subject", "Due date", "Status"})
	p.Navigation(func() { p.Click("#query_form .buttons a.icon-checked") })
	p.shows("new URLSearchParams(location.search).getAll('c[]').join()", "subject,due_date,status")
}

func TestRealAppNodeRED(t *testing.T) {
	p, _ := openApp(t, realapp.NodeRED)
	p.Eval("RED.editor.edit(RED.nodes.node('n2'))", nil)
	p.WaitFor("document.querySelector('#node-input-func-editor .view-line')")
	p.reads("Editor content", "msg.payload += 5;\nreturn msg;")
	const code = "if (msg) {\n  msg.payload *= 2;\n}\nreturn msg;"
	p.set("Editor content", code)
	p.Click("#node-dialog-ok")
	p.WaitFor("RED.nodes.node('n2').func === " + browser.Quote(code))
}
