package gate_test

import (
	"regexp"
	"strings"
	"testing"
)

const orderPage = `<form method=post action=/order toolname=order><input type=hidden name=item value=7>
	<label>Quantity <input name=qty value=1></label><button>Order</button></form><a href=/other id=away>Away</a>`

var order = args{"qty": "3", "submit": "Order"}

func TestOnlyAPersonApproves(t *testing.T) {
	t.Parallel()
	tab, site := open(t, orderPage)
	ordering := tab.Start("order", order)
	tab.Panel()
	if found := tab.Call("find_on_page", args{"query": "approve decline"}); len(found.List("results")) > 0 {
		t.Errorf("agents can see the panel: %s", found.JSON())
	}
	tab.WaitUntil("Approve to be enabled", func() (clicked bool) {
		tab.EvalInShadow("webmcpd-panel", `(root) => {
			const button = [...root.querySelectorAll('button')].find((one) => one.textContent === 'Approve');
			button.click();
			return !button.disabled && button.ariaDisabled !== 'true';
		}`, &clicked)
		return clicked
	})
	tab.Press("Escape")
	if result := ordering.Wait(); result.Status() != "declined" || !tab.Is("document.forms[0].qty.value === '1'") {
		t.Errorf("Escape gave %s, or left the value", result.JSON())
	}
	expectWrites(t, tab, site, "")
}

func TestAnApprovalDiesWhenWhatItCoversChanges(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{
		"a value":         "document.forms[0].qty.value = 300",
		"a hidden value":  "document.forms[0].item.value = 8",
		"the destination": "document.forms[0].action = '/other'",
		"a new field":     "document.forms[0].append(Object.assign(document.createElement('input'), {name: 'extra'}))",
		"the button":      "document.querySelector('button').remove()",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, site := open(t, orderPage)
			ordering := tab.Start("order", order)
			tab.Panel()
			tab.Eval("void ("+change+")", nil)
			if result := ordering.Wait(); result.Status() != "stale" || tab.HasPanel() {
				t.Errorf("the question stands: %s", result.JSON())
			}
			expectWrites(t, tab, site, "")
		})
	}
}

func TestCancellingWithdrawsTheQuestion(t *testing.T) {
	t.Parallel()
	tab, site := open(t, orderPage)
	ordering := tab.Start("order", order)
	tab.Panel()
	ordering.Cancel()
	tab.WaitFor("!document.querySelector('webmcpd-panel') && document.forms[0].qty.value === '1'")
	expectWrites(t, tab, site, "")
}

func TestBackDoesNotReviveAQuestion(t *testing.T) {
	t.Parallel()
	tab, site := open(t, orderPage)
	tab.Start("order", order)
	tab.Panel()
	tab.Goto(site.URL + "/other")
	tab.WaitUntil("the call to end", func() bool { return strings.Contains(site.Audit(), `"decision":"unloaded","status":"declined"`) })
	tab.Back()
	if tab.HasPanel() {
		t.Error("the panel is back")
	}
	expectWrites(t, tab, site, "")
	tab.Decline("order", order)
}

func TestARepeatedCallAsksAndSendsOnce(t *testing.T) {
	t.Parallel()
	for name, page := range map[string]string{
		"navigating": orderPage,
		"done":       strings.Replace(orderPage, "<form", `<form onsubmit="fetch('/order', {method: 'POST', body: 'item=7&qty=3'}); return false"`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, site := open(t, page)
			first, second := tab.Start("order", order), tab.Start("order", order)
			tab.Panel().Approve()
			if a, b := first.Wait(), second.Wait(); a.Status() != name || b.Status() != name {
				t.Errorf("the calls gave %s and %s", a.JSON(), b.JSON())
			}
			if name == "navigating" {
				tab.WaitFor("document.title === 'Received'")
			}
			expectWrites(t, tab, site, "/order item=7&qty=3")
		})
	}
}

func TestThePanelNamesTheRowAboveTheSitesOwnModal(t *testing.T) {
	t.Parallel()
	tab, site := open(t, `<dialog id=list><table>
		<tr><td>Invoice 17<td><form method=post action=/void><button name=id value=17>Void</button></form>
		<tr><td>Invoice 18<td><form method=post action=/void><button name=id value=18>Void</button></form>
		</table></dialog><script>list.showModal()</script>`)
	voiding := tab.Start("activate_target", args{"ref": tab.Find("void invoice 18")})
	if text := tab.Panel().Text(); !strings.Contains(text, "Invoice 18") {
		t.Errorf("the panel says %q", text)
	}
	tab.Navigation(tab.Panel().Approve)
	voiding.Wait()
	expectWrites(t, tab, site, "/void id=18")
}

func TestAnApprovedSubmissionIsWhatAClickSends(t *testing.T) {
	t.Parallel()
	const page = `<form method=post action=/doc enctype=multipart/form-data toolname=doc onsubmit="this.sig.value += 'ok'">
		<input type=hidden name=sig><textarea name=text>a
b</textarea><input type=file name=upload><input type=image name=go alt=Send width=10 height=10 formaction=/sent></form>
		<script>const files = new DataTransfer(); files.items.add(new File(['contents'], 'a.txt')); document.forms[0].upload.files = files.files</script>`
	tab, site := open(t, page)
	tab.Approve("navigating", "doc", args{"submit": "Send"})
	tab.AwaitNavigation()
	tab.Goto(site.URL)
	tab.Navigation(func() { tab.Click("[type=image]") })
	// Where the picture was hit is rounded in two ways.
	position := regexp.MustCompile(`(name="go\.[xy]"\s+)\d+`)
	var bodies []string
	for _, write := range site.ReceivedAt("/sent") {
		_, boundary, _ := strings.Cut(write.Header.Get("Content-Type"), "boundary=")
		bodies = append(bodies, write.Header.Get("Referer")+position.ReplaceAllString(strings.ReplaceAll(write.Body, boundary, ""), "$1"))
	}
	if len(bodies) != 2 || bodies[0] != bodies[1] || !strings.Contains(bodies[0], "contents") {
		t.Errorf("an agent and a click sent %q", bodies)
	}
}
