package controls_test

import (
	"strings"
	"testing"
)

func TestAClonedRowIsNotNamedAfterItsOriginal(t *testing.T) {
	p := open(t, `<form method=post action=/alter><table><tr><th>Column<th>Length
		<tr><td><input name=name1 value=id><td><input name=length1 value=11>
		<tr id=last><td><input name=name2 value=notes><td><input name=length2 value=200></table><button>Save</button></form>
		<script>
			const copy = last.cloneNode(true);
			for (const box of copy.querySelectorAll('input')) { box.name = box.name.replace('2', '3'); box.value = '' }
			last.after(copy);
		</script>`)
	p.Eval("void AgentReady.executeTool('submit_form', {ref: '"+p.Find("Save")+"', values: {'Column (row 3)': 'phone', 'Length (row 3)': '30'}})", nil)
	panel := p.Panel()
	if text := strings.Join(strings.Fields(panel.Text()), " "); !strings.Contains(text, "Length (row 3)") {
		t.Errorf("the panel says %s", text)
	}
	panel.Approve()
	p.expectWrites("/alter name1=id&length1=11&name2=notes&length2=200&name3=phone&length3=30")
}

func TestASiteMayCompleteWhatIsTyped(t *testing.T) {
	p := open(t, `<script src=/npm/jquery/dist/jquery.js></script><script src=/npm/jquery-ui-dist/jquery-ui.js></script>
		<style>.ui-autocomplete { position: absolute }</style>
		<p><label>Origin <input id=from></label><p><label>Stopover <input onchange=complete(this)></label>
		<p><label>Destination <input class=typeahead onchange=complete(this)></label>
		<script>
			const airports = ['Eureka, NV (EUE)', 'New York, NY (JFK)'];
			const complete = (box) => { box.value &&= airports.find((name) => name.includes(box.value)) };
			$('#from').autocomplete({source: airports, delay: 0});
		</script>`)
	for field, typed := range map[string]string{"Origin": "EUE", "Stopover": "Eureka", "Destination": "Eureka"} {
		p.expectIn(p.do("filled", "set_field", args{"ref": p.Find(field), "value": typed}), "Eureka, NV (EUE)")
	}
	p.expectIn(p.do("invalid", "set_field", args{"ref": p.Find("Stopover"), "value": "York"}), "New York")
}

func TestBoxesForTagsThatMakeNoChipsKeepTheWholeText(t *testing.T) {
	p := open(t, `<label>Tag name <input id=tag-name onkeydown="if (event.key === 'Enter') log.push('added')"></label>
		<div class=tags-field><label>Keywords <input id=words value="red, green"></label></div>`)
	p.do("filled", "set_field", args{"ref": p.Find("Tag name"), "value": "Soups, stews"})
	p.expectValue("document.getElementById('tag-name').value", "Soups, stews")
	p.expectLog("")
	p.do("filled", "set_field", args{"ref": p.Find("Keywords"), "value": []string{"green", "blue", "teal"}})
	p.expectValue("words.value", "green, blue, teal")
}
