package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPageWithHundredsOfUnclosedTagsIsRead(t *testing.T) {
	for _, tag := range []string{"<font size=2>", "<div>", "<b><span>"} {
		address := site(t, http.StatusOK, "<!doctype html><title>Old</title>"+strings.Repeat(tag+"A line of text<br>", 600)+
			`<form method=post toolname=sign><label>Name <input name=who></label><button>Sign</button></form><p>The end`)
		for _, command := range []string{"tools", "scan"} {
			if out, err := run(t, "", command, address); err != nil || !strings.Contains(out, "who") {
				t.Errorf("%s with %s: %v %.300s", command, tag, err, out)
			}
		}
		request, _ := http.NewRequest(http.MethodGet, start(t, "serve", "--upstream", address), nil)
		request.Header.Set("Accept", "text/markdown")
		res, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(res.Body)
		res.Body.Close()
		if strings.Count(string(text), "A line of text") != 600 || !strings.Contains(string(text), "The end") || strings.Contains(string(text), "<br>") {
			t.Errorf("Markdown with %s: %d %.300s", tag, res.StatusCode, text)
		}
	}
}

func TestAScanWithADeadCookieFails(t *testing.T) {
	out, err := run(t, "", "scan", site(t, http.StatusOK, `<title>Wiki</title><a href="/?do=login">Log In</a>`), "--cookie", "session=old")
	if err == nil || !strings.Contains(err.Error(), "expired") || !strings.Contains(out, "was not logged in") || strings.Contains(out, ", logged in") {
		t.Errorf("%v\n%s", err, out)
	}
}

const ticketForm = `<h1>New ticket</h1><form method=post action=/tickets><label>Title <input name=title required></label>
<label>Priority <select name=priority><option>Low<option>High</select></label><label><input type=checkbox name=urgent> Urgent</label><button>Create</button></form>`

// helpDesk serves pages that a test may replace. It fails the test on any write.
func helpDesk(t *testing.T) (string, map[string]string) {
	const menu = `<!doctype html><title>Desk</title><nav><a href=/tickets/new>New ticket</a> <a href=/tickets>Tickets</a> <a href=/login>Account</a></nav>`
	const comment = `<form method=post action=/comment><input type=hidden name=on value=ID><label>Comment <textarea name=text></textarea></label><button>Post</button></form>`
	pages := map[string]string{
		"/": "<h1>Desk</h1>", "/tickets/new": ticketForm,
		"/tickets": `<table><tr><th>Ticket<th><tr><td><a href=/t/lamp>Lamp</a><td><a href=/tickets/1/delete>Delete</a>
			<tr><td><a href=/t/fan>Fan</a><td><a href=/tickets/2/delete>Delete</a></table><button type=button onclick="more()">More</button>`,
		"/t/lamp": strings.Replace(comment, "ID", "lamp", 1), "/t/fan": strings.Replace(comment, "ID", "fan", 1),
		"/login": `<form method=post><input name=user><input type=password name=pass><button>Log in</button></form>`,
		"/staff": ticketForm,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet || strings.Contains(r.URL.Path, "delete"):
			t.Errorf("the site received %s %s", r.Method, r.URL)
		case r.URL.Path == "/staff" && r.Header.Get("Cookie") != "session=live":
			http.Redirect(w, r, "/login", http.StatusFound)
		case pages[r.URL.Path] == "":
			http.NotFound(w, r)
		default:
			io.WriteString(w, menu+pages[r.URL.Path])
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, pages
}

func TestAPacksTaskIsCheckedUntilTheSiteChanges(t *testing.T) {
	desk, pages := helpDesk(t)
	dir := t.TempDir()
	if _, err := run(t, "", "scan", desk, "--rate", "0", "--pack", dir); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "policy.yaml")
	written, _ := os.ReadFile(file)
	if text := string(written); strings.Count(text, "steps:") != 1 || !strings.Contains(text, `enum: ["Low", "High"]`) || !strings.Contains(text, "type: boolean") {
		t.Fatalf("the policy is\n%s", text)
	}
	if out, err := run(t, "", "check", "--policy", file, desk); err != nil || !strings.Contains(out, "finds its way to step 2 of 2") {
		t.Errorf("%v\n%s", err, out)
	}
	for want, changed := range map[string]string{
		"step 1 of 2":        "",
		"exactly those":      strings.Replace(ticketForm, "<button>Create", "<button>File it", 1),
		"no such field":      strings.Replace(ticketForm, "Title <input name=title", "Subject <input name=subject", 1),
		"priority":           strings.Replace(ticketForm, "Low", "Minor", 1),
		`requires "Project"`: strings.Replace(ticketForm, "<button>", "<label>Project <input name=project required></label><button>", 1),
	} {
		pages["/tickets/new"] = changed
		out, err := run(t, "", "check", "--policy", file, desk)
		if _, finding, _ := strings.Cut(out, "It stops at step"); err == nil || !strings.Contains("step"+finding, want) {
			t.Errorf("want %s: %v\n%s", want, err, out)
		}
	}
}

func TestCheckSaysHowFarEachTaskGets(t *testing.T) {
	desk, _ := helpDesk(t)
	const staff = `steps: [open_page: /staff, submit_form: {ref: Create, values: {Title: A}}]`
	const comment = `params: {id: {}}, steps: [open_page: "/t/{id}", submit_form: {ref: Post, values: {Comment: A}}]`
	for _, c := range []struct {
		task, flags, want string
		fails             bool
	}{
		{task: staff, want: "asks for a login", fails: true},
		{task: staff, flags: "--cookie session=live", want: "finds its way to step 2"},
		{task: comment, want: "add --value id="},
		{task: comment, flags: "--value id=fan", want: "finds its way to step 2"},
		{task: `params: {name: {}}, steps: [open_page: /tickets, activate_target: "Delete {name}"]`, want: "finds its way to step 2"},
		{task: `params: {name: {}}, steps: [open_page: /tickets, activate_target: "Archive {name}"]`, want: "No row", fails: true},
		{task: `steps: [open_page: /tickets/1/delete, get_page_context]`, want: "finds its way to step 1"},
		{task: `steps: [activate_target: Tickets, activate_target: More, read_target: Fan]`, want: "step 2 of 3 (activate_target “More”). To go on, add --browser"},
		{task: `steps: [activate_target: Tickets, read_target: Fan]`, want: "through all its steps"},
	} {
		args := []string{"check", "--policy", writeFile(t, "tools: [{name: job, "+c.task+"}]"), desk}
		if out, err := run(t, "", append(args, strings.Fields(c.flags)...)...); (err != nil) != c.fails || !strings.Contains(out, c.want) {
			t.Errorf("%s %s: %v\n%s", c.task, c.flags, err, out)
		}
	}
}

func TestWithoutABrowserAScanSaysWhatItNeeds(t *testing.T) {
	shell := site(t, http.StatusOK, `<title>App</title><header><a href=/>Home</a></header><div id=root>Loading…</div><script src=/app.js></script>`)
	if out, err := run(t, "", "scan", shell); err != nil || !strings.Contains(out, "with --browser") {
		t.Errorf("%v\n%s", err, out)
	}
	if _, err := run(t, "", "scan", shell, "--browser", "--chromium", filepath.Join(t.TempDir(), "none")); err == nil || !strings.Contains(err.Error(), "apt install chromium") {
		t.Error(err)
	}
}

func TestScanTakesTheRulesOfTheSiteAtItsAddress(t *testing.T) {
	address := site(t, http.StatusOK, `<title>Notes</title><form id=note method=post><label>Text <input name=text></label><button>Save</button></form>`)
	entry := func(host, upstream, tool string) string {
		return "\n  - {host: " + host + ", upstream: '" + upstream + "', tools: [{name: " + tool + ", description: Saves a note., match: {selector: '#note'}}]}"
	}
	other := entry("a.test", "http://a.internal", "other_tool")
	sites := writeFile(t, "sites:"+other+entry("b.test", address, "own_tool"))
	out, err := run(t, "", "scan", address, "--policy", sites, "--format", "json", "--rate", "0")
	if err != nil || !strings.Contains(out, "own_tool") || strings.Contains(out, "other_tool") {
		t.Errorf("%v\n%.2000s", err, out)
	}
	for target, want := range map[string]string{address: "none of the sites", t.TempDir(): "no address to choose by"} {
		_, err := run(t, "", "scan", target, "--policy", writeFile(t, "sites:"+other))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", target, err)
		}
	}
}
