package agent_test

import (
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestFormsBetweenTableRowsAreToolsFromTheStart(t *testing.T) {
	t.Parallel()
	row := func(id, name string) string {
		return `<form method=post action=/stock toolname=restock><input type=hidden name=id value=` + id + `>
			<tr><td>` + name + `<td><input name=q><td><input type=submit value=Update></tr></form>`
	}
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		site := front.Serve(t, front.Pages(map[string]string{
			"/": `<html><h1>Stock</h1><table>` + row("1", "Mug") + row("2", "Cap") + `</table>`,
		}))
		tab.Goto(site.URL)
		// The page then differs from its HTML, so it is listed again from the live forms.
		tab.Eval(`document.body.append(document.createElement('form'))`, nil)
		contains(t, tab.EvalString("AgentReady.getTools().then(JSON.stringify)"), `"restock"`, `"row"`)
		tab.Expect("ok", "read_target", args{"ref": tab.Expect("ok", "get_page_context", nil).List("forms")[0].String("ref")})
		tab.Approve("navigating", "restock", args{"row": "Cap", "q": "7", "submit": "Update"})
		tab.AwaitNavigation()
		if writes := site.Writes(); len(writes) != 1 || writes[0].Body != "id=2&q=7" {
			t.Errorf("the site received %v", writes)
		}
	})
}

func TestAListWithNoFormAndNoVisibleButtonsCanBeUsed(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<style>.destroy {display: none} li:hover .destroy {display: inline} li input {opacity: 0}</style>
		<input id=task placeholder="What needs doing?"><ul id=list></ul><script>
		const add = (text) => list.insertAdjacentHTML('beforeend', '<li><input type=checkbox><label>' + text + '</label><button class=destroy onclick="this.parentNode.remove()"></button>');
		add('Buy milk'); add('Water plants');
		task.onkeydown = (event) => event.key === 'Enter' && add(task.value) || true</script>`)
	task := tab.Find("what needs doing")
	tab.Expect("filled", "set_field", args{"ref": task, "value": "Post letter"})
	contains(t, tab.Expect("done", "submit_form", args{"ref": task}).String("changed"), "Post letter")
	tab.Expect("filled", "set_field", args{"ref": tab.Find("water plants checkbox"), "value": true})
	tab.Approve("done", "activate_target", args{"ref": tab.Find("destroy Buy milk")})
	if left := tab.EvalString("[...list.children].map((item) => item.textContent + item.firstChild.checked).join()"); left != "Water plantstrue,Post letterfalse" {
		t.Errorf("the list is %s", left)
	}
}

func TestAnActionAndARowsTitleFindTheAction(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<table><tr><td><a href="?id=1">Invoice</a><td><a href="?del=1">Delete</a>
		<tr><td><a href="?id=2">Receipt</a><td><a href="?del=2">Delete</a></table>
		<ul><li><a href="?select=1">select</a> <a href="?table=1">orders</a></ul><ol><li><a href="?table=1&all">orders</a> (3)</ol>`)
	for query, want := range map[string]string{"Delete Invoice": "del=1", "receipt delete": "del=2", "Receipt": "id=2", "select orders": "select=1"} {
		contains(t, tab.Expect("ok", "read_target", args{"ref": tab.Find(query)}).String("url"), want)
	}
}

func TestThePartsOfAJapaneseDateAreNamedByTheirUnits(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<meta charset=utf-8><form method=post toolname=born><table><tr><th>生年月日<td>
		<input name=y>年<input name=m>月<input name=d>日</table><button>送信</button></form>`)
	contains(t, tab.Tool("born").InputSchema.Object("properties").Object("m").String("description"), "生年月日 (月)")
}
