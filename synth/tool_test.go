package synth_test

import (
	"encoding/json"
	"testing"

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
