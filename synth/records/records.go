// Package records is the pure part of site-wide read tools: their input schema,
// the address that a call reads, and the records in what came back.
package records

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"webmcpd/policy"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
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

// Record holds the declared fields that have a value, in the order of their declaration.
// A value is a string, a json.Number, a bool, or a []any of those.
type Record = result.Object

// textsOf returns the values of a field as text.
func textsOf(record Record, field string) (texts []string) {
	for _, value := range flatten([]any{record.Get(field)}) {
		if value != nil {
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
	var record Record
	for i := range fields {
		field := &fields[i]
		values := it(field)
		for j, value := range values {
			if text, ok := value.(string); ok {
				values[j] = clean(field, text, base)
			}
			if redact != nil {
				text := Format(values[j])
				if masked := redact(text); masked != text { // a number stays one unless it is masked
					values[j] = masked
				}
			}
			if !field.All && values[j] != "" {
				record = record.With(field.Name, values[j])
				break
			}
		}
		// Empty values stay in a list, where a position may mean a column.
		if field.All && len(values) > 0 {
			record = record.With(field.Name, values)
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
