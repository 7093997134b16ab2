package policy

import (
	"encoding"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/policy/spelling"
)

// The YAML library's decoder stops at the first mistake. This one goes on, so
// that an operator sees them all at once.

// checked is a part of the format with rules that span its keys.
type checked interface{ check(*file, *node) }

var truth = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// decode fills target from the entry's value.
func (f *file) decode(e entry, target reflect.Value) {
	switch typed := target.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		f.compile(e, typed)
	case enum, *string, *bool, *int, *float64:
		if f.expect(e, scalar) {
			f.decodeScalar(e, target)
		}
	case *Step:
		f.decodeStep(e.value, typed)
	case *any:
		*typed = f.decodeFieldValue(e)
	default:
		f.decodeContainer(e, target)
	}
}

func (f *file) decodeScalar(e entry, target reflect.Value) {
	text, line := e.value.text, e.value.line
	switch typed := target.Addr().Interface().(type) {
	case enum:
		choices := typed.choices()
		if i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, strings.TrimSpace(text)) }); i >= 0 {
			target.SetString(choices[i])
		} else {
			f.report(line, "unknown %s `%s`; %s", strings.TrimSuffix(e.key, "s"), text, suggest(text, choices))
		}
	case *string:
		*typed = text
	case *bool:
		if value, ok := truth[strings.ToLower(text)]; ok {
			*typed = value
		} else {
			f.report(line, "`%s` must be true or false, not `%s`", e.key, text)
		}
	case *int:
		if value, err := strconv.Atoi(text); err == nil {
			*typed = value
		} else {
			f.report(line, "`%s` must be a whole number in plain digits, not `%s`", e.key, text)
		}
	case *float64:
		if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			*typed = value
		} else {
			f.report(line, "`%s` must be a number such as 1.5, not `%s`", e.key, text)
		}
	}
}

func (f *file) decodeContainer(e entry, target reflect.Value) {
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		f.decode(e, target.Elem())
	case reflect.Slice:
		items := itemsOf(e.value)
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
		for i, item := range items {
			f.decode(entry{e.key, item.line, item}, target.Index(i))
		}
	case reflect.Map:
		if f.expect(e, mapping) {
			target.Set(reflect.MakeMap(target.Type()))
			for _, pair := range e.value.entries {
				if target.Type().Elem() == reflect.TypeFor[[]Glob]() {
					f.loader.literals = append(f.loader.literals, pair.key+"=")
				}
				element := reflect.New(target.Type().Elem()).Elem()
				f.decode(pair, element)
				target.SetMapIndex(reflect.ValueOf(pair.key), element)
			}
		}
	default:
		f.decodeStruct(e, target)
	}
}

func (f *file) decodeStruct(e entry, target reflect.Value) {
	keys := keysOf(target.Type())
	if i := slices.IndexFunc(keys, func(k key) bool { return k.short }); i >= 0 && e.value.kind != mapping {
		f.decode(e, target.FieldByIndex(keys[i].index))
		return
	}
	if e.value.kind == scalar || e.value.kind == list {
		f.report(e.value.line, "`%s` takes keys such as `%s`, not %s", e.key, keys[0].name, e.value.kind)
		return
	}
	if !f.expect(e, mapping) {
		return
	}
	if site, ok := target.Addr().Interface().(*Site); ok {
		site.Policy = Default()
	}
	var names []string
	for _, k := range keys {
		names = append(names, k.name)
	}
	n, understood := f.knownEntries(e.value, names)
	for _, k := range keys {
		switch pair, field := n.find(k.name), target.FieldByIndex(k.index); {
		case !n.has(k.name):
			if k.required && understood {
				f.report(e.line, "`%s` is missing here", k.name)
			}
		case f.isEmptySection(pair, target.Type(), k):
		case k.named:
			f.decodeNamed(pair, field)
		default:
			f.decode(pair, field)
		}
	}
	if part, ok := target.Addr().Interface().(checked); ok && (understood || len(n.entries) > 0) {
		part.check(f, n)
	}
}

// knownEntries reports unknown keys. A misspelt key is read as the one that was
// meant, so that one slip makes one message.
func (f *file) knownEntries(n *node, names []string) (known *node, understood bool) {
	known, understood = &node{kind: mapping, line: n.line}, true
	for _, e := range n.entries {
		if !slices.Contains(names, e.key) {
			f.report(e.line, "unknown key `%s`; %s", e.key, suggest(e.key, names))
			e.key = spelling.Correct(e.key, names)
			if e.key == "" || n.has(e.key) || known.has(e.key) {
				understood = false
				continue
			}
		}
		known.entries = append(known.entries, e)
	}
	return known, understood
}

// isEmptySection accepts a heading whose entries are all commented out. Inside
// a match, an empty key would widen it unnoticed, so there it is a mistake.
func (f *file) isEmptySection(e entry, owner reflect.Type, k key) bool {
	if owner == reflect.TypeFor[Match]() || owner == reflect.TypeFor[PageMatch]() || k.required {
		if e.value.kind >= list && len(e.value.items)+len(e.value.entries) == 0 && k.name != "match" {
			f.report(e.line, "`%s` is empty; give it at least one entry", e.key)
			return true
		}
		return false
	}
	kind := k.typ.Kind()
	isCollection := kind == reflect.Slice || kind == reflect.Struct || kind == reflect.Map
	return e.value.kind == null && f.cutOff(e) == "" && isCollection
}

func (f *file) decodeNamed(e entry, target reflect.Value) {
	if f.expect(e, mapping) {
		target.Set(reflect.MakeSlice(target.Type(), len(e.value.entries), len(e.value.entries)))
		for i, pair := range e.value.entries {
			target.Index(i).FieldByName("Name").SetString(pair.key)
			f.decode(pair, target.Index(i))
		}
	}
}

// decodeFieldValue reads what a form field can hold: a tick, a text or several options.
func (f *file) decodeFieldValue(e entry) any {
	if e.value.kind == list {
		var options []string
		f.decode(e, reflect.ValueOf(&options).Elem())
		return options
	}
	if word := strings.ToLower(e.value.text); f.expect(e, scalar) && e.value.plain && (word == "true" || word == "false") {
		return truth[word]
	}
	return e.value.text
}

// compile reads a selector, glob or pattern, and catches the slips that would leave one that matches nothing.
func (f *file) compile(e entry, target encoding.TextUnmarshaler) {
	n := e.value
	_, mayBeEmpty := target.(*Glob)
	if _, isPattern := target.(*Pattern); !isPattern {
		f.loader.literals = append(f.loader.literals, n.text)
	}
	switch {
	case !f.expect(e, scalar):
	case f.cutOff(e) != "":
		f.reportCutOff(e)
	case n.plain && strings.IndexAny(n.text, "“”‘’„") == 0:
		f.report(n.line, "%s has curly quotes; use straight ones", n.text)
	case strings.TrimSpace(n.text) == "" && !mayBeEmpty:
		f.report(n.line, "`%s` is empty; give it a value or remove it", e.key)
	default:
		if err := target.UnmarshalText([]byte(n.text)); err != nil {
			f.report(n.line, "%v", err)
		}
	}
}

// expect reports whether the value is of the wanted kind, and complains if not.
func (f *file) expect(e entry, want nodeKind) bool {
	switch got := e.value.kind; {
	case got == want:
		return true
	case got == null && f.cutOff(e) != "":
		f.reportCutOff(e)
	case got == null && f.hasProblemAt(e.line): // a bad alias or tag left it empty
	case got == null:
		f.report(e.line, "`%s` is empty; give it a value or remove it", e.key)
	case want == scalar:
		f.report(e.line, "`%s` takes a single value, not %s; put text with brackets or colons in quotes", e.key, got)
	default:
		f.report(e.line, "`%s` takes %s, not %s", e.key, want, got)
	}
	return false
}

var idComment = regexp.MustCompile(`^[ \t]+(#[A-Za-z_][^\s,\]}]*)`)

// cutOff returns the "#id" that YAML took for a comment at the end of an unquoted value, if any.
func (f *file) cutOff(e entry) string {
	isEmpty := e.value.kind == null
	line, before := f.sourceLine(e.value.line), e.value.text
	if isEmpty {
		line, before = f.sourceLine(e.line), e.key+":"
	}
	const longestTypedLine = 1000 // a longer one may be the whole file, too slow to search for each value
	if len(line) > longestTypedLine || !isEmpty && !e.value.plain {
		return ""
	}
	if isEmpty && !strings.Contains(line, before) {
		before = "-"
	}
	code, _, _ := strings.Cut(line, " #")
	code = strings.TrimRight(code, " \t")
	found := idComment.FindStringSubmatch(line[len(code):])
	if found == nil || !strings.HasSuffix(code, before) {
		return ""
	}
	return found[1]
}

func (f *file) reportCutOff(e entry) {
	f.report(e.line, "YAML reads `%s` as a comment; put the value in quotes, or a space after the #", f.cutOff(e))
}
