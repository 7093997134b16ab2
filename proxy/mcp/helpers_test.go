package mcp_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/testsites/harness/front"
)

type object = map[string]any

func newHub(t *testing.T, options mcp.Options) front.Option {
	hub := mcp.NewHub(options)
	t.Cleanup(func() { hub.Close() })
	return front.Config(func(config *proxy.Config) { config.MCP = hub })
}

// post sends a body with headers given as name, value, name, value.
func post(t *testing.T, address, body string, headers ...string) (int, string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	res, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	text, _ := io.ReadAll(res.Body)
	return res.StatusCode, string(text)
}

// page speaks for a paired tab's script.
type page struct {
	relay.Credentials
	t      *testing.T
	origin string
}

func pair(t *testing.T, origin string) page {
	t.Helper()
	p := page{t: t, origin: origin}
	if _, body := post(t, origin+"/_webmcpd/pair", "{}", "Webmcpd-Tab", "none"); json.Unmarshal([]byte(body), &p.Credentials) != nil {
		t.Fatalf("pairing failed: %s", body)
	}
	return p
}

func (p page) send(path string, message object) (work relay.Work) {
	p.t.Helper()
	message["tab"], message["page"] = "tab", 1
	text, _ := json.Marshal(message)
	if _, body := post(p.t, p.origin+"/_webmcpd/"+path, string(text), "Webmcpd-Tab", p.Secret); json.Unmarshal([]byte(body), &work) != nil {
		p.t.Fatalf("%s failed: %s", path, body)
	}
	return work
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); b != "" {
		r.Header.Set("Authorization", "Bearer "+string(b))
	}
	return http.DefaultTransport.RoundTrip(r)
}

// connect returns the Go SDK's client, which speaks the newest version of the protocol.
func connect(t *testing.T, origin, token string, options *sdk.ClientOptions) *sdk.ClientSession {
	t.Helper()
	transport := &sdk.StreamableClientTransport{Endpoint: origin + mcp.EndpointPath, HTTPClient: &http.Client{Transport: bearer(token)}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "tests", Version: "1"}, options).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

// expect calls a tool, and fails the test unless its result has this status and holds each part.
func expect(t *testing.T, session *sdk.ClientSession, tool string, args object, status string, parts ...string) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		t.Error(err)
		return ""
	}
	text := result.Content[0].(*sdk.TextContent).Text
	for _, part := range append(parts, `{"status":"`+status+`"`) {
		if !strings.Contains(text, part) {
			t.Errorf("%s %v: want %s in %s", tool, args, part, text)
		}
	}
	return text
}
