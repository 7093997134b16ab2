package policy

import (
	"reflect"
	"slices"
	"strings"
)

// key is one key of the file format, read from a struct field's tags.
type key struct {
	name, doc string
	index     []int
	typ       reflect.Type
	required  bool
	short     bool // a single value in place of the mapping is this key's
	own       bool // only the operator can set it, not a preset
	named     bool // a slice written as a mapping, whose keys go into each element's Name
}

// enum is a string type with a fixed set of values.
type enum interface{ choices() []string }

// keysOf lists a struct's keys. The decoder and the JSON Schema both work from it.
func keysOf(t reflect.Type) []key {
	var keys []key
	for field := range t.Fields() {
		options := strings.Split(field.Tag.Get("yaml"), ",")
		switch {
		case slices.Contains(options[1:], "inline"):
			for _, inner := range keysOf(field.Type.Elem()) {
				if inner.name != "sites" && inner.name != "version" { // these belong to a file as a whole
					inner.index = slices.Concat(field.Index, inner.index)
					keys = append(keys, inner)
				}
			}
		case options[0] != "" && options[0] != "-":
			keys = append(keys, key{
				name: options[0], doc: field.Tag.Get("doc"), index: field.Index, typ: field.Type,
				required: slices.Contains(options[1:], "required"),
				short:    slices.Contains(options[1:], "short"),
				own:      slices.Contains(options[1:], "own"),
				named:    slices.Contains(options[1:], "named"),
			})
		}
	}
	return keys
}
