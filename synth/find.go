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
	items := reading.Find(c.Index, query, cmp.Or(args.text("kind"), reading.AnyKind))
	items = withDisplayTargets(c, items, query, args.text("kind"))
	head := result.Result(result.OK).With("results", []any{})
	if len(items) == 0 {
		head = head.With("message", "Nothing matches. Try other words, in the page's language, or read a region from get_page_context.")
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
