package synth

import (
	"cmp"
	"strings"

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
	items := withDisplayTargets(c, outcome.Items, query, args.text("kind"))
	head := result.Result(result.OK).With("results", []any{})
	if len(items) == len(outcome.Items) {
		head = head.Maybe("message", outcome.Message(c.Index))
	}
	matches, err := c.Items(head, items, args.text("cursor"), cmp.Or(max(c.in.MaxResults, 0), defaultMaxResults))
	if found, _ := matches.Get("results").([]any); len(found) > 0 {
		ref, _ := found[0].(result.Object).Get("ref").(string)
		c.touch(c.Page.ByRef(ref))
	}
	return answer(matches, err)
}

func readTarget(c *call, args arguments) (next, error) {
	e, err := c.lookUp(args.text("ref"), c.in.Fingerprint, reading.ForReading)
	if err != nil {
		return nil, err
	}
	c.touch(e)
	return answer(reading.Read(c.Index, e, args.text("cursor")))
}
