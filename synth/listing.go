package synth

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/naming"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

// The budget for a page's definitions, builtins included.
const (
	MaxTools  = 20
	MaxTokens = 2000
)

// listing is a page's own tools.
type listing struct {
	definitions []Tool
	// byName also holds the tools that the budget or a journey left out, since an agent may know them from before.
	byName                 map[string]*formTool
	listed                 map[*forms.Form]string
	journeys, heldJourneys []string
}

func (l *listing) toolOf(form *forms.Form) string { return l.listed[form] }

func (s *session) list() *listing {
	if s.listing != nil {
		return s.listing
	}
	s.listing = &listing{definitions: []Tool{}, byName: map[string]*formTool{}, listed: map[*forms.Form]string{}}
	journeys, held := s.journeys()
	s.listing.heldJourneys = held
	for _, journey := range journeys {
		s.listing.journeys = append(s.listing.journeys, journey.Name)
	}
	inJourney := func(name string) bool {
		return len(journeys) == 0 || slices.ContainsFunc(journeys, func(j policy.Journey) bool { return slices.Contains(j.Tools, name) })
	}
	room := MaxTokens - s.builtinTokens
	admit := func(tool Tool, tokens int) bool {
		fits := len(s.builtins)+len(s.listing.definitions) < MaxTools && tokens <= room
		if fits {
			s.listing.definitions, room = append(s.listing.definitions, tool), room-tokens
		}
		return fits
	}
	tools := s.formTools()
	main := reading.Main(s.Page)
	s.name(tools, main)
	slices.SortStableFunc(tools, func(a, b *formTool) int { return b.priority(main) - a.priority(main) })
	readsListed := false
	listReads := func() {
		for _, tool := range s.readDefinitions() {
			_ = !readsListed && inJourney(tool.Name) && admit(tool, tool.Tokens())
		}
		readsListed = true
	}
	for i, tool := range tools {
		if tool.pin == nil {
			listReads()
		}
		// One large form must leave room for the next.
		const reserve = 100
		s.define(tool, false)
		tokens := tool.Tokens()
		if tokens > room-reserve*min(len(tools)-1-i, 1) && len(tool.params) > 1 && room > reserve {
			s.define(tool, true)
			tokens = tool.Tokens()
		}
		if inJourney(tool.Name) && admit(tool.Tool, tokens) {
			for _, form := range tool.rows {
				s.listing.listed[form] = tool.Name
			}
		}
	}
	listReads()
	return s.listing
}

// maxCandidates bounds the work on a page of countless different forms. The rest are reached through the primitives.
const maxCandidates = 100

// formTools makes one tool for each form that a person could use, and one for all the rows of a list.
func (s *session) formTools() []*formTool {
	groups, order := map[string][]*forms.Form{}, []string(nil)
	for _, form := range s.Forms {
		if form.Visibility() > page.Collapsed {
			continue
		}
		shape := shapeOf(form)
		if groups[shape] == nil {
			order = append(order, shape)
		}
		groups[shape] = append(groups[shape], form)
	}
	var tools []*formTool
	searches := map[string]bool{}
	for _, shape := range order {
		group := groups[shape]
		if len(tools) >= maxCandidates && !group[0].Element.Has("data-agent-priority") {
			continue
		}
		if tool := s.newFormTool(group); len(group) == 1 || !tool.search {
			tools = append(tools, tool)
			continue
		}
		for _, form := range group[:min(len(group), MaxTools)] {
			if _, address := form.Target(nil); address != nil && !searches[address.Path+form.Params(nil).Encode()] {
				searches[address.Path+form.Params(nil).Encode()] = true
				tools = append(tools, s.newFormTool([]*forms.Form{form}))
			}
		}
	}
	return slices.DeleteFunc(tools, func(t *formTool) bool { return t.pin == nil && s.policy.Strict })
}

// shapeOf is the same for the forms of a list's rows, which differ only in numbers and values.
func shapeOf(form *forms.Form) string {
	parts := []string{form.Element.Keyword("method"), declaredName(form), strings.Join(form.ButtonLabels(), "|")}
	for _, e := range form.Controls {
		parts = append(parts, e.Type(), page.WithoutDigits(e.Attr("name")))
	}
	for _, field := range form.Fields {
		parts = append(parts, page.WithoutDigits(field.Name()))
	}
	for e := form.Element; e != nil; e = e.Parent {
		// The parser opens a table's body only at its first row, after the first form.
		if e.Tag != "tbody" {
			parts = append(parts, e.Tag)
		}
	}
	if form.Element.Row() == nil {
		parts = append(parts, page.WithoutDigits(form.Element.Attr("action")))
	}
	return digest(parts...)
}

// keyOf identifies a form twice over: loosely, in a way that survives what scripts
// usually do to it, and exactly, to tell it from forms that are loosely the same.
func keyOf(form *forms.Form, shared bool) string {
	e := form.Element
	identity := cmp.Or(declaredName(form), e.Attr("id"), e.Attr("name"))
	action := e.Attr("action")
	action = action[:strings.IndexAny(action+"?", "?;#")] // a session's id may follow
	if shared {
		identity, action = declaredName(form), ""
	}
	var names []string
	for _, control := range form.Controls {
		if name := control.Attr("name"); name != "" && control.Type() != "hidden" {
			names = append(names, page.WithoutDigits(name))
		}
	}
	buttons := strings.Join(form.ButtonLabels(), "|")
	first := cmp.Or(append(slices.Clone(names), buttons)...)
	return digest(identity, action, first) + "." + digest(append(names, buttons)...)
}

// name gives each tool the name that it already has in the browser, or else a new one.
func (s *session) name(tools []*formTool, main *page.Element) {
	byName, known := s.listing.byName, maps.Clone(s.call.Known)
	for _, tool := range tools {
		tool.Key = keyOf(tool.rows[0], len(tool.rows) > 1)
		// Twins in different places differ by their headings.
		if slices.ContainsFunc(tools, func(t *formTool) bool { return t != tool && t.Key == tool.Key }) {
			tool.Key += digest(tool.rows[0].Title(), shapeOf(tool.rows[0]))
		}
	}
	taken := func(name string) bool {
		return byName[name] != nil || s.builtin(name) != nil || s.readTool(name) != nil
	}
	for _, exactly := range []bool{true, false} {
		for _, tool := range tools {
			loose, _, _ := strings.Cut(tool.Key, ".")
			for _, key := range slices.Sorted(maps.Keys(known)) {
				if tool.Name == "" && tool.pin == nil && (key == tool.Key || !exactly && strings.HasPrefix(key, loose+".")) && !taken(known[key]) {
					tool.Name, byName[known[key]] = known[key], tool
					delete(known, key)
				}
			}
		}
	}
	for _, pinned := range []bool{true, false} {
		for _, tool := range tools {
			if tool.Name == "" && (tool.pin != nil) == pinned {
				tool.Name = naming.Unique(s.baseName(tool, main), taken)
				byName[tool.Name] = tool
			}
		}
	}
}

// priority orders the tools for the budget.
func (t *formTool) priority(main *page.Element) int {
	form := t.rows[0]
	score := min(len(form.Settable()), 9)
	for points, applies := range map[int]bool{
		1000: t.pin != nil,
		500:  form.Element.Has("data-agent-priority"),
		200:  declaredName(form) != "",
		100:  form.Visibility() == page.Visible,
		40:   t.search,
		20:   main.Contains(form.Element),
		10:   len(t.rows) > 1,
	} {
		if applies {
			score += points
		}
	}
	return score
}
