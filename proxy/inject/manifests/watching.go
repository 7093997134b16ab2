package manifests

import (
	"golang.org/x/net/html/atom"

	"webmcpd/synth/page/skim"
)

// NeedsWatching reports whether the page may have a declarative form or a filled password field. The browser
// would offer the one to agents, and a script could replace the other, before the page is parsed.
func (p *Page) NeedsWatching() bool {
	o := p.outline()
	if !o.isComplete {
		return true
	}
	for i := range o.tags {
		if o.tags[i].Opens && o.needsWatching(i) {
			return true
		}
	}
	return false
}

func (o *outline) needsWatching(i int) bool {
	switch o.tags[i].Name {
	case atom.Form:
		return skim.ContainsFold(o.raw(i), "toolname")
	case atom.Script:
		return skim.ContainsFold(o.textAfter(i), "toolname")
	case atom.Input:
		return skim.ContainsFold(o.raw(i), "password") && len(skim.Attribute(o.raw(i), "value")) > 0
	}
	return false
}
