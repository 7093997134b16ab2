package controls_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAResultWaitsForWhatTheClickIsDoing(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	routes.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(time.Second) // longer than a poll is waited for
		_, _ = io.WriteString(w, "Twelve rows")
	})
	p := openWith(t, routes, `<p id=out></p><div id=drawer hidden>Drawer</div>
		<button onclick="fetch('/save', {method: 'PUT'}).then(() => { out.textContent = 'Kept'; fetch('/hang') })">Keep</button>
		<button onclick="fetch('/quick').then(() => { out.innerHTML = '<div class=spinner>…</div>'; return fetch('/slow') })
			.then((response) => response.text()).then((text) => out.textContent = text)">Load</button>
		<button onclick="drawer.hidden = false; drawer.animate({opacity: [0, 1]}, 250).onfinish = () => out.textContent = 'Opened'">Slide</button>`)
	p.expectIn(p.use("click", "Load"), "Twelve rows")
	p.expectIn(p.use("click", "Slide"), "Opened")
	kept := p.use("click", "Keep")
	p.expectIn(kept, "Kept")
	if strings.Contains(kept.JSON(), "still loading") {
		t.Errorf("the poll was waited for: %s", kept.JSON())
	}
}
