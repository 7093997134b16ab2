package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"webmcpd/proxy/scan/readiness"
	"webmcpd/safety/secrets"
)

// Changes is how a report differs from an earlier one.
type Changes struct {
	ScoreBefore readiness.Pair `json:"score_before"`
	Added       []string       `json:"added"`
	Removed     []string       `json:"removed"`
	Changed     []Change       `json:"changed"`
}

// Change is how the tools of one name differ.
type Change struct {
	Name        string   `json:"name"`
	Differences []string `json:"differences"`
}

// Count is the number of tools added, removed or changed.
func (c *Changes) Count() int { return len(c.Added) + len(c.Removed) + len(c.Changed) }

// Parse reads a report that was written as JSON.
func Parse(data []byte) (*Report, error) {
	// PowerShell saves redirected output as UTF-16.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	var r Report
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	switch {
	case r.Version > Version:
		return nil, fmt.Errorf("the report is of version %d, and this release reads up to %d", r.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("not a report from --format json: %w", err)
	case r.Version < 1 || r.Tools == nil:
		return nil, errors.New("not a report from --format json: it has no version or no tools")
	}
	return &r, nil
}

// CompareWith sets r.Changes. It looks at names, verdicts and schemas; pages and wording come and go with content.
func (r *Report) CompareWith(earlier *Report) {
	before, after := traitsByName(earlier.Tools), traitsByName(r.Tools)
	r.Changes = &Changes{ScoreBefore: earlier.Score, Added: onlyIn(after, before), Removed: onlyIn(before, after), Changed: []Change{}}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] == nil {
			continue
		}
		if differences := differences(before[name], after[name]); len(differences) > 0 {
			r.Changes.Changed = append(r.Changes.Changed, Change{name, differences})
		}
	}
}

// traits maps "verdict" and each "parameter x" to the values that it has in the tools of one name.
type traits map[string][]string

func traitsByName(tools []Tool) map[string]traits {
	// An earlier report is a file like any other, so its texts are cleaned again.
	const longest = 60
	byName := map[string]traits{}
	for _, tool := range tools {
		// These change with webmcpd's releases, not with the site.
		if tool.Kind == Builtin {
			continue
		}
		name := secrets.Label(tool.Name, longest)
		if byName[name] == nil {
			byName[name] = traits{}
		}
		add := func(trait, value string) {
			trait = secrets.Label(trait, longest)
			byName[name][trait] = slices.Compact(slices.Sorted(slices.Values(append(byName[name][trait], value))))
		}
		add("verdict", secrets.Label(string(tool.Verdict), longest))
		var schema struct {
			Properties map[string]map[string]any
			Required   []string
		}
		_ = json.Unmarshal(tool.InputSchema, &schema) // a missing schema has no parameters
		for param, rules := range schema.Properties {
			delete(rules, "description")
			add("parameter "+param, fmt.Sprint(rules, slices.Contains(schema.Required, param)))
		}
	}
	return byName
}

func differences(before, after traits) []string {
	var found []string
	for _, trait := range onlyIn(after, before) {
		found = append(found, trait+" added")
	}
	for _, trait := range onlyIn(before, after) {
		found = append(found, trait+" removed")
	}
	for _, trait := range slices.Sorted(maps.Keys(after)) {
		switch {
		case before[trait] == nil || slices.Equal(before[trait], after[trait]):
		case trait == "verdict":
			found = append(found, "verdict was "+strings.Join(before[trait], " or ")+", is "+strings.Join(after[trait], " or "))
		default:
			found = append(found, trait+" changed")
		}
	}
	return found
}

func onlyIn[M ~map[string]V, V any](these, those M) []string {
	names := []string{}
	for _, name := range slices.Sorted(maps.Keys(these)) {
		if _, shared := those[name]; !shared {
			names = append(names, name)
		}
	}
	return names
}
