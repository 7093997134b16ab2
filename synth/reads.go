package synth

import (
	"cmp"
	"strings"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

const defaultMaxResults = 6

func getPageContext(c *call, args arguments) (next, error) {
	var settled *LastAction
	head, items := result.Result(result.OK), reading.Outline(c.Index, c.tools().toolOf)
	if args.text("cursor") == "" {
		messages := reading.Messages(c.Index)
		var last result.Object
		last, settled = c.lastAction(c.in, messages)
		var journeys []string
		for _, journey := range c.tools().journeys {
			journeys = append(journeys, journey.Name)
		}
		head = head.With("title", c.Label(c.Page.Title, 120)).With("url", c.Label(c.Page.URL.String(), 300)).
			Maybe("last_action", last).Maybe("journeys", journeys).With("messages", []any{})
		var texts []result.Item
		for _, text := range reading.Texts(messages) {
			texts = append(texts, result.Item{List: "messages", Value: func() any { return text }})
		}
		// Messages come and go without making the cursor stale, so they are fitted apart from the paged lists.
		smaller := c.Writer
		smaller.Budget = c.Budget * 3 / 4
		fitted, _ := smaller.Items(head, texts, "", len(texts))
		head = head.With("messages", fitted.Get("messages"))
	}
	head = head.With("headings", []any{}).With("regions", []any{}).With("forms", []any{})
	overview, err := c.Items(head, items, args.text("cursor"), len(items))
	return finish{result: overview, last: settled}, err
}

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
	e, err := c.resolve(args.text("ref"), c.in.Fingerprint, false)
	if err != nil {
		return nil, err
	}
	c.touch(e)
	return answer(reading.Read(c.Index, e, args.text("cursor")))
}
