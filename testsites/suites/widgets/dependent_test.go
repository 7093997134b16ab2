package widgets_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

type values = map[string]any

func (p *page) fill(status string, all values) browser.Result {
	p.t.Helper()
	return p.Expect(status, "fill_form", browser.Args{"ref": p.Find("Save"), "values": all})
}

func TestAListIsRefilledByAnEarlierFieldOfTheSameCall(t *testing.T) {
	p := open(t, "dependent")
	const city = "fields.city.selectedOptions[0].text + fields.city.value"
	for _, how := range []string{"", "?timer", "?fetch"} {
		p.Goto(p.site.URL + "/dependent.html" + how)
		// Santiago is in both lists, under different values.
		p.fill("filled", values{"Country": "Chile", "City": "Santiago"})
		p.shows(city, "Santiago3")
		p.fill("filled", values{"Country": "Spain", "City": "Toledo"})
		p.shows(city, "Toledo2")
	}
	result := p.fill("invalid", values{"Country": "Peru", "City": "Madrid"})
	if !strings.Contains(result.JSON(), "Cusco") || !strings.Contains(result.String("message"), "were put back") {
		t.Errorf("a city of another country gave %s", result.JSON())
	}
	p.shows("fields.country.value + "+city, "SpainToledo2")
}

func TestOneCallFillsFieldsThatAppearAndWaitsForTheButton(t *testing.T) {
	p := open(t, "dependent")
	_, _ = p.Start(p.formTool(), values{
		"finish": "Gloss", "gift": true, "nickname": "alto", "submit": "Save", "values": values{"Greeting": "Hello", "Wrapping": "Gold"},
	}).Outcome()
	p.WaitUntil("the form to arrive", func() bool { return len(p.site.Writes()) > 0 })
	form := p.site.Writes()[0].Form
	if got := form.Get("finish") + form.Get("greeting") + form.Get("wrapping") + form.Get("nickname"); got != "GlossHelloGoldalto" {
		t.Errorf("the site received %v", form)
	}
}

func TestAResultSaysWhatBecameOfEachValue(t *testing.T) {
	p := open(t, "dependent")
	p.refuses("Due", "2027-03-04", "were put back")
	p.refuses("Amount", "12,50", "were put back")
	if result := p.fill("invalid", values{"Amount": "1.5", "Counter": "x"}); !strings.Contains(result.String("message"), "could not all be put back") {
		t.Errorf("a hidden input stayed changed, but the result is %s", result.JSON())
	}
	if result := p.try("Add a filter", "Colour"); result.Status() != "done" || !strings.Contains(result.String("changed"), "Colour") {
		t.Errorf("a list that resets itself gave %s", result.JSON())
	}
	if ticks := p.fill("filled", values{"Sweep": true, "Mop": true}).Object("values"); ticks["Sweep"] != true || ticks["Mop"] != true {
		t.Errorf("boxes that are drawn again read back as %s", ticks.JSON())
	}
	p.shows("[...done].join()", "Sweep,Mop")
}
