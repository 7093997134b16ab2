package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"webmcpd/policy"
)

// decoded returns the body as UTF-8 if a byte order mark or the Content-Type names its encoding.
func decoded(source Source) io.Reader {
	declared := encoding.Nop
	if _, params, err := mime.ParseMediaType(source.ContentType); err == nil {
		if known, _ := charset.Lookup(params["charset"]); known != nil {
			declared = known
		}
	}
	return transform.NewReader(bytes.NewReader(source.Body), unicode.BOMOverride(declared.NewDecoder()))
}

// parseJSON keeps numbers as they are written, so that long ids and prices stay exact.
func parseJSON(text io.Reader) (value any, err error) {
	decoder := json.NewDecoder(text)
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

func jsonItems(read *policy.Read, source Source) ([]item, error) {
	document, err := parseJSON(decoded(source))
	if err != nil {
		return nil, notA("JSON", source)
	}
	// An error object must not pass for an empty list.
	first, _, _ := strings.Cut(read.Each, ".")
	if object, ok := document.(map[string]any); ok && first != "" && first != "*" {
		if _, has := object[first]; !has {
			return nil, fmt.Errorf("the site's answer has no %q; it may have refused these arguments", first)
		}
	}
	var ids identified
	return ids.items(ids.follow(document, read.Each)), nil
}

// identified holds JSON-LD's nodes by @id, so that a path can go on through a reference.
type identified map[string]map[string]any

func (ids identified) items(values []any) []item {
	items := make([]item, len(values))
	for i, value := range values {
		items[i] = func(field *policy.Field) []any { return scalars(ids.follow(value, field.Value)) }
	}
	return items
}

// follow returns what a dotted path leads to. A list stands for each of its entries.
func (ids identified) follow(start any, path string) []any {
	values := []any{start}
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		var next []any
		for _, value := range values {
			next = ids.appendStep(next, value, key)
		}
		values = next
	}
	return flatten(values)
}

func flatten(values []any) (entries []any) {
	for _, value := range values {
		if list, ok := value.([]any); ok {
			entries = append(entries, list...)
		} else {
			entries = append(entries, value)
		}
	}
	return entries
}

func (ids identified) appendStep(found []any, value any, key string) []any {
	switch value := value.(type) {
	case []any:
		position, err := strconv.Atoi(key)
		switch {
		case key == "*":
			return append(found, value...)
		case err != nil:
			for _, entry := range value {
				found = ids.appendStep(found, entry, key)
			}
		case position >= 0 && position < len(value):
			return append(found, value[position])
		}
	case map[string]any:
		id, _ := value["@id"].(string)
		if member, has := value[key]; has {
			return append(found, member)
		} else if member, has := ids[id][key]; has {
			return append(found, member)
		}
		switch key {
		case "*":
			for _, name := range slices.Sorted(maps.Keys(value)) {
				found = append(found, value[name])
			}
		case "0": // JSON-LD writes a list of one without its brackets
			return append(found, value)
		}
	}
	return found
}

// scalars drops objects: what they hold was not declared.
func scalars(values []any) []any {
	var kept []any
	for _, value := range values {
		if object, ok := value.(map[string]any); ok {
			value = object["@value"]
		}
		switch value.(type) {
		case string, json.Number, bool:
			kept = append(kept, value)
		}
	}
	return kept
}

// Sites wrap JSON-LD in CDATA and leave raw line breaks in its strings.
var linkedDataRepairs = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

// linkedDataItems makes an item of each node, at any depth, of a type that `each` lists.
// A broken block is skipped, since pages gather theirs from unrelated plug-ins.
func linkedDataItems(read *policy.Read, root *html.Node) []item {
	types := strings.FieldsFunc(read.Each, func(r rune) bool { return r == ',' || r == ' ' })
	ids := identified{}
	var matching []any
	listed := map[string]bool{}
	visit := func(node map[string]any) {
		id, _ := node["@id"].(string)
		if id != "" && len(node) > len(ids[id]) {
			ids[id] = node
		}
		if hasType(node, types) && !listed[id] {
			matching, listed[id] = append(matching, node), id != ""
		}
	}
	for _, script := range goquery.NewDocumentFromNode(root).Find(`script[type^="application/ld+json" i]`).EachIter() {
		text := strings.Replace(script.Text(), "<![CDATA[", "", 1)
		if start := strings.IndexAny(text, "{["); start >= 0 {
			if block, err := parseJSON(strings.NewReader(linkedDataRepairs.Replace(text[start:]))); err == nil {
				eachObject(block, visit)
			}
		}
	}
	return ids.items(matching)
}

func eachObject(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case []any:
		for _, entry := range value {
			eachObject(entry, visit)
		}
	case map[string]any:
		visit(value)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			eachObject(value[name], visit)
		}
	}
}

// hasType takes Event, schema:Event and https://schema.org/Event alike.
func hasType(node map[string]any, types []string) bool {
	local := func(name string) string { return name[strings.LastIndexAny(name, "/:#")+1:] }
	return slices.ContainsFunc(identified(nil).follow(node, "@type"), func(value any) bool {
		name, _ := value.(string)
		return slices.ContainsFunc(types, func(wanted string) bool { return strings.EqualFold(local(wanted), local(name)) })
	})
}
