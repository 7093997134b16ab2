package synth

import (
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

const (
	// viewOverhead is what a view's key and cursor add to a result.
	viewOverhead = len(`,"view":"…","next":"zzzzzz.zzzzzzz/fffff,fffff,zzzz"`) + 12
	// leastView is the room below which a view would say nothing.
	leastView = 80
	// afterWrite bounds the view after a write that the site has confirmed, which is most often the end of a job.
	afterWrite = 1200
)

// Reader is what the browser knows of the agent that is calling.
type Reader struct {
	// IsRemote is set for an MCP client.
	IsRemote bool `json:"isRemote"`
	// HasSeenPage is set if it has had a view of the page at this address.
	HasSeenPage bool `json:"hasSeenPage"`
	// Menus holds the keys of the menu lines that it has just seen.
	Menus []string `json:"menus"`
	// Used is set if the result is to be joined to that of a call that left the page before. It is that one's size.
	Used int `json:"used"`
	// MayWait is set if the shim can wait for a page that is still loading, and ask again.
	MayWait bool `json:"mayWait"`
	// Task is how the tab's latest task stands.
	Task *TaskOutcome `json:"task"`
}

// Seen is what a result has shown its agent.
type Seen struct {
	// Page is false if the page has changed without the agent being shown how.
	Page  bool     `json:"page"`
	Menus []string `json:"menus,omitempty"`
}

// viewer adds views to results, and notes what they show.
type viewer struct {
	*document
	reader Reader
	// seen is nil until the whole page has been shown.
	seen *Seen
	// changes holds what the call has changed on the page.
	changes reading.Changes
	// mayBeLast is set if the call seems to have ended a job, so that a short view will do.
	mayBeLast bool
}

// pageView reads as much of the page as one result can show.
func (v *viewer) pageView() *reading.View {
	const bytesPerUnit = 8
	return reading.NewView(v.Index, reading.ViewOptions{Limit: bytesPerUnit*v.Budget + 4096})
}

// comparedView reads all of the page but the fields that the plan sets, whose values a result gives anyway.
func (v *viewer) comparedView(plan *Plan) *reading.View {
	without := map[*page.Element]bool{}
	for _, step := range plan.Steps {
		if field := v.FieldOfStep(step); field != nil {
			for _, control := range field.Controls {
				without[control] = true
			}
		}
	}
	return reading.NewView(v.Index, reading.ViewOptions{Without: without})
}

// roomBeside returns how long a view may be in this result.
func (v *viewer) roomBeside(object result.Object) int {
	return v.Budget - result.Size(v.Redact(object)) - viewOverhead
}

// start returns the page's view from its start, and notes it as seen. An agent that looks twice gets the menus again.
func (v *viewer) start(view *reading.View, room int) reading.Excerpt {
	seenMenus := v.reader.Menus
	if v.reader.HasSeenPage && v.reader.Used == 0 {
		seenMenus = nil
	}
	excerpt, _ := view.Excerpt(reading.Position{}, room, seenMenus) // only a cursor can fail
	v.seen = &Seen{Page: !view.HidesPage(), Menus: excerpt.Menus}
	return excerpt
}

// withhold notes that the agent is not shown this call's view after all.
func (v *viewer) withhold(hasPageChanged bool) {
	v.seen = nil
	if hasPageChanged {
		v.seen = &Seen{Page: false}
	}
}

// withPage adds the page's view to a result, in at most limit units.
func (v *viewer) withPage(object result.Object, limit int) result.Object {
	room := min(v.roomBeside(object), limit)
	if room < leastView {
		return object
	}
	view := v.pageView()
	excerpt := v.start(view, room)
	// What has changed matters more than the last lines that fit.
	if v.changes.Beyond(view, excerpt) != "" {
		excerpt = v.start(view, room/2)
		excerpt = v.withChangesBeyond(view, excerpt, room)
	}
	return withExcerpt(object, excerpt)
}

// withChangesBeyond adds the changed lines that an excerpt has not reached, and gives the view any room that they leave.
func (v *viewer) withChangesBeyond(view *reading.View, short reading.Excerpt, room int) reading.Excerpt {
	const title = "\nChanged further on:\n"
	news := title + reading.Start(v.changes.Beyond(view, short), room/2-result.Size(title+"…"))
	if result.Size(news) > room/2 {
		return v.start(view, room)
	}
	excerpt := v.start(view, room-result.Size(news))
	excerpt.Text += news
	return excerpt
}

// withExcerpt leaves a result its own cursor, if it has one.
func withExcerpt(object result.Object, excerpt reading.Excerpt) result.Object {
	object = object.Maybe("view", excerpt.Text)
	if excerpt.Next == reading.End || object.Get("next") != nil {
		return object
	}
	return object.With("next", contextCursor{outline: outlineDone, view: excerpt.Next}.encode())
}
