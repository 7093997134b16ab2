package widgets_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// opening is the content that each rich editor starts with.
const opening = `<p>Open <strong>daily</strong>, see <a href="/hours">our hours</a>.</p>`

// compact removes the differences in how editors write the same HTML.
var compact = strings.NewReplacer("\r", "", "\n", "", "<br />", "<br>", ` rel="noopener noreferrer" target="_blank"`, "").Replace

func (p *page) sendsHTML(want string) {
	p.t.Helper()
	read := p.read("Body")
	got := strings.ReplaceAll(p.submit().Get("body"), "\r\n", "\n")
	if compact(got) != want {
		p.t.Errorf("the site received %q, want %q", got, want)
	}
	if got != read {
		p.t.Errorf("the field read %q, but the site received %q", read, got)
	}
}

func TestRichEditorsTakeTextKeepMarkupAndRunNoScript(t *testing.T) {
	// Quill has no break within a paragraph.
	for name, lineBreak := range map[string]string{"tinymce": "<br>", "ckeditor4": "<br>", "ckeditor5": "<br>", "quill": "</p><p>"} {
		t.Run(name, func(t *testing.T) {
			p := open(t, name)
			original := p.read("Body")
			p.refuses("Body", `<img src="/missing" onerror="top.ran = true">`, "could run script")
			p.refuses("Body", `<p><a href="java&#115;cript:top.ran = true">Hours</a></p>`, "could run script")
			p.try("Body", `<p>Hours</p><script>top.ran = true</script><svg onload="top.ran = true"></svg>`)

			p.set("Body", "a < b & c\nto <ada@example.com>\n\nEnd")
			p.shows(`shown().replace(/\n+/g, '|')`, "a < b & c|to <ada@example.com>|End")
			want := "<p>a &lt; b &amp; c" + lineBreak + "to &lt;ada@example.com&gt;</p><p>End</p>"
			if got := compact(p.read("Body")); got != want {
				t.Errorf("plain text became %q, want %q", got, want)
			}

			p.set("Body", strings.Replace(original, "daily", "weekly", 1)+"\nTea & cake")
			p.shows("typeof ran", "undefined")
			p.sendsHTML(strings.Replace(opening, "daily", "weekly", 1) + "<p>Tea &amp; cake</p>")
		})
	}
}

func TestCodeEditorsSendTheExactText(t *testing.T) {
	code := "if (a < b && c) {\n\treturn '<b>';\n\n  }\n" + strings.Repeat("// a line below the fold\n", 100)
	for _, name := range []string{"codemirror5", "codemirror6", "ace", "highlighter"} {
		t.Run(name, func(t *testing.T) {
			p := open(t, name)
			p.reads("Body", "old")
			p.set("Body", code)
			p.reads("Body", code)
			p.shows("shown()", strings.TrimSpace(code))
			p.sends(sent{"body": code})
		})
	}
}

func TestAContenteditableKeepsTheMarkupAroundChanges(t *testing.T) {
	p := open(t, "editable")
	p.reads("Body", "Open daily, see our hours.")
	p.set("Body", "Closed daily, see our new hours.\nThanks")
	p.shows("shown()", "Closed daily, see our new hours.\nThanks")
	p.sends(sent{"body": `<p>Closed <strong>daily</strong>, see <a href="/hours">our new hours</a>.<br>Thanks</p>`})
}

func TestAContenteditableTakesMarkupAsText(t *testing.T) {
	p := open(t, "editable")
	p.set("Body", "<img src=x onerror=alert(1)>")
	p.sends(sent{"body": "<p>&lt;img src=x onerror=alert(1)&gt;</p>"})
}

func TestRandomChangesToAContenteditableReadBackExactly(t *testing.T) {
	p := open(t, "editable")
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := []string{"tea", "a<b", "&", "Zoë", "one\ntwo", "one\n\ntwo", "far  apart", "営業中"}
	words := strings.Split(p.read("Body"), " ")
	for range 10 {
		at := random.IntN(len(words))
		words = slices.Replace(words, at, at+random.IntN(2), vocabulary[random.IntN(len(vocabulary))])
		p.set("Body", strings.Join(words, " "))
		p.reads("Body", strings.Join(words, " "))
	}
}

func TestProseMirrorKeepsItsMarks(t *testing.T) {
	p := open(t, "prosemirror")
	p.set("Body", "Sorry\n\nClosed daily")
	p.sends(sent{"body": `doc(paragraph("Sorry"), paragraph("Closed ", strong("daily")))`})
}

func TestOnlyAVisibleMonacoIsAField(t *testing.T) {
	code := "if (a) {\n\treturn [1,\n2];\n}\n" + strings.Repeat("// a line below the fold\n", 50)
	for _, variant := range []string{"global", "private", "private,textarea"} {
		t.Run(variant, func(t *testing.T) {
			p := open(t, "monaco?"+variant)
			want := sent{"source": code, "script": "old"}
			p.set("Source", code)
			if variant == "global" {
				p.set("Script", code)
				p.reads("Script", code)
				want["script"] = code
			} else if found := p.named("Script"); len(found) > 0 {
				t.Errorf("an editor whose text cannot be read was offered: %v", found)
			}
			p.sends(want)
		})
	}
}
