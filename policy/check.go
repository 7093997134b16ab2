package policy

import (
	"fmt"
	"net/url"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// A result below the least budget could not hold a status, a message and a cursor.
const minOutputBudget, maxOutputBudget = 400, 100_000

func (p *Policy) check(f *file, n *node) {
	p.setsBudget = n.has("output_budget")
	if p.OutputBudget < minOutputBudget || p.OutputBudget > maxOutputBudget {
		f.reportKey(n, "output_budget", "`output_budget` must be between %d and %d", minOutputBudget, maxOutputBudget)
	}
	f.checkUnique(n.find("tools").value, "name", verbatim)
	f.checkUnique(n.find("journeys").value, "name", verbatim)
	f.checkUnique(n.find("sites").value, "host", strings.ToLower)
	if n.has("sites") {
		for _, e := range n.entries {
			if e.key != "sites" && e.key != "version" {
				f.report(e.line, "`%s` beside `sites` would apply to none of them; move it into each site", e.key)
			}
		}
	}
	f.checkNoPage(n.find("simulate").value.find("pass").value)
	if p.ScriptFile != "" {
		p.Script = f.readScript(p.ScriptFile, n.find("script").line)
	}
	for _, tool := range p.Tools {
		if tool.Match != nil && tool.Verdict != "" {
			p.Rules = append(p.Rules, Rule{Match: *tool.Match, Verdict: tool.Verdict, Source: tool.Source, Preset: f.preset, submitOnly: true})
		}
	}
	own := p.Tools
	for i, name := range p.Presets {
		if name != "" && !slices.Contains(p.Presets[:i], name) {
			merge(reflect.ValueOf(p).Elem(), reflect.ValueOf(f.loader.loadPreset(name)).Elem())
		}
	}
	p.checkStepTools(f, own)
}

func (f *file) checkUnique(entries *node, key string, fold func(string) string) {
	lineOf := map[string]int{}
	for _, item := range entries.items {
		e := item.find(key)
		name := fold(e.value.text)
		if first := lineOf[name]; first > 0 && name != "" {
			f.report(e.line, "the %s `%s` is already used on line %d; choose another", key, e.value.text, first)
		} else {
			lineOf[name] = e.line
		}
	}
}

func (f *file) checkNoPage(matches *node) {
	for _, match := range itemsOf(matches) {
		for _, key := range []string{"path", "selector"} {
			if match.has(key) {
				f.reportKey(match, key, "the proxy sees a request without its page, so `%s` cannot match here; use `action`", key)
			}
		}
	}
}

func (f *file) readScript(name string, line int) []byte {
	// The file is served to every visitor, so a slip must not publish some other file.
	if extension := strings.ToLower(filepath.Ext(name)); extension != ".js" && extension != ".mjs" {
		f.report(line, "`script` takes the name of a .js file beside the policy")
		return nil
	}
	data, err := f.loader.read(f.beside(name))
	if err == nil {
		data, _, err = toUTF8(data)
	}
	if err != nil {
		f.report(line, "cannot use the script %s: %v", f.beside(name), err)
	}
	return data
}

func (r *Rule) check(f *file, n *node) { r.Source, r.Preset = f.source(n.line), f.preset }

func (m *Match) check(f *file, n *node) {
	if len(n.entries) == 0 {
		f.report(n.line, "this match is empty; to match everything, write `path: \"/**\"`")
	}
}

func (m *PageMatch) check(f *file, n *node) { (*Match).check(nil, f, n) }

func (j *Journey) check(f *file, n *node) {
	f.checkNameKey(n, "journey", j.Name)
	for _, tool := range j.Tools {
		f.checkName(n.find("tools").line, "tool", tool)
	}
}

const maxName = 30

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// checkNameKey checks the mapping's `name`, if it has one.
func (f *file) checkNameKey(n *node, of, name string) {
	if n.has("name") {
		f.checkName(n.find("name").line, of, name)
	}
}

func (f *file) checkName(line int, of, name string) {
	switch {
	case name == "" && f.hasProblemAt(line):
	case name == "" || len(name) > maxName:
		f.report(line, "the %s name `%s` must have 1 to %d characters", of, name, maxName)
	case notInName.MatchString(name):
		f.report(line, "the %s name `%s` may hold only ASCII letters, digits, _ and -; try `%s`",
			of, name, strings.ToLower(strings.Trim(notInName.ReplaceAllString(name, "_"), "_")))
	}
}

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

func (s *Site) check(f *file, n *node) {
	host, err := idna.ToASCII(strings.ToLower(strings.TrimSuffix(s.Host, ".")))
	if n.has("host") && (err != nil || !hostName.MatchString(host)) {
		f.reportKey(n, "host", "`%s` is not a host name; write it like shop.example.com, without scheme, port or path", s.Host)
	}
	s.Host = host
	for _, key := range []string{"upstream", "public_url"} {
		text := n.find(key).value.text
		address, err := url.Parse(text)
		isWeb := err == nil && address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https")
		if n.has(key) && !isWeb {
			f.reportKey(n, key, "`%s` must be an address that starts with http:// or https://", key)
		}
	}
	if s.PolicyFile == "" {
		s.Policy.check(f, n)
		return
	}
	for _, k := range keysOf(policyType) {
		if n.has(k.name) {
			f.reportKey(n, k.name, "this site has a `policy` file; move `%s` into it", k.name)
		}
	}
	if f.isSitePolicy { // reported by the caller; following it could go round in circles
		return
	}
	path := f.beside(s.PolicyFile)
	data, err := f.loader.read(path)
	if err != nil {
		f.reportKey(n, "policy", "cannot read %s: %v", path, err)
		return
	}
	s.Policy = (&file{loader: f.loader, name: path, isSitePolicy: true}).parse(data)
	if len(s.Policy.Sites) > 0 {
		f.reportKey(n, "policy", "%s has `sites` of its own; list every site in one file", path)
	}
}

// builtInTools are the names that no policy could ever use. The list does not grow, or stored policies
// would stop loading: a later built-in tool gives way to a policy's tool of its name.
var builtInTools = []string{
	"get_page_context", "find_on_page", "read_target", "activate_target", "set_field", "fill_form", "submit_form",
	"set_display", "arrange_page", "revert_display", "reset_display",
}

func (t *Tool) check(f *file, n *node) {
	t.Source, t.Preset = f.source(n.line), f.preset
	f.checkNameKey(n, "tool", t.Name)
	if slices.Contains(builtInTools, t.Name) {
		f.reportKey(n, "name", "`%s` is a built-in tool; choose another name", t.Name)
	}
	if !n.has("steps") {
		f.refuseKeys(n, "task tools; a read tool has it under `read`", "from", "keep")
	}
	switch {
	case n.has("steps") && (n.has("match") || n.has("read")):
		f.reportKey(n, "steps", "a tool with `steps` has no `match` or `read`; make two tools")
	case n.has("steps"):
		t.checkTask(f, n)
	case n.has("match") && n.has("read"):
		f.reportKey(n, "read", "a tool has `match` to pin a form or `read` to read records, not both")
	case n.has("match"):
		t.checkFormParams(f, n.find("params").value)
	case n.has("read"):
		t.checkReadTool(f, n)
	default:
		f.report(n.line, "this tool needs `match` to pin a form, `read` to read records, or `steps` to do a task")
	}
}

func (t *Tool) checkFormParams(f *file, params *node) {
	fieldOf := map[string]string{}
	for field, p := range t.Params {
		if p.Name == "" && p.Fixed == nil && !p.Drop {
			fieldOf[field] = field
		}
	}
	for _, e := range params.entries {
		p := t.Params[e.key]
		f.refuseKeys(e.value, "read tools; a form's fields bring their own types", "type", "enum", "required", "default", "search", "equals")
		f.checkNameKey(e.value, "parameter", p.Name)
		switch {
		case p.Fixed != nil && p.Drop:
			f.report(e.line, "`%s` is both fixed and dropped; keep one", e.key)
		case p.Name == "submit":
			f.report(e.line, "`submit` is the parameter that picks the button; choose another name")
		case fieldOf[p.Name] != "":
			f.report(e.line, "`%s` and `%s` are both named `%s`; rename one", fieldOf[p.Name], e.key, p.Name)
		case p.Name != "":
			fieldOf[p.Name] = e.key
		}
	}
}

func (f *file) refuseKeys(n *node, belongsTo string, keys ...string) {
	for _, key := range keys {
		if n.has(key) {
			f.reportKey(n, key, "`%s` is for %s", key, belongsTo)
		}
	}
}

func (f *file) source(line int) string { return fmt.Sprintf("%s:%d", filepath.Base(f.name), line) }
