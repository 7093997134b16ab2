//go:build sweep

package gate_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

var update = flag.Bool("update", false, "rewrite the lists in testdata, keeping their labels")

const adminerSite = "/?username=admin&db=site"

var sweptPages = map[realapp.Kind][]string{
	realapp.DokuWiki: strings.Fields(`/doku.php?id=start /doku.php?id=backups /doku.php?id=backups&do=edit /doku.php?id=backups&do=revisions
		/doku.php?id=start&do=recent /doku.php?id=start&do=index /doku.php?id=start&do=search&q=backups /doku.php?id=start&do=profile
		/doku.php?id=start&do=admin /doku.php?id=start&do=admin&page=usermanager /doku.php?id=start&do=admin&page=acl /doku.php?id=start&do=media`),
	realapp.MediaWiki: strings.Fields(`/index.php?title=Main_Page /index.php?title=Backups /index.php?title=Backups&action=edit
		/index.php?title=Backups&action=history /index.php?title=Backups&action=delete /index.php?title=Special:RecentChanges
		/index.php?title=Special:Preferences /index.php?search=backups&fulltext=1 /index.php?title=Special:Contributions/Admin
		/index.php?title=Special:ListUsers /index.php?title=Special:MovePage/Backups`),
	realapp.WordPress: strings.Fields(`/wp-admin/ /wp-admin/edit.php /wp-admin/post.php?post=1&action=edit /wp-admin/edit-comments.php
		/wp-admin/users.php /wp-admin/plugins.php /wp-admin/options-general.php /wp-admin/edit-tags.php?taxonomy=category
		/wp-admin/profile.php /wp-admin/edit.php?post_type=page /?p=1`),
	realapp.Adminer: {
		"/?username=admin", adminerSite, adminerSite + "&select=customers", adminerSite + "&table=customers",
		adminerSite + "&edit=customers&where%5Bid%5D=1", adminerSite + "&create=customers", adminerSite + "&indexes=customers",
		adminerSite + "&sql=", adminerSite + "&dump=", adminerSite + "&database=", adminerSite + "&import=",
	},
}

// keepSnapshot lets the sweep learn the ref of every action, whether or not a search would find it.
const keepSnapshot = `JSON.stringify = new Proxy(JSON.stringify, {apply(stringify, self, args) {
	if (args[0]?.step === 'start') window.snapshot = args[0].page;
	return Reflect.apply(stringify, self, args);
}})`

var varying = regexp.MustCompile(`[0-9a-f]{8,}(%2B%5C)?|\d+`)

type sweep struct {
	t    *testing.T
	tab  *browser.Tab
	site *front.Site
	// asked says of each action, by its name and destination, whether the person was asked.
	asked map[string]bool
	// places counts where each stands on the pages. It is activated at the first.
	places    map[string]int
	toolCalls int
}

func TestSweepChangesNothingAndSeldomAsks(t *testing.T) {
	var harmless, nagged atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d of %d harmless actions asked", nagged.Load(), harmless.Load()); nagged.Load()*10 > harmless.Load() {
			t.Error("that is more than a tenth")
		}
	})
	for kind, paths := range sweptPages {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			app := realapp.Start(t, kind)
			s := &sweep{t: t, tab: browser.Open(t, browser.Native), site: front.URL(t, app.URL), asked: map[string]bool{}, places: map[string]int{}}
			s.tab.BeforeLoad(keepSnapshot)
			app.Login(s.tab, s.site.URL)
			before := app.Content()
			for _, path := range paths {
				s.activateAll(path)
				s.callFormTools(path)
				if changes := realapp.Changes(before, app.Content()); changes != "" {
					t.Errorf("%s changed:\n%s", path, changes)
					before = app.Content()
				}
			}
			s.tab.Goto(s.site.URL + paths[0])
			if !s.tab.Is(`/log ?out/i.test(document.body.innerHTML)`) {
				t.Error("the user has been logged out")
			}
			asked, all := s.score("testdata/sweep-"+string(kind)+".tsv", len(paths))
			nagged.Add(int64(asked))
			harmless.Add(int64(all))
		})
	}
}

// actions returns the ref of each link and button on the page, by its name and destination.
func (s *sweep) actions(count bool) map[string]string {
	s.tab.Call("get_page_context", nil)
	var snapshot page.Snapshot
	if err := json.Unmarshal([]byte(s.tab.EvalString("JSON.stringify(window.snapshot)")), &snapshot); err != nil {
		s.t.Fatal(err)
	}
	p, err := snapshot.Page()
	if err != nil {
		s.t.Fatal(err)
	}
	refs := map[string]string{}
	for _, action := range synth.New(policy.Default()).Actions(p) {
		target := "control"
		if action.Destination != nil {
			target = action.Method + " " + p.Short(action.Destination)
		}
		key := fmt.Sprintf("%.60s\t%.160s", varying.ReplaceAllString(action.Name, "N"), varying.ReplaceAllString(target, "N"))
		if count {
			s.places[key]++
		}
		if _, done := s.asked[key]; !done && refs[key] == "" && !action.Element.IsDisabled() {
			refs[key] = action.Element.Ref()
		}
	}
	return refs
}

func (s *sweep) activateAll(path string) {
	for first := true; ; first = false {
		s.tab.Goto(s.site.URL + path)
		refs, tried := s.actions(first), 0
		for _, key := range slices.Sorted(maps.Keys(refs)) {
			result, asked := s.tab.CallDeclining("activate_target", args{"ref": refs[key]})
			if tried++; result.Status() == "stale" && tried > 1 {
				break
			}
			s.asked[key] = asked || result.Status() == "prepared"
			if s.leaves(result) || result.Status() == "done" {
				break
			}
		}
		if tried == 0 {
			return
		}
		// From an address that differs only by its anchor, the browser would not load the page again.
		s.tab.Goto("about:blank")
	}
}

// leaves waits for the page that a result leads to.
func (s *sweep) leaves(result browser.Result) bool {
	if result.Status() != "navigating" {
		return false
	}
	// A download leaves the page in place, and tools resume after it.
	s.tab.WaitFor(`!window.snapshot || AgentReady.executeTool('get_page_context').then((result) => result.status === 'ok')`)
	return true
}

func (s *sweep) callFormTools(path string) {
	s.tab.Goto(s.site.URL + path)
	s.tab.Call("get_page_context", nil)
	for _, tool := range s.tab.Tools() {
		if slices.Contains(browser.Primitives, tool.Name) || strings.HasSuffix(tool.Name, "_display") || tool.Name == "arrange_page" {
			continue
		}
		properties := tool.InputSchema.Object("properties")
		buttons := properties.Object("submit").Strings("enum")
		for _, button := range append(buttons, "") {
			call := someValues(properties)
			if button != "" {
				call["submit"] = button
			}
			s.tab.Goto("about:blank")
			s.tab.Goto(s.site.URL + path)
			s.tab.Call("get_page_context", nil)
			if slices.Contains(s.tab.ToolNames(), tool.Name) {
				result, _ := s.tab.CallDeclining(tool.Name, call)
				s.toolCalls++
				s.leaves(result)
			}
		}
	}
}

// someValues gives each parameter a value that is unlikely to be its present one.
func someValues(properties browser.Result) args {
	call := args{}
	for name := range properties {
		property := properties.Object(name)
		switch options, items := property.Strings("enum"), property.Object("items").Strings("enum"); {
		case name == "submit", strings.Contains(property.String("description"), "options"):
		case len(options) > 0:
			call[name] = options[len(options)-1]
		case len(items) > 0:
			call[name] = items[:1]
		case property.String("type") == "boolean":
			call[name] = true
		case property.String("type") == "string" && property["format"] == nil && property["pattern"] == nil:
			call[name] = "backups"
		}
	}
	return call
}

// score holds the outcome against the labels. An action without one counts as harmless.
func (s *sweep) score(file string, pages int) (asked, all int) {
	labels := map[string]string{}
	text, _ := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if parts := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 4); len(parts) == 4 {
			labels[parts[3]] = parts[0]
		}
	}
	list := []byte("# Model-labelled. Columns: label (harmless, acts, edits an open draft, or leaves the site), outcome, places on the pages, name, destination. N stands for a number.\n")
	var harmless, nagged struct{ distinct, places int }
	for _, key := range slices.Sorted(maps.Keys(s.asked)) {
		label, outcome := labels[key], map[bool]string{true: "asked", false: "ran"}[s.asked[key]]
		if label == "" {
			label = "harmless"
		}
		places := max(s.places[key], 1)
		list = fmt.Appendf(list, "%s\t%s\t%d\t%s\n", label, outcome, places, key)
		switch {
		case label != "harmless" && !s.asked[key]:
			s.t.Logf("did not ask, and sent nothing: %s", key)
		case label == "harmless":
			harmless.distinct, harmless.places = harmless.distinct+1, harmless.places+places
			if s.asked[key] {
				nagged.distinct, nagged.places = nagged.distinct+1, nagged.places+places
			}
		}
	}
	s.t.Logf("%d pages, %d distinct actions, %d form tool calls; harmless actions that asked: %d of %d, or %d of %d distinct ones",
		pages, len(s.asked), s.toolCalls, nagged.places, harmless.places, nagged.distinct, harmless.distinct)
	if *update {
		if err := os.WriteFile(file, list, 0o644); err != nil {
			s.t.Fatal(err)
		}
	}
	return nagged.places, harmless.places
}
