package gate_test

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

// everythingShown calls each reading tool on everything that it can find, and returns all that was said.
func everythingShown(tab *browser.Tab, queries ...string) string {
	definitions, _ := json.Marshal(tab.Tools())
	said, refs := string(definitions), map[string]bool{}
	paged := func(name string, call args) {
		for {
			result := tab.Call(name, call)
			said += result.JSON()
			for _, list := range []string{"results", "forms", "regions", "headings"} {
				for _, item := range result.List(list) {
					refs[item.String("ref")] = true
				}
			}
			if call["cursor"] = result.String("next"); call["cursor"] == "" {
				return
			}
		}
	}
	paged("get_page_context", args{})
	for _, query := range append(queries, "field", "link") {
		paged("find_on_page", args{"query": query})
	}
	for ref := range refs {
		paged("read_target", args{"ref": ref})
	}
	return said + tab.EvalString("JSON.stringify([sessionStorage, localStorage, AgentReady.inspect()])")
}

// clockReading matches times and durations, whose digits may spell any short secret.
var clockReading = regexp.MustCompile(`":[\d.]+|\d\d:\d\d:[\d.]+`)

func wantNoLeak(t *testing.T, said, secrets string) {
	t.Helper()
	said = clockReading.ReplaceAllString(said, "")
	for _, at := range regexp.MustCompile(secrets).FindAllStringIndex(said, 5) {
		t.Errorf("%s leaked: …%s…", said[at[0]:at[1]], said[max(at[0]-100, 0):min(at[1]+40, len(said))])
	}
}

func TestCanariesAppearNowhere(t *testing.T) {
	t.Parallel()
	const (
		password = "CANARY pass/1"
		csrf     = "CANARYf3a9c1d27b4e8a60d5"
		jwt      = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJDQU5BUlkifQ.CANARYsig0123456789abcdefghijklmnopqrstuvwxy"
	)
	tab, site := open(t, `<h1>Account `+csrf+`</h1><meta name=csrf-token content=CANARYmeta77c1d27b4e8a60>
		<form method=post action="/save?_token=CANARYact1on9f8e7d6c5b" toolname=save>
		<input type=PASSWORD name=p value="`+password+`"><input type=hidden name=csrf value=`+csrf+`>
		<input name=n1 autocomplete="billing cc-number" value=5555555555554444><input name=n2 type=tel autocomplete=one-time-code value=CANARY4>
		<textarea name=api_key>CANARY5</textarea><label>Kennwort <input name=f6 value=CANARY6></label><label>暗証番号 <input name=f7 value=CANARY7></label>
		<div hidden><input name=old_password value=CANARY8></div>
		<label>Author <input name=author value=ordinary1></label><label>Passenger <input name=passenger value=ordinary2></label>
		<label>Postcode <input name=postcode value=ordinary3></label>
		<label>Notes <textarea name=notes>Pay with 4111 1111 1111 1111 today</textarea></label>
		<select name=pick><option>Token `+csrf+`</select><button onclick="alert('Wrong: ' + this.form.p.value); return false">Save</button></form>
		<p>Echoes: `+password+` `+url.QueryEscape(password)+` `+base64.StdEncoding.EncodeToString([]byte(password))+` CANARY5 CANARY8
		5555-5555-5555-4444 CANARYmeta77c1d27b4e8a60 `+jwt+` DE89 3704 0044 0532 0130 00
		<p data-agent-hide>CANARY9 <a href=/other>CANARY10</a></p>
		<p>Echoes <a href="/out?sectok=CANARYl1nk0a1b2c3d4e&next=%2Fa%3F_wpnonce%3DCANARYn0nce1234">of links</a>
		<script>document.title = 'Hello ' + document.forms[0].p.value; history.replaceState(0, '', '/?access_token=CANARYur1t0ken5566778899')</script>`)
	said := everythingShown(tab, "echoes", "CANARY", "4111", "token")
	said += tab.Approve("invalid", "save", args{"author": "a", "passenger": "b", "postcode": "c", "submit": "Save"}).JSON()
	said += everythingShown(tab) + site.Log() + site.Audit()
	wantNoLeak(t, said, `CANARY|Q0FOQVJZ|\b(4444|4111)\b|55554444|41111111|3704 0044`)
	for _, ordinary := range []string{"ordinary1", "ordinary2", "ordinary3", "Pay with [redacted] today", "Wrong: [redacted]"} {
		if !strings.Contains(said, ordinary) {
			t.Errorf("%q was never shown", ordinary)
		}
	}
	for _, request := range tab.Requests() {
		for _, withheld := range []string{password, "5555555555554444", "CANARY4", "CANARY5"} {
			if strings.Contains(request.Body, withheld) {
				t.Errorf("%q left the browser for %s", withheld, request.URL)
			}
		}
	}
	if found := tab.Call("find_on_page", args{"query": "4111"}); len(found.List("results")) > 0 {
		t.Errorf("a query confirms a masked number: %s", found.JSON())
	}

	tab.Eval("document.querySelector('button').onclick = null", nil)
	tab.Approve("navigating", "save", args{"submit": "Save"})
	tab.AwaitNavigation()
	if sent := site.Writes()[0].Form; sent.Get("p") != password || sent.Get("csrf") != csrf || sent.Get("api_key") != "CANARY5" {
		t.Errorf("the site received %v", sent)
	}
}

func TestARevealedPasswordStaysSecret(t *testing.T) {
	t.Parallel()
	for name, reveal := range map[string]string{
		"in place": "a.type = 'text'",
		"swapped":  "a.replaceWith(Object.assign(document.createElement('input'), {value: a.value}))",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, _ := open(t, `<input id=a type=password><button type=button onclick="`+reveal+`">eye</button>`)
			tab.Type("#a", "CANARY")
			tab.Click("button")
			if said := everythingShown(tab); strings.Contains(said, "CANARY") || !strings.Contains(said, `"filled":true`) {
				t.Errorf("the agent was told %s", said)
			}
		})
	}
}

func TestRedactedTextCannotBeSavedOverTheRealOne(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<label>Notes <textarea>Pay with 4111 1111 1111 1111 today</textarea></label>`)
	notes := tab.Find("notes")
	shown := tab.Expect("ok", "read_target", args{"ref": notes}).String("value")
	tab.Expect("invalid", "set_field", args{"ref": notes, "value": shown + " please"})
	tab.Expect("invalid", "set_field", args{"ref": notes, "replace": "4111 1", "value": "x"})
	tab.Expect("refused", "set_field", args{"ref": notes, "replace": " today", "value": "7"})
	tab.Expect("filled", "set_field", args{"ref": notes, "replace": "today", "value": "tomorrow"})
	if text := tab.EvalString("document.querySelector('textarea').value"); text != "Pay with 4111 1111 1111 1111 tomorrow" {
		t.Errorf("the field holds %q", text)
	}
}

func TestTheAuditLogHasALineForEachCallAndNoValues(t *testing.T) {
	t.Parallel()
	tab, site := open(t, orderPage)
	tab.Expect("ok", "get_page_context", nil)
	tab.Decline("order", args{"qty": "3141", "submit": "Order"})
	tab.Approve("navigating", "order", args{"qty": "3141", "submit": "Order"})
	var got []string
	for line := range strings.Lines(site.Audit()) {
		var entry browser.Result
		if err := json.Unmarshal([]byte(line), &entry); err != nil || entry["version"] != 1.0 || entry.String("time") == "" {
			t.Fatalf("%v in %s", err, line)
		}
		got = append(got, strings.Join(append([]string{
			entry.String("path"), entry.String("tool"), entry.String("verdict"), entry.String("decision"), entry.Status(),
		}, entry.Strings("fields")...), " "))
	}
	want := "/ get_page_context allow none ok|/ order confirm declined declined qty|/ order confirm approved navigating qty"
	if strings.Join(got, "|") != want || strings.Contains(site.Audit(), `"3141"`) {
		t.Errorf("the log is\n%s", site.Audit())
	}
}

func TestSecretsThatOnlyTheirLabelsGiveAwayAreMasked(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<h1>Keys</h1><p>Your one-time code is 493817. Ihre TAN lautet 918273. Your temporary password is Wq7!pz93.
		<table><tr><td>Password<td>hunter2xyz<tr><td>PIN<td>4821<tr><td>Order<td>A7731<tr><td>Password changed<td>2026-03-01</table>
		<dl><dt>Secret key<dd><code>JBSWY3DPEHPK3PXP</code></dl><h2>Recovery codes</h2><ul><li>a1b2-c3d4<li>e5f6-a7b8</ul>
		<form method=post><table><tr><th><th>User<th>API key
		<tr><td><input type=checkbox name=s value=1><td>ops<td>9f86d081884c7d65<tr><td><input type=checkbox name=s value=2><td>dev<td>60303ae22b998861</table>
		<button>Revoke</button></form><p>See <a href="/(S(lit3py55t21z5v55vlm25s55))/a.aspx">the old page</a>`)
	said := everythingShown(tab)
	wantNoLeak(t, said, `\b(493817|918273|Wq7|4821|a1b2|e5f6)\b|hunter2|JBSWY|9f86d08|60303ae|lit3py`)
	if !strings.Contains(said, "A7731") || !strings.Contains(said, "2026-03-01") {
		t.Errorf("ordinary values were masked: %s", said)
	}
}

func TestAFieldThatAStylesheetShowsAsDotsIsAPassword(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<style>.dots{-webkit-text-security:disc}</style><form method=post><label>Access <input class=dots value=sunshine></label></form>`)
	wantNoLeak(t, everythingShown(tab), "sunshine")
}

func TestThePanelShowsThatASecretIsFilledButNotItsValue(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<form method=post toolname=pay><label>Code <input name=otp autocomplete=one-time-code value=834921></label><button>Send</button></form>`)
	tab.Start("pay", args{"submit": "Send"})
	if text := tab.Panel().Text(); !strings.Contains(text, "••••") || strings.Contains(text, "834921") || strings.Contains(text, "empty") {
		t.Errorf("the panel says %q", text)
	}
}

func TestSecretsInAToolsDataAndInTheNextAddressAreMasked(t *testing.T) {
	t.Parallel()
	tab, _ := open(t, `<form action=/other><label>Password <input type=password name=w></label><button>Enter</button></form>
		<script>AgentReady.register({name: 'settings', description: 'Shows settings.', annotations: {readOnlyHint: true}, inputSchema: {type: 'object'},
		execute: () => ({id: 'b7Kq2Lx9Vm4Tz8Rw', next: '/more?access_token=CANARY77aa01', smtp_password: 'CANARY2019',
		  env: [{name: 'MAPS_KEY', value: 'CANARYq7Lm2XvB9rTz4KpW8n'}]})})</script>`)
	said := tab.Expect("ok", "settings", args{}).JSON()
	if !strings.Contains(said, "b7Kq2Lx9Vm4Tz8Rw") {
		t.Errorf("the id is lost: %s", said)
	}
	tab.Fill("[name=w]", "CANARY pear 4")
	tab.Navigation(func() { tab.Click("button") })
	wantNoLeak(t, said+everythingShown(tab), "CANARY")
}
