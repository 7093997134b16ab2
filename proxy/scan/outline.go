package scan

import (
	"hash/crc32"
	"slices"
	"strings"

	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

// outline is how a page is built, whatever it says.
type outline struct {
	shape string
	// forms holds the selectors of its tools' forms, sorted.
	forms []string
	// parts holds a hash for each kind of block, in order of value.
	parts []uint32
}

func outlineOf(survey *synth.Survey) outline {
	var forms []string
	for _, tool := range survey.Tools {
		forms = append(forms, tool.Selector)
	}
	slices.Sort(forms)
	kind := func(e *page.Element) string {
		class, _, _ := strings.Cut(e.Attr("class"), " ")
		return e.Tag + "." + page.WithoutDigits(class)
	}
	var parts []uint32
	for _, e := range reading.Main(survey.Page).Descendants() {
		if e.Is(page.Block) {
			parts = append(parts, crc32.ChecksumIEEE([]byte(kind(e.Parent)+kind(e))))
		}
	}
	slices.Sort(parts)
	return outline{shapeOf(survey.Page.URL), forms, slices.Clone(slices.Compact(parts))}
}

// resembles reports whether two pages have the same forms and most of the same parts. Like addresses vouch for a looser likeness.
func (o outline) resembles(other outline) bool {
	if !slices.Equal(o.forms, other.forms) {
		return false
	}
	shared := 0
	for _, part := range o.parts {
		if _, found := slices.BinarySearch(other.parts, part); found {
			shared++
		}
	}
	all := len(o.parts) + len(other.parts) - shared
	return shared*100 >= all*90 || o.shape == other.shape && shared*100 >= all*40
}
