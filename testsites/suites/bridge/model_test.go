//go:build mcpclients

package bridge

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"webmcpd/testsites/harness/browser"
)

// A step is a call of a tool. The argument "ref" is filled in from the latest search.
type step struct {
	tool string
	args browser.Args
}

// model follows a script, in the APIs of Anthropic, OpenAI and Google.
type model struct {
	mu     sync.Mutex
	script []step
	// transcript is the latest request that offered the site's tools.
	transcript string
}

const lastWords = "The task is finished."

var foundRef = regexp.MustCompile(`(?s).*results\\*":.*?ref\\*":\\*"(\w+)`)

// next returns the next step, or nil if the model is only to speak.
func (m *model) next(request string) *step {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !strings.Contains(request, "find_on_page") {
		return nil
	}
	m.transcript = request
	if len(m.script) == 0 {
		return nil
	}
	next := m.script[0]
	m.script = m.script[1:]
	if _, wanted := next.args["ref"]; wanted && foundRef.MatchString(request) {
		next.args["ref"] = foundRef.FindStringSubmatch(request)[1]
	}
	return &next
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var events []browser.Args
	switch id := fmt.Sprint("call_", len(body)); {
	case r.URL.Path == "/v1/messages":
		events = anthropicEvents(id, m.next(string(body)))
	case r.URL.Path == "/v1/responses":
		events = openAIEvents(id, m.next(string(body)))
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		events = googleEvents(m.next(string(body)))
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", jsonOf(event))
	}
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func anthropicEvents(id string, next *step) []browser.Args {
	type o = browser.Args
	block, delta := o{"type": "text", "text": ""}, o{"type": "text_delta", "text": lastWords}
	reason := "end_turn"
	if next != nil {
		block = o{"type": "tool_use", "id": id, "name": "mcp__site__" + next.tool, "input": o{}}
		delta = o{"type": "input_json_delta", "partial_json": jsonOf(next.args)}
		reason = "tool_use"
	}
	usage := o{"input_tokens": 1, "output_tokens": 1}
	return []o{
		{"type": "message_start", "message": o{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []o{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": o{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIEvents(id string, next *step) []browser.Args {
	type o = browser.Args
	item := o{"type": "message", "role": "assistant", "content": []o{{"type": "output_text", "text": lastWords}}}
	if next != nil {
		item = o{"type": "function_call", "call_id": id, "namespace": "mcp__site", "name": next.tool, "arguments": jsonOf(next.args)}
	}
	return []o{
		{"type": "response.created", "response": o{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": o{"id": id}},
	}
}

func googleEvents(next *step) []browser.Args {
	type o = browser.Args
	part := o{"text": lastWords}
	if next != nil {
		part = o{"functionCall": o{"name": "mcp_site_" + next.tool, "args": next.args}}
	}
	return []o{{"candidates": []o{{"content": o{"role": "model", "parts": []o{part}}, "finishReason": "STOP"}}}}
}
