package policy

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The limits of a policy file, far above real use.
const (
	maxValues  = 100_000 // after aliases are expanded
	maxText    = 4 << 20 // likewise, in bytes
	maxNesting = 32
	maxIndent  = 200
	maxKeys    = 2000 // in one mapping; the parser takes quadratic time over them
)

type nodeKind int

const (
	null nodeKind = iota
	scalar
	list
	mapping
)

func (k nodeKind) String() string {
	return [...]string{"nothing", "a single value", "a list", "keys and values"}[k]
}

// node is a YAML value with its aliases and merges resolved.
type node struct {
	kind     nodeKind
	line     int
	text     string
	plain    bool // a scalar without quotes
	items    []*node
	entries  []entry
	values   int // how many values this one expands to
	textSize int // and how many bytes of text
}

type entry struct {
	key   string
	line  int
	value *node
}

// find returns the key's entry, or an empty one at the mapping's own line.
func (n *node) find(key string) entry {
	if i := slices.IndexFunc(n.entries, func(e entry) bool { return e.key == key }); i >= 0 {
		return n.entries[i]
	}
	return entry{line: n.line, value: &node{line: n.line}}
}

func (n *node) has(key string) bool { return n.find(key).key != "" }

// itemsOf returns a list's items. One item needs no list around it.
func itemsOf(n *node) []*node {
	if n.kind == list {
		return n.items
	}
	return []*node{n}
}

// parseYAML returns the file's one document, or nil after reporting why it cannot.
func (f *file) parseYAML(text string) *node {
	tokens := lexer.Tokenize(text)
	if !f.withinLimits(tokens) {
		return nil
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		f.reportSyntax(err)
		return nil
	}
	root := &node{line: 1}
	for _, document := range parsed.Docs {
		if _, isDirective := document.Body.(*ast.DirectiveNode); isDirective || document.Body == nil {
			continue
		}
		next := f.convert(document.Body, map[string]*node{})
		if next.values > maxValues || next.textSize > maxText {
			f.report(0, "aliases expand it past %d values or %d MB; use fewer of them", maxValues, maxText>>20)
			return nil
		}
		if root.kind == null {
			root = next
		} else if next.kind != null {
			f.report(next.line, "a second document starts here; remove the `---` above it")
		}
	}
	return root
}

func (f *file) withinLimits(tokens token.Tokens) bool {
	depth, keysAtColumn := 0, [maxIndent + 1]int{}
	for _, t := range tokens {
		column, opensBlock := t.Position.Column, false
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth = max(depth-1, 0)
		case token.SequenceEntryType, token.MappingKeyType:
			opensBlock = true
		default:
			opensBlock = depth == 0 && t.NextType() == token.MappingValueType
		}
		if depth > maxNesting || opensBlock && column > maxIndent {
			f.report(t.Position.Line, "this is nested deeper than %d brackets or %d columns", maxNesting, maxIndent)
			return false
		}
		if opensBlock && column > 0 {
			clear(keysAtColumn[column+1:])
			if t.Type != token.SequenceEntryType {
				keysAtColumn[column]++
			}
			if keysAtColumn[column] > maxKeys {
				f.report(t.Position.Line, "there are more than %d keys side by side", maxKeys)
				return false
			}
		}
	}
	return true
}

var syntaxHints = []struct {
	line *regexp.Regexp
	hint string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile("^```"), "remove the Markdown fences around the policy"},
	{regexp.MustCompile(`\x{a0}`), "replace the no-break space on this line with a plain one"},
	{regexp.MustCompile(`"[^"]*\\[^"nt\\]`), "put text with backslashes in single quotes"},
	{regexp.MustCompile(`[:\-\[,] *[#@%*]|[^\s:\[,"'][\[{]|: [^"'\[{]*: `), "put values that hold any of # @ * : [ ] { } in quotes"},
	{regexp.MustCompile(``), "check the indentation, quotes and brackets here and just above"},
}

func (f *file) reportSyntax(err error) {
	line, message := 0, err.Error()
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, message = syntax.GetToken().Position.Line, syntax.GetMessage()
	}
	for _, h := range syntaxHints {
		if h.line.MatchString(f.sourceLine(line)) {
			f.report(line, "not valid YAML (%s); %s", message, h.hint)
			return
		}
	}
}

func (f *file) convert(from ast.Node, anchors map[string]*node) *node {
	n := &node{line: from.GetToken().Position.Line, values: 1}
	switch from := from.(type) {
	case *ast.NullNode, *ast.CommentGroupNode:
	case *ast.AnchorNode:
		n = f.convert(from.Value, anchors)
		anchors[from.Name.GetToken().Value] = n
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		if target := anchors[name]; target != nil {
			return target
		}
		f.report(n.line, "`*%s` refers to no anchor; put a value that starts with * in quotes", name)
	case *ast.TagNode:
		if from.Start.Value == "!!str" && from.Value != nil {
			n = f.convert(from.Value, anchors)
			n.plain = false
			break
		}
		f.report(n.line, "the tag `%s` has no meaning here; put a value that starts with ! in quotes", from.Start.Value)
	case *ast.SequenceNode:
		n.kind = list
		for _, item := range from.Values {
			n.items = append(n.items, n.count(f.convert(item, anchors)))
		}
	case *ast.MappingNode:
		f.convertMapping(n, from.Values, anchors)
	case *ast.MappingValueNode:
		f.convertMapping(n, []*ast.MappingValueNode{from}, anchors)
	case *ast.MappingKeyNode:
		return f.convert(from.Value, anchors)
	case *ast.LiteralNode:
		n.kind, n.text = scalar, strings.TrimSpace(from.Value.Value)
	default:
		t := from.GetToken()
		n.kind, n.text = scalar, t.Value
		n.plain = t.Type != token.SingleQuoteType && t.Type != token.DoubleQuoteType
	}
	return n
}

// count adds a child's expanded size to n's. It stops just past the limits, so it cannot overflow.
func (n *node) count(child *node) *node {
	n.values = min(n.values+child.values, maxValues+1)
	n.textSize = min(n.textSize+child.textSize+len(child.text), maxText+1)
	return child
}

func (f *file) convertMapping(n *node, pairs []*ast.MappingValueNode, anchors map[string]*node) {
	n.kind = mapping
	var merged []*node
	lineOf := map[string]int{}
	for _, pair := range pairs {
		key, value := n.count(f.convert(pair.Key, anchors)), n.count(f.convert(pair.Value, anchors))
		switch {
		case pair.Key.IsMergeKey() && value.kind == list:
			merged = append(merged, value.items...)
		case pair.Key.IsMergeKey():
			merged = append(merged, value)
		case lineOf[key.text] > 0:
			f.report(key.line, "`%s` is already given on line %d; join the two", key.text, lineOf[key.text])
		default:
			lineOf[key.text] = key.line
			n.entries = append(n.entries, entry{key.text, key.line, value})
		}
	}
	for _, source := range merged {
		if source.kind != mapping {
			f.report(n.line, "`<<` takes keys and values, not %s", source.kind)
		}
		// Past the limit, the file is refused, and copying more would only take time.
		f.mergedKeys += len(source.entries)
		if f.mergedKeys > maxValues {
			n.values = maxValues + 1
			return
		}
		for _, e := range source.entries {
			if lineOf[e.key] == 0 {
				lineOf[e.key] = e.line
				n.entries = append(n.entries, e)
			}
		}
	}
}
