package widgets_test

import (
	"strings"
	"testing"
)

func TestRadixSelectsAreSetInAFormAndOutsideOne(t *testing.T) {
	p := open(t, "kits?Radix")
	p.set("Country", "Chile")
	p.set("Origin", "Chad")
	p.refuses("Origin", "Tchad", `nearest are "Chad"`)
	p.sends(sent{"country": "chile", "state": "chad"})
}

func TestMUISelectsAndAutocompletesAreSetInOneCall(t *testing.T) {
	p := open(t, "kits?MUI")
	p.fill("filled", values{"Country": "Chad", "Sides": []string{"Egg", "Leek"}, "Origin": "Chile", "Toppings": []string{"Leek", "Egg"}})
	p.sends(sent{"country": "chad", "sides": "Egg,Leek", "state": "Chile,Leek,Egg"})
}

func TestReactSelectTakesOneSeveralRemoteAndNewOptions(t *testing.T) {
	p := open(t, "kits?ReactSelect")
	p.fill("filled", values{
		"Country": "Chad", "Origin": "Chile", "Toppings": []string{"Egg", "Leek"}, "Customer": "Birch Joinery", "Tags": []string{"new"},
	})
	p.set("Country", "Peru")
	p.set("Toppings", []string{"Leek"})
	p.sends(sent{"country": "peru", "origin": "chile", "toppings": "leek", "customer": "77", "tags": "new"})
}

func TestShoelaceFieldsAreTheParametersOfTheirForm(t *testing.T) {
	p := open(t, "shoelace")
	p.Expect("filled", p.formTool(), values{"payee": "Quarry Ltd", "country": "Chad", "toppings": []string{"Egg", "Leek"}, "gift": true, "notes": "a\nb"})
	p.sends(sent{"payee": "Quarry Ltd", "country": "2", "toppings": "egg,leek", "gift": "on", "notes": "a\nb"})
}

func TestRemoteOptionsAreSearchedFor(t *testing.T) {
	p := open(t, "remote")
	p.set("Customer", "Birch Joinery")
	p.set("Partners", []string{"Birch Mill", "Alder Works"})
	p.set("Supplier", "Alder Works")
	p.set("Payer", "Birch Mill")
	// Left as text, it would be sent with the number of the earlier payer.
	p.refuses("Payer", "Birch", `"Birch Joinery"`)
	p.sends(sent{"customer": "77", "partners": "78,79", "supplier": "79", "payer": "Birch Mill", "payer_id": "78"})
}

func TestASearchByPOSTIsJudgedWhileItsFieldWaits(t *testing.T) {
	p := open(t, "remote?POST")
	if result, _ := p.CallApproving("set_field", values{"ref": p.ref("Customer"), "value": "Birch Mill"}); result["isError"] == true {
		t.Fatal(result.JSON())
	}
	p.shows("customer.value", "78")
}

func TestWidgetsWithNoARIAAreFields(t *testing.T) {
	p := open(t, "homemade")
	tool := p.formTool()
	if schema := p.Tool(tool).InputSchema; strings.Contains(jsonOf(schema), "Archive") || strings.Contains(jsonOf(schema), "About") {
		t.Errorf("a menu was taken for a field: %s", jsonOf(schema))
	}
	p.reads("Priority", "Normal")
	result := p.fill("filled", values{
		"Priority": "High", "Team": "Support", "Tags": []string{"winter", "soup"}, "Columns": []string{"Name", "Owner", "Date"}, "Notes": "second",
	})
	if got := jsonOf(result["values"]); got != `{"Columns":["Name","Owner","Date"],"Notes":"second","Priority":"High","Tags":["winter","soup"],"Team":"Support"}` {
		t.Errorf("read back %s", got)
	}
	p.set("Room", "Cellar")
	p.Expect("filled", "set_field", values{"ref": p.ref("Tags"), "value": "quick", "append": true})
	p.sends(sent{"priority": "High", "team": "8", "room": "Cellar", "tags": "winter,soup,quick", "columns": "Name,Owner,Date", "notes": "second"})
}
