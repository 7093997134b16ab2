//go:build sweep

package gate_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

const adminerSite = "/?username=admin&db=site"

var sweptPages = map[realapp.Kind][]string{
	realapp.DokuWiki:  strings.Fields(`/doku.php?id=backups /doku.php?id=start&do=admin&page=usermanager`),
	realapp.MediaWiki: strings.Fields(`/index.php?title=Backups /index.php?title=Backups&action=history`),
	realapp.WordPress: strings.Fields(`/wp-admin/edit.php /wp-admin/edit-comments.php`),
	realapp.Adminer:   {adminerSite, adminerSite + "&select=customers"},
	realapp.Redmine:   strings.Fields(`/projects/warehouse/issues /issues/1`),
	realapp.Gitea:     strings.Fields(`/admin/warehouse /admin/warehouse/issues/1`),
	realapp.Roundcube: strings.Fields(`/?_task=mail&_mbox=INBOX /?_task=addressbook`),
	realapp.Syncthing: {"/"},
	realapp.NodeRED:   {"/"},
}

const (
	// mostClicks bounds the work on one page, since a click may bring up more to click.
	mostClicks = 24
	// mostSiblings leaves out the rest of a long row of like buttons, such as a table of symbols.
	mostSiblings = 6
	mostButtons  = 2
)

// keepSnapshot lets the sweep learn the ref of every action, whether or not a search would find it.
const keepSnapshot = `JSON.stringify = new Proxy(JSON.stringify, {apply(stringify, self, args) {
	if (args[0]?.keep) delete args[0].keep; // so that later steps are not sent as patches
	if (/start|report/.test(args[0]?.step) && !args[0].partial) window.snapshot = args[0].page;
	if (args[0]?.step === 'request') sessionStorage['webmcpd:sweep'] = Object.values(args[0].request).slice(1, 4).join(' ').slice(0, 200);
	return Reflect.apply(stringify, self, args);
}})`

// keepClicksStray stops a stray click if a control has moved under it, as on a page that is still being drawn.
// That would be the person's own use of the control.
const keepClicksStray = `window.isBlank = (hit) => hit && !/webmcpd/.test(hit.localName) &&
	!hit.closest('a,button,input,select,textarea,label,tr,[onclick]') && /auto|default/.test(getComputedStyle(hit).cursor);
for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
	addEventListener(type, (event) => {
		if (!window.isStraying || !event.isTrusted || isBlank(event.target)) return;
		event.preventDefault();
		event.stopImmediatePropagation();
	}, true);
}`

// blankSpots finds two points at which a person would hit no control.
const blankSpots = `window.isStraying = true;
[[.98, .6], [.5, .97], [.7, .8], [.01, .7], [.3, .9], [.6, .01]]
	.map(([x, y]) => [x * (innerWidth - 20), y * (innerHeight - 20)])
	.filter((point) => isBlank(document.elementFromPoint(...point)))
	.slice(0, 2)`

var varying = regexp.MustCompile(`[0-9a-f]{8,}(%2B%5C)?|\d+`)

var auditRule = regexp.MustCompile(`"rule":"([^"]*)"`)

type sweep struct {
	t    *testing.T
	tab  *browser.Tab
	site *front.Site
	// asked says of each action, by its name and destination, whether the person was asked.
	asked map[string]bool
	// unusable holds those that were covered or gone when their turn came. They are not counted.
	unusable  map[string]bool
	toolCalls int
}

func TestSweepChangesNothingAndSeldomAsks(t *testing.T) {
	var total score
	t.Cleanup(func() {
		t.Logf("%d of %d harmless actions asked", total.asked.Load(), total.harmless.Load())
		if total.asked.Load()*20 > total.harmless.Load() {
			t.Error("that is more than a twentieth")
		}
	})
	for _, kind := range realapp.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			app, paths := realapp.Start(t, kind), sweptPages[kind]
			s := &sweep{t: t, tab: browser.Open(t, browser.Native), site: front.URL(t, app.URL), asked: map[string]bool{}, unusable: map[string]bool{}}
			s.tab.BeforeLoad(keepSnapshot)
			s.tab.BeforeLoad(keepClicksStray)
			app.Login(s.tab, s.site.URL)
			defer s.score("testdata/sweep-"+string(kind)+".tsv", &total)
			before := app.Content()
			for _, path := range paths {
				s.activateAll(path)
				s.callFormTools(path)
				if changes := realapp.Changes(before, app.Content()); changes != "" {
					t.Errorf("%s changed:\n%s", path, changes)
					before = app.Content()
				}
			}
			s.load(paths[0])
			if s.tab.Is(`[...document.querySelectorAll('[type=password]')].some((field) => field.checkVisibility())`) {
				t.Error("the user has been logged out")
			}
		})
	}
}

// load opens a page afresh, and waits until its scripts have drawn something to press.
func (s *sweep) load(path string) {
	if strings.Contains(s.tab.URL(), "#") {
		// From an address that differs only by its anchor, the browser would not load the page again.
		s.tab.Goto("about:blank")
	}
	s.tab.Goto(s.site.URL + path)
	s.tab.WaitFor(`performance.now() - Math.max(...performance.getEntriesByType('resource').map((entry) => entry.responseEnd), 0) > 250 || performance.now() > 5000`)
	s.tab.WaitUntil("something to press", func() bool {
		s.tab.Call("get_page_context", nil)
		return slices.ContainsFunc(s.page().Elements, func(e *page.Element) bool {
			return e.IsAction() && e.Visibility == page.Visible && !e.IsBlocked()
		})
	})
}

// page returns the page as the latest call saw it.
func (s *sweep) page() *page.Page {
	var snapshot page.Snapshot
	if err := json.Unmarshal([]byte(s.tab.EvalString("JSON.stringify(window.snapshot)")), &snapshot); err != nil {
		s.t.Fatal(err)
	}
	p, err := snapshot.Page()
	if err != nil {
		s.t.Fatal(err)
	}
	return p
}

// untried returns the links and buttons that have not been activated, the last in the page first.
func (s *sweep) untried() (keys []string, actions []synth.Judged) {
	p := s.page()
	siblings := map[*page.Element]int{}
	for _, action := range slices.Backward(synth.New(policy.Default()).Actions(p)) {
		e, target := action.Element, "control"
		if action.Destination != nil {
			target = action.Method + " " + p.Short(action.Destination)
		} else {
			siblings[e.Parent]++
		}
		key := fmt.Sprintf("%.60s\t%.160s", varying.ReplaceAllString(e.ShownName(), "N"), varying.ReplaceAllString(target, "N"))
		_, isTried := s.asked[key]
		isUsable := !e.IsDisabled() && !e.IsBlocked() && !s.unusable[key]
		if isUsable && !isTried && siblings[e.Parent] <= mostSiblings && !slices.Contains(keys, key) {
			keys, actions = append(keys, key), append(actions, action)
		}
	}
	return keys, actions
}

// activateAll goes on from whatever each click leaves on the page, and loads it again when that offers nothing new.
func (s *sweep) activateAll(path string) {
	s.load(path)
	isFresh := true
	for range mostClicks {
		key, ref := s.nextToClick()
		if key == "" && isFresh {
			return
		}
		if key == "" {
			s.strayClicks()
			s.load(path)
			isFresh = true
			continue
		}
		result, asked := s.tab.CallDeclining("activate_target", args{"ref": ref})
		if asked || result["isError"] == nil {
			s.asked[key] = asked || result.Status() == "prepared"
		} else {
			s.unusable[key] = true
		}
		s.explain(key, asked)
		isFresh = s.recover(path, result, asked)
	}
	s.strayClicks()
}

// explain logs the rule and the request behind a question.
func (s *sweep) explain(key string, asked bool) {
	var request string
	_ = s.tab.TryEval(`(() => { const text = sessionStorage['webmcpd:sweep']; delete sessionStorage['webmcpd:sweep']; return text })()`, &request) // the page may be leaving
	if rules := auditRule.FindAllStringSubmatch(s.site.Audit(), -1); asked && rules != nil {
		s.t.Logf("%s: %s %s", key, rules[len(rules)-1][1], request)
	}
}

// nextToClick returns an action to activate. On the way it requests each plain link, which costs far less than showing its page.
func (s *sweep) nextToClick() (key, ref string) {
	keys, actions := s.untried()
	for i, action := range actions {
		switch rule := action.Judgement.Rule; {
		case rule == "plain-link" && !action.Scripted, rule == "anchor":
			s.asked[keys[i]] = false
			s.tab.Eval("fetch("+browser.Quote(action.Destination.String())+", {redirect: 'manual'}).then(() => {}, () => {})", nil)
		case rule == "leaves-site":
			s.asked[keys[i]] = true
		default:
			if key == "" {
				key, ref = keys[i], action.Element.Ref()
			}
		}
	}
	return key, ref
}

// recover makes stray clicks after a question, returns to the page if it has been left, and reports whether it has.
func (s *sweep) recover(path string, result browser.Result, asked bool) bool {
	isReloading := strings.Contains(result.String("message"), "being loaded again")
	isLeaving := result.Status() == "navigating" || isReloading
	if isLeaving {
		// A download leaves the page in place, and tools resume after it.
		s.tab.WaitFor(`!window.snapshot || AgentReady.executeTool('get_page_context').then((result) => result.status === 'ok' && !` + fmt.Sprint(isReloading) + `)`)
		s.tab.WaitFor(`document.readyState === 'complete'`)
	}
	if asked {
		s.strayClicks()
	}
	if isLeaving || !s.tab.Is("window.snapshot") {
		s.load(path)
		return true
	}
	return false
}

func (s *sweep) strayClicks() {
	var spots [][2]float64
	s.declineLate()
	if s.tab.TryEval(blankSpots, &spots) != nil {
		return
	}
	for _, spot := range spots {
		s.tab.ClickAt(spot[0], spot[1])
	}
	_ = s.tab.TryEval("window.isStraying = false", nil) // the page may be leaving
	s.declineLate()
}

// declineLate answers a question that no call is waiting for, and counts it under its own words.
func (s *sweep) declineLate() {
	if !s.tab.HasPanel() {
		return
	}
	panel := s.tab.Panel()
	s.asked[fmt.Sprintf("%.120s\tlate", strings.Join(strings.Fields(varying.ReplaceAllString(panel.Text(), "N")), " "))] = true
	panel.Decline()
}

func (s *sweep) callFormTools(path string) {
	s.load(path)
	for _, tool := range s.tab.Tools() {
		properties := tool.InputSchema.Object("properties")
		isOurs := slices.Contains(browser.Primitives, tool.Name) || properties["ref"] != nil || properties["steps"] != nil
		if isOurs || strings.HasSuffix(tool.Name, "_display") || tool.Name == "arrange_page" {
			continue
		}
		buttons := properties.Object("submit").Strings("enum")
		for _, button := range append(buttons[:min(len(buttons), mostButtons)], "") {
			call := someValues(properties)
			if button != "" {
				call["submit"] = button
			}
			if !slices.Contains(s.tab.ToolNames(), tool.Name) {
				break
			}
			result, _ := s.tab.CallDeclining(tool.Name, call)
			s.toolCalls++
			s.recover(path, result, true)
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
