package recording

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth/naming"
	"webmcpd/synth/records"
	"webmcpd/synth/task"
)

// Edits are the operator's changes to the tool.
type Edits struct {
	Name        string               `json:"name"`
	Description string               `json:"description"`
	Params      map[string]ParamEdit `json:"params"`
	// Removed lists the IDs of the events to leave out.
	Removed []int `json:"removed"`
}

// Draft is the tool that a recording makes.
type Draft struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Params      []*Param `json:"params"`
	Lines       []Line   `json:"lines"`
	// Notes say what was left out, and why.
	Notes []string `json:"notes"`
	// YAML is a whole policy that has the tool. Problem is set if that policy would not load.
	YAML    string `json:"yaml"`
	Problem string `json:"problem,omitempty"`
}

// Line tells the operator of one event that the tool repeats.
type Line struct {
	ID    int    `json:"id"`
	Verb  string `json:"verb"`
	Words string `json:"words"`
	// Row and Value name the parameters that it uses.
	Row   string `json:"row,omitempty"`
	Value string `json:"value,omitempty"`
}

// Compile makes a tool of a recording. isTaken reports the names that the tool cannot have.
func Compile(r *Recording, edits Edits, isTaken func(name string) bool) Draft {
	events, notes := route(r.Events, edits.Removed)
	ps := findParams(events, edits.Params)
	events = slices.DeleteFunc(events, func(event Event) bool {
		p := ps.ofValue[event.ID]
		return p != nil && p.Mode == Dropped
	})
	ps.dropUnusedPicks(events)
	name, description := describe(events)
	draft := Draft{
		Name:        naming.Unique(cmp.Or(cleanName(edits.Name), name), isTaken),
		Description: cmp.Or(strings.TrimSpace(edits.Description), description),
		Params:      ps.all, Notes: notes,
	}
	for _, event := range events {
		draft.Lines = append(draft.Lines, ps.line(event))
	}
	if len(events) == 0 {
		return draft
	}
	draft.YAML = writeYAML(draft, ps.steps(events))
	if _, err := draft.tool(); err != nil {
		draft.Problem = err.Error()
	}
	return draft
}

// dropUnusedPicks forgets a parameter that only picked the row of a field that is left out.
func (ps *params) dropUnusedPicks(events []Event) {
	ps.all = slices.DeleteFunc(ps.all, func(p *Param) bool {
		uses := func(event Event) bool { return ps.ofPick[event.ID] == p || ps.ofValue[event.ID] == p }
		return p.Mode != Dropped && !slices.ContainsFunc(events, uses)
	})
}

func (d Draft) tool() (*policy.Tool, error) {
	rules, err := policy.Parse("policy.yaml", []byte(cmp.Or(d.YAML, "tools: [{name: empty, steps: []}]")))
	if err != nil {
		return nil, err
	}
	return &rules.Tools[0], nil
}

// Steps returns the calls that the tool's own YAML makes. values holds the arguments by their parameters' IDs.
func (d Draft) Steps(values map[string]string, page *url.URL) ([]task.Step, error) {
	tool, err := d.tool()
	if err != nil {
		return nil, err
	}
	args := map[string]any{}
	for _, p := range d.Params {
		if p.isOffered() {
			args[p.Name] = values[p.ID]
		}
	}
	site, _ := records.Base(tool, page, nil) // a recorded tool has no `from`
	return task.Steps(tool, args, site)
}

// describe names a tool after the last thing that it does, which is most often the point of the job.
func describe(events []Event) (name, description string) {
	isPress := func(event Event) bool { return event.Kind == Submit || event.Kind == Click }
	for _, mustChange := range []bool{true, false} {
		for _, event := range slices.Backward(events) {
			if !isPress(event) || mustChange && event.IsHarmless {
				continue
			}
			name = cmp.Or(cleanName(event.Tool), paramName(event.Words), "do_task")
			if event.Heading == "" || event.Heading == event.Words {
				return name, event.Words + "."
			}
			return name, event.Words + " (" + event.Heading + ")."
		}
	}
	return "do_task", "Does a job on the site."
}

var verbs = map[string]string{"open": "Open", "click": "Click", "submit": "Press", "set": "Set", "key": "Press", "double": "Double-click", "right": "Right-click"}

func (ps *params) line(event Event) Line {
	line := Line{ID: event.ID, Verb: cmp.Or(verbs[event.How], verbs[string(event.Kind)]), Words: event.Words}
	switch event.Kind {
	case Open:
		line.Words = event.Address
	case Key:
		line.Words = event.How
	}
	if p := ps.ofPick[event.ID]; p != nil && p.isOffered() {
		line.Row = p.Name
		line.Words = strings.TrimSpace(strings.Replace(event.Words, cmp.Or(event.Pick, event.Entry), "", 1))
	}
	if p := ps.ofValue[event.ID]; p != nil && p.isOffered() {
		line.Value = p.Name
	}
	return line
}
