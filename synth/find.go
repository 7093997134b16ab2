package synth

import (
	"cmp"
	"strings"

	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

const defaultMaxResults = 6

func findOnPage(c *call, args arguments) (next, error) {
	query := strings.TrimSpace(args.text("query"))
	if query == "" || len(query) > 1000 {
		return nil, schema.Invalid("query", "give a few words to look for")
	}
	outcome := reading.Search(c.Index, query, cmp.Or(args.text("kind"), reading.AnyKind))
	root := c.Page.Elements[0]
	if scroll := c.scrollThrough(root, outcome.MayBeIn); scroll != nil {
		scroll.Until = outcome.Unmatched
		return scroll, nil
	}
	items := withDisplayTargets(c, outcome.Items, query, args.text("kind"))
	head := result.Result(result.OK).With("results", []any{})
	if len(items) == len(outcome.Items) {
		head = head.Maybe("message", outcome.Message(c.Index))
	}
	head = head.Maybe("incomplete", reading.MissingRows(root, outcome.MayBeIn))
	matches, err := c.Items(head, items, args.text("cursor"), cmp.Or(max(c.in.MaxResults, 0), defaultMaxResults))
	if err != nil {
		return nil, err
	}
	found := matches.List("results")
	if len(found) > 0 {
		c.touch(c.Page.ByRef(found[0].(result.Object).Text("ref")))
	}
	if len(found) > 0 || args.text("cursor") != "" {
		return finish{result: matches}, nil
	}
	return c.withElsewhere(matches, query), nil
}

func readTarget(c *call, args arguments) (next, error) {
	e, err := c.target(args)
	if err != nil {
		return nil, err
	}
	if scroll := c.scrollThrough(e, e.Contains); scroll != nil {
		return scroll, nil
	}
	c.touch(e)
	return answer(reading.Read(c.Index, e, args.text("cursor")))
}

// Scroll asks the shim to scroll through lists, and to start the call again.
type Scroll struct {
	Lists []int `json:"lists"`
	// Until holds the words of a row at which it may stop.
	Until []string `json:"until,omitempty"`
}

func (*Scroll) isNext() {}

// scrollThrough asks for the rows that the wanted lists in scope lack. It returns nil if there is nothing to get.
func (c *call) scrollThrough(scope *page.Element, isWanted func(list *page.Element) bool) *Scroll {
	lists := numbersOf(page.Filter(reading.ScrollableLists(scope), isWanted))
	if c.in.Scrolled || len(lists) == 0 {
		return nil
	}
	return &Scroll{Lists: lists}
}
