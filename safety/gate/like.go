package gate

import (
	"slices"
	"strings"

	"webmcpd/safety/secrets"
)

// A Like is a kind of request that a person may allow once and for all.
type Like struct {
	Method string
	// Path has * for each id.
	Path string
	// Names are its commands, and Keys the names of its other parameters.
	Names, Keys []string
	// IsWhole is set if the body may be the page's whole state, so that only the control tells what changed.
	IsWhole bool
	// Edited names what differs in such a body and how, where that is known.
	Edited []string
}

// LikeOf describes the requests that are like this one. It reports false for one that has a stake, or cannot be told from others.
func LikeOf(a Action) (Like, bool) {
	if a.Kind != Request || a.Sent.Channel == PageLoad || StakeOf(a) != "" {
		return Like{}, false
	}
	operations := readOperations(a)
	op := operations[0]
	isOpaque := a.Sent.isMessage() && len(op.names) == 0
	if len(operations) > 1 || isOpaque || a.Sent.Partial {
		return Like{}, false
	}
	like := Like{Method: a.Method, Path: PathPattern(a.Destination.Path), Names: op.names}
	like.IsWhole = op.isNested && len(op.names) == 0
	for _, p := range op.parameters {
		like.Keys = append(like.Keys, p.key)
	}
	for _, edit := range a.Sent.Edits {
		name := strings.Join(edit.Keys, ".")
		if edit.Kind != "" {
			name += " (" + string(edit.Kind) + ")"
		}
		like.Edited = append(like.Edited, name)
	}
	slices.Sort(like.Keys)
	slices.Sort(like.Edited)
	like.Keys, like.Edited = slices.Compact(like.Keys), slices.Compact(like.Edited)
	like.IsWhole = like.IsWhole && like.Edited == nil
	return like, true
}

// PathPattern returns a path with * for each id.
func PathPattern(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if secrets.IsID(segment) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// IsCommand reports whether a parameter of this name says what the server is to do.
func IsCommand(key string) bool { return classOfKey(key) == commandKey || key == "operationName" }
