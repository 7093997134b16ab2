package synth

// A task tool is a run whose steps come from the policy.

import (
	"maps"
	"net/url"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/synth/records"
	"webmcpd/synth/result"
	"webmcpd/synth/task"
)

func taskKey(tool *policy.Tool) string { return "task:" + tool.Name }

// taskTools returns the definitions of the task tools that pass a test.
func taskTools(rules *policy.Policy, isWanted func(*policy.Tool) bool) []Tool {
	tools := []Tool{}
	for i := range rules.Tools {
		tool := &rules.Tools[i]
		if !tool.IsTask() || tool.Verdict == policy.Deny || !isWanted(tool) {
			continue
		}
		tools = append(tools, Tool{
			Key: taskKey(tool), Name: tool.Name, Description: tool.Description, InputSchema: task.Schema(tool), Annotations: acts, Module: stepsModule,
			start: func(c *call, args arguments) (next, error) { return startTask(c, tool, args) },
		})
	}
	return tools
}

// tasks returns the task tools that this page offers. The operator chose each, so the budget leaves none out.
func (l *toolList) tasks() []Tool {
	return taskTools(l.policy, func(tool *policy.Tool) bool {
		_, isOffered := records.Base(tool, l.Page.URL, l.Page.Root)
		return l.isInJourney(tool.Name) && (isOffered || l.previous.keeps(taskKey(tool)))
	})
}

// callableTools returns the tools that start without a form. Under strict, that includes those that only a task's steps may call.
func callableTools(rules *policy.Policy) []Tool {
	lenient := *rules
	lenient.Strict = false
	var tools []Tool
	for _, tool := range builtinTable(rules) {
		isForAgents := isOffered(tool, rules)
		if isForAgents || tool.Module == "" && isOffered(tool, &lenient) {
			tool.start = startAsStep(tool, isForAgents)
			tools = append(tools, tool)
		}
	}
	for _, tool := range taskTools(rules, func(*policy.Tool) bool { return true }) {
		// A task checks its own arguments, and takes "3" for 3.
		for name := range tool.InputSchema.Properties {
			tool.InputSchema.Properties[name] = &jsonschema.Schema{}
		}
		tool.InputSchema.Required = nil
		tools = append(tools, tool)
	}
	return tools
}

func (c *call) isTaskStep() bool { return c.in.Run != nil && c.in.Run.Task != nil }

func startTask(c *call, tool *policy.Tool, args arguments) (next, error) {
	site, isOffered := records.Base(tool, c.Page.URL, c.Page.Root)
	if !isOffered {
		return nil, result.Fail(result.Refused, "That tool is not offered on this page. The person may need to log in.")
	}
	steps, err := task.Steps(tool, args, site)
	return startRun{steps}, err
}

// startAsStep returns a built-in tool's start, which first turns the aim of a task's step into a ref.
func startAsStep(tool Tool, isForAgents bool) func(*call, arguments) (next, error) {
	return func(c *call, args arguments) (next, error) {
		if !isForAgents && !c.isTaskStep() {
			return nil, result.Fail(result.Stale, "This page does not offer that tool. List the tools again.")
		}
		if !c.isTaskStep() || c.in.Run.Aim == nil {
			return tool.start(c, args)
		}
		values, _ := args["values"].(map[string]any)
		e, err := c.aimAt(*c.in.Run.Aim, tool.use, c.takes(values))
		if err != nil {
			return nil, err
		}
		args = maps.Clone(args)
		args["ref"] = e.Ref()
		return tool.start(c, args)
	}
}

// waypoint judges an address that a task opens on the way to its job. The operator has vouched for it as a
// menu would, so it asks only if it shows a sign of acting, or if a rule or the markup of a link to it says so.
func (j judge) waypoint(address *url.URL) Judged {
	for _, link := range j.linksTo(address.String()) {
		judged := j.click(link)
		if judged.Kind == gate.Link && (judged.Action.Rule != nil || judged.Markup != "") {
			return judged
		}
	}
	return j.address(address, gate.Navigation)
}
