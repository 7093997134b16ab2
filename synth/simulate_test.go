package synth_test

import "testing"

func TestUnderSimulationAQuestionSaysWhatApprovingDoes(t *testing.T) {
	asks := func(name, policy, html, want, simulation string) scenario {
		return scenario{name: name, policy: policy, simulate: true, html: html, tool: "activate_target", args: `{"ref":"@go"}`,
			steps: []step{{send: "start", want: want, has: texts(`"simulation":"` + simulation + `"`)}}}
	}
	const form = `<form method=post action=/find><input name=a><button id=go>Save</button></form>`
	play(t, []scenario{
		asks("a form", "", form, "ask drop", "stopped"),
		asks("a listed form", "simulate: {pass: [{action: /find}]}", form, "ask click", "passes"),
		asks("a script's button", "", `<button id=go type=button onclick="x()">Delete</button>`, "ask click", "guarded"),
		asks("a page called delete", "", `<a id=go href="/doku.php?id=delete">delete</a>`, "ask click", "passes"),
	})
}
