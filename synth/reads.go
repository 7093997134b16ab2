package synth

import (
	"cmp"
	"strings"

	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

const defaultMaxResults = 6

func (s *session) getPageContext(args arguments) (result.Object, error) {
	head, items := result.Result(result.OK), reading.Outline(s.Index, s.list().toolOf)
	if args.text("cursor") == "" {
		messages := reading.Messages(s.Index)
		head = head.With("title", s.Label(s.Page.Title, 120)).With("url", s.Label(s.Page.URL.String(), 300)).
			Maybe("last_action", s.lastAction(messages)).Maybe("journeys", s.list().journeys).
			With("messages", []any{})
		var first []result.Item
		for _, text := range reading.Texts(messages) {
			first = append(first, result.Item{List: "messages", Value: func() any { return text }})
		}
		// Messages come and go without making the cursor stale, so they are fitted apart from the paged lists.
		half := s.Writer
		half.Budget = s.Budget * 3 / 4
		fitted, _ := half.Items(head, first, "", len(first))
		head = head.With("messages", fitted.Get("messages"))
	}
	head = head.With("headings", []any{}).With("regions", []any{}).With("forms", []any{})
	return s.Items(head, items, args.text("cursor"), len(items))
}

func (s *session) findOnPage(args arguments) (result.Object, error) {
	query := strings.TrimSpace(args.text("query"))
	if query == "" || len(query) > 1000 {
		return nil, invalid("query", "give a few words to look for")
	}
	items := reading.Find(s.Index, query, cmp.Or(args.text("kind"), reading.AnyKind))
	items = s.withDisplayTargets(items, query, args.text("kind"))
	head := result.Result(result.OK).With("results", []any{})
	if len(items) == 0 {
		head = head.With("message", "Nothing matches. Try other words, in the page's language, or read a region from get_page_context.")
	}
	res, err := s.Items(head, items, args.text("cursor"), cmp.Or(max(s.call.MaxResults, 0), defaultMaxResults))
	if found, _ := res.Get("results").([]any); len(found) > 0 {
		ref, _ := found[0].(result.Object).Get("ref").(string)
		s.touch(s.Page.ByRef(ref))
	}
	return res, err
}

func (s *session) readTarget(args arguments) (result.Object, error) {
	e, err := s.resolve(args.text("ref"), false)
	if err != nil {
		return nil, err
	}
	s.touch(e)
	return reading.Read(s.Index, e, args.text("cursor"))
}
