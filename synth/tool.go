package synth

import "webmcpd/synth/result"

// Tool is a tool's definition, as WebMCP and MCP clients see it.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// InputSchema is a JSON Schema.
	InputSchema any         `json:"inputSchema"`
	Annotations Annotations `json:"annotations"`
	// Key ties a form's tool to its form, however the page is rearranged. Agents do not see it.
	Key string `json:"key,omitempty"`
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

// strictObject returns the schema of an object that has no properties but these.
func strictObject(properties result.Object, required ...string) result.Object {
	return result.Object{}.With("type", "object").With("properties", properties).
		Maybe("required", required).With("additionalProperties", false)
}

func typed(kind any, description string) result.Object {
	return result.Object{}.With("type", kind).Maybe("description", description)
}
