// Package tasktools_test runs task tools, and records them, in a real browser.
package tasktools_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy"
	bridge "webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestMain(m *testing.M) { browser.Main(m) }

type args = browser.Args

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in %s", part, got)
		}
	}
}

// wantWrites compares what the site was sent, each as its path and body.
func wantWrites(t *testing.T, site *front.Site, want ...string) {
	t.Helper()
	var got []string
	for _, write := range site.Writes() {
		got = append(got, write.URL.Path+" "+write.Form.Encode())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the site was sent %q, want %q", got, want)
	}
}

func withMCP(t *testing.T) front.Option {
	// On a busy machine, a real application's page may be slow to report.
	timeouts := relay.DefaultTimeouts
	timeouts.Absence, timeouts.Pickup = 40*time.Second, time.Minute
	hub := bridge.NewHub(bridge.Options{Timeouts: timeouts})
	t.Cleanup(func() { hub.Close() })
	return front.Config(func(config *proxy.Config) { config.MCP = hub })
}

// agent is an MCP client whose person approves whatever is asked.
type agent struct {
	t       *testing.T
	tab     *browser.Tab
	session *mcp.ClientSession
	home    string
}

func pair(t *testing.T, tab *browser.Tab, site *front.Site, start string) agent {
	t.Helper()
	server := tab.Pair(site.URL)
	tab.Goto(site.URL + start)
	transport := &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: server}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return agent{t, tab, session, site.URL + start}
}

// call returns a tool's result as JSON, and what the person was asked.
func (a agent) call(name string, input args) (result string, questions []string) {
	a.t.Helper()
	answered := make(chan string, 1)
	go func() {
		reply, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: input})
		if err != nil {
			answered <- err.Error()
			return
		}
		answered <- reply.Content[0].(*mcp.TextContent).Text
	}()
	a.tab.WaitUntil("the result of "+name, func() bool {
		if a.tab.HasPanel() {
			if text := a.tab.Panel().Text(); a.tab.TryAnswer("Approve") {
				questions = append(questions, strings.Join(strings.Fields(text), " "))
			}
		}
		return len(answered) > 0
	})
	result = <-answered
	// A client that is told to wait is still in its one call.
	if strings.Contains(result, `"status":"pending"`) {
		later, more := a.call("get_call_result", nil)
		return later, append(questions, more...)
	}
	return result, questions
}

// do fails the test unless the call ends with this status after so many questions.
func (a agent) do(name string, input args, status string, questions int) string {
	a.t.Helper()
	result, asked := a.call(name, input)
	if !strings.HasPrefix(result, fmt.Sprintf(`{"status":%q`, status)) || len(asked) != questions {
		a.t.Errorf("%s(%v): want %s and %d questions, got %q and %s", name, input, status, questions, asked, result)
	}
	return result
}

// outcome waits for a task that was called in the page to end, and returns its last_action.
func outcome(tab *browser.Tab, name string) (last browser.Result) {
	tab.WaitUntil("the outcome of "+name, func() bool {
		var context browser.Result
		err := tab.TryEval(`AgentReady.executeTool('get_page_context')`, &context)
		last = context.Object("last_action")
		return err == nil && last.String("tool") == name && last.Status() != "navigating"
	})
	return last
}
