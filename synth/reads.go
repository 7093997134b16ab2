package synth

import (
	"strings"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// The room for headings, regions and forms. A view says more in fewer words, so it has the rest.
const (
	outlineShare   = 450
	arrivalOutline = 250
	// outlineDone stands in a cursor for an outline that has been read.
	outlineDone = "-"
)

// contextCursor says where the two paged parts of get_page_context go on.
type contextCursor struct {
	outline string
	view    reading.Position
}

func (c contextCursor) encode() result.Cursor {
	return result.Cursor(c.outline + "/" + c.view.String())
}

func decodeContextCursor(text string) (contextCursor, error) {
	if text == "" {
		return contextCursor{}, nil
	}
	outline, view, _ := strings.Cut(text, "/")
	position, err := reading.ParsePosition(view)
	return contextCursor{outline, position}, err
}

func getPageContext(c *call, args arguments) (next, error) {
	from, err := decodeContextCursor(args.text("cursor"))
	if err != nil {
		return nil, err
	}
	if args.text("cursor") != "" {
		return answer(continueContext(c, from))
	}
	view := c.viewer.pageView()
	if c.in.Reader.MayWait && view.IsLoading() {
		return askAgain{AfterChange}, nil
	}
	head, settled := contextHead(c)
	if c.isLookInRun() {
		head = briefRead(head.Without("last_action"), c.in.Run.Done)
		return finish{result: withViewAndCursor(head, outlineDone, c.viewer.start(view, c.viewer.roomBeside(head))), last: settled}, nil
	}
	object, outline, err := withOutline(c, head, "", outlineRoom(c, view, head))
	if c.in.Reader.Used > 0 {
		outline = outlineDone // the call's result has only the start of it
	}
	room := c.viewer.roomBeside(object)
	hasWritten := settled != nil && settled.Writes && settled.Status == result.Done
	if hasWritten {
		room = min(room, afterWrite)
	}
	return finish{result: withViewAndCursor(object, outline, c.viewer.start(view, room)), last: settled}, err
}

// isLookInRun reports an agent's own step among others. Its room is short, and steps tells how the last action ended.
func (c *call) isLookInRun() bool {
	run := c.in.Run
	return run != nil && run.Task == nil && !run.Resumes && len(run.Done) > 0
}

func continueContext(c *call, from contextCursor) (result.Object, error) {
	room := outlineShare
	if from.view == reading.End {
		room = c.Budget
	}
	object, outline, err := withOutline(c, result.Result(result.OK), from.outline, room)
	if err != nil {
		return nil, err
	}
	excerpt := reading.Excerpt{Next: reading.End}
	if from.view != reading.End {
		excerpt, err = reading.NewView(c.Index, reading.ViewOptions{}).Excerpt(from.view, c.viewer.roomBeside(object), nil)
	}
	return withViewAndCursor(object, outline, excerpt), err
}

func withViewAndCursor(object result.Object, outline string, excerpt reading.Excerpt) result.Object {
	object = object.Maybe("view", excerpt.Text)
	if outline == outlineDone && excerpt.Next == reading.End {
		return object
	}
	return object.With("next", contextCursor{outline, excerpt.Next}.encode())
}

// contextHead says which page this is, and what the site has to say. settled is the last action, if this page has ended it.
func contextHead(c *call) (head result.Object, settled *LastAction) {
	messages := reading.Messages(c.Index)
	last, settled := c.lastTaskOrAction(messages)
	var journeys []string
	for _, journey := range c.tools().journeys {
		journeys = append(journeys, journey.Name)
	}
	head = result.Result(result.OK).With("title", c.Label(c.Page.Title, 120)).With("url", c.Label(c.Page.URL.String(), 300)).
		Maybe("last_action", last).Maybe("journeys", journeys).With("messages", []any{})
	var texts []result.Item
	for _, text := range reading.Texts(messages) {
		texts = append(texts, result.Item{List: "messages", Value: func() any { return text }})
	}
	fitted, _ := c.Within(c.Budget*2/3).Items(head, texts, "", len(texts)) // only a cursor can fail
	return head.With("messages", fitted.Get("messages")), settled
}

// outlineRoom gives the outline its share, and whatever a short view leaves.
func outlineRoom(c *call, view *reading.View, head result.Object) int {
	if c.in.Reader.Used > 0 {
		return arrivalOutline
	}
	if c.in.Reader.IsRemote {
		return outlineShare
	}
	room := c.viewer.roomBeside(head)
	whole, _ := view.Excerpt(reading.Position{}, room, nil) // only a cursor can fail
	return max(outlineShare, room-result.Size(whole.Text)-leastView)
}

// withOutline adds about room units of headings, regions and forms, and returns where they go on.
func withOutline(c *call, head result.Object, cursor string, room int) (result.Object, string, error) {
	head = head.With("headings", []any{}).With("regions", []any{}).With("forms", []any{})
	if cursor == outlineDone {
		return head, outlineDone, nil
	}
	items := reading.Outline(c.Index, c.tools().toolOf)
	smaller := c.Within(min(result.Size(head)+room, c.Budget-viewOverhead))
	object, err := smaller.Items(head, items, cursor, len(items))
	rest, hasRest := object.Get("next").(result.Cursor)
	if !hasRest {
		rest = outlineDone
	}
	return object.Without("next"), string(rest), err
}
