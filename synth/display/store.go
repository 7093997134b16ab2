// Package display keeps a visitor's preferences for how a site looks, and turns
// them into a stylesheet and a layout for one page. It changes presentation
// only: every selector and value that it writes is its own or the policy's.
package display

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"webmcpd/policy"
)

// Version is the format of what is stored and exported.
const Version = 1

// The limits of what a visitor's browser is asked to keep.
const (
	mostSteps    = 100
	mostHistory  = 20
	mostProfiles = 20
	mostSortKeys = 5
)

// Store is what the visitor's browser keeps, and sends with each display call.
type Store struct {
	Version int         `json:"version"`
	Now     Preferences `json:"now"`
	// History holds what revert_display goes back to, the latest last.
	History  []Preferences          `json:"history,omitempty"`
	Profiles map[string]Preferences `json:"profiles,omitempty"`
	// Selectors holds, for each hidden id, what it stood for on the pages seen so far.
	Selectors map[string][]string `json:"selectors,omitempty"`
	// SortedOver stands for the site's own sorting at the time of the latest stored sort, until the visitor chooses another.
	SortedOver string `json:"sortedOver,omitempty"`

	// Styles are those of Now.
	Styles
	// Previous are the styles of the latest History, so that Undo works without the engine.
	Previous *Styles `json:"previous,omitempty"`
	// Early hides what Selectors match, from first paint until the page has been read.
	Early string `json:"early"`
}

// Styles are compiled preferences.
type Styles struct {
	// CSS is empty exactly when nothing is changed.
	CSS string `json:"css"`
	// Needs lists the work that the page script has on each page: "layout", "colours" and "fit".
	Needs []string `json:"needs,omitempty"`
}

// Preferences are one state of the display.
type Preferences struct {
	Preset string `json:"preset,omitempty"`
	// Look holds the settings that were made on top of the preset.
	Look  policy.Look `json:"look,omitzero"`
	Steps []Step      `json:"steps,omitempty"`
}

// Step is one operation of arrange_page. It names targets by id, so it applies to any page that has them.
type Step struct {
	Op     string `json:"op"`
	Target string `json:"target"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// By names the fields to sort by. A leading minus reverses one.
	By []string `json:"by,omitempty"`
}

// The operations of a Step.
const (
	Hide = "hide"
	Show = "show"
	Move = "move"
	Sort = "sort"
)

// Open reads a browser's store. What is damaged counts as absent.
func Open(data []byte, rules policy.Display) *Store {
	s := &Store{}
	if json.Unmarshal(data, s) != nil || s.Version != Version {
		return &Store{Version: Version}
	}
	if s.Now.check() != nil {
		s.Now = Preferences{}
	}
	s.History = slices.DeleteFunc(s.History, func(p Preferences) bool { return p.check() != nil })
	maps.DeleteFunc(s.Profiles, func(_ string, p Preferences) bool { return p.check() != nil })
	if _, offered := Presets(rules)[s.Now.Preset]; !offered {
		s.Now.Preset = ""
	}
	return s
}

const longestID = 160

var idShape = regexp.MustCompile(`^[\pL\pN_./-]+$`)

// check holds preferences from outside, stored or imported, to what the tools could have made.
func (p Preferences) check() error {
	if scale := p.Look.TextScale; scale != 0 && (scale < policy.MinTextScale || scale > policy.MaxTextScale) {
		return errors.New("its text_scale is out of range")
	}
	for _, setting := range p.Look.Settings() {
		if *setting.Value != "" && !slices.Contains(setting.Choices, *setting.Value) {
			return fmt.Errorf("its %s is unknown", setting.Name)
		}
	}
	if len(p.Steps) > mostSteps || len(p.Look.Parameters) > mostSteps || p.Look.Hide != nil {
		return errors.New("it holds too much")
	}
	for _, step := range p.Steps {
		if field, problem := step.check(); problem != "" {
			return fmt.Errorf("an operation's %s %s", field, problem)
		}
		for _, id := range append([]string{step.Target, cmp.Or(step.Before, step.After, step.Target)}, step.By...) {
			if !idShape.MatchString(id) || utf8.RuneCountInString(id) > longestID {
				return errors.New("an operation names something that is not a target's id")
			}
		}
	}
	return nil
}

// check returns the member at fault and what is wrong with it.
func (s Step) check() (field, problem string) {
	switch hasPlace := s.Before != "" || s.After != ""; {
	case !slices.Contains([]string{Hide, Show, Move, Sort}, s.Op):
		return "op", "must be one of hide, show, move, sort"
	case s.Target == "":
		return "target", "is required"
	case s.Op == Move && (!hasPlace || s.Before != "" && s.After != ""):
		return "before", "or after is required for a move, and not both"
	case s.Op != Move && hasPlace:
		return "op", "must be move, with before or after"
	case s.Op == Sort && (len(s.By) == 0 || len(s.By) > mostSortKeys):
		return "by", fmt.Sprintf(`must name 1 to %d fields, such as ["category", "-price"]`, mostSortKeys)
	case s.Op != Sort && len(s.By) > 0:
		return "op", "must be sort, with by"
	}
	return "", ""
}

// Commit makes next the present state, as one step for Revert. It reports whether that is a change.
func (s *Store) Commit(next Preferences) bool {
	if len(next.Steps) == 0 {
		next.Steps = nil
	}
	if reflect.DeepEqual(next, s.Now) {
		return false
	}
	s.History = append(s.History[max(0, len(s.History)+1-mostHistory):], s.Now)
	s.Now = next
	return true
}

// Revert undoes the last Commit. It reports whether there was one.
func (s *Store) Revert() bool {
	last := len(s.History) - 1
	if last >= 0 {
		s.Now, s.History = s.History[last], s.History[:last]
	}
	return last >= 0
}

// String returns the step in a few words.
func (s Step) String() string {
	text := s.Op + " " + s.Target
	switch {
	case s.Before != "":
		text += " before " + s.Before
	case s.After != "":
		text += " after " + s.After
	case s.By != nil:
		text += " by " + strings.Join(s.By, ", ")
	}
	return text
}
