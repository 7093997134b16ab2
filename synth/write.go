package synth

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/safety/gate"
	"webmcpd/synth/forms"
	"webmcpd/synth/result"
)

// Write describes to the operator what a call sends. It holds no values.
type Write struct {
	Button string `json:"button"`
	Method string `json:"method,omitempty"`
	Path   string `json:"path,omitempty"`
	// Pattern is the method and the path, with * for each id.
	Pattern string `json:"pattern,omitempty"`
	// Rule is a policy entry that would allow it, or "".
	Rule string `json:"rule,omitempty"`
}

func describeWrite(c *call, judged Judged, form *forms.Form, act *Act) *Write {
	write := &Write{Button: c.plan.Button}
	to := judged.Destination
	if to == nil || isScripted(c, judged, form) {
		return write
	}
	pattern := gate.PathPattern(c.Label(to.Path, 300))
	write.Method, write.Path = judged.Method, c.Label(to.EscapedPath(), 300)
	write.Pattern = judged.Method + " " + pattern
	isOffered := web.SameHost(to, c.Page.URL) && gate.StakeOf(judged.Action) == ""
	switch {
	case act.Remember != nil:
		write.Rule = strings.TrimPrefix(act.Remember.Rule, "rules:\n  ")
	case isOffered && judged.Kind == gate.Submit:
		write.Rule = ruleForButton(c, judged, form, pattern)
	}
	return write
}

// ruleForButton allows one button of one form: the same address and commands, and none of the form's other buttons.
func ruleForButton(c *call, judged Judged, form *forms.Form, pattern string) string {
	sent := c.subjectOfForm(form, nil, form.Element).Params
	pinned := url.Values{}
	for name := range sent {
		if gate.IsCommand(name) {
			pinned[name] = sent[name]
		}
	}
	others := map[string]bool{}
	for _, control := range form.Controls {
		name := control.Attr("name")
		if control == judged.Element && name != "" {
			pinned.Set(name, control.Value())
		} else if control.IsSubmitter() && name != "" {
			others[name] = true
		}
	}
	maps.DeleteFunc(others, func(name string, _ bool) bool { return pinned.Has(name) })
	without := slices.Sorted(maps.Keys(others))
	texts := slices.Concat(without, slices.Concat(slices.Collect(maps.Values(pinned))...))
	// One script often serves a whole site, so its address alone says nothing.
	isNarrow := len(pinned) > 0 || judged.Destination.RawQuery == "" && pattern != "/"
	if !isLiteral(pattern, texts) || !isNarrow {
		return ""
	}
	return allowRule(pattern, judged.Method, pinned, without)
}

// ruleForRequest writes a policy that allows the same method, path, commands and parameters, or returns "".
func ruleForRequest(c *call, like gate.Like, place string) string {
	params := bodyParams(c.in.Request.Body)
	_, query, _ := strings.Cut(c.in.Request.URL, "?")
	addParams(params, policy.ParseParams(query))
	wanted, commands := url.Values{}, 0
	for key := range params {
		wanted.Set(key, "*")
		if value := params.Get(key); gate.IsCommand(key) && slices.Contains(like.Names, value) {
			wanted.Set(key, value)
			commands++
		}
	}
	if commands < len(like.Names) || !isLiteral(place, like.Names) {
		return ""
	}
	return "rules:\n  " + allowRule(place, like.Method, wanted, nil)
}

// isLiteral reports whether a policy would read no glob in the texts, and none in the path but our * for each id.
func isLiteral(path string, texts []string) bool {
	const globSigns = `?{}[]\`
	return !strings.ContainsAny(path, globSigns) && !strings.Contains(path, "**") && !strings.ContainsAny(strings.Join(texts, ""), globSigns+"*")
}

// allowRule writes an entry of a policy's rules. JSON is YAML too, and keeps the page's text from becoming the policy's syntax.
func allowRule(path, method string, params url.Values, without []string) string {
	match := result.Object{}.With("action", path).With("method", method)
	if len(params) > 0 {
		match = match.With("params", params)
	}
	return fmt.Sprintf("- {match: %s, verdict: %s}", result.JSON(match.Maybe("without", without)), policy.Allow)
}

// cleaned bounds each part, since the plan comes back from the browser.
func (w *Write) cleaned(d *document) *Write {
	if w == nil {
		return nil
	}
	return &Write{
		Button: d.Label(w.Button, 80), Method: d.Label(w.Method, 10), Path: d.Label(w.Path, 300),
		Pattern: d.Label(w.Pattern, 310), Rule: d.Label(w.Rule, 1000),
	}
}
