package schema

import (
	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/synth/result"
)

// Plain returns one of our own schemas as data. Its JSON is the library's, which takes ten times as long to write.
func Plain(s *jsonschema.Schema) result.Object {
	var keywords result.Object
	add := func(isSet bool, keyword string, value any) {
		if isSet {
			keywords = append(keywords, result.Member{Key: keyword, Value: value})
		}
	}
	add(s.Type != "", "type", &s.Type)
	add(s.Types != nil, "type", &s.Types)
	if s.Properties != nil {
		properties := make(result.Object, len(s.PropertyOrder))
		for i, name := range s.PropertyOrder {
			properties[i] = result.Member{Key: name, Value: Plain(s.Properties[name])}
		}
		add(true, "properties", properties)
	}
	if s.Items != nil {
		add(true, "items", Plain(s.Items))
	}
	add(s.Description != "", "description", &s.Description)
	add(s.Default != nil, "default", &s.Default)
	add(len(s.Enum) > 0, "enum", &s.Enum)
	add(s.MultipleOf != nil, "multipleOf", s.MultipleOf)
	add(s.Minimum != nil, "minimum", s.Minimum)
	add(s.Maximum != nil, "maximum", s.Maximum)
	add(s.MinLength != nil, "minLength", s.MinLength)
	add(s.MaxLength != nil, "maxLength", s.MaxLength)
	add(s.Pattern != "", "pattern", &s.Pattern)
	add(len(s.Required) > 0, "required", &s.Required)
	add(s.AdditionalProperties != nil, "additionalProperties", false)
	add(s.Format != "", "format", &s.Format)
	return keywords
}
