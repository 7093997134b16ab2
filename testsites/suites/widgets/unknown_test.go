package widgets_test

import (
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestAnEditorOfAnUnknownVersionIsPlainEditableText(t *testing.T) {
	site := front.Serve(t, front.Pages(map[string]string{
		"/": `<!doctype html><script>Quill = function () {}</script><div><div class="ql-editor" contenteditable="true" aria-label="Story">Old</div></div>`,
	}))
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(site.URL)
	tab.Expect("filled", "set_field", browser.Args{"ref": "Story", "value": "New"})
	if text := tab.Text(".ql-editor"); text != "New" {
		t.Errorf("the editor holds %q", text)
	}
}
