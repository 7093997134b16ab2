package synth

import (
	"unicode"
	"unicode/utf8"

	"webmcpd/safety/output"
)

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

// Tokens estimates what the tool's name, description and schema cost a model.
func (t Tool) Tokens() int {
	return EstimateTokens(string(output.JSON(output.Object{}.
		With("name", t.Name).With("description", t.Description).With("inputSchema", t.InputSchema))))
}

// EstimateTokens guesses, on the high side, how many tokens a text is.
func EstimateTokens(text string) int {
	tokens, run, last := 0, 0, 0
	for _, r := range text {
		// Each class of character has its own number to a token.
		width := 3
		switch {
		case r == ' ':
			last = 0
			continue
		case r >= 0x2E80:
			width = 1
		case r >= utf8.RuneSelf, unicode.IsDigit(r):
			width = 2
		case unicode.IsLetter(r):
			width = 9
		}
		if width != last || run == width || unicode.IsUpper(r) && run > 3 {
			tokens, run = tokens+1, 0
		}
		run, last = run+1, width
	}
	return tokens
}

// strictObject returns the schema of an object that has no properties but these.
func strictObject(properties output.Object, required ...string) output.Object {
	return output.Object{}.With("type", "object").With("properties", properties).
		Maybe("required", required).With("additionalProperties", false)
}

func typed(kind any, description string) output.Object {
	return output.Object{}.With("type", kind).Maybe("description", description)
}
