package policy

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The bounds of text_scale, for the policy and for agents alike.
const (
	MinTextScale = 0.5
	MaxTextScale = 3.0
)

// Display shapes the tools with which a visitor changes how the site looks.
type Display struct {
	Enabled    *bool              `yaml:"enabled,short" doc:"False takes the display tools away."`
	Targets    []DisplayTarget    `yaml:"targets" doc:"Parts of pages to add to those that are found, or to name or protect."`
	Presets    map[string]Look    `yaml:"presets" doc:"New presets, or additions to calm, accessible and compare."`
	Parameters []DisplayParameter `yaml:"parameters,named" doc:"Settings that are tied to the site's own CSS custom properties."`
}

// IsOn reports whether pages have the display tools.
func (d Display) IsOn() bool { return d.Enabled == nil || *d.Enabled }

// DisplayTarget names the elements that a selector matches.
type DisplayTarget struct {
	Name      string   `yaml:"name,required" doc:"The id that agents use."`
	Selector  Selector `yaml:"selector,required" doc:"The elements. Inside repeated items, they become a field of each."`
	Protected bool     `yaml:"protected" doc:"They can be neither hidden nor moved."`
}

// Look is a set of display settings. What is left empty stays as it was.
type Look struct {
	TextScale  float64           `yaml:"text_scale" json:"text_scale,omitempty" doc:"From 0.5 to 3. 1 is as designed."`
	Contrast   Contrast          `yaml:"contrast" json:"contrast,omitempty" doc:"high gives text at least 7:1."`
	Theme      Theme             `yaml:"theme" json:"theme,omitempty" doc:"The page's colours."`
	Density    Density           `yaml:"density" json:"density,omitempty" doc:"The room around rows and paragraphs."`
	Spacing    Spacing           `yaml:"spacing" json:"spacing,omitempty" doc:"The room between lines, words and letters."`
	Motion     Motion            `yaml:"motion" json:"motion,omitempty" doc:"reduced stops animations."`
	Images     Images            `yaml:"images" json:"images,omitempty" doc:"How pictures are shown."`
	Parameters map[string]string `yaml:"parameters" json:"parameters,omitempty" doc:"Values for the policy's display parameters."`
	Hide       []string          `yaml:"hide" json:"hide,omitempty" doc:"The ids of the targets to hide."`
}

// The settings of a Look that are chosen from a list. The first choice of each is the site's own look.
type (
	// Contrast is normal or high.
	Contrast string
	// Theme is site, light or dark.
	Theme string
	// Density is normal, compact or roomy.
	Density string
	// Spacing is normal or wide.
	Spacing string
	// Motion is normal or reduced.
	Motion string
	// Images is show, muted or hide.
	Images string
)

func (Contrast) choices() []string { return []string{"normal", "high"} }
func (Theme) choices() []string    { return []string{"site", "light", "dark"} }
func (Density) choices() []string  { return []string{"normal", "compact", "roomy"} }
func (Spacing) choices() []string  { return []string{"normal", "wide"} }
func (Motion) choices() []string   { return []string{"normal", "reduced"} }
func (Images) choices() []string   { return []string{"show", "muted", "hide"} }

// Setting is one of a Look's settings that is chosen from a list.
type Setting struct {
	Name    string
	Value   *string
	Choices []string
}

// Settings lists the look's chosen settings, so that they can be handled alike.
func (l *Look) Settings() []Setting {
	return []Setting{
		{"contrast", (*string)(&l.Contrast), l.Contrast.choices()},
		{"theme", (*string)(&l.Theme), l.Theme.choices()},
		{"density", (*string)(&l.Density), l.Density.choices()},
		{"spacing", (*string)(&l.Spacing), l.Spacing.choices()},
		{"motion", (*string)(&l.Motion), l.Motion.choices()},
		{"images", (*string)(&l.Images), l.Images.choices()},
	}
}

// DisplayParameter is a bounded number or a choice that sets one CSS custom property.
type DisplayParameter struct {
	Name        string            `yaml:"-"`
	Property    string            `yaml:"property,required" doc:"The custom property, such as --column-width."`
	Description string            `yaml:"description" doc:"What it changes, for agents."`
	Min         float64           `yaml:"min" doc:"A number's least value."`
	Max         float64           `yaml:"max" doc:"A number's greatest value."`
	Unit        string            `yaml:"unit" doc:"A number's CSS unit, such as px or %."`
	Choices     map[string]string `yaml:"choices" doc:"In place of a number: the names that agents choose from, and the CSS value of each."`
}

// CSS returns the property's value for an agent's. The error completes a sentence that begins with the parameter's name.
func (p DisplayParameter) CSS(value string) (string, error) {
	if p.Choices != nil {
		if css, ok := p.Choices[value]; ok {
			return css, nil
		}
		return "", errors.New("must be one of " + strings.Join(slices.Sorted(maps.Keys(p.Choices)), ", "))
	}
	if number, err := strconv.ParseFloat(value, 64); err == nil && number >= p.Min && number <= p.Max {
		return strconv.FormatFloat(number, 'f', -1, 64) + p.Unit, nil
	}
	return "", fmt.Errorf("must be a number from %v to %v", p.Min, p.Max)
}

// Parameter returns the parameter of this name, or nil.
func (d Display) Parameter(name string) *DisplayParameter {
	if i := slices.IndexFunc(d.Parameters, func(p DisplayParameter) bool { return p.Name == name }); i >= 0 {
		return &d.Parameters[i]
	}
	return nil
}

func (d *Display) check(f *file, n *node) {
	f.checkUnique(n.find("targets").value, "name", strings.ToLower)
	for _, e := range n.find("parameters").value.entries {
		f.checkName(e.line, "parameter", e.key)
	}
	for _, preset := range n.find("presets").value.entries {
		f.checkName(preset.line, "preset", preset.key)
		for _, e := range preset.value.find("parameters").value.entries {
			if parameter := d.Parameter(e.key); parameter == nil {
				f.report(e.line, "`%s` is not among the display `parameters`; declare it there", e.key)
			} else if _, err := parameter.CSS(e.value.text); err != nil {
				f.report(e.line, "`%s` %v", e.key, err)
			}
		}
	}
}

func (t *DisplayTarget) check(f *file, n *node) {
	f.checkNameKey(n, "target", t.Name)
}

func (l *Look) check(f *file, n *node) {
	if n.has("text_scale") && !f.hasProblemAt(n.find("text_scale").line) && (l.TextScale < MinTextScale || l.TextScale > MaxTextScale) {
		f.reportKey(n, "text_scale", "`text_scale` must be between %v and %v", MinTextScale, MaxTextScale)
	}
}

var (
	customProperty = regexp.MustCompile(`^--[\w-]+$`)
	cssUnit        = regexp.MustCompile(`^([a-zA-Z]*|%)$`)
)

func (p *DisplayParameter) check(f *file, n *node) {
	if n.has("property") && !customProperty.MatchString(p.Property) {
		f.reportKey(n, "property", "`%s` is not a custom property; write it like --column-width", p.Property)
	}
	if !n.has("choices") {
		if p.Min >= p.Max {
			f.report(n.line, "a parameter needs `choices`, or a `min` that is below its `max`")
		}
		if !cssUnit.MatchString(p.Unit) {
			f.reportKey(n, "unit", "`%s` is not a CSS unit; write one such as px, em or %%", p.Unit)
		}
		return
	}
	f.refuseKeys(n, "numbers; this parameter has `choices`", "min", "max", "unit")
	if len(n.find("choices").value.entries) == 0 {
		f.reportKey(n, "choices", "`choices` is empty; give it at least one name and value")
	}
	for _, e := range n.find("choices").value.entries {
		text := e.value.text
		isBalanced := strings.Count(text, "(") == strings.Count(text, ")")
		if strings.ContainsAny(text, ";{}!\\") || strings.Contains(text, "/*") || !isBalanced {
			f.report(e.line, "`%s` is not one CSS value; leave out ; { } ! \\ and comments, and close each bracket", text)
		}
	}
}
