package synth

import (
	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// Tool is a tool's definition, as WebMCP and MCP clients see it.
type Tool struct {
	Name string `json:"name"`
	// Title names a built-in tool for people.
	Title       string             `json:"-"`
	Description string             `json:"description"`
	InputSchema *jsonschema.Schema `json:"inputSchema"`
	Annotations Annotations        `json:"annotations"`
	// Key ties a form's tool to its form, however the page is rearranged. Agents do not see it.
	Key string `json:"key,omitempty"`
	// Module names the folder of the page script whose call.js runs the tool, if the usual steps do not.
	Module string `json:"module,omitempty"`

	// start answers the first step of a call to a built-in tool, whose arguments fit the schema.
	start func(*call, arguments) (next, error)
	// use says what a built-in tool's ref can mean, when it is given as words.
	use reading.Use
	// browserless is set if a built-in tool works without a browser. It holds what differs there.
	browserless *Tool
}

// definition is what a model reads of the tool.
func (t Tool) definition() result.Object {
	return result.Object{}.With("name", t.Name).With("description", t.Description).With("inputSchema", schema.Plain(t.InputSchema))
}

// MarshalJSON writes the tool as the page script takes it.
func (t Tool) MarshalJSON() ([]byte, error) {
	return result.JSON(t.definition().With("annotations", t.Annotations).Maybe("key", t.Key).Maybe("module", t.Module)), nil
}

// Annotations are WebMCP's hints about a tool.
type Annotations struct {
	ReadOnly      bool `json:"readOnlyHint"`
	Untrusted     bool `json:"untrustedContentHint"`
	Consequential bool `json:"consequentialHint,omitempty"`
}

var (
	reads = Annotations{ReadOnly: true, Untrusted: true}
	fills = Annotations{Untrusted: true}
	acts  = Annotations{Untrusted: true, Consequential: true}
)

// arguments are the input of a call.
type arguments map[string]any

func (a arguments) text(key string) string {
	text, _ := a[key].(string)
	return text
}
