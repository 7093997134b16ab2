package policy

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed presets/*.yaml
var presetFiles embed.FS

// Preset is the name of a built-in policy for a well-known application.
type Preset string

func (Preset) choices() []string {
	names, _ := fs.Glob(presetFiles, "presets/*.yaml") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".yaml")
	}
	return names
}

func (l *loader) loadPreset(name Preset) *Policy {
	if l.presets[name] == nil {
		data, _ := presetFiles.ReadFile("presets/" + string(name) + ".yaml") // the name is one of the choices
		l.presets[name] = (&file{loader: l, name: string(name), preset: string(name)}).parse(data)
	}
	return l.presets[name]
}

// merge adds a preset's entries after p's own. A tool or journey of p's replaces the preset's
// of the same name. A preset cannot make anything public or change a setting.
func (p *Policy) merge(preset *Policy) {
	p.Exclude = append(p.Exclude, preset.Exclude...)
	p.Hide = append(p.Hide, preset.Hide...)
	p.Secrets.Fields = append(p.Secrets.Fields, preset.Secrets.Fields...)
	p.Secrets.Patterns = append(p.Secrets.Patterns, preset.Secrets.Patterns...)
	p.Background = append(p.Background, preset.Background...)
	p.Simulate.Pass = append(p.Simulate.Pass, preset.Simulate.Pass...)
	p.Rules = appendNew(p.Rules, preset.Rules, func(r Rule) string { return r.Preset + " " + r.Source })
	p.Tools = appendNew(p.Tools, preset.Tools, func(t Tool) string { return t.Name })
	p.Journeys = appendNew(p.Journeys, preset.Journeys, func(j Journey) string { return j.Name })
}

func appendNew[T any](own, more []T, identity func(T) string) []T {
	all := own
	for _, item := range more {
		id := identity(item)
		if !slices.ContainsFunc(own, func(other T) bool { return identity(other) == id }) {
			all = append(all, item)
		}
	}
	return all
}
