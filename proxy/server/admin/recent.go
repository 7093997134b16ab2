package admin

import (
	"slices"
	"time"

	"webmcpd/proxy/inject"
	"webmcpd/synth"
	"webmcpd/synth/result"
)

const (
	keptActions = 100
	// keptReads is apart from keptActions, so that reading cannot push an action off the page.
	keptReads = 20
	keptSkips = 50
	// answerWithin is how long after a call the write that it let go may be answered.
	answerWithin = 5 * time.Minute
)

// recent is what the status page shows. Its lists have the newest entry first.
type recent struct {
	Requests, Failures, Injected, Skipped int
	Calls, Approved, Stopped              int

	Actions, Reads []call
	Skips          []skip
	ReloadFailure  error
}

type call struct {
	synth.Record
	Site string
	Time time.Time
	// Answered is the status with which the site answered the call's write, or 0.
	Answered int
}

type skip struct {
	Site, Path string
	Reason     inject.Skip
	Count      int
	Time       time.Time
}

func pushed[T any](list []T, newest T, limit int) []T {
	return append([]T{newest}, list[:min(len(list), limit-1)]...)
}

// settleWrite gives the oldest write that still waits for this answer its status.
func (r *recent) settleWrite(answer Answer) {
	if answer.Path == "" {
		return
	}
	for i, action := range slices.Backward(r.Actions) {
		isWaiting := action.Status == result.Navigating && action.Write != nil && action.Answered == 0
		if !isWaiting || action.Site != answer.Site || time.Since(action.Time) > answerWithin {
			continue
		}
		if action.Write.Method == answer.Method && action.Write.Path == answer.Path {
			r.Actions = slices.Clone(r.Actions) // the page may be reading the old list
			r.Actions[i].Answered = answer.Status
			return
		}
	}
}

func (r *recent) addAnswer(answer Answer) {
	r.Requests++
	if answer.Status >= 500 {
		r.Failures++
	}
	if answer.Injected {
		r.Injected++
	}
	r.settleWrite(answer)
	// A fragment was never meant to have tools, and a site may send thousands.
	if answer.Skipped == "" || answer.Skipped == inject.SkipNotDocument {
		return
	}
	r.Skipped++
	entry := skip{Site: answer.Site, Path: answer.Path, Reason: answer.Skipped, Count: 1, Time: time.Now()}
	same := func(old skip) bool {
		return old.Site == entry.Site && old.Path == entry.Path && old.Reason == entry.Reason
	}
	if at := slices.IndexFunc(r.Skips, same); at >= 0 {
		entry.Count += r.Skips[at].Count
		// The page may be reading the old list.
		r.Skips = slices.Concat(r.Skips[:at], r.Skips[at+1:])
	}
	r.Skips = pushed(r.Skips, entry, keptSkips)
}

func (r *recent) addCall(site string, record synth.Record) {
	r.Calls++
	switch {
	case record.Status == result.Declined || record.Status == result.Refused:
		r.Stopped++
	case slices.Contains([]string{"approved", "always", "remembered"}, record.Decision):
		r.Approved++
	}
	if entry := (call{Record: record, Site: site, Time: time.Now()}); record.Status == result.OK {
		r.Reads = pushed(r.Reads, entry, keptReads)
	} else {
		r.Actions = pushed(r.Actions, entry, keptActions)
	}
}
