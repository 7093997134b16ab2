package policy

import (
	"reflect"
	"slices"
	"strings"
)

// What is done with every key is worked out from its declaration, so a new key needs no edit here.

// identified is an entry that replaces a preset's entry of the same identity.
type identified interface{ identity() string }

func (r Rule) identity() string    { return r.Preset + " " + r.Source }
func (t Tool) identity() string    { return t.Name }
func (j Journey) identity() string { return j.Name }

// merge appends a preset's lists to those of a policy. Presets hold nothing else.
func merge(own, preset reflect.Value) {
	switch own.Kind() {
	case reflect.Struct:
		for _, k := range keysOf(own.Type()) {
			if !k.own {
				merge(own.FieldByIndex(k.index), preset.FieldByIndex(k.index))
			}
		}
	case reflect.Slice:
		var taken []string
		for _, entry := range own.Seq2() {
			taken = append(taken, identityOf(entry))
		}
		for _, entry := range preset.Seq2() {
			if id := identityOf(entry); id == "" || !slices.Contains(taken, id) {
				own.Set(reflect.Append(own, entry))
			}
		}
	}
}

func identityOf(entry reflect.Value) string {
	if named, ok := reflect.TypeAssert[identified](entry); ok {
		return named.identity()
	}
	return ""
}

// walk calls visit for every value that is set under value, with the keys that lead to it, as in ".secrets.fields".
func walk(path string, value reflect.Value, visit func(path string, value reflect.Value)) {
	if value.IsZero() {
		return
	}
	value = reflect.Indirect(value)
	switch value.Kind() {
	case reflect.Slice, reflect.Map:
		for _, entry := range value.Seq2() {
			walk(path, entry, visit)
		}
		return
	case reflect.Struct:
		for _, k := range keysOf(value.Type()) {
			// An inline policy is nil until its file has loaded.
			if field, err := value.FieldByIndexErr(k.index); err == nil {
				walk(path+"."+k.name, field, visit)
			}
		}
	}
	visit(path, value)
}

// lacksSomeOf reports whether any key has fewer values than it had, as it would in a half-written file.
func (p *Policy) lacksSomeOf(before *Policy) bool {
	counts := p.countValues()
	for path, count := range before.countValues() {
		if counts[path] < count {
			return true
		}
	}
	return false
}

// countValues counts the values of each key, those of all sites together.
func (p *Policy) countValues() map[string]int {
	counts := map[string]int{}
	walk("", reflect.ValueOf(p), func(path string, _ reflect.Value) { counts[strings.TrimPrefix(path, ".sites")]++ })
	return counts
}

// Selectors lists every selector that the policy matches against pages, under whichever key.
// Those that are sought look for an element anywhere, and not at one that is in hand.
func (p *Policy) Selectors() (all, sought []Selector) {
	walk("", reflect.ValueOf(p), func(_ string, value reflect.Value) {
		switch part := value.Interface().(type) {
		case Selector:
			all = append(all, part)
		case Locator:
			all, sought = append(all, part.Selector), append(sought, part.Selector)
		case PageMatch:
			sought = append(sought, part.Selector)
		}
	})
	return all, slices.DeleteFunc(sought, func(s Selector) bool { return !s.IsSet() })
}
