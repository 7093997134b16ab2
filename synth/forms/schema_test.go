package forms

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/synth/result"
)

func TestEveryControlHasItsSchemaAndIsHeldToIt(t *testing.T) {
	for _, c := range []struct {
		html, schema string
		good         any
		bad          []any
	}{
		{`<input minlength=2 maxlength=3>`, `"type":"string","minLength":2,"maxLength":3`, "é€", []any{"a", "abcd", 12.0, "a\nb", "😀😀"}},
		{`<input pattern="\d{3}|x">`, `"type":"string","pattern":"^(?:\\d{3}|x)$"`, "123", []any{"1234", "xx"}},
		{`<input type=email>`, `"type":"string","format":"email"`, "a@b.test", []any{"a", "a@", "a@b.test,c@d.test"}},
		{`<input type=email multiple>`, `"type":"string"`, "a@b.test, c@d.test", []any{"a@b.test,c"}},
		{`<input type=URL>`, `"type":"string","format":"uri"`, "https://a.test/", []any{"a.test"}},
		{`<input type=date min=2024-01-01>`, `"type":"string","format":"date","description":"from 2024-01-01"`, "2024-02-29", []any{"2025-02-29", "2023-12-31", "1/2/2024"}},
		{`<input type=time>`, `"type":"string","pattern":"^\\d\\d:\\d\\d(:\\d\\d)?$"`, "23:59", []any{"24:00", "9:00"}},
		{`<input type=month>`, `"type":"string","pattern":"^\\d{4}-\\d\\d$"`, "2024-12", []any{"2024-13"}},
		{`<input type=week>`, `"type":"string","pattern":"^\\d{4}-W\\d\\d$"`, "2024-W52", []any{"2024-W54"}},
		{`<input type=datetime-local>`, `"type":"string","pattern":"^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(:\\d\\d)?$"`, "2024-12-31T23:59", []any{"2024-12-31T23:59Z"}},
		{`<input type=color>`, `"type":"string","pattern":"^#[0-9a-fA-F]{6}$"`, "#00ff00", []any{"green"}},
		{`<input type=number min=1 max=9>`, `"type":"integer","minimum":1,"maximum":9`, 9.0, []any{0.0, 10.0, 1.5, "2"}},
		{`<input type=number step=0.25>`, `"type":"number"`, 1.75, []any{0.3}},
		{`<input type=number step=5>`, `"type":"integer","multipleOf":5`, 10.0, []any{7.0}},
		{`<input pattern="\p{Lu}+">`, `"type":"string"`, "ÅB", []any{"ab"}},
		{`<input type=number step=any>`, `"type":"number"`, 0.3, []any{true}},
		{`<input type=range>`, `"type":"integer","minimum":0,"maximum":100`, 50.0, []any{101.0}},
		{`<input type=checkbox>`, `"type":"boolean"`, true, []any{"yes", 1.0}},
		{`<textarea></textarea>`, `"type":"string"`, "a\nb", []any{"was [redacted]", []any{}}},
		{`<select required><option value="">Pick<option value=1>Peru<option disabled>Chad</select>`, `"type":"string","enum":["Peru"]`, "Peru", []any{"Chad", "Mali", []any{"Peru"}}},
		{`<select multiple><option>A<option>B</select>`, `"type":"array","items":{"type":"string","enum":["A","B"]}`, []any{"B"}, []any{"B", []any{"C"}}},
		{`<input type=radio name=r value=0>free <input type=radio name=r value=1>team`, `"type":"string","enum":["free","team"]`, "team", []any{"2"}},
		{`<input type=checkbox name=c value=0>Red <input type=checkbox name=c value=1>Blue`, `"type":"array","items":{"type":"string","enum":["Red","Blue"]}`, []any{"Red", "Blue"}, []any{true}},
		{`<div role=switch aria-checked=false></div>`, `"type":"boolean"`, true, []any{"on"}},
		{`<div role=slider aria-valuemin=1 aria-valuemax=5></div>`, `"type":"number","minimum":1,"maximum":5`, 2.5, []any{6.0}},
		{`<ul role=listbox><li role=option>Ash<li role=option>Elm</ul>`, `"type":"string","enum":["Ash","Elm"]`, "Elm", []any{"Oak"}},
		{`<div contenteditable></div>`, `"type":"string"`, "a\nb", []any{false}},
	} {
		field := readForm(t, c.html).Fields[0]
		text := result.JSON(field.Schema(""))
		var want jsonschema.Schema
		if err := json.Unmarshal([]byte("{"+c.schema+"}"), &want); err != nil || string(text) != string(result.JSON(want)) {
			t.Errorf("%s: schema %s", c.html, text)
		}
		var schema jsonschema.Schema
		json.Unmarshal(text, &schema)
		if resolved, err := schema.Resolve(nil); err != nil || resolved.Validate(c.good) != nil {
			t.Errorf("%s: another validator rejects the schema (%v) or %v", c.html, err, c.good)
		}
		if step, err := field.Set("f", c.good, true); err != nil || len(step.Writes) == 0 {
			t.Errorf("%s: %v was not taken: %v", c.html, c.good, err)
		}
		for _, bad := range c.bad {
			if _, err := field.Set("f", bad, true); err == nil || !strings.HasPrefix(err.Error(), "f: ") {
				t.Errorf("%s: %#v gave %v", c.html, bad, err)
			}
		}
	}
}

func TestEveryOptionOfALongSelectIsReachedByLabelOrValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var html strings.Builder
	for i := range 500 {
		fmt.Fprintf(&html, "<option value=v%d>Région/Ville %d", i, random.IntN(400))
	}
	field := readForm(t, "<select name=c>"+html.String()+"<option value=b>Europe/Berlin</select>").Fields[0]
	if schema := result.JSON(field.Schema("")); len(schema) > 120 {
		t.Errorf("schema %s", schema)
	}
	for _, option := range field.Options() {
		for _, text := range []string{option.Label, option.Value} {
			if step, err := field.Set("c", text, true); err != nil || !slices.Equal(step.Writes[0].Value.([]Pick), []Pick{option.pick()}) {
				t.Fatalf("%q gave %v, %v", text, step, err)
			}
		}
	}
	var failure *result.Failure
	if _, err := field.Set("c", "Berlim", true); !errors.As(err, &failure) || failure.Details.Get("options").([]string)[0] != "Europe/Berlin" {
		t.Errorf("a miss gave %v", failure)
	}
}

func TestPartialEditsChangeOnlyTheirPassage(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		var lines []string
		for i := range 1 + random.IntN(20) {
			lines = append(lines, fmt.Sprintf("line %d.%s", i, strings.Repeat(" é\t", random.IntN(3))))
		}
		text, passage := strings.Join(lines, "\n"), fmt.Sprintf("line %d.", random.IntN(len(lines)))
		field := readForm(t, "<textarea name=t>"+text+"</textarea>").Fields[0]
		for edit, want := range map[Edit]string{{Replace: passage, Value: "$1"}: strings.Replace(text, passage, "$1", 1), {Value: "\r\nend"}: text + "\nend"} {
			if step, err := field.Edit("t", edit); err != nil || step.Value != want {
				t.Fatalf("%v on %q gave %v, %v", edit, text, step, err)
			}
		}
	}
	for _, passage := range []string{"a", "z"} {
		if _, err := readForm(t, "<textarea name=t>a a</textarea>").Fields[0].Edit("t", Edit{Replace: passage}); err == nil {
			t.Errorf("%q is not one passage, but was replaced", passage)
		}
	}
}
