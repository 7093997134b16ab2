package policy

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy/spelling"
)

// entryValues lists what the entries of a feed or a sitemap offer to `fields`.
var entryValues = map[Format][]string{
	Feed:    {"title", "url", "date", "summary", "content", "author", "categories"},
	Sitemap: {"title", "url", "date"},
}

var (
	hasHost  = regexp.MustCompile(`^([^/?]*:|[/\\]{2})|\\`)
	jsonPath = regexp.MustCompile(`^(\.|[^.\[\]$][^.\[\]]*(\.[^.\[\]]+)*)$`)
)

func (r *Read) check(f *file, n *node) {
	sample := Placeholder.ReplaceAllString(r.URL, "x")
	switch _, err := url.Parse(sample); {
	case !n.has("url"):
	case hasHost.MatchString(sample):
		f.reportKey(n, "url", "`url` must stay on the site; write a path such as /events, without scheme or host")
	case err != nil || sample == "" || strings.ContainsAny(sample, "{}#"):
		f.reportKey(n, "url", "`%s` is not an address; check its braces and %% escapes, and leave out any #", r.URL)
	}
	f.checkFrom(n, r.From)
	if n.has("format") && r.Format == "" {
		return // what the other keys mean depends on it
	}
	r.checkEach(f, n)
	for i, e := range n.find("fields").value.entries {
		f.checkName(e.line, "field", e.key)
		if e.value.kind == mapping {
			e = e.value.find("value")
		}
		if e.value.kind == scalar {
			r.checkField(f, e, &r.Fields[i])
		}
	}
	if n.has("upcoming") {
		r.checkDeclared(f, n.find("upcoming").line, r.Upcoming)
	}
}

func (f *file) checkFrom(n *node, from []Locator) {
	for _, locator := range from {
		if locator.Selector.IsSet() != (locator.Attribute != "") {
			f.reportKey(n, "from", "`from` takes a selector and an attribute, such as \"form.search@action\"")
		}
	}
	if n.has("keep") && !n.has("from") {
		f.reportKey(n, "keep", "`keep` copies parameters from the address that `from` finds; add `from`")
	}
}

func (r *Read) checkEach(f *file, n *node) {
	switch each := n.find("each"); {
	case r.Format == JSONLD && !n.has("each"):
		f.reportKey(n, "format", "jsonld needs `each`, the type to read, such as Event or Person")
	case each.value.kind != scalar || r.Format == JSONLD:
	case r.Format == JSON:
		f.checkJSONPath(each)
	case r.Format.IsHTML():
		f.compile(each, &r.Records)
	default:
		f.report(each.line, "every entry of a %s is a record; remove `each`", r.Format)
	}
}

func (r *Read) checkField(f *file, e entry, field *Field) {
	switch r.Format {
	case JSON, JSONLD:
		f.checkJSONPath(e)
	case Feed, Sitemap:
		if values := entryValues[r.Format]; !slices.Contains(values, field.Value) {
			f.report(e.line, "a %s has no `%s`; %s", r.Format, field.Value, suggest(field.Value, values))
		}
	default:
		f.compile(e, &field.Locator)
	}
}

func (f *file) checkJSONPath(e entry) {
	if !jsonPath.MatchString(e.value.text) {
		f.report(e.line, "`%s` is not a path; join keys and positions with dots, as in offers.0.price", e.value.text)
	}
}

func (r *Read) checkDeclared(f *file, line int, name string) {
	var names []string
	for _, field := range r.Fields {
		names = append(names, field.Name)
	}
	if len(names) > 0 && !slices.Contains(names, name) {
		f.report(line, "`%s` is not among the tool's `fields`; %s", name, suggest(name, names))
	}
}

var nameAsWords = strings.NewReplacer("_", " ", "-", " ")

func (t *Tool) checkReadTool(f *file, n *node) {
	if t.Verdict == Prepare {
		f.reportKey(n, "verdict", "a read has no button for the person to press; use `confirm`")
	}
	if t.Description == "" {
		t.Description = "Reads " + nameAsWords.Replace(t.Name) + " records from the site."
	}
	inURL := map[string]bool{}
	for _, found := range Placeholder.FindAllStringSubmatch(t.Read.URL, -1) {
		name := found[1]
		if _, declared := t.Params[name]; !declared {
			advice := "declare it under `params`"
			if near := spelling.Correct(name, slices.Sorted(maps.Keys(t.Params))); near != "" {
				name, advice = near, "did you mean `{"+near+"}`?"
			}
			f.reportKey(n.find("read").value, "url", "`%s` is not a parameter; %s", found[0], advice)
		}
		inURL[name] = true
	}
	for _, e := range n.find("params").value.entries {
		t.checkReadParam(f, e, inURL[e.key])
	}
}

func (t *Tool) checkReadParam(f *file, e entry, inURL bool) {
	p := t.Params[e.key]
	f.checkName(e.line, "parameter", e.key)
	f.refuseKeys(e.value, "form tools", "name", "fixed", "drop")
	switch {
	case e.key == "cursor":
		f.report(e.line, "`cursor` is the parameter that pages through results; choose another name")
	case !inURL && len(p.Search) == 0 && p.Equals == "" && !f.hasProblemIn(e):
		f.report(e.line, "`%s` does nothing; put `{%[1]s}` in `url`, or give it `search` or `equals`", e.key)
	}
	for _, field := range p.Search {
		t.Read.checkDeclared(f, e.value.find("search").line, field)
	}
	if p.Equals != "" {
		t.Read.checkDeclared(f, e.value.find("equals").line, p.Equals)
	}
	if p.Type == Array || p.Type == Object {
		f.reportKey(e.value, "type", "the type `%s` is for task tools", p.Type)
	}
	f.checkParamValues(e, p)
}

func (f *file) checkParamValues(e entry, p Param) {
	if p.Type == Object {
		f.refuseKeys(e.value, "single values", "enum", "default")
	}
	for _, choice := range p.Enum {
		if _, err := p.Typed(choice); err != nil {
			f.reportKey(e.value, "enum", "the choice `%s` %v", choice, err)
		}
	}
	if _, err := p.Typed(p.Default); err != nil && p.Default != "" {
		f.reportKey(e.value, "default", "the default `%s` %v", p.Default, err)
	}
}
