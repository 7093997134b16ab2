package page

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func numbered(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func TestUnclosedAndDeepTagsAreReadWholeWithoutSwelling(t *testing.T) {
	const ending = `<form><label>Name <input name=a></label><b hidden>unseen</b></form>`
	for name, markup := range map[string]string{
		"fonts before paragraphs": "<p>" + numbered(400, "<font color=#%d>") + strings.Repeat("<p>word</p>", 600),
		"a font on each line":     numbered(600, "<FONT size=%d>word<br>"),
		"unclosed blocks":         strings.Repeat("<div>word ", 600),
		"unclosed in a list":      "<ul>" + numbered(600, "<li><b class=c%d><span>word") + "</ul>",
		"self-closed blocks":      strings.Repeat("<div/>word ", 600),
		"closed, but deep":        strings.Repeat("<div>word ", 600) + strings.Repeat("</div>", 600),
	} {
		p, err := Parse([]byte(markup+ending), "text/html", &url.URL{Path: "/"})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		root := p.Elements[0]
		if words := strings.Count(root.RawText(), "word"); words != 600 || len(p.Elements) > 4000 {
			t.Errorf("%s: %d words in %d elements", name, words, len(p.Elements))
		}
		if input := root.Find(Tagged("input")); input.Form == nil || input.Parent.Tag != "label" {
			t.Errorf("%s: the field lost its form or label", name)
		}
		if hidden := root.Find(func(e *Element) bool { return e.Has("hidden") }); hidden.RawText() != "unseen" {
			t.Errorf("%s: hidden text left its element", name)
		}
	}
}

func TestHopelessPagesAreRefused(t *testing.T) {
	for name, markup := range map[string]string{
		"a million elements":   strings.Repeat("<p>", 1_000_000),
		"fields without end":   strings.Repeat("<input>", 400_000),
		"fonts that end later": "<p>" + numbered(200, "<font color=#%d>") + strings.Repeat("<p>x", 20_000) + strings.Repeat("</font>", 200),
	} {
		if _, err := ParseTree([]byte(markup)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
