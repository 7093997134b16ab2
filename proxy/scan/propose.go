package scan

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"webmcpd/policy"
	"webmcpd/proxy/scan/report"
	"webmcpd/safety/secrets"
	"webmcpd/synth"
	"webmcpd/synth/forms"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// The estimates behind an effort, in tokens.
const (
	// stepTokens is a call and its acknowledgement.
	stepTokens = 40
	// valueTokens is one field's name and value.
	valueTokens = 10
	// typicalFields is how many fields of a large form one use sets.
	typicalFields = 10
	// unitsPerToken turns the output budget into tokens.
	unitsPerToken = 4
)

func (i *inspector) proposeTools(survey *synth.Survey, presses []string) []report.Tool {
	pageTokens := sync.OnceValue(func() int { return synth.EstimateTokens(reading.Markdown(survey.Index, survey.Page.Elements[0])) })
	var tools []report.Tool
	for _, made := range survey.Tools {
		tool := describe(made.Tool, survey.Writer)
		if len(made.Forms) == 0 {
			tool.Kind = report.Read
			tool.Verdict = cmp.Or(made.Declared.Verdict, policy.Allow)
			tool.Reason = "The policy declares this read."
			tool.Why = []string{"It returns records from any page, without navigating."}
		} else {
			tool.Kind = report.Form
			tool.Verdict = made.Buttons[0].Verdict
			tool.Reason = made.Buttons[0].Reason
			if made.Search {
				tool.Kind = report.Search
			}
			tool.Why, tool.Match = reasonsFor(made), matchOf(made, survey.Writer)
			tool.Match.Sends = constantsOf(survey, made.Forms[0], made.Buttons[0].Destination)
			if _, known := i.proposed.Load(identityOf(tool)); !known {
				tool.Today, tool.With = efforts(made, pageTokens(), survey.Budget/unitsPerToken)
				tool.Task = i.proposeTask(survey, made, presses)
			}
		}
		tools = append(tools, tool)
	}
	return tools
}

// identityOf is the same for one form's tool on every page that has it.
func identityOf(tool report.Tool) string {
	return strings.Join([]string{tool.Name, tool.Match.Method, tool.Match.Selector, string(tool.Verdict)}, " ")
}

func describe(tool synth.Tool, writer result.Writer) report.Tool {
	const longestDescription = 500
	return report.Tool{
		Name: writer.Label(tool.Name, maxName), Description: writer.Label(tool.Description, longestDescription),
		InputSchema: result.JSON(schema.Redact(tool.InputSchema, writer.Redactor.Text)), Annotations: tool.Annotations, Pages: []string{},
	}
}

func builtinsOf(engine *synth.Engine) []report.Tool {
	var tools []report.Tool
	for _, builtin := range engine.Builtins() {
		tool := describe(builtin, result.Writer{Redactor: secrets.NewRedactor(nil)})
		tool.Kind = report.Builtin
		tool.Verdict = policy.Allow
		tool.Reason = "It sends nothing to the site."
		if builtin.Annotations.Consequential {
			tool.Verdict, tool.Reason = policy.Confirm, "It asks unless the action is known to be harmless."
		}
		tools = append(tools, tool)
	}
	return tools
}

// efforts estimates one use of a form. Without a tool an agent reads the page as text, sets each
// field, presses the button and reads the next page. With one, it reads the definition and calls it.
func efforts(tool synth.SurveyedTool, pageTokens, resultTokens int) (today, with report.Effort) {
	fields := min(len(tool.Forms[0].Settable()), typicalFields)
	today.Steps, with.Steps = fields+3, 1
	if !tool.Search {
		with.Steps++ // to learn how it ended
	}
	if len(tool.Params) < fields {
		with.Steps++ // to find the fields that the schema had no room for
	}
	today.Tokens = 2*pageTokens + today.Steps*stepTokens + fields*valueTokens
	with.Tokens = tool.Tokens() + with.Steps*stepTokens + fields*valueTokens + max(with.Steps-1, 1)*min(resultTokens, pageTokens)
	return today, with
}

// reasonsFor says what an agent would have to guess without the tool.
func reasonsFor(tool synth.SurveyedTool) []string {
	form := tool.Forms[0]
	var reasons []string
	add := func(n int, noun, sentence string) {
		if n > 0 {
			reasons = append(reasons, fmt.Sprintf(sentence, report.Count(n, noun)))
		}
	}
	if len(tool.Forms) > 1 {
		add(len(tool.Forms), "look-alike form", "It picks the right one of %s by its row.")
	}
	if len(tool.Buttons) > 1 {
		add(len(tool.Buttons), "button", "It tells %s apart, and judges each on its own.")
	}
	add(countFields(form, func(f *forms.Field) bool { return f.Secret != "" }), "secret field", "It leaves %s to the person.")
	add(countFields(form, func(f *forms.Field) bool { return f.Element.DeclaredName() == "" }), "field", "It names %s that the markup does not label.")
	add(countFields(form, func(f *forms.Field) bool { return len(f.Options()) > 1 }), "field", "It accepts only the real options of %s.")
	add(countFields(form, (*forms.Field).Required), "required field", "It checks %s before anything is sent.")
	if tool.Search {
		return append(reasons, "It returns the results in the same call.")
	}
	if tool.Buttons[0].Verdict == policy.Confirm {
		reasons = append(reasons, "The person sees the exact values before they are sent.")
	}
	return append(reasons, "It reports how the submission ended.")
}

// literalSegment is a part of a path that means itself in a glob, and is no record's number.
var literalSegment = regexp.MustCompile(`^[A-Za-z_.:~-]*$`)

func matchOf(tool synth.SurveyedTool, writer result.Writer) report.Match {
	form := tool.Forms[0]
	method, action := form.Target(form.Buttons()[0].Element)
	match := report.Match{Selector: tool.Selector, Ambiguous: tool.Ambiguous, Method: method, Traits: strings.Join(tool.Traits, "")}
	if action != nil && action.Opaque == "" {
		segments := strings.Split(strings.Trim(writer.Redactor.Text(action.Path), "/"), "/")
		for i, segment := range segments {
			if !literalSegment.MatchString(segment) {
				segments[i] = "*"
			}
		}
		match.Actions = []string{"/" + strings.Join(segments, "/")}
	}
	for name, field := range tool.Params {
		if own := field.Element.Attr("name"); own != "" && own != name && writer.Label(own, maxName) == own && len(tool.Forms) == 1 {
			if match.Renamed == nil {
				match.Renamed = map[string]string{}
			}
			// Two fields may share a name.
			match.Renamed[own] = min(name, cmp.Or(match.Renamed[own], name))
		}
	}
	return match
}
