package policy

import (
	"embed"
	"io/fs"
	"path"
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
