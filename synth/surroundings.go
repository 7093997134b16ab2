package synth

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"webmcpd/safety/gate"
	"webmcpd/synth/page"
)

// These bound the work for one link, so that judging a whole page stays linear.
const (
	nearElements = 25
	farElements  = 400
	nearActions  = 2
	largestBlock = 60
	longestText  = 1000
)

// surroundingsOf collects what the page says before a link or control, back to the start of its dialog or menu.
func surroundingsOf(e *page.Element) gate.Surroundings {
	var around gate.Surroundings
	mayAnswer := gate.MayAnswer(e.Name())
	reach := nearElements
	if mayAnswer {
		reach = farElements
	}
	first := max(e.Index()-reach, 0)
	scope := e.Closest(standsApart)
	if scope != nil {
		first = max(first, scope.Index())
		around.Headings = append(around.Headings, scope.DeclaredName())
	} else {
		around.Headings = append(around.Headings, e.Page.Title)
	}
	if blockOf(e).Size() > largestBlock {
		around.Near = append(around.Near, looseTextBefore(e))
	}

	actions := 0
	passedHeading := false
	for _, earlier := range slices.Backward(e.Page.Elements[first:e.Index()]) {
		isNear := actions <= nearActions && !passedHeading && e.Index()-earlier.Index() <= nearElements
		if !isNear && !mayAnswer {
			break
		}
		if earlier.IsAction() {
			actions++
		}
		text := textBeside(e, earlier)
		if text == "" {
			continue
		}
		if isNear || earlier.Contains(e) {
			around.Near = append(around.Near, text)
		} else {
			around.Far = append(around.Far, text)
		}
		if earlier.Role == "heading" && !passedHeading {
			around.Headings = append(around.Headings, text)
			passedHeading = true
		}
	}
	return around
}

// standsApart reports a part of the page whose links do not answer what is said outside it.
func standsApart(e *page.Element) bool {
	return slices.Contains([]string{"dialog", "alertdialog", "navigation", "banner", "contentinfo"}, e.Role)
}

// textBeside returns a block's own words, if a person who sees e sees them too.
func textBeside(e, block *page.Element) string {
	if !block.Is(page.Block) || block.Size() > largestBlock || block.Visibility > e.Visibility || block.IsAction() {
		return ""
	}
	text := proseOf(block)
	return text[:min(len(text), longestText)]
}

// looseTextBefore serves old pages, which put their text and links straight into one large block.
func looseTextBefore(e *page.Element) string {
	const mostNodes = 8
	var pieces []string
	for node := e.Node.PrevSibling; node != nil && len(pieces) < mostNodes; node = node.PrevSibling {
		piece := ""
		if node.Type == html.TextNode {
			piece = node.Data[max(len(node.Data)-longestText, 0):]
		}
		pieces = append(pieces, piece)
	}
	slices.Reverse(pieces)
	return strings.Join(pieces, " ")
}
