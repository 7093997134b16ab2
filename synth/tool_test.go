package synth_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/synth/schema"
)

func TestASchemaIsWrittenAsTheLibraryWritesIt(t *testing.T) {
	rules, err := policy.Parse("policy.yaml", []byte(`presets: [wordpress, dokuwiki, adminer]
tools:
  - name: rows
    description: Reads.
    params: {tags: {type: array, enum: [a, b], default: a}, count: {type: integer, default: 3, required: true}}
    steps: [{open_page: "/r?n={count}"}, {set_field: {ref: Tags, value: "{tags}"}}]`))
	if err != nil {
		t.Fatal(err)
	}
	tools := synth.New(rules).Tools(pageOf(t, `<form method=post><label>A &lt;b&gt; <input name=a required minlength=2 maxlength=9 pattern="[a-z]+"></label>
		<input type=email name=e><input type=number name=n min=0 max=8 step=2><input type=file name=f multiple><textarea name=t>Text</textarea>
		<select name=s multiple><option>One<option>Two</select><input type=checkbox name=c><input type=time name=at><button>Save</button></form>`))
	if len(tools) <= len(defaultEngine.Builtins()) {
		t.Fatalf("only %d tools", len(tools))
	}
	for _, tool := range tools {
		got, _ := json.Marshal(schema.Plain(tool.InputSchema))
		want, _ := json.Marshal(tool.InputSchema)
		if string(got) != string(want) {
			t.Errorf("%s:\n got %s\nwant %s", tool.Name, got, want)
		}
	}
}

// The policy cannot import the table of built-in tools, so this holds its list of steps to it.
func TestAStepTakesWhatItsToolTakes(t *testing.T) {
	var described struct {
		Definitions map[string]struct {
			Properties map[string]struct{ Properties map[string]any }
		}
	}
	if err := json.Unmarshal(policy.Schema(), &described); err != nil {
		t.Fatal(err)
	}
	steps := described.Definitions["Step"].Properties
	if len(steps) == 0 {
		t.Fatal("the schema describes no step")
	}
	for _, tool := range defaultEngine.Builtins() {
		step, isStep := steps[tool.Name]
		if !isStep {
			continue
		}
		delete(steps, tool.Name)
		for name, param := range tool.InputSchema.Properties {
			if step.Properties[name] == nil && name != "cursor" {
				t.Errorf("a step cannot give %s its %s", tool.Name, name)
			}
			for _, choice := range param.Enum {
				const text = "tools: [{name: job, description: Does it., steps: [{%s: {%s: Save, %s: %s}}]}]"
				if _, err := policy.Parse("policy.yaml", fmt.Appendf(nil, text, tool.Name, tool.InputSchema.Required[0], name, choice)); err != nil {
					t.Error(err)
				}
			}
		}
	}
	for name := range steps {
		t.Errorf("the step %s is no built-in tool", name)
	}
}

// The policy's package cannot import the engine, so it describes a task's steps by itself.
func TestAPolicysStepsTakeWhatTheirToolsTake(t *testing.T) {
	var file jsonschema.Schema
	if err := json.Unmarshal(policy.Schema(), &file); err != nil {
		t.Fatal(err)
	}
	steps := file.Definitions["Step"].Properties
	if len(steps) == 0 {
		t.Fatal("the policy's schema has no steps")
	}
	tools := map[string]*jsonschema.Schema{}
	for _, tool := range defaultEngine.Builtins() {
		tools[tool.Name] = tool.InputSchema
	}
	for name, step := range steps {
		if tools[name] == nil {
			t.Errorf("%s is no built-in tool", name)
			continue
		}
		// Only a task says where by row and selector, and only an agent has a cursor.
		delete(step.Properties, "row")
		delete(step.Properties, "selector")
		taken := maps.Clone(tools[name].Properties)
		delete(taken, "cursor")
		if got, want := slices.Sorted(maps.Keys(step.Properties)), slices.Sorted(maps.Keys(taken)); !slices.Equal(got, want) {
			t.Errorf("the step %s takes %v, and the tool %v", name, got, want)
		}
	}
}
