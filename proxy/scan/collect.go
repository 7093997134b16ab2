package scan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"webmcpd/proxy/scan/readiness"
	"webmcpd/proxy/scan/report"
)

// maxListed bounds the skipped addresses that are listed for one reason.
const maxListed = 50

// collection merges the findings of a site's pages.
type collection struct {
	*inspector
	result    report.Report
	pages     []string
	tally     readiness.Tally
	outlines  []outline
	toolAt    map[string]int
	secrets   map[report.Secret]report.Sighting
	approvals map[report.Approval]report.Sighting
	// skipped maps an address to the reason.
	skipped map[string]string
	// openPages counts those that ask for no password.
	openPages int
	// stopped is set when no more may be requested.
	stopped bool
}

func newCollection(options Options) *collection {
	return &collection{
		inspector: newInspector(options),
		result: report.Report{
			Version: report.Version, Date: time.Now().Format(time.DateOnly), Unseen: readiness.Unseen,
			Notices: []report.Notice{}, Secrets: []report.Secret{}, Approvals: []report.Approval{}, Skipped: []report.Skipped{},
		},
		toolAt: map[string]int{}, secrets: map[report.Secret]report.Sighting{}, approvals: map[report.Approval]report.Sighting{}, skipped: map[string]string{},
	}
}

func (c *collection) add(f *findings) {
	if len(c.pages) == 0 {
		c.result.Title, c.result.Generator = f.title, f.generator
	}
	c.pages = append(c.pages, f.address)
	c.tally.Add(f.observations...)
	names := []string{}
	for _, tool := range f.tools {
		c.addTool(tool, f.address)
		names = append(names, tool.Name)
	}
	c.addToTemplate(f, names)
	countPage(c.secrets, f.secrets, f.address)
	countPage(c.approvals, f.approvals, f.address)
	if !f.asksPassword {
		c.openPages++
	}
	if f.untouched != "" {
		c.noteOnce(noTools, false, "Some pages would be served without tools, such as %s (%s). `webmcpd check URL` says why.", f.address, f.untouched)
	}
	if f.isScriptBuilt {
		c.noteOnce(scriptBuilt, false, "Some pages, such as %s, are built by scripts, so the score says little about them. Scan the site with --browser.", f.address)
	}
}

// addShown adds what a control has brought up on a page that is counted already.
func (c *collection) addShown(f *findings) {
	c.tally.Add(f.observations...)
	for _, tool := range f.tools {
		if _, known := c.toolAt[identityOf(tool)]; !known {
			c.addTool(tool, f.address)
		}
	}
	countPage(c.secrets, unseen(c.secrets, f.secrets), f.address)
	countPage(c.approvals, unseen(c.approvals, f.approvals), f.address)
}

func unseen[T comparable, S any](seen map[T]S, things []T) []T {
	return slices.DeleteFunc(things, func(thing T) bool {
		_, isSeen := seen[thing]
		return isSeen
	})
}

func (c *collection) addTool(tool report.Tool, address string) {
	key := identityOf(tool)
	at, known := c.toolAt[key]
	if !known {
		at = len(c.result.Tools)
		c.toolAt[key] = at
		c.proposed.Store(key, true)
		c.result.Tools = append(c.result.Tools, tool)
	}
	kept := &c.result.Tools[at]
	kept.Pages = append(kept.Pages, address)
	// Such a form is about the record of each page.
	if tool.Match.Sends != kept.Match.Sends {
		kept.Task = nil
	}
	kept.Match.Ambiguous = kept.Match.Ambiguous || tool.Match.Ambiguous
	kept.Match.Actions = report.AppendNew(kept.Match.Actions, tool.Match.Actions...)
}

func (c *collection) addToTemplate(f *findings, tools []string) {
	for i := range c.result.Templates {
		if template := &c.result.Templates[i]; c.outlines[i].resembles(f.outline) {
			template.Pages = append(template.Pages, f.address)
			template.Tools = report.AppendNew(template.Tools, tools...)
			return
		}
	}
	c.outlines = append(c.outlines, f.outline)
	c.result.Templates = append(c.result.Templates, report.Template{Title: f.title, Pages: []string{f.address}, Tools: tools})
}

// countPage counts a page once for each distinct thing on it.
func countPage[T comparable](seen map[T]report.Sighting, things []T, address string) {
	counted := map[T]bool{}
	for _, thing := range things {
		if !counted[thing] {
			counted[thing] = true
			seen[thing] = report.Sighting{Page: cmp.Or(seen[thing].Page, address), Pages: seen[thing].Pages + 1}
		}
	}
}

func (c *collection) showProgress(waiting int, latest *findings) {
	if c.Progress != nil {
		c.Progress(len(c.pages), waiting, latest.address)
	}
}

func (c *collection) answered(address, failure string) {
	c.tally.Add(readiness.Answered(address, failure))
}

func (c *collection) skip(reason, address string) {
	if len(c.skipped) < maxKnown {
		c.skipped[address] = reason
	}
}

// noteOnce adds a notice unless there is one of its kind.
func (c *collection) noteOnce(kind string, partial bool, format string, args ...any) {
	if !c.result.HasNotice(kind) {
		c.result.Notices = append(c.result.Notices, report.Notice{Kind: kind, Message: fmt.Sprintf(format, args...)})
		c.result.Partial = c.result.Partial || partial
	}
}

func (c *collection) finish() *report.Report {
	r := &c.result
	r.Result, r.Pages = c.tally.Result(), c.pages
	slices.SortStableFunc(r.Tools, func(a, b report.Tool) int { return len(b.Pages) - len(a.Pages) })
	r.Tools = append(r.Tools, builtinsOf(c.engine)...)
	slices.SortStableFunc(r.Templates, func(a, b report.Template) int { return len(b.Pages) - len(a.Pages) })
	for secret, sighting := range c.secrets {
		secret.Sighting = sighting
		r.Secrets = append(r.Secrets, secret)
	}
	slices.SortFunc(r.Secrets, func(a, b report.Secret) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Label, b.Label))
	})
	for approval, sighting := range c.approvals {
		approval.Sighting = sighting
		r.Approvals = append(r.Approvals, approval)
	}
	slices.SortFunc(r.Approvals, func(a, b report.Approval) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), b.Pages-a.Pages, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Verdict, b.Verdict))
	})
	byReason := map[string][]string{}
	for address, reason := range c.skipped {
		byReason[reason] = append(byReason[reason], address)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		addresses := byReason[reason]
		slices.Sort(addresses)
		r.Skipped = append(r.Skipped, report.Skipped{Reason: reason, Count: len(addresses), Addresses: addresses[:min(len(addresses), maxListed)]})
	}
	return r
}
