package synth_test

import "testing"

func TestAFillGoesInRounds(t *testing.T) {
	form := func(country, cities string) string {
		return `<form id=f method=post><select name=country><option>Peru<option ` + country + `>Spain</select>
			<select name=city>` + cities + `</select><button>Save</button></form>`
	}
	peru, spain := form("", "<option>Lima<option>Cusco"), form("selected", "<option>Madrid<option>Toledo")
	fills := func(name, values string, steps ...step) scenario {
		return scenario{name: name, html: peru, tool: "fill_form", args: `{"ref":"@f","values":` + values + `}`, steps: steps}
	}
	const both = `{"country":"Spain","city":"Toledo"}`
	start := step{send: "start", want: "fill", has: texts(`"text":"Spain"`), lacks: texts(`"text":"Toledo"`)}
	play(t, []scenario{
		fills("an option that another field brings", both, start,
			step{send: "filled", html: spain, want: "fill", has: texts(`"text":"Toledo"`), lacks: texts(`"text":"Spain"`)},
			step{send: "filled", html: form("selected", "<option>Madrid<option selected>Toledo"), want: "filled"}),
		fills("an option that never comes", both, start,
			step{send: "filled", html: form("selected", "<option>Lima<option>Cusco"), want: "fill", lacks: texts(`"writes"`)},
			step{send: `filled {"outcome":{"still":true}}`, want: "invalid undo", has: texts("no such option", "were put back", "could not all be put back")}),
		fills("an option that nothing could bring", `{"city":"Toledo"}`, step{send: "start", want: "invalid"}),
		fills("an option that only a later field could bring", `{"country":"Mali","city":"Cusco"}`, step{send: "start", want: "invalid"}),
		fills("a field that the page keeps resetting", `{"country":"Spain","city":"Cusco"}`, step{send: "start", want: "fill"},
			step{send: "filled", html: form("selected", "<option>Lima<option>Cusco"), want: "fill"},
			step{send: "filled", want: "fill"},
			step{send: "filled", want: "invalid undo", has: texts("did not take")}),
	})
}
