package browser

import (
	"encoding/json"
	"net/http"
)

// MCPServer is a server's entry in an MCP client's configuration.
type MCPServer struct {
	URL     string
	Headers map[string]string
}

// RoundTrip sends a request with the entry's headers, as a client would.
func (s MCPServer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range s.Headers {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// Pair does what a person does on the connect page, and returns the entry that it shows.
func (tab *Tab) Pair(origin string) MCPServer {
	tab.t.Helper()
	tab.Goto(origin + "/_webmcpd/connect")
	tab.Click("#connect")
	tab.WaitFor(`!document.getElementById('after').hidden`)
	var configuration struct{ MCPServers map[string]MCPServer }
	err := json.Unmarshal([]byte(tab.Text("#configuration")), &configuration)
	tab.check("reading the configuration", err)
	return configuration.MCPServers["site"]
}
