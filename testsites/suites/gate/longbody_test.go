package gate_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/front"
)

// longBodyPage sends a search that ends in an order to delete, after as much padding as the button says.
const longBodyPage = `<script>
	const text = (size) => 'action=search&q=' + 'a'.repeat(size) + '&do=delete';
	const send = (body) => fetch('/api', {method: 'POST', body});
</script><button onclick="send(text(10))">Short</button> <button onclick="send(text(1e6))">Long</button>
<button onclick="send(new Blob([text(5e6)]))">Blob</button>`

func TestWhatStandsPastAMillionCharactersDoesNotGoUnasked(t *testing.T) {
	tab, site := open(t, longBodyPage)
	pending := tab.Start("activate_target", args{"ref": "Long"})
	text := tab.Panel().Text()
	if !strings.Contains(text, "Only its start is shown") || strings.Contains(text, "like this one") {
		t.Errorf("the panel says %.600s", text)
	}
	tab.Panel().Approve()
	pending.Wait()
	if sent := writes(tab, site); !strings.HasSuffix(sent, "a&do=delete") || len(site.Writes()) != 1 {
		t.Errorf("the site received %d writes with %d bytes", len(site.Writes()), len(sent))
	}
}

func TestPaddingDoesNotGetABodyPastARule(t *testing.T) {
	for _, button := range []string{"Short", "Long", "Blob"} {
		tab, site := open(t, longBodyPage, front.Policy("version: 1\nrules: [{match: {params: {do: delete}}, verdict: deny}]"))
		tab.Expect("refused", "activate_target", args{"ref": button})
		expectWrites(t, tab, site, "")
	}
}
