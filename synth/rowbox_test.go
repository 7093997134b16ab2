package synth_test

import "testing"

func TestARowStandsForTheBoxThatSelectsIt(t *testing.T) {
	table := func(ada, sam string) string {
		return `<form id=f method=post><table><tr><th>A<th>B<tr>` + ada + `<tr id=sam>` + sam + `</table><button>Delete</button></form>`
	}
	const box = `<td><input type=checkbox name=ids value=`
	list := table(box+`1><td>Ada`, box+`2><td>Sam`)
	ticked := table(box+`1><td>Ada`, box+`2 checked><td>Sam`)
	ticks := []step{
		{send: "start", want: "fill"},
		{send: "filled", html: ticked, want: "filled", has: texts("Sam"), lacks: texts("Ada")},
	}
	fails := []step{{send: "start", want: "invalid"}}
	const byRef = `{"ref":"@sam","value":true}`
	play(t, []scenario{
		{name: "as a key", html: list, tool: "fill_form", args: `{"ref":"@f","values":{"@sam":true}}`, steps: ticks},
		{name: "as a ref", html: list, tool: "set_field", args: byRef, steps: ticks},
		{name: "not a later box", html: table(`<td>Ada`+box+`1>`, `<td>Sam`+box+`2>`), tool: "set_field", args: byRef, steps: fails},
		{name: "not one of two", html: table(box+`1><td>Ada`, box+`2><input type=checkbox name=b><td>Sam`), tool: "set_field", args: byRef, steps: fails},
	})
}
