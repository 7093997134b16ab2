package synth_test

import "testing"

const controlsPage = `<form id=login method=post action=/login><label>User <input id=user name=user></label>
	<label>Password <input id=password type=password name=password></label><button>Log in</button></form>` + emptyNote +
	`<button id=wipe type=button onclick=wipe()>Delete everything</button><p id=card>Card</p><p id=asset ondblclick=show()>Lathe</p><div data-agent-hide><p id=private>Private</p></div>`

func TestKeysAndGesturesGoThroughTheGate(t *testing.T) {
	var all []scenario
	for _, c := range []struct{ tool, args, policy, want, has string }{
		{"press_key", `{"key":"a","ref":"@password"}`, "", "refused", "only the person"},
		{"press_key", `{"key":"Backspace","ref":"@password"}`, "", "refused", "only the person"},
		{"press_key", `{"key":"Tab","ref":"@password"}`, "", "keys", `"key":"Tab"`},
		{"press_key", `{"key":"Enter","ref":"@user"}`, "", "prepared", "Password"},
		{"press_key", `{"key":"a","ref":"@title"}`, ruleFor("#title", "deny"), "refused", "operator"},
		{"press_key", `{"key":"Control+Enter","ref":"@title"}`, ruleFor("#save", "deny"), "refused", "may not"},
		{"press_key", `{"key":"Enter","ref":"@wipe"}`, "", "ask click", "Delete everything"},
		{"press_key", `{"key":"Space","ref":"@save"}`, "", "ask click", "/notes"},
		{"press_key", `{"key":"Space","ref":"@wipe"}`, ruleFor("#wipe", "deny"), "refused", "may not"},
		{"press_key", `{"key":"'a b'","ref":"@wipe"}`, "", "invalid", "a space"},
		{"press_key", `{"key":"Delete","ref":"@card"}`, "", "ask keys", "Delete"},
		{"press_key", `{"key":"hello"}`, "", "invalid", "in quotes"},
		{"activate_target", `{"ref":"@asset"}`, "", "click", `"how":"double"`},
		{"activate_target", `{"ref":"@wipe","how":"hover"}`, "", "click", `"how":"hover"`},
		{"activate_target", `{"ref":"@wipe","how":"double"}`, "", "ask click", `"how":"double"`},
		{"activate_target", `{"ref":"@save","how":"double"}`, "", "ask click", `"gesture":{"how":"click"}`},
		{"activate_target", `{"ref":"@wipe","how":"right"}`, ruleFor("#wipe", "deny"), "refused", "may not"},
		{"activate_target", `{"ref":"@password","how":"select"}`, "", "refused", "only the person"},
		{"activate_target", `{"ref":"@card","how":"select","onto":"Cart"}`, "", "invalid", "not in that element"},
		{"activate_target", `{"ref":"@card","how":"drag"}`, "", "invalid", "onto"},
		{"activate_target", `{"ref":"@card","how":"drag","onto":"@wipe"}`, "", "ask click", "drag onto Delete everything"},
		{"activate_target", `{"ref":"@card","how":"drag","onto":"@wipe"}`, ruleFor("#wipe", "deny"), "refused", "may not"},
	} {
		all = append(all, scenario{
			name: c.tool + c.args, html: controlsPage, policy: c.policy, tool: c.tool, args: c.args,
			steps: []step{{send: "start", want: c.want, has: texts(c.has)}},
		})
	}
	play(t, all)
}
