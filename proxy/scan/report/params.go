package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/synth/schema"
)

// Param is one property of a tool's schema, for people to read.
type Param struct {
	Name, Type, Description string
	Required                bool
	Options                 []string
}

// Params returns the tool's parameters, in the schema's order.
func (t Tool) Params() []Param {
	var input jsonschema.Schema
	_ = json.Unmarshal(t.InputSchema, &input) // what does not fit is left out
	var params []Param
	for _, name := range schema.WrittenOrder(t.InputSchema, input.Properties) {
		p := input.Properties[name]
		params = append(params, Param{
			Name: name, Type: cmp.Or(p.Format, p.Type, fmt.Sprint(p.Types)), Description: p.Description,
			Required: slices.Contains(input.Required, name), Options: schema.Choices(cmp.Or(p.Items, p)),
		})
	}
	return params
}

// Signature returns the tool's name and parameters, with a question mark after each optional one.
func (t Tool) Signature() string {
	var names []string
	for _, param := range t.Params() {
		if !param.Required {
			param.Name += "?"
		}
		names = append(names, param.Name)
	}
	return t.Name + "(" + strings.Join(names, ", ") + ")"
}

// Schema returns the tool's schema, indented.
func (t Tool) Schema() string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, t.InputSchema, "", "  ") // it is JSON already
	return indented.String()
}
