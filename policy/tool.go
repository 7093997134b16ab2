package policy

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Tool is a pinned form tool if it has Match, a site-wide read tool if it has Read, and a task tool if it has Steps.
type Tool struct {
	Name        string           `yaml:"name,required" doc:"The tool's name: letters, digits, _ and -, at most 30."`
	Description string           `yaml:"description" doc:"What the tool does, for agents."`
	Match       *Match           `yaml:"match" doc:"The form that this tool fills."`
	Read        *Read            `yaml:"read" doc:"Where a site-wide read tool gets its records."`
	Steps       []Step           `yaml:"steps" doc:"The calls that a task tool makes, in order. {name} stands for a parameter."`
	From        []Locator        `yaml:"from" doc:"Task tools: where the current page shows the address that each url is relative to, as selector@attribute. The tool is offered only on pages that have one."`
	Keep        []string         `yaml:"keep" doc:"Task tools: query parameters to carry over from the address found by from."`
	Params      map[string]Param `yaml:"params" doc:"A form's fields by name attribute, or the parameters of a read tool or a task tool."`
	Verdict     Verdict          `yaml:"verdict" doc:"The verdict for submitting the form or making the read."`

	// Source and Preset say where the tool was written, as those of a Rule do.
	Source, Preset string `yaml:"-"`
}

// IsTask reports whether the tool is a task tool.
func (t *Tool) IsTask() bool { return len(t.Steps) > 0 }

// Param shapes one parameter of a tool.
type Param struct {
	Description string `yaml:"description" doc:"What to pass, for agents."`

	Name string `yaml:"name" doc:"Form tools: the name that agents see."`
	// Fixed is nil, a bool, a string or a []string. A number is kept as it was written.
	Fixed any  `yaml:"fixed" doc:"Form tools: always use this value, and do not offer the parameter."`
	Drop  bool `yaml:"drop" doc:"Form tools: leave the field alone, and do not offer the parameter."`

	Type     ParamType `yaml:"type" doc:"Read and task tools: the parameter's type. The default is string."`
	Enum     []string  `yaml:"enum" doc:"Read and task tools: the only values that are accepted."`
	Required bool      `yaml:"required" doc:"Read and task tools: the parameter must be given."`
	Default  string    `yaml:"default" doc:"Read and task tools: the value when none is given."`
	Search   []string  `yaml:"search" doc:"Read tools: keep the records that have every word of the value in these fields."`
	Equals   string    `yaml:"equals" doc:"Read tools: keep the records in which this field has the value."`
}

// ParamType is the JSON type of a parameter. Empty means String.
type ParamType string

// The types of parameters.
const (
	String  ParamType = "string"
	Integer ParamType = "integer"
	Number  ParamType = "number"
	Boolean ParamType = "boolean"
	// Array is a list of texts, and Object is fields with their values. Only task tools take them.
	Array  ParamType = "array"
	Object ParamType = "object"
)

func (ParamType) choices() []string {
	return []string{string(String), string(Integer), string(Number), string(Boolean), string(Array), string(Object)}
}

// Typed returns text as a string, float64 or bool, as the parameter's type asks.
// The error completes a sentence that begins with the parameter's name.
func (p Param) Typed(text string) (any, error) {
	if len(p.Enum) > 0 {
		i := slices.IndexFunc(p.Enum, func(choice string) bool { return strings.EqualFold(choice, text) })
		if i < 0 {
			return nil, fmt.Errorf("must be one of %s", strings.Join(p.Enum, ", "))
		}
		if !slices.Contains(p.Enum, text) {
			text = p.Enum[i]
		}
	}
	switch p.Type {
	case Boolean:
		if value, ok := truth[strings.ToLower(text)]; ok {
			return value, nil
		}
		return nil, errors.New("must be true or false")
	case Integer, Number:
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) || math.Abs(value) >= 1<<53 {
			return nil, errors.New("must be a number of at most 15 digits")
		}
		if p.Type == Integer && value != math.Trunc(value) {
			return nil, errors.New("must be a whole number")
		}
		return value, nil
	default:
		return text, nil
	}
}

// Read says where a site-wide read tool gets its records.
type Read struct {
	URL      string    `yaml:"url,required" doc:"An address on the site, without a host. {name} stands for a parameter."`
	From     []Locator `yaml:"from" doc:"Where the current page shows the address that url is relative to, as selector@attribute. The tool is offered only on pages that have one."`
	Keep     []string  `yaml:"keep" doc:"Query parameters to carry over from the address found by from."`
	Format   Format    `yaml:"format" doc:"What the address serves. The default is html."`
	Each     string    `yaml:"each" doc:"What makes one record: a selector (html), a path (json) or a type (jsonld)."`
	Fields   []Field   `yaml:"fields,required,named" doc:"The only fields that come out, in order."`
	Upcoming string    `yaml:"upcoming" doc:"Keep the records in which this field is a date not yet past."`

	// Records is Each, compiled, for the html format.
	Records Selector `yaml:"-"`
}

// Placeholder finds the {name} of each parameter in Read.URL.
var Placeholder = regexp.MustCompile(`\{([^{}]*)\}`)

// Format is the kind of document that a read tool reads. Empty means HTML.
type Format string

// The formats of documents.
const (
	HTML    Format = "html"
	JSONLD  Format = "jsonld"
	JSON    Format = "json"
	Feed    Format = "feed"
	Sitemap Format = "sitemap"
)

func (Format) choices() []string {
	return []string{string(HTML), string(JSONLD), string(JSON), string(Feed), string(Sitemap)}
}

// IsHTML reports whether records come from a parsed page.
func (f Format) IsHTML() bool { return f == "" || f == HTML || f == JSONLD }

// Field is one declared field of a record. In the file, plain text is short for {value: text}.
type Field struct {
	Name  string    `yaml:"-"`
	Value string    `yaml:"value,required,short" doc:"Where the value is: selector@attribute (html), a path (json, jsonld) or a name (feed, sitemap)."`
	All   bool      `yaml:"all" doc:"Give every match as a list, not only the first."`
	Type  FieldType `yaml:"type" doc:"html strips markup from the value; url makes it an absolute address."`

	// Locator is Value, compiled, for the html format.
	Locator Locator `yaml:"-"`
}

// FieldType says how a field's text is cleaned. Empty means Text.
type FieldType string

// The types of fields.
const (
	Text    FieldType = "text"
	Markup  FieldType = "html"
	Address FieldType = "url"
)

func (FieldType) choices() []string { return []string{string(Text), string(Markup), string(Address)} }
