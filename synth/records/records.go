// Package records is the pure part of site-wide read tools: their input schema,
// the address that a call reads, and the records in what came back.
package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"webmcpd/policy"
	"webmcpd/synth/page"
)

// Source is a fetched document.
type Source struct {
	URL         *url.URL
	ContentType string
	Body        []byte
	// Root is the parsed page, without its hidden and secret parts. The formats
	// for which policy.Format.IsHTML holds read nothing else.
	Root *html.Node
	// Redact masks secrets in each value, and may be nil. It runs before the
	// filters, which would otherwise let a caller guess at masked text.
	Redact func(string) string
}

// Field is one value of a record: a string, a json.Number, a bool, or a []any of those.
type Field struct {
	Name  string
	Value any
}

// Record holds the declared fields that have a value, in the order of their declaration.
type Record []Field

// MarshalJSON writes the record as an object, keeping its order.
func (r Record) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false) // that is the outer encoder's choice
	for i, field := range r {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(field.Name); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(field.Value); err != nil {
			return nil, err
		}
	}
	return append(out.Bytes(), '}'), nil
}

// texts returns the values of a field as text.
func (r Record) texts(name string) []string {
	var texts []string
	for _, field := range r {
		if field.Name != name {
			continue
		}
		list, ok := field.Value.([]any)
		if !ok {
			list = []any{field.Value}
		}
		for _, value := range list {
			texts = append(texts, fmt.Sprint(value))
		}
	}
	return texts
}

// item is one record's part of a document. It gives every value that a field points at.
type item func(*policy.Field) []any

// Extract returns the records in source that pass the tool's filters. Errors are
// worded for an agent. For a sitemap that only lists others, the error is an *IndexError.
func Extract(tool *policy.Tool, args map[string]any, source Source, now time.Time) ([]Record, error) {
	values, err := arguments(tool, args)
	if err != nil {
		return nil, err
	}
	items, err := itemsOf(tool.Read, source)
	if err != nil {
		return nil, err
	}
	base := baseOf(source.URL, source.Root)
	records := make([]Record, 0, len(items))
	for _, item := range items {
		if record := item.record(tool.Read.Fields, base, source.Redact); len(record) > 0 {
			records = append(records, record)
		}
	}
	return filter(tool, values, records, now)
}

func itemsOf(read *policy.Read, source Source) ([]item, error) {
	switch {
	case source.Root == nil && page.DataCost(source.Body) > page.MaxCost:
		return nil, page.ErrTooCostly
	case read.Format == policy.JSON:
		return jsonItems(read, source)
	case !read.Format.IsHTML():
		return xmlItems(read.Format, source)
	case source.Root == nil:
		return nil, notA("an HTML page", source)
	case read.Format == policy.JSONLD:
		return linkedDataItems(read, source.Root), nil
	default:
		return pageItems(read, source.Root), nil
	}
}

// notA names no part of the body, which may hold what the tool does not declare.
func notA(wanted string, source Source) error {
	if strings.Contains(strings.ToLower(source.ContentType), "html") {
		return fmt.Errorf("the site sent a page in place of %s; the person may need to log in", wanted)
	}
	return fmt.Errorf("what the site sent could not be read as %s", wanted)
}

func (it item) record(fields []policy.Field, base *url.URL, redact func(string) string) Record {
	record := make(Record, 0, len(fields))
	for i := range fields {
		field := &fields[i]
		values := it(field)
		for j, value := range values {
			if text, ok := value.(string); ok {
				values[j] = clean(field, text, base)
			}
			if redact != nil {
				text := format(values[j])
				if masked := redact(text); masked != text { // a number stays one unless it is masked
					values[j] = masked
				}
			}
			if !field.All && values[j] != "" {
				record = append(record, Field{field.Name, values[j]})
				break
			}
		}
		// Empty values stay in a list, where a position may mean a column.
		if field.All && len(values) > 0 {
			record = append(record, Field{field.Name, values})
		}
	}
	return record
}

func clean(field *policy.Field, text string, base *url.URL) string {
	text = strings.TrimSpace(text)
	isLink := slices.Contains([]string{"href", "src", "action"}, field.Locator.Attribute)
	switch {
	case field.Type == policy.Markup:
		return markupText(text)
	case field.Type == policy.Address || field.Type == "" && isLink:
		return absolute(base, text)
	default:
		return text
	}
}

// absolute resolves a link. One that is code or data is no address to pass on.
func absolute(base *url.URL, link string) string {
	address, err := url.Parse(link)
	if err != nil || link == "" {
		return link
	}
	if address.Scheme == "javascript" || address.Scheme == "data" {
		return ""
	}
	if base == nil {
		return link
	}
	return base.ResolveReference(address).String()
}
