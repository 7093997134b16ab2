package synth

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// PageTool is a tool that a page script gave to AgentReady.register.
type PageTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// InputSchema may be of any draft of JSON Schema, or none.
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations Annotations     `json:"annotations"`
}

func startRegistered(c *call, args arguments) (next, error) {
	tool := c.in.Registered
	var input *jsonschema.Schema
	if json.Unmarshal(tool.InputSchema, &input) == nil && input != nil {
		if err := schema.Validate(input, args); err != nil {
			return nil, result.Fail(result.Invalid, "The arguments do not fit the tool's schema: %s", c.Label(err.Error(), 400))
		}
	}
	c.plan.Button = c.Label(tool.Name, 80)
	return ruleOnRegistered(c, tool, args).apply(c.plan)
}

func ruleOnRegistered(c *call, tool *PageTool, args arguments) ruling {
	if tool.Annotations.ReadOnly {
		return ruling{verdict: policy.Allow, rule: "read-only-tool", act: &Act{How: Run}}
	}
	rule := c.policy.RuleFor(policy.Subject{Page: c.Page.URL})
	if rule != nil && (rule.Verdict == policy.Deny || rule.Verdict == policy.Prepare) {
		return ruling{verdict: rule.Verdict, rule: rule.Source, refusal: result.Fail(result.Refused, "Agents may not act on this page. Ask the person to do it.")}
	}
	c.plan.Writes = true
	return ruling{
		verdict: policy.Confirm, rule: "registered-tool", simulated: c.engine.simulate,
		act: &Act{How: Run, Cleared: true}, prompt: promptForTool(c, args, c.Label(tool.Description, 200)),
	}
}

func reportRegistered(c *call) (next, error) {
	outcome, status := c.in.Outcome, result.OK
	switch {
	case c.engine.simulate && c.plan.Writes:
		return finish{result: result.Result(result.Simulated).With("message", "This is a simulation, so the tool was not run.")}, nil
	case outcome.Error != "" && outcome.Navigation == "":
		return nil, result.Fail(result.Unknown, "The page's tool failed, perhaps partway: %s", c.Label(outcome.Error, 300))
	case outcome.Navigation != "":
		status = result.Navigating
	case c.plan.Writes:
		status = result.Done
	}
	reported := result.Result(status)
	c.LearnData(outcome.Output)
	if object, ok := outcome.Output.(map[string]any); ok {
		if object["isError"] == true {
			reported = result.Result(result.Invalid)
		}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if key == "status" {
				reported = reported.With("tool_status", object[key])
			} else {
				reported = reported.With(key, object[key])
			}
		}
	} else if outcome.Output != nil {
		reported = reported.With("result", outcome.Output)
	}
	done := finish{result: reported.Maybe("alerts", outcome.Alerts)}
	if c.plan.Writes || status == result.Navigating {
		done.last = remember(c.plan, c.in, reported.Status())
	}
	return done, nil
}
