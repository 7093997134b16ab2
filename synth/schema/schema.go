// Package schema builds the JSON Schemas of tools, and words what is wrong with a call's arguments.
// A schema must be a tree, so every function returns a new one.
package schema

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/synth/result"
)

// Property is a named part of an object's schema.
type Property struct {
	Name     string
	Schema   *jsonschema.Schema
	Required bool
}

// Required returns a property that must be given.
func Required(name string, s *jsonschema.Schema) Property { return Property{name, s, true} }

// Optional returns a property that may be left out.
func Optional(name string, s *jsonschema.Schema) Property { return Property{name, s, false} }

// Of returns the schema of a JSON type.
func Of(kind, description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: kind, Description: description}
}

// Text returns the schema of a string: one of the choices, if there are any.
func Text(choices ...string) *jsonschema.Schema {
	s := Of("string", "")
	for _, choice := range choices {
		s.Enum = append(s.Enum, choice)
	}
	return s
}

// List returns the schema of an array.
func List(items *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: items}
}

// Object returns the schema of an object that has these properties, in this order, and no others.
func Object(properties ...Property) *jsonschema.Schema {
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: nothing}
	Add(s, properties...)
	return s
}

// Add appends properties to an Object. It skips a name that the object has already.
func Add(object *jsonschema.Schema, properties ...Property) {
	for _, p := range properties {
		if object.Properties[p.Name] != nil {
			continue
		}
		object.Properties[p.Name] = p.Schema
		object.PropertyOrder = append(slices.Clip(object.PropertyOrder), p.Name)
		if p.Required {
			object.Required = append(slices.Clip(object.Required), p.Name)
		}
	}
}

// Redact returns a copy of s in which every text that can come from a page or a policy has been through redact.
func Redact(s *jsonschema.Schema, redact func(string) string) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	clean := *s
	clean.Description, clean.Pattern = redact(s.Description), redact(s.Pattern)
	clean.Items = Redact(s.Items, redact)
	var fallback string
	if json.Unmarshal(s.Default, &fallback) == nil {
		clean.Default = result.JSON(redact(fallback))
	}
	clean.Enum = slices.Clone(s.Enum)
	for i, choice := range s.Enum {
		if text, isText := choice.(string); isText {
			clean.Enum[i] = redact(text)
		}
	}
	clean.Properties = maps.Clone(s.Properties)
	clear(clean.Properties)
	clean.PropertyOrder, clean.Required = nil, nil
	for _, name := range s.PropertyOrder {
		Add(&clean, Property{redact(name), Redact(s.Properties[name], redact), slices.Contains(s.Required, name)})
	}
	return &clean
}
