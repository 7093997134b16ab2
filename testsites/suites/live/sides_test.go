//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy"
	bridge "webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/harness/npm"
	"webmcpd/testsites/sites/realapp"
)

// side is an MCP server whose browser shows the task's first page.
type side struct {
	session *mcp.ClientSession
	// eval runs a script in the page, outside the count.
	eval func(expression string) string
	// tab is where the person is asked. Playwright MCP has none.
	tab *browser.Tab
}

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "live"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

// throughWebmcpd pairs a tab and opens start in it. app is nil if there is nothing to log in to.
func throughWebmcpd(t *testing.T, app *realapp.App, start *url.URL) side {
	hub := bridge.NewHub(bridge.Options{})
	t.Cleanup(func() { hub.Close() })
	options := []front.Option{front.Config(func(config *proxy.Config) { config.MCP = hub })}
	if *withPresets && app != nil {
		options = append(options, front.Policy("presets: ["+string(app.Kind)+"]"))
	}
	origin := start.Scheme + "://" + start.Host
	site := front.URL(t, origin, options...)
	tab := browser.Open(t, browser.Fallback)
	tab.Viewport(1280, 900)
	if app != nil {
		app.Login(tab, site.URL)
	}
	server := tab.Pair(site.URL)
	tab.Goto(site.URL + strings.TrimPrefix(start.String(), origin))
	if app != nil {
		tab.WaitFor("document.querySelector(" + browser.Quote(app.LoginForm().LoggedIn) + ")")
	}
	tab.WaitForShadowText("webmcpd-notices", "attached to this tab")
	client := &http.Client{Transport: server}
	eval := func(expression string) (value string) {
		tab.Eval("(async () => String(await ("+expression+")))()", &value)
		return value
	}
	return side{connect(t, &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client}), eval, tab}
}

// throughPlaywright starts Playwright MCP with its default settings.
func throughPlaywright(t *testing.T, app *realapp.App, start *url.URL) side {
	chromium, err := browser.Executable()
	if err != nil {
		t.Fatal(err)
	}
	config, _ := json.Marshal(browser.Args{"browser": browser.Args{
		"launchOptions":  browser.Args{"args": browser.Flags(browser.Fallback)},
		"contextOptions": browser.Args{"httpCredentials": browser.Args{"username": realapp.User, "password": realapp.Password}},
	}})
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "config.json"), config, 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("node", npm.Path(t, "@playwright/mcp/cli.js"), "--headless", "--isolated", "--no-sandbox",
		"--browser", "chromium", "--executable-path", chromium, "--viewport-size", "1280x900",
		"--timeout-action", "30000", "--config", "config.json")
	command.Dir = dir
	session := connect(t, &mcp.CommandTransport{Command: command})
	run := func(code string) string {
		arguments := browser.Args{"code": "async (page) => { page.setDefaultTimeout(60000); " + code + " }"}
		reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_run_code_unsafe", Arguments: arguments})
		if err != nil || reply.IsError {
			t.Fatalf("%s: %v %s", code, err, textOf(reply))
		}
		return textOf(reply)
	}
	if app != nil && app.LoginForm().User != "" {
		form := app.LoginForm()
		run(fmt.Sprintf(`await page.goto(%q);
			await page.waitForSelector(%q);
			await page.$eval(%[2]q, (field) => { field.value = %[3]q; });
			await page.$eval(%[4]q, (field) => { field.value = %[5]q; });
			await page.press(%[4]q, 'Enter');
			await page.waitForSelector(%[6]q, { state: 'attached' });`,
			app.URL+form.Path, form.User, realapp.User, form.Password, realapp.Password, form.LoggedIn))
	}
	run(fmt.Sprintf("await page.goto(%q);", start))
	if app != nil {
		run(fmt.Sprintf("await page.waitForSelector(%q, { state: 'attached' });", app.LoginForm().LoggedIn))
	}
	eval := func(expression string) (value string) {
		reply := run("return String(await page.evaluate(" + browser.Quote(expression) + "));")
		_, encoded, _ := strings.Cut(reply, "### Result\n")
		json.NewDecoder(strings.NewReader(encoded)).Decode(&value)
		return value
	}
	return side{session: session, eval: eval}
}

func textOf(reply *mcp.CallToolResult) string {
	var text strings.Builder
	if reply == nil {
		return ""
	}
	for _, content := range reply.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}
