//go:build bench

package tasks

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy"
	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

var rounds = flag.Int("rounds", 3, "how often each call is timed")

var interfaces = []string{"page", "tab", "no-tab", "command"}

// The panel's root is closed, and searching a large page for it would slow the page.
const notePanel = `{ const show = HTMLDialogElement.prototype.showModal;
HTMLDialogElement.prototype.showModal = function () { show.call(this); window.askedAt = Date.now() } }`

func TestMain(m *testing.M) { browser.Main(m) }

// timings holds the rounds of each feature, interface and size of one workload.
type timings struct {
	features []string
	rounds   map[cell][]time.Duration
}

type cell struct {
	feature, via string
	size         int
}

func (all *timings) add(at cell, took time.Duration) {
	if !slices.Contains(all.features, at.feature) {
		all.features = append(all.features, at.feature)
	}
	all.rounds[at] = append(all.rounds[at], took)
}

func (all *timings) print(load workload) {
	fmt.Printf("| **%d / %d / %d %s** | | | | |\n", load.sizes[0], load.sizes[1], load.sizes[2], load.name)
	for _, feature := range all.features {
		fmt.Printf("| %s |", feature)
		for _, via := range interfaces {
			var medians []string
			for _, size := range load.sizes {
				if times := slices.Sorted(slices.Values(all.rounds[cell{feature, via, size}])); len(times) > 0 {
					medians = append(medians, fmt.Sprint(times[len(times)/2].Milliseconds()))
				}
			}
			fmt.Printf(" %s |", strings.Join(medians, " / "))
		}
		fmt.Println()
	}
}

// TestTimings prints the table of docs/tasks.md.
func TestTimings(t *testing.T) {
	binary := front.Binary(t)
	fmt.Println("| Milliseconds | In the page | MCP with a tab | MCP without | Command |\n|---|--:|--:|--:|--:|")
	for _, load := range workloads {
		t.Run(load.name, func(t *testing.T) {
			all := &timings{rounds: map[cell][]time.Duration{}}
			defer all.print(load)
			for _, size := range load.sizes {
				for _, via := range interfaces {
					t.Run(fmt.Sprintf("%d/%s", size, via), func(t *testing.T) {
						record := func(feature string, took time.Duration) { all.add(cell{feature, via, size}, took) }
						site := serveWorkload(t, load.page(size))
						if via == "command" {
							timeCommands(t, binary, site, record)
						} else {
							timeCalls(t, newCaller(t, site, via), load.calls, size, record)
						}
					})
				}
			}
		})
	}
}

func serveWorkload(t *testing.T, page string) *front.Site {
	hub := mcp.NewHub(mcp.Options{})
	t.Cleanup(func() { hub.Close() })
	withHub := front.Config(func(config *proxy.Config) { config.MCP = hub })
	return front.Serve(t, front.Pages(map[string]string{"/": page}), front.Policy(timingPolicy), withHub)
}

func timeCommands(t *testing.T, binary string, site *front.Site, record func(string, time.Duration)) {
	for range *rounds {
		for _, command := range []struct {
			feature, shows string
			args           []string
		}{
			{"`tools`", "get_page_context", []string{"tools"}},
			{"`check`", "tools", []string{"check"}},
			{"`scan --pack`", "Overall, of 100", []string{"scan", "--rate=0", "--max-pages=1", "--pack", t.TempDir()}},
		} {
			start := time.Now()
			output, err := exec.Command(binary, append(command.args, site.Upstream)...).CombinedOutput()
			record(command.feature, time.Since(start))
			if err != nil || !strings.Contains(string(output), command.shows) {
				t.Fatalf("%s: %v: %.500s", command.feature, err, output)
			}
		}
	}
}

func timeCalls(t *testing.T, agent caller, calls []timedCall, size int, record func(string, time.Duration)) {
	everyField := "{" + strings.TrimSuffix(repeat(`"Detail @": "text @",`, size), ",") + "}"
	for range *rounds {
		agent.loadPage()
		for _, call := range calls {
			if agent.tab == nil && !slices.Contains([]string{"get_page_context", "find_on_page", "read_target", "list_orders"}, call.tool) {
				continue
			}
			earlier := len(agent.site.Writes())
			input := strings.Replace(numbered(call.input, size), "EVERY", everyField, 1)
			result, took := agent.time(call.tool, input, call.sends != "")
			record(call.feature, took)
			if !strings.Contains(result, numbered(call.shows, size)) {
				t.Errorf("%s gave %.700s", call.feature, result)
			}
			writes := agent.site.Writes()[earlier:]
			wasSent := len(writes) == 1 && strings.Contains(writes[0].Body, numbered(call.sends, size))
			if (call.sends == "" && len(writes) > 0) || (call.sends != "" && !wasSent) {
				t.Errorf("%s sent %v", call.feature, writes)
			}
		}
	}
}

// caller calls tools through one interface. It has a tab, a session, or both.
type caller struct {
	t       *testing.T
	site    *front.Site
	tab     *browser.Tab
	session *sdk.ClientSession
}

func newCaller(t *testing.T, site *front.Site, via string) caller {
	agent := caller{t: t, site: site}
	server := browser.MCPServer{URL: site.URL + mcp.EndpointPath}
	switch via {
	case "page":
		agent.tab = browser.Open(t, browser.Native)
		return agent
	case "tab":
		agent.tab = browser.Open(t, browser.Fallback)
		server = agent.tab.Pair(site.URL)
	}
	transport := &sdk.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: server}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "timing"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	agent.session = session
	return agent
}

func (c caller) loadPage() {
	if c.tab == nil {
		return
	}
	c.tab.Goto(c.site.URL)
	c.tab.Eval(notePanel, nil)
	if c.session != nil {
		c.tab.WaitForShadowText("webmcpd-notices", "attached to this tab")
	}
	c.tab.Eval(`new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))`, nil)
}

// time returns a call's result, and how long that took or, if the call asks, how long the panel took to show.
func (c caller) time(tool, input string, asks bool) (string, time.Duration) {
	start := time.Now()
	answered := make(chan string, 1)
	go func() { answered <- c.call(tool, input) }()
	var askedAt int64
	if asks {
		c.tab.WaitUntil("the panel", func() bool {
			c.tab.Eval("window.askedAt", &askedAt)
			return askedAt >= start.UnixMilli() || len(answered) > 0
		})
	}
	if askedAt < start.UnixMilli() {
		result := <-answered
		return result, time.Since(start)
	}
	c.tab.Panel().Approve()
	return <-answered, time.UnixMilli(askedAt).Sub(start)
}

// call returns a tool's result, or the text of an error.
func (c caller) call(tool, input string) (text string) {
	if c.session == nil {
		err := c.tab.TryEval(fmt.Sprintf(`document.modelContext.getTools().then((tools) =>
			document.modelContext.executeTool(tools.find(({name}) => name === %q), %s))`, tool, input), &text)
		if err != nil {
			return err.Error()
		}
		return text
	}
	result, err := c.session.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(input)})
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*sdk.TextContent).Text
}
