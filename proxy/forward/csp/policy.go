// Package csp makes the smallest change to a site's Content Security Policy
// that lets our scripts run and keeps the site's own working behind the proxy.
package csp

import (
	"net/http"
	"slices"
	"strings"
)

// The response headers that hold policies.
const (
	Header           = "Content-Security-Policy"
	ReportOnlyHeader = "Content-Security-Policy-Report-Only"
)

// ChangeHeaders replaces each of a response's policies.
func ChangeHeaders(header http.Header, change func(string) string) {
	for _, name := range []string{Header, ReportOnlyHeader} {
		for i, value := range header[name] {
			header[name][i] = change(value)
		}
	}
}

// The directives that may govern each thing, most specific first.
var (
	scriptElements   = []string{"script-src-elem", "script-src", "default-src"}
	scriptAttributes = []string{"script-src-attr", "script-src", "default-src"}
	styleElements    = []string{"style-src-elem", "style-src", "default-src"}
	connections      = []string{"connect-src", "default-src"}
)

// policy is one policy, cut at its semicolons. What is not changed keeps its bytes.
type policy []string

func parse(text string) policy { return strings.Split(text, ";") }

func (p policy) String() string { return strings.Join(p, ";") }

// eachPolicy changes the policies in a header value, which commas may separate.
func eachPolicy(value string, change func(policy) policy) string {
	texts := strings.Split(value, ",")
	for i, text := range texts {
		texts[i] = change(parse(text)).String()
	}
	return strings.Join(texts, ",")
}

func parseAll(values []string) []policy {
	var policies []policy
	for _, value := range values {
		for text := range strings.SplitSeq(value, ",") {
			policies = append(policies, parse(text))
		}
	}
	return policies
}

// InMeta returns a meta element's policy as browsers read it: without sandbox, which only a header can set.
func InMeta(content string) string {
	return eachPolicy(content, func(p policy) policy {
		return slices.DeleteFunc(p, func(text string) bool { return policy{text}.at(0).name == "sandbox" })
	})
}

// directive is one directive of a policy.
type directive struct {
	index   int
	name    string
	sources []string
}

func (p policy) at(index int) directive {
	words := strings.Fields(p[index])
	if len(words) == 0 {
		return directive{index: index}
	}
	return directive{index: index, name: strings.ToLower(words[0]), sources: words[1:]}
}

// governing returns the directive in force among names. Of two with one name, browsers use the first.
func (p policy) governing(names ...string) (directive, bool) {
	for _, name := range names {
		for i := range p {
			if d := p.at(i); d.name == name {
				return d, true
			}
		}
	}
	return directive{}, false
}

// allow adds a source to d. It never widens default-src, but copies it to the directive named instead.
func (p policy) allow(d directive, instead, source string) policy {
	sources := append(slices.DeleteFunc(d.sources, isKeyword("'none'")), source)
	if d.name == "default-src" {
		return slices.Insert(p, d.index+1, " "+instead+" "+strings.Join(sources, " "))
	}
	return p.set(d, sources)
}

func (p policy) set(d directive, sources []string) policy {
	text := p[d.index]
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t\r\n"))]
	p[d.index] = indent + d.name + " " + strings.Join(sources, " ")
	return p
}

func isKeyword(keyword string) func(string) bool {
	return func(source string) bool { return strings.EqualFold(source, keyword) }
}

func (d directive) has(keyword string) bool {
	return slices.ContainsFunc(d.sources, isKeyword(keyword))
}

// allowsNothing is false for a list with 'none' among other sources, which browsers read without it.
func (d directive) allowsNothing() bool {
	return len(d.sources) == 0 || len(d.sources) == 1 && d.has("'none'")
}

func (d directive) hasHash() bool {
	return slices.ContainsFunc(d.sources, func(source string) bool { return strings.HasPrefix(strings.ToLower(source), "'sha") })
}

// Pinned says which inline content a page's policies allow by hash, so that it must keep its bytes.
type Pinned struct {
	Scripts, Styles, Attributes bool
}

// Add notes what the policies in a header or meta element pin.
func (pinned *Pinned) Add(values ...string) {
	for _, p := range parseAll(values) {
		scripts, _ := p.governing(scriptElements...)
		styles, _ := p.governing(styleElements...)
		handlers, _ := p.governing(scriptAttributes...)
		styleAttributes, _ := p.governing("style-src-attr", "style-src", "default-src")
		pinned.Scripts = pinned.Scripts || scripts.hasHash()
		pinned.Styles = pinned.Styles || styles.hasHash()
		pinned.Attributes = pinned.Attributes || handlers.has("'unsafe-hashes'") || styleAttributes.has("'unsafe-hashes'")
	}
}

// Holds reports whether an inline "script" or "style" element with these attributes is pinned.
// Under a policy with hashes, code runs by its hash unless it has a nonce; data blocks do not run.
func (pinned *Pinned) Holds(element, typeAttribute, nonce string) bool {
	if element == "style" {
		return pinned.Styles && nonce == ""
	}
	kind := strings.ToLower(typeAttribute)
	return pinned.Scripts && nonce == "" && !strings.Contains(kind, "json") && !strings.Contains(kind, "template")
}
