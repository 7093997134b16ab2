package synth

import (
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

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
