package synth_test

import (
	"net/url"
	"strings"
	"testing"

	"webmcpd/synth"
	"webmcpd/synth/result"
)

func taskPolicy(params, steps string) string {
	return "tools: [{name: job, params: {" + params + "}, steps: [" + steps + "]}]"
}

func startJob(t *testing.T, engine *synth.Engine, html string, args map[string]any) synth.Reply {
	return engine.Call(pageOf(t, html), &synth.Call{Tool: "job", Args: args})
}

func TestATasksArgumentsGoIntoItsSteps(t *testing.T) {
	const params = `id: {type: integer}, title: {}, level: {enum: [Low, High], default: Low}, tags: {type: array}, urgent: {type: boolean}`
	const steps = `open_page: "/t/{id}?q={title}#/n/{id}", set_field: {ref: Note, value: "{{re}} {title}"},
		submit_form: {ref: Save, values: {Title: "{title}", Level: "{level}", Tags: "{tags}", Urgent: "{urgent}"}}`
	job := func(args, want string, has, lacks []string) scenario {
		return scenario{name: args, policy: taskPolicy(params, steps), tool: "job", args: args, steps: []step{{send: "start", want: want, has: has, lacks: lacks}}}
	}
	play(t, []scenario{
		job(`{"id":"7","title":"a&b={level}","tags":["x"],"urgent":false,"level":"high"}`, "",
			texts(`"/t/7?q=a%26b%3D%7Blevel%7D#/n/7"`, `"{re} a&b={level}"`, `{"Level":"High","Tags":["x"],"Title":"a&b={level}","Urgent":false}`), nil),
		job(`{"id":7,"title":""}`, "", texts(`"/t/7#/n/7"`, `"values":{"Level":"Low"}`, "step 3 of 3"), texts("set_field")),
		job(`{}`, "invalid", texts("id: is required"), nil),
		job(`{"id":1.5}`, "invalid", texts("whole number"), nil),
		job(`{"id":1,"level":"None"}`, "invalid", texts("one of Low, High"), nil),
		job(`{"id":1,"title":{"tool":"open_page"}}`, "invalid", texts("single value"), nil),
		job(`{"id":1,"steps":[]}`, "invalid", texts("no such parameter"), nil),
	})
}

func TestAValueNeverLeavesItsSegment(t *testing.T) {
	engine := synth.New(policyOf(t, taskPolicy(`id: {}`, `open_page: "/t/{id}/edit#/n/{id}/edit"`)))
	pieces := []string{"a", ".", "..", "/", `\`, "?", "#", "%2f", "%2e", ";", "{id}", " ", "\n", "／", "é", ":", "@"}
	random, accepted := newRandom(t), 0
	for range 1000 {
		var id strings.Builder
		for range 1 + random.IntN(3) {
			id.WriteString(pieces[random.IntN(len(pieces))])
		}
		reply := startJob(t, engine, "", map[string]any{"id": id.String()})
		if reply.Result != nil {
			continue
		}
		accepted++
		address, err := url.Parse(reply.Steps[0].Args["url"].(string))
		want := strings.TrimSpace(id.String()) + "/edit"
		if err != nil || address.Path != "/t/"+want || address.Fragment != "/n/"+want || strings.Count(address.Path, "/") != 3 {
			t.Fatalf("%q made %v", id.String(), reply.Steps[0].Args)
		}
	}
	if accepted == 0 {
		t.Error("every value was refused")
	}
}

const boats = `<nav><ul><li><a href=/settings>Settings</a><li><a href=/help>Help</a></ul></nav>
	<button id=all type=button>Delete all</button><button id=bulk type=button>Delete</button>
	<table><tr><th>No<th>Boat<th>Berth<th>
	<tr><td>11<td><a id=heron href=/boats/heron>Heron</a><td>North 1<td><button id=del1 type=button>Delete</button> <a href=/purge/1>Delete permanently</a>
	<tr><td>12<td><a id=blue href=/boats/blue>Blue Heron</a><td>North 2<td><button id=del2 type=button>Delete</button> <a href=/purge/2>Delete permanently</a>
	<tr><td>13<td><a id=tern href=/boats/tern>Arctic Tern</a><td>South 1<td><button id=del3 type=button aria-label="Remove Arctic Tern">x</button>
	</table>`

func TestAValuePicksARowAndNoOtherControl(t *testing.T) {
	for _, c := range []struct{ aim, value, want string }{
		{`ref: "Delete {name}"`, "Heron", "del1"},
		{`ref: "{name} Delete"`, "blue heron", "del2"},
		{`ref: Delete, row: "{name}"`, "12", "del2"},
		{`ref: "Remove {name}"`, "Arctic Tern", "del3"},
		{`ref: "{name}"`, "Heron", "heron"},
		{`ref: "{name}"`, "tern", "tern"},
		{`selector: td button, row: "{name}"`, "South", "del3"},
		{`ref: "Delete {name}"`, "North", "Several rows"},
		{`ref: "Delete {name}"`, "all", "No row"},
		{`ref: "Delete {name}"`, "permanently", "No row"},
		{`ref: "Delete {name}"`, "button", "No row"},
		{`ref: "Delete {name}"`, "2", "No row"},
		{`ref: "Delete {name}"`, "Her", "No row"},
		{`ref: "Delete {name}"`, "?", "No row"},
		{`ref: "{name}"`, "Delete all", "No row"},
		{`ref: "{name}"`, "Delete permanently", "No row"},
		{`ref: "{name}"`, "Delete Heron", "No row"},
		{`ref: "{name}"`, "Settings", "No row"},
		{`ref: "{name}"`, "/settings", "No row"},
		{`ref: "{name}"`, "@all", "No row"},
	} {
		engine := synth.New(policyOf(t, "strict: true\n"+taskPolicy(`name: {}`, "activate_target: {"+c.aim+"}")))
		p := pageOf(t, boats)
		value := strings.Trim(withRefs(p, `"`+c.value+`"`), `"`)
		first := startJob(t, engine, boats, map[string]any{"name": value}).Steps[0]
		run := &synth.Progress{Aim: first.Aim, Task: &synth.TaskRun{Name: "job", Labels: []string{first.Label}}}
		reply := engine.Call(p, &synth.Call{Tool: first.Tool, Args: first.Args, Run: run})
		got := string(result.JSON(reply.Result))
		if reply.Act != nil {
			got = p.ByNumber(reply.Act.Element).Attr("id")
		} else if reply.Result.Get("view") == nil || !strings.Contains(got, "Stopped at step 1 of 1 (activate_target") {
			t.Errorf("%s with %q does not name the step and show the page: %s", c.aim, c.value, got)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %q: got %s, want %s", c.aim, c.value, got, c.want)
		}
	}
}

func TestATaskUnderAPolicy(t *testing.T) {
	job := taskPolicy(``, `activate_target: Approve`)
	const run = `"run":{"task":{"name":"job","labels":["step 1","step 2"]}`
	const second = `{` + run + `,"done":[{"tool":"submit_form","status":"done","sent":true}]}`
	play(t, []scenario{
		{name: "strict keeps the primitives from agents", policy: "strict: true\n" + job, html: button, tool: "activate_target", args: `{"ref":"Approve"}`, steps: []step{
			{send: "start", want: "stale"},
			{send: `start {` + run + `}}`, want: "ask click", has: texts(`"tool":"job"`)},
		}},
		{name: "a rule binds a step", policy: job + "\n" + ruleFor("#go", "deny"), html: button, tool: "activate_target", args: `{"ref":"Approve"}`, steps: []step{
			{send: `start ` + second + `}`, want: "refused", has: texts("Stopped at step 2. That step was not sent. Already sent, and would be repeated by another call: step 1.")},
		}},
		{name: "an address that acts asks", policy: job, tool: "open_page", args: `{"url":"/boats/1/delete"}`, steps: []step{
			{send: `start {` + run + `,"remaining":[{"tool":"get_page_context"}]}}`, want: "ask open"},
		}},
		{name: "listed", policy: job, steps: []step{{send: "tools", has: texts(`"name":"job"`, `"module":"steps"`)}}},
		{name: "in its journey", policy: job + "\njourneys: [{name: a, match: {path: /**}, tools: [job]}]", steps: []step{{send: "tools", has: texts(`"name":"job"`)}}},
		{name: "in another", policy: job + "\njourneys: [{name: a, match: {path: /**}, tools: [other]}]", steps: []step{{send: "tools", lacks: texts(`"name":"job"`)}}},
	})
}
