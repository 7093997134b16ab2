package synth

import (
	"maps"
	"slices"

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

// toolList is a document's own tools, within the budget.
type toolList struct {
	*document
	engine   *Engine
	previous previousList

	definitions []Tool
	// byName also holds the tools that are not listed, since an agent may know them from before.
	byName       map[string]*formTool
	listed       map[*forms.Form]string
	journeys     []policy.Journey
	heldJourneys []string
	// room is the number of tokens left.
	room int
}

// listTools puts the policy's form tools first, then its read tools, then the other forms.
func listTools(engine *Engine, d *document, previous previousList) *toolList {
	l := &toolList{
		document: d, engine: engine, previous: previous, room: MaxTokens - engine.builtinTokens,
		definitions: []Tool{}, byName: map[string]*formTool{}, listed: map[*forms.Form]string{},
	}
	l.journeys, l.heldJourneys = previous.activeJourneys(d)
	tools, main := l.formTools(), reading.Main(d.Page)
	for _, tool := range tools {
		tool.rank = tool.priority(main)
	}
	slices.SortStableFunc(tools, func(a, b *formTool) int { return b.rank - a.rank })
	tools = withoutRepeats(tools)
	l.name(tools)
	for len(tools) > 0 && tools[0].entry != nil {
		l.admitForm(tools[0], len(tools) > 1)
		tools = tools[1:]
	}
	for _, tool := range l.readTools() {
		l.admit(tool, tool.Tokens())
	}
	for i, tool := range tools {
		l.admitForm(tool, i < len(tools)-1)
	}
	return l
}

func (l *toolList) toolOf(form *forms.Form) string { return l.listed[form] }

// isInJourney reports whether an active journey has the tool, or none is active.
func (l *toolList) isInJourney(name string) bool {
	return len(l.journeys) == 0 || slices.ContainsFunc(l.journeys, func(j policy.Journey) bool { return slices.Contains(j.Tools, name) })
}

// admit lists a tool if there is room, and any active journey has it.
func (l *toolList) admit(tool Tool, tokens int) bool {
	if !l.isInJourney(tool.Name) || tokens > l.room || len(l.engine.builtins)+len(l.definitions) >= MaxTools {
		return false
	}
	l.definitions = append(l.definitions, tool)
	l.room -= tokens
	return true
}

// admitForm makes a tool compact if it would not fit, or would leave no room for the next.
func (l *toolList) admitForm(tool *formTool, hasNext bool) {
	const reserve = 100
	limit := l.room
	if hasNext {
		limit -= reserve
	}
	tool.define(l.document, false)
	if tool.rank == unlisted {
		return
	}
	tokens := tool.Tokens()
	if tokens > limit && len(tool.params) > 1 && l.room > reserve {
		tool.define(l.document, true)
		tokens = tool.Tokens()
	}
	if l.admit(tool.Tool, tokens) {
		for _, form := range tool.rows {
			l.listed[form] = tool.Name
		}
	}
}

// maxCandidates bounds the work on a page of countless different forms. The rest are reached through the primitives.
const maxCandidates = 100

// formTools makes one tool for each form that a person could use, and one for all the rows of a list.
func (l *toolList) formTools() []*formTool {
	groups, order := map[string][]*forms.Form{}, []string(nil)
	for _, form := range l.Forms {
		if form.Visibility() > page.Collapsed {
			continue
		}
		key := groupKey(form)
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], form)
	}
	var tools []*formTool
	searches := map[string]bool{}
	for _, key := range order {
		group := groups[key]
		if len(tools) >= maxCandidates && !group[0].Element.Has("data-agent-priority") {
			continue
		}
		if tool := l.newFormTool(group); len(group) == 1 || !tool.search {
			tools = append(tools, tool)
			continue
		}
		for _, form := range first(group, MaxTools) {
			if _, address := form.Target(nil); address != nil && !searches[address.Path+form.Params(nil).Encode()] {
				searches[address.Path+form.Params(nil).Encode()] = true
				tools = append(tools, l.newFormTool([]*forms.Form{form}))
			}
		}
	}
	return slices.DeleteFunc(tools, func(t *formTool) bool { return t.entry == nil && l.policy.Strict })
}

// name gives each tool the name that it already has in the browser, or else a new one.
func (l *toolList) name(tools []*formTool) {
	byName, known := l.byName, maps.Clone(l.previous.names)
	for _, tool := range tools {
		tool.Key = keyOf(tool.rows[0], len(tool.rows) > 1)
		// Twins in different places differ by their headings.
		if slices.ContainsFunc(tools, func(t *formTool) bool { return t != tool && t.Key == tool.Key }) {
			tool.Key += page.Digest(tool.rows[0].Title(), groupKey(tool.rows[0]))
		}
	}
	taken := func(name string) bool {
		return byName[name] != nil || l.engine.callableTool(name) != nil || l.engine.readTool(name) != nil
	}
	for parts := keyParts; parts > 0; parts-- {
		for _, tool := range tools {
			for _, key := range slices.Sorted(maps.Keys(known)) {
				isSameForm := keyPrefix(key, parts) == keyPrefix(tool.Key, parts)
				if isSameForm && tool.Name == "" && tool.entry == nil && !taken(known[key]) {
					tool.Name, byName[known[key]] = known[key], tool
					delete(known, key)
				}
			}
		}
	}
	for _, inPolicy := range []bool{true, false} {
		for _, tool := range tools {
			if tool.Name == "" && (tool.entry != nil) == inPolicy {
				tool.Name = naming.Choose(tool.names, taken)
				byName[tool.Name] = tool
			}
		}
	}
}

// unlisted is the rank of a tool that is not offered.
const unlisted = -1

func (t *formTool) priority(main *page.Element) int {
	if t.isNoise() || !slices.ContainsFunc(t.rows, (*forms.Form).IsUsable) {
		return unlisted
	}
	form := t.rows[0]
	score := min(len(form.Settable()), 9)
	for points, applies := range map[int]bool{
		1000: t.entry != nil,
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
