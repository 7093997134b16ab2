package gate

import (
	"net/http"
	"slices"
	"strings"

	"webmcpd/safety/words"
)

// isHousekeeping reports what a page sends for its own sake: it stays connected, notes what was seen, or remembers its layout.
func isHousekeeping(a Action) bool {
	if a.Method == http.MethodDelete {
		return false
	}
	to := readAddress(a.Destination)
	return all(readOperations(a), func(op operation) bool { return op.isHousekeeping(a.Sent, to) })
}

func (op operation) isHousekeeping(sent Sent, to address) bool {
	isUnnamedDocument := op.graphQL != "" && len(op.names) == 0
	if isUnnamedDocument || op.mutations > 1 {
		return false
	}
	if sent.Channel == Socket && op.isSocketUpkeep() {
		return true
	}
	name := op.resource
	if len(op.names) > 0 {
		name = op.names[len(op.names)-1]
	}
	if slices.ContainsFunc(op.names, func(other string) bool { return readCode(other).has(destroys) }) {
		return false
	}
	// In /settings/user, the last word only says whose they are.
	isOwnSettings := name == "user" && to.mentions(readName("settings"))
	switch {
	case isOnly(name, upkeep):
		// /webhooks/7/ping does something to a record.
		return !to.hasIDInPath() && !graphQLID.MatchString(op.graphQL)
	case isOnly(name, seen, layout), op.marksSeen(name):
		return true
	case isOnly(name, preferences), isOwnSettings:
		return !sent.Carries && (sent.ByDisclosure || op.setsOnlyLayout())
	}
	return false
}

// isOnly reports a name that holds a word of the classes, and otherwise only fillers.
func isOnly(name string, classes ...string) bool {
	said := readWith(trafficWords(), words.Split(name))
	isOther := func(m words.Match) bool { return m.Class != filler && !slices.Contains(classes, m.Class) }
	return said.isAllListed() && said.has(classes...) && !slices.ContainsFunc(said.matches, isOther)
}

// isSocketUpkeep reports a bare packet number, and a message that pings or subscribes.
func (op operation) isSocketUpkeep() bool {
	names := op.names
	if len(names) == 0 {
		// The name may be the only key: {"subscribe": "status"}.
		for _, p := range op.parameters {
			isSignalRPing := p.key == "type" && p.value == "6"
			if !isSignalRPing {
				names = append(names, p.key)
			}
		}
	}
	return op.graphQL == "" && all(names, func(name string) bool { return isOnly(name, upkeep, stream) })
}

// marksSeen reports /messages/7/read, {"read": true} and action=mark&flag=read.
func (op operation) marksSeen(name string) bool {
	isSeen := func(word string) bool {
		return word == "read" || word == "isRead" || word == "is_read" || isOnly(word, seen)
	}
	if name == "mark" || name == "flag" {
		return slices.ContainsFunc(op.parameters, func(p parameter) bool { return isSeen(p.value) })
	}
	setsSeen := func(p parameter) bool { return isSeen(p.key) && p.value != "false" && p.value != "0" }
	isPartOfIt := func(p parameter) bool { return setsSeen(p) || p.class == recordKey }
	saysSeen := isSeen(name) || len(op.names) == 0 && slices.ContainsFunc(op.parameters, setsSeen)
	return saysSeen && all(op.parameters, isPartOfIt)
}

// setsOnlyLayout reports {"sidebar": …} and name=splitter&value=….
func (op operation) setsOnlyLayout() bool {
	isLayout := func(text string) bool { return trafficWords().Has(text, layout, screen) }
	namesLayout := func(p parameter) bool {
		return slices.Contains([]string{"name", "key"}, strings.Trim(p.key, "_")) && isLayout(p.value)
	}
	hasLayoutKey := func(p parameter) bool { return isLayout(p.key) }
	return slices.ContainsFunc(op.parameters, namesLayout) || len(op.parameters) > 0 && all(op.parameters, hasLayoutKey)
}
