package forms

import (
	"net/url"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth/page"
)

func readForm(t testing.TB, inside string) *Form {
	t.Helper()
	p, err := page.Parse([]byte("<form method=post>"+inside+"</form>"), "text/html; charset=utf-8", &url.URL{Scheme: "https", Host: "site.test"})
	if err != nil {
		t.Fatal(err)
	}
	return Read(p, policy.Default()).Forms[0]
}

func labels(form *Form) string {
	var all []string
	for _, field := range form.Fields {
		all = append(all, field.Label())
	}
	return strings.Join(all, "|")
}

func TestFieldsAreLabelledAsAPersonReadsThem(t *testing.T) {
	for _, c := range [][2]string{
		{`<label for=a>City: *</label><input id=a placeholder=Oslo>`, "City"},
		{`<label>Size <select><option>S<option>M</select></label>`, "Size"},
		{`<b id=l>Town</b><label>City <input aria-labelledby=l></label>`, "Town"},
		{`<table><tr><td>Name:<td><input name=a><tr><td>City:<td><input name=b></table>`, "Name|City"},
		{`<table><tr><td>Notes<tr><td><textarea name=a></textarea></table>`, "Notes"},
		{`Name <input name=a><br>City <input name=b>`, "Name|City"},
		{`<div class=row><div class=col><span>City</span></div><div class=col><div><input name=a></div></div></div>`, "City"},
		{`<input type=checkbox name=a> Gift wrap <input type=checkbox name=b> Express`, "Gift wrap|Express"},
		{`<input name=a placeholder=Find><input name=b title=Near><input name=c>`, "Find|Near|c"},
		{`<fieldset><legend>Limit</legend><div><input name=a></div></fieldset>`, "Limit"},
		{`<p id=l>Zone</p><h3>x</h3><div aria-labelledby=l><div><select name=tz></select><input name=tz-other></div></div>`, "Zone|Zone (other)"},
		{`<fieldset><legend>Size</legend><label><input type=radio name=s>S</label><label><input type=radio name=s>M</label></fieldset>`, "Size"},
		{`<table><tr><th>Item<th>Qty<tr><td>Mug<td><input name=a><tr><td>Pen<td><input name=b></table>`, "Qty (Mug)|Qty (Pen)"},
		{`<table><tr><th>age<td><select name="unit[age]"></select><td><input name="value[age]"></table>`, "age (unit)|age"},
		{`<fieldset><legend>Billing</legend><label>City <input name=a></label></fieldset>
			<fieldset><legend>Shipping</legend><label>City <input name=b></label></fieldset>`, "City (Billing)|City (Shipping)"},
		{`<label><input type=checkbox name=a>Close after</label> <label><input name=b> days</label>`, "Close after|Close after _ days"},
		{`<div><input name=a placeholder=" "><label>Name</label></div><div><label>Site</label><div><span>https://</span><input name=b></div></div>`, "Name|Site"},
		{`<div><label>Born</label><select name=day></select> / <select name=year></select></div>`, "Born (day)|Born (year)"},
		{`<p>Phone <input name=tel1>-<input name=tel2></p>`, "Phone (1)|Phone (2)"},
		{`<table><tr><td>Title<td>Author<tr><td><input name=a><td><input name=b></table>`, "Title|Author"},
		{`<table><tr><th>Kind<th>Key<tr><td><input name=a1><td><input name=b1><tr><td><input name=a2 value=x><td><input name=b2></table>`,
			"Kind (row 1)|Key (row 1)|Kind (row 2)|Key (x)"},
		{`<table><tr><th>Kind<th>Key<tr><td><input name=a1 value=x><td><input name=b1><tr><td><input name=a2 value=x><td><input name=b2></table>`,
			"Kind (row 1)|Key (x, row 1)|Kind (row 2)|Key (x, row 2)"},
		{`<table><tr><th>Key<th>Note<tr hidden><td><input name=a0><td><tr><td><input name=a1><td><tr><td><input name=a2><td></table>`, "Key (row 1)|Key (row 2)"},
		{`<table><tr><td>氏名：<td><input name=a><tr><td>Город<td><input name=b></table>`, "氏名|Город"},
	} {
		if got := labels(readForm(t, c[0])); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestRowBoxesAreNamedAfterTheirRows(t *testing.T) {
	form := readForm(t, `<table><thead><tr><td><input type=checkbox> <a href=m>Modify</a><th>Name</thead>
		<tr><td><input type=checkbox name="id[]" value=1> <a href=1>edit</a><td>Ada
		<tr><td><input type=checkbox name="id[]" value=2> <a href=2>edit</a><td>Sam</table>`)
	if got := strings.Join(form.Fields[1].Offered(), "|"); got != "Ada|Sam" || !form.Fields[0].IsIncidental() || form.Fields[1].IsIncidental() {
		t.Errorf("options %q of %q", got, labels(form))
	}
}

func TestRadiosMayFollowTheirWords(t *testing.T) {
	form := readForm(t, `<p>Smoker: Yes <input type=radio name=s value=1> No <input type=radio name=s value=0></p>`)
	if got := strings.Join(form.Fields[0].Offered(), "|"); got != "Yes|No" {
		t.Errorf("got %q", got)
	}
}

func TestDecoysAndTemplatesAreNoFields(t *testing.T) {
	form := readForm(t, `<input name=a hidden><p style="left:-9000px"><input name=b></p><label>Leave this field blank <input name=c></label>
		<input name="row[__index__]"><input name=d tabindex=-1><template><input name=e></template>
		<input type=hidden name=pub value=0><label><input type=checkbox name=pub value=1>Public</label>
		<div role=tabpanel hidden><label>Zone <input name=zone></label></div>`)
	if got := labels(form); got != "Public|Zone" {
		t.Errorf("got %q", got)
	}
	if _, err := form.Field("a"); err == nil {
		t.Error("a decoy can be named")
	}
}

func TestABareExpiryIsSecretOnlyBesideACard(t *testing.T) {
	const expiry = `<label>Expiry <select name=e><option>2030</select></label>`
	if readForm(t, `<label>Card number <input name=n></label>`+expiry).Fields[1].Secret == "" || readForm(t, expiry).Fields[0].Secret != "" {
		t.Error("the expiry was judged without its neighbours")
	}
}

func TestButtonsAreListedOncePerMeaning(t *testing.T) {
	for _, c := range [][2]string{
		{`<button>Save</button><input name=a><button>Save</button><input type=reset><button type=button>Help</button>`, "Save"},
		{`<button name=op value=view>View</button><input type=image name=go alt=Search><input type=submit>`, "View|Search|Submit"},
		{`<input type=submit name=draft value=Save><input type=submit name=live value=Save>`, "Save (draft)|Save (live)"},
		{`<input name=a>`, "Enter"},
		{`<input name=a><a href=/help>Help</a> <a href="javascript:__doPostBack('save','')">Save</a>`, "Save"},
		{`<input type=submit name=go value=Apply><table></table><input type=submit name=go2 value=Apply>`, "Apply"},
	} {
		if got := strings.Join(readForm(t, c[0]).ButtonLabels(), "|"); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestFieldsAreFoundByNameLabelOrRef(t *testing.T) {
	form := readForm(t, `<label>Straße und Nummer <input name="a[street]"></label><label>City <input name=b></label><label>City <input name=c></label>`)
	for _, key := range []string{"a[street]", "straße und nummer:", "Straße", form.Fields[0].Param(), form.Fields[0].Element.Ref()} {
		if field, err := form.Field(key); field != form.Fields[0] {
			t.Errorf("%q: %v", key, err)
		}
	}
	if _, err := form.Field("City"); err == nil || !strings.Contains(err.Error(), "several") {
		t.Errorf("an ambiguous label gave %v", err)
	}
}
