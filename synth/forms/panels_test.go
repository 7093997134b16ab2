package forms

import (
	"net/url"
	"slices"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth/page"
)

func TestFieldsThatSaveByThemselvesAreNoForm(t *testing.T) {
	const size = `<label>Width <input value=4></label><label>Height <input value=3></label>`
	for markup, isForm := range map[string]bool{
		`<div>` + size + `<button>Delete shape</button></div>`:                                      false,
		`<div>` + size + `<button>Delete shape</button><button>Save</button></div>`:                 true,
		`<div><label>Reason <input></label><button>Delete</button><button>Cancel</button></div>`:    true,
		`<div class=toolbar><input title=Title value=Plans><div><button>Share</button></div></div>`: false,
		`<aside><div>` + size + `<button>Export</button></div></aside>`:                             false,
		`<aside><div>` + size + `<button>Apply</button></div></aside>`:                              true,
		`<aside><div><input placeholder=Label><button>Add</button></div></aside>`:                   true,
		`<div><label>Amount <input value=1></label><button>Add</button></div>`:                      true,
	} {
		p, err := page.Parse([]byte(markup), "text/html; charset=utf-8", &url.URL{Scheme: "https", Host: "site.test"})
		if err != nil {
			t.Fatal(err)
		}
		if forms := Read(p, policy.Default()).Forms; (len(forms) > 0) != isForm {
			t.Errorf("%s has %d forms", markup, len(forms))
		}
	}
}

func TestEachSectionsSaveButtonIsOffered(t *testing.T) {
	const markup = `<div><p><button>Save all</button></p>
		<h2>Booking</h2><p><label><input type=checkbox> Invite</label></p><p><button>Save booking</button></p>
		<h2>Alerts</h2><p><label>Days <input value=2></label></p><p><button>Save alerts</button></p></div>`
	p, err := page.Parse([]byte(markup), "text/html; charset=utf-8", &url.URL{Scheme: "https", Host: "site.test"})
	if err != nil {
		t.Fatal(err)
	}
	var labels []string
	for _, button := range Read(p, policy.Default()).Forms[0].Buttons() {
		labels = append(labels, button.Label)
	}
	if !slices.Equal(labels, []string{"Save alerts", "Save booking"}) {
		t.Errorf("the buttons are %q", labels)
	}
}
