package mcp_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/testsites/harness/front"
)

var saved = json.RawMessage(`{"status":"done","messages":["Saved"]}`)

func TestASlowDecisionIsPendingAndNoRepeatWritesAgain(t *testing.T) {
	timeouts := relay.DefaultTimeouts
	timeouts.Answer, timeouts.Poll = time.Nanosecond, time.Hour
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{Timeouts: timeouts}))
	tab := pair(t, site.URL)
	tab.send("poll", object{})
	session := connect(t, site.URL, tab.Token, nil)
	expect(t, session, "get_call_result", nil, "invalid")
	var pending struct{ Call string }
	json.Unmarshal([]byte(expect(t, session, "save", object{"a": 1, "b": 2}, "pending", "get_call_result")), &pending)
	job := tab.send("poll", object{"ready": true}).Jobs[0]
	tab.send("report", object{"jobs": []object{{"id": job.ID, "waiting": true}}})

	expect(t, session, "get_call_result", object{"call": pending.Call}, "pending", "not yet approved")
	reordered, _ := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "save", Arguments: json.RawMessage(`{"b": 2, "a": 1}`)})
	if text := reordered.Content[0].(*sdk.TextContent).Text; !strings.Contains(text, pending.Call) {
		t.Errorf("a repeat became another call: %s", text)
	}
	tab.send("report", object{"jobs": []object{{"id": job.ID, "result": saved}}})
	expect(t, session, "save", object{"a": 1, "b": 2}, "done", "Saved")
	expect(t, session, "get_call_result", nil, "done", "Saved")

	// Now that the client knows the outcome, the same call is a new wish.
	expect(t, session, "save", object{"a": 1, "b": 2}, "pending")
	if jobs := tab.send("poll", object{"ready": true, "seen": []string{job.ID}}).Jobs; len(jobs) != 1 {
		t.Errorf("the page was given %+v", jobs)
	}
}

func TestAnApprovalJustBeforeTheClientGivesUpIsNotLost(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	tab := pair(t, site.URL)
	tab.send("poll", object{})
	asking := openStream(t, site.URL, tab.Token, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"save"}}`, "Mcp-Protocol-Version", "2025-11-25")
	job := tab.send("poll", object{"ready": true}).Jobs[0]
	tab.send("report", object{"jobs": []object{{"id": job.ID, "waiting": true}}})
	post(t, site.URL+mcp.EndpointPath, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, "Authorization", tab.Token)
	tab.send("report", object{"jobs": []object{{"id": job.ID, "result": saved}}})
	for asking.Scan() {
	}
	expect(t, connect(t, site.URL, tab.Token, nil), "save", nil, "done", "Saved")
}

func TestAShutdownAnswersAWaitingCallAtOnce(t *testing.T) {
	timeouts := relay.DefaultTimeouts
	timeouts.Answer = time.Hour
	hub := mcp.NewHub(mcp.Options{Timeouts: timeouts})
	defer hub.Close()
	site := front.Serve(t, http.NotFoundHandler(), front.Config(func(config *proxy.Config) { config.MCP = hub }))
	tab := pair(t, site.URL)
	tab.send("poll", object{})
	session, answered := connect(t, site.URL, tab.Token, nil), make(chan string)
	go func() { answered <- expect(t, session, "save", nil, "pending") }()
	tab.send("poll", object{"ready": true})
	hub.Drain()
	<-answered
}

// openStream returns the lines of an answer. Without a message it is a GET.
func openStream(t *testing.T, origin, token, message string, headers ...string) *bufio.Scanner {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, origin+mcp.EndpointPath, strings.NewReader(message))
	if message == "" {
		request.Method = http.MethodGet
	}
	headers = append(headers, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	res, err := bearer(token).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { res.Body.Close() })
	if kind := res.Header.Get("Content-Type"); kind != "text/event-stream" {
		t.Fatalf("got %d, of type %q", res.StatusCode, kind)
	}
	if caching := res.Header.Get("Cache-Control"); res.Request.Method == http.MethodGet && !strings.Contains(caching, "no-store") {
		t.Errorf("a stream that may carry results has Cache-Control: %s", caching)
	}
	return bufio.NewScanner(res.Body)
}

func TestEveryStreamHasAHeartbeat(t *testing.T) {
	t.Parallel()
	timeouts := relay.DefaultTimeouts
	timeouts.Heartbeat = 500 * time.Millisecond
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{Timeouts: timeouts}), front.Policy("public: [/]"))
	tab := pair(t, site.URL)
	tab.send("poll", object{})
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"tests","version":"1"}}`
	const listen = `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + meta + `}}`
	for name, lines := range map[string]*bufio.Scanner{
		"GET":              openStream(t, site.URL, tab.Token, ""),
		"listen":           openStream(t, site.URL, tab.Token, listen, "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "subscriptions/listen"),
		"anonymous listen": openStream(t, site.URL, "", listen, "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "subscriptions/listen"),
		"old call":         openStream(t, site.URL, tab.Token, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a"}}`),
		"new call": openStream(t, site.URL, tab.Token, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"b",`+meta+`}}`,
			"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", "b"),
	} {
		for lines.Scan() && lines.Text() != ":" {
		}
		if lines.Text() != ":" {
			t.Errorf("%s ended without a heartbeat", name)
		}
	}
}

func TestTheServerAndItsToolsHaveTitlesAndTrueHints(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	session := connect(t, site.URL, pair(t, site.URL).Token, nil)
	if title := session.InitializeResult().ServerInfo.Title; "http://"+title != site.URL {
		t.Errorf("the server's title is %q", title)
	}
	list, _ := session.ListTools(t.Context(), nil)
	hints := map[string][2]bool{}
	for _, tool := range list.Tools {
		hints[tool.Name] = [2]bool{tool.Annotations.ReadOnlyHint, *tool.Annotations.DestructiveHint}
		if tool.Title == "" || tool.InputSchema.(object)["properties"] == nil {
			t.Errorf("%s has no title or no properties", tool.Name)
		}
	}
	for name, want := range map[string][2]bool{"read_target": {true, false}, "submit_form": {false, true}, "set_display": {false, false}} {
		if got, listed := hints[name]; !listed || got != want {
			t.Errorf("%s: read-only and destructive are %v", name, got)
		}
	}
}
