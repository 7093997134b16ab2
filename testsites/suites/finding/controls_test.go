package finding_test

import (
	"testing"

	"webmcpd/testsites/harness/browser"
)

const controls = `<style>
	.thread { cursor: pointer } .thread span { display: inline-block; width: 14px; height: 14px }
	.trash { background-image: url(/bin.png) } .star::before { content: "\2606" }
	.swatch { display: inline-block; width: 20px; height: 20px; cursor: pointer }
	.days span { cursor: pointer; padding: 4px }
</style><script src=/npm/jquery/dist/jquery.js></script>
<div id=inbox>
	<div class="thread unread" onclick="hit('open Ada')"><div>Ada</div><div>Rudder quote</div><a onclick="hit('reply Ada'); event.stopPropagation()">Reply</a><span class=trash></span><span class="star is-on"></span></div>
	<div class=thread onclick="hit('open Bo')"><div>Bo</div><div>Mooring fees</div><a>Reply</a><span class=trash></span><span class=star></span></div>
</div>
<p><span id=plain>Recalculate</span> <span class=later>Postpone</span></p>
<ul id=ports><li>Bergen<li>Tromsø</ul>
<p><span class=swatch style="background:#d00" onclick="hit('red')"></span><span class=swatch style="background:#00d" onclick="hit('blue')"></span></p>
<p><button data-testid=export-report><svg width=9 height=9></svg></button> <button><svg class="lucide lucide-printer" width=9 height=9></svg></button></p>
<p>Quantity of rope <button style="background:none"><svg width=9 height=9></svg></button></p>
<p class=days><span>Monday</span><span style="background:#cde">Tuesday</span><span>Friday</span></p>
<ul><li class=active><a href=/a>Berths</a><li class=not-active><a href=/b>Cranes</a></ul>
<svg width=200 height=60><g><rect width=90 height=30 fill=#cde onclick="hit('valve')" /><rect x=95 width=9 height=9 onclick="hit('port')" />
	<g style="pointer-events:none"><text x=10 y=20>Valve</text></g></g></svg>
<svg width=300 height=80><g onclick="hit('boiler')"><rect width=120 height=40 fill=#cde /><text x=10 y=25>Boiler pump</text></g>
	<circle id=dot cx=200 cy=30 r=15 fill=green /><text x=230 y=70>Pressure low</text></svg>
<sl-button onclick="hit('refund')">Send refund</sl-button>
<script type=module src=/npm/@shoelace-style/shoelace/cdn/components/button/button.js></script>
<script>
	for (const icon of document.querySelectorAll('.trash')) icon.addEventListener('click', (event) => { event.stopPropagation(); hit('trash ' + icon.parentNode.firstChild.textContent) });
	plain.addEventListener('click', () => hit('plain'));
	dot.addEventListener('click', () => hit('dot'));
	ports.addEventListener('click', (event) => hit(event.target.textContent));
	$(document).on('click', '.later', () => hit('later'));
</script>`

func TestEveryControlIsFoundAndToldApart(t *testing.T) {
	s := serve(t, map[string]string{"controls": controls})
	s.open("controls")
	s.WaitFor(`document.querySelector('sl-button').shadowRoot?.firstElementChild`)
	for _, c := range []struct{ query, want, hit string }{
		{"reply Ada", "button Reply in Ada", "reply Ada"},
		{"reply Bo", "button Reply in Bo", ""},
		{"trash Bo", "button trash icon in Bo", "trash Bo"},
		{"star Ada", "button star icon (on) in Ada", ""},
		{"star Bo", "button star icon in Bo", ""},
		{"unread", "button Ada Rudder quote Reply (unread)", ""},
		{"Recalculate", "button Recalculate", "plain"},
		{"Postpone", "button Postpone", "later"},
		{"Bergen", "listitem Bergen", "Bergen"},
		{"blue", "button blue (swatch)", "blue"},
		{"export", "button export report", ""},
		{"printer", "button printer icon", ""},
		{"button beside rope", "button beside Quantity of rope", ""},
		{"Tuesday", "button Tuesday (highlighted)", ""},
		{"Berths", "link Berths (active)", ""},
		{"Cranes", "link Cranes in", ""},
		{"Boiler", "button Boiler pump", "boiler"},
		{"green circle", "button green circle, 30x30 at 200,30", "dot"},
		{"valve", "button Valve in", "valve"},
		{"pressure", "text Pressure low", ""},
		{"Send refund", "button Send refund", "refund"},
	} {
		ref := s.wantFirst(c.query, c.want)
		if ref != "" && c.hit != "" {
			s.wantHit(ref, c.hit)
		}
	}
	inbox := s.Call("read_target", browser.Args{"ref": s.Call("get_page_context", nil).List("regions")[0]["ref"]}).String("text")
	s.wantText(inbox, "[button: Ada Rudder quote (unread)](", "[button: star icon (on)](", "Pressure low")
	if found := s.Call("find_on_page", browser.Args{"query": "Send refund", "kind": "action"}); len(found.List("results")) != 1 {
		t.Errorf("a wrapper and its button are one: %s", found.JSON())
	}
}
