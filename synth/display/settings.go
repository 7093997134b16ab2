package display

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"webmcpd/synth/schema"

	"webmcpd/policy"
	"webmcpd/synth/result"
)

// NoPreset takes the preset off and keeps the rest.
const NoPreset = "none"

// Presets returns the built-in presets with the policy's additions.
func Presets(rules policy.Display) map[string]policy.Look {
	presets := map[string]policy.Look{
		"calm":       {Motion: "reduced", Images: "muted", Hide: []string{"promotions", "sponsored", "previous_prices"}},
		"accessible": {TextScale: 1.3, Contrast: "high", Spacing: "wide", Motion: "reduced"},
		"compare":    {Density: "compact", Motion: "reduced", Images: "hide", Hide: []string{"banners", "sponsored"}},
	}
	for name, look := range rules.Presets {
		presets[name] = overlay(presets[name], look)
	}
	return presets
}

// overlay returns base with every setting that top makes.
func overlay(base, top policy.Look) policy.Look {
	base.TextScale = cmp.Or(top.TextScale, base.TextScale)
	for i, setting := range base.Settings() {
		*setting.Value = cmp.Or(*top.Settings()[i].Value, *setting.Value)
	}
	base.Hide = slices.Concat(base.Hide, top.Hide)
	if len(top.Parameters) > 0 {
		parameters := maps.Clone(top.Parameters)
		for name, value := range base.Parameters {
			parameters[name] = cmp.Or(parameters[name], value)
		}
		base.Parameters = parameters
	}
	return base
}

// Effective returns the preset with the visitor's own settings on top, without those that are the site's own look.
func (p Preferences) Effective(rules policy.Display) policy.Look {
	return withoutDefaults(overlay(Presets(rules)[p.Preset], p.Look), policy.Look{})
}

// withoutDefaults drops the settings that ask for the site's own look, unless they override one of the preset's.
func withoutDefaults(look, preset policy.Look) policy.Look {
	if look.TextScale == 1 && preset.TextScale == 0 {
		look.TextScale = 0
	}
	for i, setting := range look.Settings() {
		if *setting.Value == setting.Choices[0] && *preset.Settings()[i].Value == "" {
			*setting.Value = ""
		}
	}
	return look
}

func invalid(field, format string, args ...any) *result.Failure {
	return schema.Invalid(field, fmt.Sprintf(format, args...))
}

// With returns p with the preset and settings among set_display's arguments, whose types and choices are already checked.
func (p Preferences) With(args map[string]any, rules policy.Display) (Preferences, error) {
	if name, given := args["preset"].(string); given {
		p.Preset = name
		if name == NoPreset {
			p.Preset = ""
		}
		p = p.yieldingTo(Presets(rules)[name])
	}
	var wanted policy.Look
	if scale, given := args["text_scale"].(float64); given {
		wanted.TextScale = scale
		if scale < policy.MinTextScale || scale > policy.MaxTextScale {
			return p, invalid("text_scale", "must be from %v to %v, where 1 is as designed", policy.MinTextScale, policy.MaxTextScale)
		}
	}
	for _, setting := range wanted.Settings() {
		*setting.Value, _ = args[setting.Name].(string)
	}
	parameters, _ := args["parameters"].(map[string]any)
	wanted.Parameters = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		parameter := rules.Parameter(name)
		if parameter == nil {
			return p, invalid("parameters."+name, "there is no such parameter")
		}
		value, _ := parameters[name].(string)
		if number, isNumber := parameters[name].(float64); isNumber {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if _, err := parameter.CSS(value); err != nil {
			return p, invalid("parameters."+name, "%v", err)
		}
		wanted.Parameters[name] = value
	}
	p.Look = withoutDefaults(overlay(p.Look, wanted), Presets(rules)[p.Preset])
	return p, nil
}

// yieldingTo drops the earlier choices that would keep a newly chosen preset from having its effect.
func (p Preferences) yieldingTo(preset policy.Look) Preferences {
	if preset.TextScale != 0 {
		p.Look.TextScale = 0
	}
	for i, setting := range p.Look.Settings() {
		if *preset.Settings()[i].Value != "" {
			*setting.Value = ""
		}
	}
	p.Look.Parameters = maps.Clone(p.Look.Parameters)
	maps.DeleteFunc(p.Look.Parameters, func(name, _ string) bool { return preset.Parameters[name] != "" })
	p.Steps = slices.DeleteFunc(slices.Clone(p.Steps), func(s Step) bool { return s.Op == Show && slices.Contains(preset.Hide, s.Target) })
	return p
}

// exported is a profile as it travels between browsers.
type exported struct {
	Version int `json:"version"`
	Preferences
}

// Export returns preferences as text that Import reads.
func (p Preferences) Export() string { return string(result.JSON(exported{Version, p})) }

// Import reads what Export wrote.
func Import(text string, rules policy.Display) (Preferences, error) {
	var profile exported
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&profile) != nil || decoder.More() || profile.Version != Version {
		return Preferences{}, invalid("data", "must be the whole text of an export, in format version %d", Version)
	}
	if err := profile.check(); err != nil {
		return Preferences{}, invalid("data", "%v", err)
	}
	if _, offered := Presets(rules)[profile.Preset]; !offered && profile.Preset != "" {
		return Preferences{}, invalid("data", "its preset is not one that this site has")
	}
	for name, value := range profile.Look.Parameters {
		if parameter := rules.Parameter(name); parameter == nil {
			return Preferences{}, invalid("data", "it sets a parameter that this site does not have")
		} else if _, err := parameter.CSS(value); err != nil {
			return Preferences{}, invalid("data", "its %s %v", name, err)
		}
	}
	return profile.Preferences, nil
}

// ProfileNames lists the saved profiles.
func (s *Store) ProfileNames() []string { return slices.Sorted(maps.Keys(s.Profiles)) }

func profileKey(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Profile returns a saved profile.
func (s *Store) Profile(name string) (Preferences, error) {
	profile, saved := s.Profiles[profileKey(name)]
	if !saved {
		return profile, invalid("name", "no profile is saved under that name").With("options", s.ProfileNames())
	}
	return profile, nil
}

// Save keeps preferences under a name, in place of any that it had.
func (s *Store) Save(name string, p Preferences) error {
	const longestName = 40
	name = profileKey(name)
	if name == "" || utf8.RuneCountInString(name) > longestName {
		return invalid("name", "give the profile a name of 1 to %d characters", longestName)
	}
	if _, replaces := s.Profiles[name]; !replaces && len(s.Profiles) >= mostProfiles {
		return invalid("name", "there are already %d profiles. Delete one first", mostProfiles).With("options", s.ProfileNames())
	}
	if s.Profiles == nil {
		s.Profiles = map[string]Preferences{}
	}
	s.Profiles[name] = p
	return nil
}

// Delete forgets a saved profile.
func (s *Store) Delete(name string) error {
	_, err := s.Profile(name)
	delete(s.Profiles, profileKey(name))
	return err
}
