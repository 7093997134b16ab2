package pack

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"webmcpd/proxy/scan/report"
)

// maxActions is how many paths a pin lists before it names their folders instead.
const maxActions = 3

// pin is the policy's entry for the tools of one name.
type pin struct {
	report.Tool
	Selectors, Methods, Actions []string
}

var (
	toolName = regexp.MustCompile(`^[\w-]{1,30}$`)
	// numbered is the suffix that the second tool of a name gets on one page.
	numbered      = regexp.MustCompile(`_\d+$`)
	attributeTest = regexp.MustCompile(`\[\w+="[^"]*"\]`)
)

// pinsFor pins each name that can be tied to its forms alone, and lists the rest.
func pinsFor(r *report.Report) (pins []pin, unpinned []string) {
	tools := r.OwnTools()
	for i, tool := range tools {
		base := numbered.ReplaceAllString(tool.Name, "")
		if slices.ContainsFunc(tools, func(other report.Tool) bool { return other.Name == base }) {
			tools[i].Name = base
		}
	}
	// A name is pinned for all its forms or for none, since a pinned form would take it from the others.
	for _, tool := range tools {
		if tool.Match.Ambiguous || !toolName.MatchString(tool.Name) ||
			slices.ContainsFunc(tools, func(other report.Tool) bool { return couldTake(tool, other) }) {
			unpinned = report.AppendNew(unpinned, tool.Name)
		}
	}
	for _, tool := range tools {
		if slices.Contains(unpinned, tool.Name) {
			continue
		}
		at := slices.IndexFunc(pins, func(p pin) bool { return p.Name == tool.Name })
		if at < 0 {
			at = len(pins)
			pins = append(pins, pin{Tool: tool})
		} else {
			// Another form's parameters may be named otherwise.
			pins[at].Match.Renamed = nil
		}
		p := &pins[at]
		p.Selectors = report.AppendNew(p.Selectors, tool.Match.Selector)
		p.Methods = report.AppendNew(p.Methods, tool.Match.Method)
		// A saved page's address is not the site's.
		if r.Origin != "" {
			p.Actions = report.AppendNew(p.Actions, generalised(tool.Match.Actions)...)
		}
	}
	for i := range pins {
		// A script's dialog has no method that a policy knows.
		if slices.Contains(pins[i].Methods, "DIALOG") {
			pins[i].Methods = nil
		}
	}
	return pins, unpinned
}

// couldTake reports whether a pin for tool might also match the form of a differently named one.
func couldTake(tool, other report.Tool) bool {
	if other.Name == tool.Name || other.Match.Method != tool.Match.Method {
		return false
	}
	sharesAction := slices.ContainsFunc(generalised(tool.Match.Actions), func(glob string) bool {
		return slices.ContainsFunc(other.Match.Actions, func(action string) bool {
			matches, _ := path.Match(glob, action)
			return matches
		})
	})
	return sharesAction && !slices.ContainsFunc(attributeTest.FindAllString(tool.Match.Selector, -1), func(part string) bool {
		return !strings.Contains(other.Match.Traits, part)
	})
}

func generalised(actions []string) []string {
	if len(actions) <= maxActions {
		return actions
	}
	var folders []string
	for _, action := range actions {
		if action != "/" {
			action = path.Join(path.Dir(action), "*")
		}
		folders = report.AppendNew(folders, action)
	}
	return folders
}
