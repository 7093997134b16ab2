package mcp_test

import (
	"fmt"
	"net/http"
	"testing"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/front"
)

// A client of the newest protocol has no name, so a cancellation cannot be shown to be its own.
func TestACancellationFromAnUnnamedClientSparesOthersCalls(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	tab := pair(t, site.URL)
	tab.send("poll", object{})
	session, answered := connect(t, site.URL, tab.Token, nil), make(chan string)
	go func() { answered <- expect(t, session, "save", nil, "done") }()
	job := tab.send("poll", object{"ready": true}).Jobs[0]

	for id := range 5 {
		cancellation := fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
		if status, body := post(t, site.URL+mcp.EndpointPath, cancellation, "Authorization", "Bearer "+tab.Token); status != http.StatusAccepted {
			t.Errorf("got %d %s", status, body)
		}
	}
	tab.send("report", object{"jobs": []object{{"id": job.ID, "result": object{"status": "done"}}}})
	<-answered
}
