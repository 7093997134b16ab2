package synth

import (
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// Survey is all that the engine makes of one page, for reports.
type Survey struct {
	// Index masks the page's secrets, the tokens in its links included.
	*forms.Index
	// Tools are the page's own, as it would list them.
	Tools []SurveyedTool
	// Actions are its links and buttons.
	Actions []Judged
}

// SurveyedTool is a tool and what it was made from.
type SurveyedTool struct {
	Tool
	// Forms holds the tool's form, or one for each row. It is empty for a site-wide read tool.
	Forms []*forms.Form
	// Declared is the policy's entry for the tool, or nil.
	Declared *policy.Tool
	// Search is set if the tool runs at once.
	Search bool
	// Buttons judges each of the form's buttons, in their order.
	Buttons []Judged
	// Params maps each parameter that is a field to that field.
	Params map[string]*forms.Field
	// Selector describes the form. It is Ambiguous unless it matches the tool's forms and no others on this page.
	Selector  string
	Ambiguous bool
	// Traits are all the tests that a selector could make of the form.
	Traits []string
}

// Survey reads a page as Tools and Actions do. It masks the given secrets along with the page's own.
func (e *Engine) Survey(p *page.Page, secrets ...string) *Survey {
	d := e.read(p)
	for _, secret := range secrets {
		d.Redactor.Learn(secret)
	}
	d.LearnLinks()
	survey := &Survey{Index: d.Index, Actions: judge{d}.actions()}
	list := listTools(e, d, previousList{})
	for _, definition := range list.definitions {
		definition.Key = ""
		tool := SurveyedTool{Tool: definition, Declared: e.readTool(definition.Name)}
		if made := list.byName[definition.Name]; made != nil {
			form := made.rows[0]
			tool.Forms, tool.Declared = made.rows, made.entry
			tool.Search = made.search
			tool.Selector, tool.Traits = d.selectorFor(form)
			tool.Ambiguous = !slices.Equal(d.formsMatching(tool.Selector), made.rows)
			for _, button := range first(form.Buttons(), forms.MaxEnum) {
				tool.Buttons = append(tool.Buttons, judge{d}.atRest(form, button.Element))
			}
			tool.Params = map[string]*forms.Field{}
			for name, i := range made.params {
				tool.Params[name] = form.Fields[i]
			}
		}
		survey.Tools = append(survey.Tools, tool)
	}
	return survey
}

// ByDefault returns the judgement that the action would get without the policy's rules and the page's markup.
func (j Judged) ByDefault() gate.Judgement {
	if j.Action.Rule == nil && j.Markup == "" {
		return j.Judgement
	}
	j.Action.Rule, j.Markup = nil, ""
	return gate.Judge(j.Action)
}

// CommandNames are the parameters that say which of a script's pages or forms is meant.
var CommandNames = []string{"action", "act", "do", "op", "cmd", "task", "mode"}

// steadyValue needs no escape between quotes, and has no number that would change from record to record.
var steadyValue = regexp.MustCompile(`^[A-Za-z_][A-Za-z_\-\[\]$:.]{0,59}$`)

// selectorFor describes a form by what is the same on every page that has it.
func (d *document) selectorFor(form *forms.Form) (selector string, traits []string) {
	test := func(e *page.Element, attribute string) string {
		if value := e.Attr(attribute); steadyValue.MatchString(value) && d.Redactor.Text(value) == value {
			return "[" + attribute + `="` + value + `"]`
		}
		return ""
	}
	tag := form.Element.Tag
	if !steadyValue.MatchString(tag) || d.Redactor.Text(tag) != tag {
		tag = "*"
	}
	selector = tag + test(form.Element, "id") + test(form.Element, "name") + test(form.Element, "role")
	var fields, hidden []string
	for _, e := range form.Controls {
		name := test(e, "name")
		switch {
		case name == "" || !form.Element.Contains(e) || e.Visibility == page.Withheld:
		case e.Type() != "hidden":
			fields = append(fields, ":has("+name+")")
		case slices.Contains(CommandNames, e.Keyword("name")):
			selector += ":has(" + name + test(e, "value") + ")"
		default:
			hidden = append(hidden, ":has("+name+")")
		}
	}
	traits = slices.Concat([]string{selector}, fields, hidden)
	if len(fields) == 0 {
		fields = hidden
	}
	fields = slices.Compact(fields)
	return selector + strings.Join(first(fields, 2), ""), traits
}

func (d *document) formsMatching(selector string) []*forms.Form {
	matcher, err := cascadia.Parse(selector)
	return slices.DeleteFunc(slices.Clone(d.Forms), func(form *forms.Form) bool {
		return err != nil || form.Visibility() > page.Collapsed || !matcher.Match(form.Element.Node)
	})
}
