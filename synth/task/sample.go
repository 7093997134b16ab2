package task

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
)

// unknownMark begins and ends what stands in for a parameter without a value. It needs no escape in an address.
const unknownMark = "0webmcpd0"

// Sample is Steps for a rehearsal. A parameter that is not given takes its default, its first choice, or else a stand-in.
func Sample(tool *policy.Tool, given map[string]string, site *url.URL) ([]Step, error) {
	sample := *tool
	sample.Params = maps.Clone(tool.Params)
	args := map[string]any{}
	for name, p := range tool.Params {
		isInAddress := slices.ContainsFunc(tool.Steps, func(step policy.Step) bool {
			address, _ := step.Args["url"].(string)
			return strings.Contains(address, "{"+name+"}")
		})
		switch {
		case given[name] != "":
			args[name] = given[name]
		case p.Default != "", isInAddress && !p.Required:
		case len(p.Enum) > 0:
			args[name] = p.Enum[0]
		default:
			sample.Params[name] = policy.Param{}
			args[name] = unknownMark + name + unknownMark
		}
	}
	return Steps(&sample, args, site)
}

// IsUnknown reports whether a value of a sample's step holds a stand-in.
func IsUnknown(value any) bool { return strings.Contains(fmt.Sprint(value), unknownMark) }

// Unknowns returns the parameters that have stand-ins in a sample's step.
func Unknowns(step Step) []string {
	var names []string
	for i, part := range strings.Split(fmt.Sprint(step.Args, step.Aim), unknownMark) {
		if i%2 == 1 && !slices.Contains(names, part) {
			names = append(names, part)
		}
	}
	return names
}
