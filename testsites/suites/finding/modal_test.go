package finding_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

const (
	behind = `<main><h1>Boat 7</h1><label>Name <input value=Heron></label><button onclick="hit('page')">Save</button>
		<p style="margin-top:2000px"><button onclick="hit('far')">Scrap boat</button></main>`
	inside  = `<h2>Add crew</h2><label>Name <input value=Ines></label><button onclick="hit('dialog')">Save</button>`
	overlay = `position:fixed;inset:0;background:#0008;`
	box     = `position:fixed;top:80px;left:30%;padding:20px;background:#fff;`
)

func TestNothingBehindAModalIsOfferedOrUsed(t *testing.T) {
	modals := map[string]string{
		"native":   `<dialog id=d>` + inside + `</dialog><script>d.showModal()</script>`,
		"declared": `<div role=dialog aria-modal=true style="` + box + `">` + inside + `</div>`,
		"around":   `<div style="` + overlay + `"><div style="margin:80px;background:#fff">` + inside + `</div></div>`,
		"beside":   `<div style="` + box + `z-index:2">` + inside + `</div><div style="` + overlay + `z-index:1"></div>`,
		"stacked": `<div style="` + overlay + `"><div role=dialog style="` + box + `"><button>Save</button></div></div>` +
			`<div style="` + overlay + `"><div role=dialog style="` + box + `">` + inside + `</div></div>`,
		"shadow": `<div id=h>` + inside + `</div><script>h.attachShadow({mode: 'open'}).innerHTML =
			'<div style="` + overlay + `"></div><div role=dialog style="` + box + `"><slot></slot></div>'</script>`,
	}
	s := serve(t, map[string]string{"page": behind})
	for name, modal := range modals {
		t.Run(name, func(t *testing.T) {
			s.t = t
			s.open("page")
			early := s.wantFirst("Scrap boat", "button Scrap boat")
			s.Eval(`document.body.append(document.createRange().createContextualFragment(`+browser.Quote(modal)+`))`, nil)

			saves := s.find("Save").List("results")
			if len(saves) != 1 {
				t.Fatalf("want only the dialog's button: %v", saves)
			}
			s.wantText(s.find("Name").JSON(), "Ines")
			s.wantText(s.find("Scrap boat").JSON(), `"results":[]`, "behind the dialog", "Add crew")
			s.wantHit(early, "")
			s.wantHit(saves[0].String("ref"), "dialog")
		})
	}
}

func TestWhatOnlyLooksLikeAModalBlocksNothing(t *testing.T) {
	pages := map[string]string{
		"banner":   behind + `<div role=dialog aria-modal=true style="position:fixed;bottom:0;left:0;right:0;background:#fff">Cookies <button>OK</button></div>`,
		"backdrop": `<div style="` + overlay + `"></div><div style="position:relative">` + behind + `</div>`,
		"frame":    `<div style="position:fixed;inset:0;overflow:auto">` + behind + `</div>`,
		"editor":   `<div style="position:absolute;inset:30%;overflow:hidden"><div style="position:absolute;z-index:1;width:9999px;height:9999px"></div><textarea></textarea></div>` + behind,
		"toasts":   behind + `<div style="` + overlay + `pointer-events:none"></div>`,
		"closed":   behind + `<div role=dialog aria-modal=true style="` + box + `transform:translateX(200vw)">` + inside + `</div>`,
	}
	s := serve(t, pages)
	for name := range pages {
		s.open(name)
		if found := s.find("Scrap boat"); !strings.HasPrefix(strings.Join(lines(found), ""), "button Scrap boat") {
			t.Errorf("%s: %s", name, found.JSON())
		}
	}
}
