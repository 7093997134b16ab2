package bridge

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
)

// client is the official TypeScript SDK, in a process of its own.
type client struct {
	t            testing.TB
	commands     *json.Encoder
	instructions string

	mu       sync.Mutex
	lastID   int
	answers  map[int]answer
	changes  int
	progress []string
}

type answer struct {
	ID       int
	Result   json.RawMessage
	Error    string
	Changed  bool
	Progress string
}

// connect starts a client from one server's entry in a configuration file.
func connect(t testing.TB, server browser.Args) *client {
	t.Helper()
	node := exec.Command("node", "client.mjs")
	stdin, _ := node.StdinPipe()
	stdout, _ := node.StdoutPipe()
	node.Stderr = t.Output()
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stdin.Close()
		node.Wait()
	})
	c := &client{t: t, commands: json.NewEncoder(stdin), answers: map[int]answer{}}
	go func() {
		for lines := json.NewDecoder(stdout); ; {
			var line answer
			if lines.Decode(&line) != nil {
				return
			}
			c.mu.Lock()
			switch {
			case line.Changed:
				c.changes++
			case line.Progress != "":
				c.progress = append(c.progress, line.Progress)
			default:
				c.answers[line.ID] = line
			}
			c.mu.Unlock()
		}
	}()
	var greeting struct{ Instructions string }
	c.send("connect", server).decode(&greeting)
	c.instructions = greeting.Instructions
	return c
}

type pending struct {
	*client
	id int
}

func (c *client) send(command string, params browser.Args) pending {
	c.lastID++
	c.commands.Encode(browser.Args{"id": c.lastID, "command": command, "params": params})
	return pending{c, c.lastID}
}

func (p pending) answer() (answer, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	line, done := p.answers[p.id]
	return line, done
}

func (p pending) done() bool {
	_, done := p.answer()
	return done
}

// failure waits for the answer, and returns the SDK's error or "".
func (p pending) failure() string {
	p.t.Helper()
	await.Until(p.t, "the client's answer", p.done)
	line, _ := p.answer()
	return line.Error
}

func (p pending) decode(out any) {
	p.t.Helper()
	if failure := p.failure(); failure != "" {
		p.t.Fatal(failure)
	}
	line, _ := p.answer()
	if err := json.Unmarshal(line.Result, out); err != nil {
		p.t.Fatal(err)
	}
}

func (p pending) result() (result browser.Result) {
	p.t.Helper()
	var reply struct {
		Content []struct{ Text string }
		IsError bool
	}
	p.decode(&reply)
	if err := json.Unmarshal([]byte(reply.Content[0].Text), &result); err != nil || reply.IsError != (result["isError"] == true) {
		p.t.Fatalf("malformed reply %+v: %v", reply, err)
	}
	return result
}

// expect fails the test unless the result has this status and holds each part.
func (p pending) expect(status string, parts ...string) browser.Result {
	p.t.Helper()
	result := p.result()
	if result.Status() != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(result.JSON(), part) }) {
		p.t.Fatalf("want %s with %q, got %s", status, parts, result.JSON())
	}
	return result
}

func (p pending) cancel() { p.send("cancel", browser.Args{"id": p.id}) }

func (c *client) call(name string, args browser.Args) pending {
	if args == nil {
		args = browser.Args{}
	}
	return c.send("call", browser.Args{"name": name, "arguments": args})
}

// activate clicks the best match for the words.
func (c *client) activate(words string) pending {
	c.t.Helper()
	found := c.call("find_on_page", browser.Args{"query": words, "kind": "action"}).expect("ok", `"ref"`)
	return c.call("activate_target", browser.Args{"ref": found.List("results")[0].String("ref")})
}

func (c *client) tools() []browser.Tool {
	c.t.Helper()
	var list struct{ Tools []browser.Tool }
	c.send("list", nil).decode(&list)
	return list.Tools
}

func (c *client) hasTool(name string) bool {
	return slices.ContainsFunc(c.tools(), func(tool browser.Tool) bool { return tool.Name == name })
}

// awaitTool lists the tools after each notification, and only then, until one has this name.
func (c *client) awaitTool(name string) {
	c.t.Helper()
	seen := 0
	await.Until(c.t, "a notification of "+name, func() bool {
		c.mu.Lock()
		before := seen
		seen = c.changes
		c.mu.Unlock()
		return seen > before && c.hasTool(name)
	})
}

func (c *client) awaitProgress(words string) {
	c.t.Helper()
	await.Until(c.t, "progress that says "+words, func() bool { return c.tookProgress(words) })
}

// tookProgress reports whether the words have come since it was last asked.
func (c *client) tookProgress(words string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	told := strings.Join(c.progress, "\n")
	c.progress = nil
	return strings.Contains(told, words)
}
