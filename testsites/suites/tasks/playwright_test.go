//go:build bench

package tasks

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/npm"
	"webmcpd/testsites/sites/realapp"
)

// playwright drives Playwright MCP. A plain run reads whole snapshots; a thrifty one searches them.
type playwright struct {
	Record
	t       *testing.T
	session *mcp.ClientSession
	thrifty bool
	// seen is the reply to the latest look, which is where refs must come from.
	seen string
}

func startPlaywright(t *testing.T, thrifty bool) *playwright {
	chromium, err := browser.Executable()
	if err != nil {
		t.Fatal(err)
	}
	config, _ := json.Marshal(args{"browser": args{"launchOptions": args{"args": browser.Flags(browser.Fallback)}}})
	dir := t.TempDir()
	arguments := []string{
		npm.Path(t, "@playwright/mcp/cli.js"), "--headless", "--isolated", "--no-sandbox", "--browser", "chromium", "--executable-path", chromium,
		"--timeout-action", "30000", "--config", writeFile(t, dir, "config.json", config),
	}
	if thrifty {
		arguments = append(arguments, "--snapshot-mode", "none", "--codegen", "none")
	}
	command := exec.Command("node", arguments...)
	command.Dir = dir
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return &playwright{t: t, session: session, thrifty: thrifty}
}

func (p *playwright) definitions() string {
	list, err := p.session.ListTools(p.t.Context(), nil)
	if err != nil {
		p.t.Fatal(err)
	}
	var tools []browser.Result
	for _, tool := range list.Tools {
		tools = append(tools, browser.Result{"name": tool.Name, "description": tool.Description, "inputSchema": tool.InputSchema})
	}
	return listJSON(tools)
}

// setUp makes a call that is not counted.
func (p *playwright) setUp(name string, input args) string {
	p.t.Helper()
	result, err := p.session.CallTool(p.t.Context(), &mcp.CallToolParams{Name: "browser_" + name, Arguments: input})
	if err != nil {
		p.t.Fatal(err)
	}
	var reply strings.Builder
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			reply.WriteString(text.Text)
		}
	}
	if result.IsError {
		p.t.Fatalf("%s(%v): %s", name, input, &reply)
	}
	return reply.String()
}

var logins = map[realapp.Kind][3]string{
	realapp.DokuWiki:  {"/doku.php?do=login", "#dw__login [name=u]", "#dw__login [name=p]"},
	realapp.MediaWiki: {"/index.php?title=Special:UserLogin", "[name=wpName]", "[name=wpPassword]"},
	realapp.WordPress: {"/wp-login.php", "#user_login", "#user_pass"},
	realapp.Adminer:   {"/?db=site", "[name='auth[username]']", "[name='auth[password]']"},
}

func (p *playwright) logIn(app *realapp.App) {
	login := logins[app.Kind]
	p.setUp("navigate", args{"url": app.URL + login[0]})
	p.setUp("run_code_unsafe", args{"code": fmt.Sprintf(`async (page) => {
		await page.$eval(%q, (field) => { field.value = %q; });
		await page.$eval(%q, (field) => { field.value = %q; });
		await Promise.all([page.waitForNavigation(), page.press(%[3]q, 'Enter')]);
	}`, login[1], realapp.User, login[2], realapp.Password)})
}

func (p *playwright) call(name string, input args) string {
	p.t.Helper()
	reply := p.setUp(name, input)
	p.Calls, p.Results = append(p.Calls, name), append(p.Results, reply)
	return reply
}

// look reads the whole page or, if thrifty, what matches the pattern.
func (p *playwright) look(pattern string) {
	p.t.Helper()
	if p.thrifty {
		p.seen = p.call("find", args{"regex": pattern})
	} else {
		p.seen = p.call("snapshot", args{})
	}
}

// ref returns the ref on the first line that matches the last pattern, after matches of the others.
func (p *playwright) ref(patterns ...string) string {
	p.t.Helper()
	rest := p.seen
	patterns[len(patterns)-1] += `[^\n]*?\[ref=(\w+)\]`
	for _, pattern := range patterns {
		at := regexp.MustCompile(pattern).FindStringSubmatchIndex(rest)
		if at == nil {
			p.t.Fatalf("no %s in:\n%s", pattern, p.seen)
		}
		if len(at) > 2 {
			return rest[at[2]:at[3]]
		}
		rest = rest[at[1]:]
	}
	return ""
}

func (p *playwright) click(patterns ...string) {
	p.t.Helper()
	p.call("click", args{"target": p.ref(patterns...)})
}

func (p *playwright) fill(pattern, text string, submit bool) {
	p.t.Helper()
	p.call("type", args{"target": p.ref(pattern), "text": text, "submit": submit})
}

func (p *playwright) choose(pattern, option string) {
	p.t.Helper()
	p.call("select_option", args{"target": p.ref(pattern), "values": []string{option}})
}
