package controls_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// clock lets a test set the time that the page script reads, so that the machine's speed does not decide.
// It stands still at clock.until, is clock.ahead too fast, and counts how often it is read.
const clock = `<script>
	var clock = {until: Infinity, ahead: 0, reads: 0, real: Date.now};
	Date.now = () => (clock.reads++, Math.min(clock.real(), clock.until) + clock.ahead);
</script>`

func TestAResultWaitsForWhatTheClickIsDoing(t *testing.T) {
	mayAnswer := make(chan struct{})
	routes := http.NewServeMux()
	routes.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	routes.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-mayAnswer:
			_, _ = io.WriteString(w, "Twelve rows")
		case <-r.Context().Done():
		}
	})
	p := openWith(t, routes, clock+`<p id=out></p><div id=drawer hidden>Drawer</div>
		<button onclick="fetch('/save', {method: 'PUT'}).then(() => { out.textContent = 'Kept'; fetch('/hang') })">Keep</button>
		<button onclick="fetch('/quick').then(() => { out.innerHTML = '<div class=spinner>…</div>'; return fetch('/slow') })
			.then((response) => response.text()).then((text) => out.textContent = text)">Load</button>
		<button onclick="drawer.hidden = false; clock.until = clock.real() + 250;
			drawer.animate({opacity: [0, 1]}, 250).onfinish = () => { out.textContent = 'Opened'; clock.until = Infinity }">Slide</button>`)

	loading := p.Start("activate_target", args{"ref": p.Find("Load"), "how": "click"})
	p.WaitUntil("the slow request", func() bool { return len(p.site.ReceivedAt("/slow")) > 0 })
	p.Eval(`clock.ahead += 4000; clock.reads = 0`, nil) // longer than a poll, or a spinner alone, is waited for
	p.WaitUntil("the page script to see the time", func() bool { return loading.Done() || p.Is(`clock.reads > 30`) })
	close(mayAnswer)
	p.expectIn(loading.Wait(), `"done"`, "Twelve rows")

	p.expectIn(p.use("click", "Slide"), "Opened")
	kept := p.use("click", "Keep")
	p.expectIn(kept, "Kept")
	if strings.Contains(kept.JSON(), "still loading") {
		t.Errorf("the poll was waited for: %s", kept.JSON())
	}
}
