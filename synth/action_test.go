package synth_test

import (
	"fmt"
	"strings"
	"testing"

	"webmcpd/policy"
)

func verdictWithIcon(t *testing.T, control, icon, name string) policy.Verdict {
	if icon != "" {
		name = `<i class="material-icons">` + icon + `</i> ` + name
	}
	return defaultEngine.Actions(pageOf(t, fmt.Sprintf(control, name)))[0].Verdict
}

const scriptButton = `<button type=button onclick=go()>%s</button>`

func TestAnIconNeverLoosensAVerdict(t *testing.T) {
	controls := []string{scriptButton, `<a href="/do.php?id=7">%s</a>`, `<a href=/t/7>%s</a>`, `<form action=/items><input name=x value=3><button>%s</button></form>`}
	icons := strings.Fields("check visibility list search refresh open_in_new history filter_list close done edit help mail send login add archive save print")
	for _, control := range controls {
		for name := range strings.SplitSeq("Approve,Archive,Clock in,Mark as paid,Yes,I agree,Close ticket,Save,Ada,Details,Next", ",") {
			plain := verdictWithIcon(t, control, "", name)
			for _, icon := range icons {
				if got := verdictWithIcon(t, control, icon, name); plain.IsStricterThan(got) {
					t.Errorf("%s with the icon %s in %s: %s, and %s without", name, icon, control, got, plain)
				}
			}
		}
	}
}

func TestAnIconThatGivesAnOrderTightensAVerdict(t *testing.T) {
	const link = `<nav><a href=/s/x>%s</a><a href=/a>Boats</a><a href=/b>Crew</a></nav>`
	for _, c := range []struct {
		control, icon, name string
		want                policy.Verdict
	}{
		{scriptButton, "close", "Cancel", policy.Allow},
		{scriptButton, "delete", "Heron", policy.Confirm},
		{link, "search", "Ada", policy.Allow},
		{link, "archive", "Ada", policy.Confirm},
	} {
		if got := verdictWithIcon(t, c.control, c.icon, c.name); got != c.want {
			t.Errorf("%s %s: got %s", c.icon, c.name, got)
		}
	}
}

func TestAnIconsWordStaysInTheNameWhereItSaysMore(t *testing.T) {
	const submit = `<form method=post action=/x><button id=go><i class="material-icons">%s</i> %s</button></form>`
	var all []scenario
	for _, c := range [][3]string{
		{"payment", "Order 7", `"stake":"payment"`}, {"send", "Invoice", `"stake":"message"`}, {"delete", "Selected", `"button":"delete Selected"`},
		{"payment", "Complete order", `"stake":"payment"`}, {"check", "Yes", `"button":"Yes"`}, {"save", "Save", `"button":"Save"`},
	} {
		all = append(all, scenario{name: c[0], html: fmt.Sprintf(submit, c[0], c[1]), tool: "activate_target", args: `{"ref":"@go"}`,
			steps: []step{{send: "start", want: "ask click", has: texts(c[2])}}})
	}
	for _, c := range [][2]string{{"archive", "Ada"}, {"payments", "Run payroll"}, {"chat", "Close period"}} {
		all = append(all, scenario{
			name: "a GET for " + c[1], html: fmt.Sprintf(`<button id=go type=button onclick=go()><i class="material-icons">%s</i> %s</button>`, c[0], c[1]),
			tool: "activate_target", args: `{"ref":"@go"}`,
			steps: []step{{send: "start", want: "click"}, {send: `request {"request":{"kind":"fetch","method":"GET","url":"/x.php?id=7"}}`, want: "ask release"}},
		})
	}
	play(t, append(all, scenario{
		name: "a POST keeps the stake", html: `<button id=go type=button onclick=go()><i class="material-icons">payments</i> Run payroll</button>`,
		tool: "activate_target", args: `{"ref":"@go"}`, steps: []step{
			{send: "start", want: "click"},
			{send: `request {"request":{"kind":"fetch","method":"POST","url":"/api/runs"}}`, want: "ask release", has: texts(`"stake":"payment"`)},
		},
	}))
}
