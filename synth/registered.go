package synth

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/synth/result"
)

// startRegistered gates a tool that a page script gave to AgentReady.register.
func (s *session) startRegistered(args arguments) (result.Object, error) {
	tool := s.call.Registered
	if err := checkAgainst(tool.InputSchema, args); err != nil {
		return nil, result.Fail(result.Invalid, "The arguments do not fit the tool's schema: %s", s.Label(err.Error(), 400))
	}
	s.reply.Act, s.plan.Button, s.plan.Rule = &Act{How: Run}, s.Label(tool.Name, 80), "read-only-tool"
	if tool.Annotations.ReadOnly {
		return nil, nil
	}
	if rule := s.policy.RuleFor(policy.Subject{Page: s.Page.URL}); rule != nil && (rule.Verdict == policy.Deny || rule.Verdict == policy.Prepare) {
		s.plan.Rule = rule.Source
		return nil, result.Fail(result.Refused, "Agents may not act on this page. Ask the person to do it.")
	}
	s.plan.Writes, s.plan.Rule, s.reply.Act.Cleared = true, "registered-tool", true
	s.askAboutTool(args, s.Label(tool.Description, 200))
	if s.simulate {
		s.reply.Act.How = Drop
	}
	return nil, nil
}

// askAboutTool makes the planned act wait for a person, who is shown its arguments.
func (s *session) askAboutTool(args arguments, reason string) {
	prompt := &Prompt{Tool: s.plan.Tool, Kind: "tool", Button: s.plan.Button, Reason: reason}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		text, isText := args[key].(string)
		if !isText {
			text = string(result.JSON(args[key]))
		}
		s.plan.Fields = append(s.plan.Fields, key)
		prompt.Values = append(prompt.Values, PromptValue{Label: s.Label(key, 80), Value: text, Changed: true})
	}
	s.plan.Verdict, s.reply.Act.Prompt = policy.Confirm, prompt
}

// checkAgainst lets by what it cannot judge: a page's schema may be of any draft, or none.
func checkAgainst(definition any, args map[string]any) error {
	var schema jsonschema.Schema
	if definition == nil || json.Unmarshal(result.JSON(definition), &schema) != nil {
		return nil //nolint:nilerr // see above
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil //nolint:nilerr // see above
	}
	if args == nil {
		args = map[string]any{}
	}
	return resolved.Validate(args)
}

func (s *session) reportRegistered() (result.Object, error) {
	outcome, status := s.call.Outcome, result.OK
	switch {
	case s.simulate && s.plan.Writes:
		return result.Result(result.Simulated).With("message", "This is a simulation, so the tool was not run."), nil
	case outcome.Error != "" && outcome.Navigation == "":
		return nil, result.Fail(result.Unknown, "The page's tool failed, perhaps partway: %s", s.Label(outcome.Error, 300))
	case outcome.Navigation != "":
		status = result.Navigating
	case s.plan.Writes:
		status = result.Done
	}
	res := result.Result(status)
	if object, ok := outcome.Output.(map[string]any); ok {
		if object["isError"] == true {
			res = result.Result(result.Invalid)
		}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if key == "status" {
				res = res.With("tool_status", object[key])
			} else {
				res = res.With(key, object[key])
			}
		}
	} else if outcome.Output != nil {
		res = res.With("result", outcome.Output)
	}
	if s.plan.Writes || status == result.Navigating {
		s.remember(res.Status())
	}
	return res.Maybe("alerts", outcome.Alerts), nil
}
