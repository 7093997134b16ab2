package readiness

import (
	"net/http"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

// observer looks at one page.
type observer struct {
	*synth.Survey
	// served is the page as it came. One from a browser has no scripts.
	served  *page.Page
	address string
	// fronted is set for a page that already came through webmcpd, and untouched for one that it would leave alone.
	fronted, untouched bool
	observations       []Observation
}

// Observe puts a page through every check. The address is shown as evidence, so it must be redacted.
// untouched says that webmcpd would serve the page without tools.
func Observe(survey *synth.Survey, served *page.Page, address string, untouched bool) []Observation {
	o := &observer{Survey: survey, served: served, address: address, untouched: untouched}
	o.fronted = o.has(func(e *page.Element) bool { return e.Tag == "script" && e.Has("data-webmcpd") })
	o.observeStructure()
	o.observeActions()
	o.observeForms()
	return o.observations
}

// Answered is the observation that a linked address did or did not lead anywhere.
func Answered(address, failure string) Observation {
	return Observation{check: workingLinks, key: address, Evidence: Evidence{address, failure, failure == ""}, today: failure == ""}
}

// IsScriptBuilt reports whether a page has scripts, and either a place for them to build in or next to nothing else.
func IsScriptBuilt(survey *synth.Survey) bool {
	const fewestWords = 10
	root := survey.Page.Elements[0]
	isBare := len(survey.Actions)+len(survey.Fields) == 0 && root.Find(page.Tagged("frame", "iframe")) == nil && len(strings.Fields(root.Text())) < fewestWords
	return root.Find(page.Tagged("script")) != nil && (isBare || slices.ContainsFunc(survey.Page.Elements, awaitsScript))
}

func awaitsScript(e *page.Element) bool {
	const largestPlaceholder = 4
	isTemplate := slices.ContainsFunc([]string{"ng-app", "data-ng-app", "ng-view", "ui-view", "v-cloak"}, e.Has)
	isMount := slices.Contains([]string{"root", "app", "__next", "__nuxt"}, e.Attr("id")) || e.Tag == "app-root" || e.Tag == "router-view"
	return isTemplate || isMount && e.Size() <= largestPlaceholder && len(strings.Fields(e.Text())) <= largestPlaceholder
}

func (o *observer) add(check *Definition, key, subject string, today, with bool) {
	if o.fronted {
		today = with
	} else if o.untouched {
		with = today
	}
	o.observations = append(o.observations, Observation{check: check, key: key, Evidence: Evidence{o.address, subject, with}, today: today})
}

func (o *observer) has(test func(*page.Element) bool) bool {
	return slices.ContainsFunc(o.Page.Elements, test) || o.served != o.Page && slices.ContainsFunc(o.served.Elements, func(e *page.Element) bool {
		return e.Tag == "script" && test(e)
	})
}

func (o *observer) observeStructure() {
	hasTitle := o.Page.Title != ""
	o.add(pageTitles, o.address, "", hasTitle, hasTitle)
	hasHeading := o.has(func(e *page.Element) bool {
		isTopLevel := e.Tag == "h1" || e.Role == "heading" && e.Attr("aria-level") == "1"
		return isTopLevel && e.Visibility < page.NotRendered && e.Name() != ""
	})
	o.add(mainHeadings, o.address, "", hasHeading, hasHeading)
	main := reading.Main(o.Page)
	o.add(mainContent, o.address, "", main.Role == "main", main.Role == "main" || !page.Tagged("html", "body", "frameset")(main))
	o.add(pageTools, o.address, "", o.has(func(e *page.Element) bool {
		registersTools := e.Tag == "script" && strings.Contains(e.RawText(), "modelContext") && strings.Contains(e.RawText(), "registerTool")
		return e.Tag == "form" && e.Has("toolname") || loadsAgentReady(e) || registersTools
	}), true)
}

func loadsAgentReady(e *page.Element) bool {
	return e.Tag == "script" && strings.Contains(e.Keyword("src"), "agentready")
}

func (o *observer) observeActions() {
	var acting *synth.Judged
	for i := range o.Actions {
		action := &o.Actions[i]
		if action.Name != "" {
			o.add(namedActions, page.WithoutDigits(action.Name), "", true, true)
		} else {
			subject := o.Label(action.Element.Role+" "+action.Element.Attrs("id", "class", "href"), 80)
			o.add(namedActions, "<"+page.WithoutDigits(subject), subject, false, false)
		}
		if acts(action) && (acting == nil || action.Verdict == policy.Allow) {
			acting = action
		}
	}
	if acting == nil {
		o.add(safeLinks, o.address, "", true, true)
		return
	}
	o.add(safeLinks, o.address, "link "+forms.Quote(o.Label(acting.Name, 50)), false, acting.Verdict != policy.Allow)
}

// acts reports a link of the site whose address says that a GET changes something.
func acts(action *synth.Judged) bool {
	if action.Kind != gate.Link || action.Method != http.MethodGet {
		return false
	}
	rule := action.ByDefault().Rule
	return rule == "token" || rule == "acting-address"
}
