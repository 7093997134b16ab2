package forms

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/synth/schema"
)

// MaxEnum is the number of options past which a schema says "string" and the engine checks.
const MaxEnum = 25

// shape is the syntax of an input type.
type shape struct{ format, pattern, example string }

// JSON Schema's "time" and "date-time" want a zone, which these inputs refuse, so they get patterns.
var shapes = map[string]shape{
	"email":          {format: "email", example: "name@example.org"},
	"url":            {format: "uri", example: "https://example.org/"},
	"date":           {format: "date", example: "2024-12-31"},
	"time":           {pattern: `^\d\d:\d\d(:\d\d)?$`, example: "23:59"},
	"datetime-local": {pattern: `^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?$`, example: "2024-12-31T23:59"},
	"month":          {pattern: `^\d{4}-\d\d$`, example: "2024-12"},
	"week":           {pattern: `^\d{4}-W\d\d$`, example: "2024-W52"},
	"color":          {pattern: `^#[0-9a-fA-F]{6}$`, example: "#336699"},
}

// Schema returns the field's JSON Schema. An empty description stands for its quoted label.
func (f *Field) Schema(description string) *jsonschema.Schema {
	s := &jsonschema.Schema{}
	switch f.Kind {
	case Text:
		s = f.textSchema()
	case Number:
		s = f.numberSchema()
	case Toggle:
		s.Type = "boolean"
	case Files:
		s = f.fileSchema()
	case Choice:
		s = f.optionSchema()
	case Choices:
		s = schema.List(f.optionSchema())
		s.Description, s.Items.Description = s.Items.Description, ""
	}
	if declared := f.index.Label(f.Element.Attr("toolparamdescription"), 100); description == "" && declared != "" {
		description = Quote(declared)
	} else if description == "" && f.rawLabel != "" {
		description = Quote(f.shortLabel(60))
	}
	s.Description = strings.TrimSpace(description + " " + s.Description)
	return s
}

// Quote marks a label as the page's words, in a way that the label cannot end.
func Quote(label string) string { return `"` + strings.ReplaceAll(label, `"`, "'") + `"` }

func (f *Field) optionSchema() *jsonschema.Schema {
	if !f.IsOpenEnded() {
		labels := f.Offered()
		if f.hasItems() && f.list().IsOrdered {
			slices.Sort(labels) // so that the tool stays the same as options move
		}
		return ChoiceSchema(labels)
	}
	// What a text box holds are its values, and no examples.
	const mostExamples = 10
	examples := f.Offered()
	if len(examples) < 2 || f.list().TakesText {
		return schema.Text()
	}
	return schema.Of("string", "Such as "+Quote(strings.Join(examples[:min(len(examples), mostExamples)], ", "))+".")
}

// ChoiceSchema returns the schema for one of these labels.
func ChoiceSchema(labels []string) *jsonschema.Schema {
	if len(labels) > MaxEnum {
		return schema.Of("string", "One of "+strconv.Itoa(len(labels))+" options, by label; a miss lists the nearest.")
	}
	return schema.Text(labels...)
}

func (f *Field) textSchema() *jsonschema.Schema {
	e, syntax := f.Element, shapes[f.Element.Type()]
	s := schema.Text()
	if !e.Has("multiple") {
		s.Format = syntax.format
	}
	// A pattern is page text too, so one that reads like a sentence is only enforced.
	if pattern := f.pattern(); len(pattern) < 150 && strings.Count(pattern, " ") < 4 {
		s.Pattern = cmp.Or(pattern, syntax.pattern)
	}
	if !schema.IsPortablePattern(s.Pattern) {
		s.Pattern = ""
	}
	if length, ok := f.limit("minlength"); ok && length > 0 {
		s.MinLength = &length
	}
	if length, ok := f.limit("maxlength"); ok {
		s.MaxLength = &length
	}
	var bounds []string
	for _, bound := range [][2]string{{"min", "from "}, {"max", "to "}} {
		if moment := f.momentBound(bound[0]); moment != "" {
			bounds = append(bounds, bound[1]+moment)
		}
	}
	s.Description = strings.Join(bounds, " ")
	return s
}

func (f *Field) pattern() string {
	if pattern := f.Element.Attr("pattern"); pattern != "" && f.Element.Tag == "input" {
		return "^(?:" + pattern + ")$"
	}
	return ""
}

func (f *Field) limit(attribute string) (int, bool) {
	length, err := strconv.Atoi(f.Element.Keyword(attribute))
	return length, err == nil && length >= 0
}

// momentBound returns the min or max of a date or time input, if it is well formed.
func (f *Field) momentBound(attribute string) string {
	if bound := f.Element.Attr(attribute); isMoment(f.Element.Type(), bound) {
		return bound
	}
	return ""
}

// numberRange is what a number field accepts. A step of 0 allows any number.
type numberRange struct{ low, high, step, base float64 }

func (f *Field) numberRange() numberRange {
	number := func(fallback float64, attributes ...string) float64 {
		value, err := strconv.ParseFloat(strings.TrimSpace(f.Element.Attrs(attributes...)), 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return fallback
		}
		return value
	}
	r := numberRange{low: math.Inf(-1), high: math.Inf(1)}
	if !f.Element.IsNative() {
		r.low, r.high = number(r.low, "aria-valuemin"), number(r.high, "aria-valuemax")
		return r
	}
	if f.Element.Type() == "range" {
		r.low, r.high = 0, 100
	}
	r.low, r.high = number(r.low, "min"), number(r.high, "max")
	r.base, r.step = number(number(0, "value"), "min"), number(1, "step")
	if r.step <= 0 {
		r.step = 1
	}
	if f.Element.Keyword("step") == "any" {
		r.step = 0
	}
	return r
}

func isMultiple(value, step float64) bool { return math.Abs(value/step-math.Round(value/step)) < 1e-7 }

func (f *Field) numberSchema() *jsonschema.Schema {
	r, s := f.numberRange(), schema.Of("number", "")
	if r.step != 0 && isMultiple(r.step, 1) && isMultiple(r.base, 1) {
		s.Type = "integer"
	}
	if !math.IsInf(r.low, 0) {
		s.Minimum = &r.low
	}
	if !math.IsInf(r.high, 0) {
		s.Maximum = &r.high
	}
	// Clients check a fraction in floating point, and so refuse 19.99 as no multiple of 0.01.
	if s.Type == "integer" && r.step > 1 && isMultiple(r.base, r.step) {
		s.MultipleOf = &r.step
	}
	return s
}
