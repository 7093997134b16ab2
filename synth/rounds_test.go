package synth_test

import (
	"fmt"
	"strings"
	"testing"
)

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

func TestAFillDoesNotMoveToAnotherRecord(t *testing.T) {
	form := func(action, berth string) string {
		return `<form method=post action=` + action + `><label>Berth <input name=berth value="` + berth + `"></label><button>Save</button></form>`
	}
	// Padding gives the first page's elements numbers that the second lacks.
	padding := strings.Repeat("<br>", 100)
	change := func(name, tool, args, before, after, want string) scenario {
		return scenario{name: name, html: padding + before, tool: tool, args: args, steps: []step{{send: "start", want: "fill"}, {send: "filled", html: after, want: want}}}
	}
	const saveHeron, save = `{"ref":"Save Heron","values":{"Berth":"7"}}`, `{"ref":"Save","values":{"Berth":"7"}}`
	rows := "<ul><li>Heron" + form("/boats", "") + "<li>Tern" + form("/boats", "7")
	hidden := func(name, value, berth string) string {
		return strings.Replace(form("/boats", berth), "<button>", "<input type=hidden name="+name+" value='"+value+"'><button>", 1)
	}
	chosen := func(id, selected string) string {
		return strings.Replace(hidden("berth_id", id, ""), `<input name=berth value="">`, "<select name=berth><option>6<option "+selected+">7</select>", 1)
	}
	variant := func(id, selected string) string {
		return strings.Replace(chosen(id, selected), "berth_id", "variant_id", 1)
	}
	withOwner := func(form string) string {
		return strings.Replace(form, "<button>", "<label>Owner <input name=owner></label><button>", 1)
	}
	kind := func(id, value, selected string) string {
		field := "<label>Kind <select name=kind><option>Yawl<option " + selected + " value=" + value + ">Sloop</select></label>"
		return strings.Replace(hidden("id", id, ""), "<button>", field+"<button>", 1)
	}
	const two, withKind = `{"ref":"Berth","values":{"Berth":"7","Owner":"Ada"}}`, `{"ref":"Berth","values":{"Berth":"7","Kind":"Sloop"}}`
	const heron, tern = "3f2b8c1e-1111-4a2b-9c3d-aaaaaaaaaaaa", "9a7c6d5e-2222-4a2b-9c3d-bbbbbbbbbbbb"
	const berth, three = `{"ref":"Berth","values":{"Berth":"7"}}`, `{"ref":"@first","value":"3"}`
	cart := func(cells ...any) string {
		const form = `<form method=post><table><tr><th>Item<th>Qty<th>Total
			<tr><td>%s<td><input id=first name="qty[]" aria-label=Qty value=%s><td>%s
			<tr><td>%s<td><input name="qty[]" aria-label=Qty value=%s><td>%s</table><button>Update</button></form>`
		return fmt.Sprintf(form, cells...)
	}
	play(t, []scenario{
		change("another hidden id", "fill_form", berth, hidden("id", "1", ""), hidden("id", "2", ""), "stale undo"),
		change("another UUID", "submit_form", save, hidden("id", heron, ""), hidden("id", tern, "7"), "stale undo"),
		change("another name in the address", "submit_form", save, form(`"/edit?boat=Heron"`, ""), form(`"/edit?boat=Tern"`, "7"), "stale undo"),
		change("a new token", "submit_form", save, hidden("session_id", heron, ""), hidden("session_id", tern, "7"), "ask click"),
		change("a new time", "submit_form", save, hidden("shown", "1800000000", ""), hidden("shown", "1800000004", "7"), "ask click"),
		change("a counter in the address", "submit_form", save, form(`"/edit?3-1.-form"`, ""), form(`"/edit?3-2.-form"`, "7"), "ask click"),
		change("an id that was empty", "submit_form", save, hidden("place_id", "", ""), hidden("place_id", "42", "7"), "ask click"),
		change("the id of what was chosen", "submit_form", save, chosen("5", ""), chosen("42", "selected"), "ask click"),
		change("an id that is named like a plain field", "submit_form", save, hidden("berth_id", "1", ""), hidden("berth_id", "2", "7"), "stale undo"),
		change("another order", "submit_form", save, hidden("order", "1001", ""), hidden("order", "1002", "7"), "stale undo"),
		change("a new record and then an old one", "submit_form", save, hidden("id", "", ""), hidden("id", "2", "7"), "stale undo"),
		change("an id that comes into the address", "submit_form", save, form("/edit", ""), form(`"/edit?id=2"`, "7"), "stale undo"),
		change("an id for each rendering", "submit_form", save, hidden("request_id", heron, ""), hidden("request_id", tern, "7"), "ask click"),
		change("another record with one of the values", "fill_form", two,
			withOwner(hidden("id", "1", "")), withOwner(hidden("id", "2", "7")), "stale undo"),
		change("another boat's UUID", "submit_form", save, hidden("boat_id", heron, ""), hidden("boat_id", tern, "7"), "stale undo"),
		change("another UUID in camel case", "fill_form", two, withOwner(hidden("invoiceId", heron, "")), withOwner(hidden("invoiceId", tern, "")), "stale undo"),
		change("a UUID of that name", "submit_form", save, hidden("uuid", heron, ""), hidden("uuid", tern, "7"), "stale undo"),
		change("another long number", "submit_form", save, hidden("order_id", "4500012345", ""), hidden("order_id", "4500012346", "7"), "stale undo"),
		change("a sum that the page works out", "submit_form", save, hidden("amount", "10", ""), hidden("amount", "30", "7"), "ask click"),
		change("an id that appears", "fill_form", two, withOwner(form("/boats", "")), withOwner(hidden("id", "2", "")), "stale undo"),
		change("another record with the same choice", "fill_form", withKind, kind("1", "8", ""), kind("2", "8", "selected"), "stale undo"),
		change("the record that was chosen", "fill_form", withKind, kind("1", "2", ""), kind("2", "2", "selected"), "fill"),
		change("words after the total", "set_field", three,
			cart("Lamp", "1", "$10 incl. VAT", "Desk", "1", "$90"), cart("Lamp", "3", "$30 incl. VAT", "Desk", "1", "$90"), "filled"),
		change("an amount in the name", "set_field", three,
			cart("Gift card $10", "1", "$10", "Desk", "1", "$90"), cart("Gift card $10", "3", "$30", "Desk", "1", "$90"), "filled"),
		change("names that differ by an amount", "set_field", three,
			cart("Card $10", "2", "$20", "Card $25", "2", "$50"), cart("Card $10", "3", "$30", "Card $25", "2", "$50"), "filled"),
		change("another amount in the name", "set_field", three,
			cart("Card $10", "1", "$10", "Desk", "1", "$90"), cart("Card $25", "3", "$75", "Desk", "1", "$90"), "stale undo"),
		change("another price list", "submit_form", save, hidden("price_list", "3", ""), hidden("price_list", "4", "7"), "stale undo"),
		change("another request", "submit_form", save, hidden("request_id", "3", ""), hidden("request_id", "4", "7"), "stale undo"),
		change("a UUID for each rendering", "submit_form", save, hidden("requestGuid", heron, ""), hidden("requestGuid", tern, "7"), "ask click"),
		change("the variant that was chosen", "submit_form", save, variant("40000000000001", ""), variant("40000000000002", "selected"), "ask click"),
		change("a number before the total", "set_field", three, cart("Box 15", "1", "$10", "Desk", "1", "$90"), cart("Box 15", "3", "$30", "Desk", "1", "$90"), "filled"),
		change("another number with the same total", "set_field", three,
			cart("Box 15", "1", "$10", "Desk", "1", "$90"), cart("Box 16", "3", "$10", "Desk", "1", "$90"), "stale undo"),
		change("a new total", "set_field", three, cart("Lamp", "1", "$10", "Desk", "1", "$90"), cart("Lamp", "3", "$30", "Desk", "1", "$90"), "filled"),
		change("only the amount told it from the row that is left", "set_field", three,
			cart("Lamp", "1", "$10", "Lamp", "3", "$90"), cart("Lamp", "3", "$90", "Desk", "1", "$5"), "stale undo"),
		change("its row has gone", "submit_form", saveHeron, rows, "<ul><li>Tern"+form("/boats", "7")+"<li>Otter", "stale undo"),
		change("its row is drawn again", "submit_form", saveHeron, rows, strings.Replace(rows, `value=""`, `value="7"`, 1), "ask click"),
		change("the next record", "submit_form", save, form("/boats/1", ""), form("/boats/2", "7"), "stale undo"),
		change("the same record", "submit_form", save, form("/boats/1", ""), form("/boats/1", "7"), "ask click"),
	})
}

func TestAValueAmongOthersIsNotTaken(t *testing.T) {
	play(t, []scenario{{name: "tags", html: `<label>Tags <input name=tags value=blue></label>`, tool: "set_field", args: `{"ref":"Tags","value":"red"}`, steps: []step{
		{send: "start", want: "fill"}, {send: "filled", html: `<label>Tags <input name=tags value="red, blue"></label>`, want: "invalid undo"},
	}}})
}

func TestASearchOutlivesItsDefaultButton(t *testing.T) {
	form := func(value, buttons string) string {
		return `<form role=search action=/find><input type=search name=q value="` + value + `">` + buttons + `</form>`
	}
	// Elements are numbered in order, so the <b> keeps a later button from taking this one's number.
	before := form("", `<b></b><button>Search</button>`)
	searches := func(name, buttons, want string) scenario {
		steps := []step{{send: "start", want: "fill"}, {send: "filled", html: form("lamp", buttons), want: want}}
		return scenario{name: name, html: before, tool: "search", args: `{"q":"lamp"}`, steps: steps}
	}
	play(t, []scenario{
		searches("another that searches", `<button>Go</button>`, "click"),
		searches("none that searches", `<button formmethod=post>Subscribe</button>`, "invalid undo"),
	})
}
