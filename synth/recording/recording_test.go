package recording

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func compile(edits Edits, events ...Event) Draft {
	r := &Recording{}
	for _, event := range events {
		r.Add(event)
	}
	return Compile(r, edits, func(string) bool { return false })
}

func at(address string) Event { return Event{Kind: Open, Address: address} }

func link(words, address string) Event {
	return Event{Kind: Click, Target: Target{Ref: words}, Words: words, Address: address, Arrived: address, IsPlain: true, IsHarmless: true}
}

func typed(label, value string) Event {
	field := &Field{Key: label, Param: strings.ToLower(label), Type: "string", Value: value}
	return Event{Kind: Set, Target: Target{Ref: label}, Words: label, Form: "form", IsHarmless: true, Field: field}
}

func sent(arrived string) Event {
	return Event{Kind: Submit, Target: Target{Ref: "Save"}, Words: "Save", Form: "form", Arrived: arrived}
}

func TestTheWayIsAsShortAsItCanBe(t *testing.T) {
	row := link("Blue Heron", "/boats/heron")
	row.Target = Target{Ref: "{row}", Pick: "Blue Heron"}
	query, search := typed("Q", "heron"), sent("/find?q=heron")
	query.IsSearch, search.IsSearch, search.IsHarmless = true, true, true
	rejected := sent("/new")
	rejected.IsRejected = true
	const save = `- submit_form: ref: Save values: Title: "{title}"`
	for name, c := range map[string]struct {
		events []Event
		want   string
	}{
		"menus":          {[]Event{at("/"), link("Boats", "/boats"), link("New", "/new"), typed("Title", "a"), sent("/7")}, `- open_page: {url: /new} ` + save},
		"a wrong form":   {[]Event{at("/"), typed("Name", "a"), link("New", "/new"), typed("Title", "a"), sent("/7")}, `- open_page: {url: /new} ` + save},
		"a second try":   {[]Event{at("/new"), typed("Title", "a"), rejected, typed("Title", "b"), sent("/7")}, `- open_page: {url: /new} ` + save},
		"a row's page":   {[]Event{at("/"), row, link("Edit", "/boats/heron/edit")}, `- open_page: {url: /} - activate_target: {ref: "{name}"} - activate_target: {ref: Edit}`},
		"a look at one":  {[]Event{at("/"), row, link("Help", "/help")}, `- open_page: {url: /help}`},
		"back":           {[]Event{at("/"), row, link("Log", "/boats/heron/log"), at("/boats/heron")}, `- open_page: {url: /} - activate_target: {ref: "{name}"}`},
		"the new record": {[]Event{at("/new"), typed("Title", "a"), sent("/new"), link("View", "/t/7")}, `- open_page: {url: /new} ` + save + ` - activate_target: {ref: View}`},
		"search and pick": {
			[]Event{at("/"), query, search, row},
			`- open_page: {url: /} - submit_form: ref: Save values: Q: "{name}" - activate_target: {ref: "{name}"}`,
		},
	} {
		draft := compile(Edits{}, c.events...)
		_, steps, _ := strings.Cut(draft.YAML, "steps:")
		if strings.Join(strings.Fields(steps), " ") != c.want || draft.Problem != "" {
			t.Errorf("%s: got %s%s\nwant %s", name, draft.YAML, draft.Problem, c.want)
		}
	}
}

func TestAPagesTextStaysTextInTheYAML(t *testing.T) {
	pieces := []string{"a", "é", " ", "\n", "{", "}", "{title}", `"`, "'", `\`, ": ", " #", "- ", "*", "&", "!", "|", ",", "[", "true", "null", "7", "\t", "\u2028"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		label, value := "L"+text.Draw(t, "label"), text.Draw(t, "value")+"v"
		field := typed(label, value)
		field.Ref, field.Field.Param = Escape(label), "p"
		draft := compile(Edits{Name: text.Draw(t, "name"), Description: text.Draw(t, "description"), Params: map[string]ParamEdit{"value1": {Mode: Fixed}}}, field, sent("/"))
		steps, err := draft.Steps(nil, &url.URL{Scheme: "http", Host: "site.test"})
		if err != nil || len(steps) != 1 || steps[0].Args["values"].(map[string]any)[label] != value {
			t.Fatalf("%s gave %v, %v", draft.YAML, steps, err)
		}
	})
}
