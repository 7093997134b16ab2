package gate

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An operation is one thing that a script's request asks for. A batch has several.
type operation struct {
	// names are what the request calls it: a command parameter, an RPC method, a socket's event.
	names []string
	// resource is the last word of the path, unless that is only a general endpoint.
	resource string
	// graphQL is the document, if there is one.
	graphQL string
	// mutations counts the fields at the top of its mutation, which are among the names.
	mutations int
	// isBare is set if the document is the whole body, as a file's text would be.
	isBare     bool
	parameters []parameter
	// inAddress counts the parameters that come from the address. Those of the body follow them.
	inAddress int
	// isMessage is set if it goes over a socket or to a worker, whose address says nothing about it.
	isMessage bool
	// isNested is set for a body that holds more than plain values, as a page's whole state does.
	isNested bool
}

// maxWithAddress is how many operations of a batch get a copy of the address's parameters.
// A batch is judged by its worst operation, so more copies would only cost memory.
const maxWithAddress = 100

var (
	graphQLStart = regexp.MustCompile(`^\s*(#.*\n\s*)*(\{\s*[A-Za-z_.]|(query|mutation|subscription|fragment)\b)`)
	formBody     = regexp.MustCompile(`^[^\s={<]+=\S*$`)
)

// readOperations takes a request apart. It returns at least one operation.
func readOperations(a Action) []operation {
	base := operation{isMessage: a.Sent.isMessage()}
	if !a.Sent.isMessage() {
		base.resource = resourceOf(a.Destination.Path)
		for _, p := range readAddress(a.Destination).parameters {
			base.add(p, true)
		}
		base.inAddress = len(base.parameters)
		// The operations of a batch each append to these.
		base.names, base.parameters = slices.Clip(base.names), slices.Clip(base.parameters)
	}
	text := strings.TrimSpace(strings.TrimRight(a.Sent.Body, "\x1e\x00"))
	if a.Sent.isMessage() {
		// Socket.IO puts the kind of packet, as a number, before the JSON.
		text = strings.TrimLeft(text, digits)
	}
	var body any
	if json.Unmarshal([]byte(text), &body) != nil {
		return []operation{base.withText(text)}
	}
	list, isList := body.([]any)
	if !isList || len(list) == 0 {
		return []operation{base.withJSON(body)}
	}
	if event, payload, isEvent := readEvent(list); isEvent && a.Sent.isMessage() {
		base.names = []string{event}
		return []operation{base.withJSON(payload)}
	}
	var batch []operation
	for i, item := range list {
		if i == maxWithAddress {
			base.parameters, base.inAddress = nil, 0
		}
		batch = append(batch, base.withJSON(item))
	}
	return batch
}

// readEvent reads ["event", payload] and Phoenix's [join, ref, topic, "event", payload].
func readEvent(list []any) (event string, payload any, isEvent bool) {
	const phoenixLength = 5
	at := 0
	if len(list) == phoenixLength {
		at = phoenixLength - 2
	}
	event, isEvent = list[at].(string)
	if at+1 < len(list) {
		payload = list[at+1]
	}
	return event, payload, isEvent
}

func resourceOf(path string) string {
	last, _ := address{segments: readSegments(path)}.lastNamed()
	name := strings.Join(last.words, " ")
	said := readWith(trafficWords(), last.words)
	if said.endsWith(endpoint) || name == "index" || name == "v" {
		return ""
	}
	return name
}

// add takes a parameter as a name if it is a command, and commands count in this place.
func (op *operation) add(p parameter, takesCommands bool) {
	if takesCommands && p.class == commandKey && p.value != "" {
		op.names = append(op.names, p.value)
	} else {
		op.parameters = append(op.parameters, p)
	}
}

func (op operation) withText(text string) operation {
	switch {
	case text == "" || text == "probe":
	case formBody.MatchString(text):
		for _, p := range readParameters(text) {
			op.add(p, true)
		}
	case graphQLStart.MatchString(text):
		op.graphQL, op.isBare = text, true
		op.nameMutations()
	case op.isMessage:
		// As in STOMP, the first line is the command.
		command, _, _ := strings.Cut(text, "\n")
		op.names = append(op.names, command)
	default:
		op.add(parameter{key: "content", value: text}, false)
		op.isNested = true
	}
	return op
}

func (op operation) withJSON(body any) operation {
	object, isObject := body.(map[string]any)
	if !isObject {
		if body != nil {
			op.add(parameter{key: "content", value: jsonText(body)}, false)
		}
		return op
	}
	if payload, ok := object["payload"].(map[string]any); ok && payload["query"] != nil {
		object = payload
	}
	if object["jsonrpc"] != nil {
		op.resource = ""
	}
	// At an address such as /webhooks, "method" and "action" are a record's own fields.
	takesCommands := op.resource == ""
	for _, key := range slices.Sorted(maps.Keys(object)) {
		p := parameter{key, jsonText(object[key]), classOfKey(key)}
		_, isText := object[key].(string)
		switch {
		case key == "query" && graphQLStart.MatchString(p.value):
			op.graphQL = p.value
		case key == "operationName", op.isMessage && slices.Contains([]string{"type", "event", "msg"}, key):
			p.class = commandKey
			op.add(p, takesCommands && isText)
		default:
			op.add(p, takesCommands && isText)
			op.isNested = op.isNested || !isText && strings.ContainsAny(p.value, "{")
		}
	}
	op.nameMutations()
	return op
}

func (op *operation) nameMutations() {
	fields := mutationFields(op.graphQL)
	op.names = append(op.names, fields...)
	op.mutations = len(fields)
}

func jsonText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	text, _ := json.Marshal(value) // it has just been decoded
	return string(text)
}
