package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Param is one property of a tool's schema, for people to read.
type Param struct {
	Name, Type, Description string
	Required                bool
	Options                 []string
}

type property struct {
	Type        any
	Format      string
	Description string
	Enum        []string
	Items       *property
}

// Params returns the tool's parameters, in the schema's order.
func (t Tool) Params() []Param {
	var schema struct {
		Properties map[string]property
		Required   []string
	}
	_ = json.Unmarshal(t.InputSchema, &schema) // what does not fit is left out
	var params []Param
	for name, p := range schema.Properties {
		param := Param{Name: name, Type: cmp.Or(p.Format, fmt.Sprint(p.Type)), Description: p.Description, Options: p.Enum}
		if p.Items != nil {
			param.Options = p.Items.Enum
		}
		param.Required = slices.Contains(schema.Required, name)
		params = append(params, param)
	}
	at := func(p Param) int { return bytes.Index(t.InputSchema, []byte(`"`+p.Name+`":{`)) }
	slices.SortFunc(params, func(a, b Param) int { return cmp.Or(at(a)-at(b), cmp.Compare(a.Name, b.Name)) })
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
