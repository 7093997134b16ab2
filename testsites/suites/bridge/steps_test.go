package bridge

import (
	"testing"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/browser"
)

func TestStepsGoOnAcrossPages(t *testing.T) {
	t.Parallel()
	site, tab, agent := paired(t, mcp.Options{}, "/")
	step := func(tool string, args browser.Args) browser.Args { return browser.Args{"tool": tool, "args": args} }
	run := func(steps ...browser.Args) pending { return agent.call("run_steps", browser.Args{"steps": steps}) }
	newNote, home := step("activate_target", browser.Args{"ref": "New note"}), step("open_page", browser.Args{"url": "/"})
	send := func(text string) browser.Args {
		return step("send_note", browser.Args{"text": text, "submit": "Send"})
	}

	agent.call("activate_target", browser.Args{"ref": "Compose"}).expect("invalid", `"view":`, "[New note](")

	twice := run(newNote, send("first"), home, newNote)
	tab.Panel().Approve()
	if result := twice.expect("done", `"sent":true`, `"title":"New note"`, "[button: Send]("); len(result.List("steps")) != 4 {
		t.Errorf("not four steps: %s", result.JSON())
	}

	declined := run(send("second"), home)
	tab.Panel().Decline()
	declined.expect("declined", "Stopped at step 1 of 2")

	broken := run(step("open_page", browser.Args{"url": "/new-broken"}), send("third"), home)
	tab.Panel().Approve()
	broken.expect("unknown", "Stopped at step 2 of 3", "500")
	wantWrites(t, site, "first", "third")
}
