package recording

// The operator's way through the site, made as short as it can be without changing what the job does.

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"webmcpd/safety/secrets"
)

const (
	loginNote = "Logging in was left out: the person does that."
	startNote = "The first page's address holds a token, so the tool works only when it is called on that page."
)

// route returns the events that a task needs, and notes on what was left out.
func route(events []Event, removed []int) (kept []Event, notes []string) {
	for i, event := range events {
		isSentAgain := func(later Event) bool { return later.Kind == Submit && later.Form == event.Form }
		switch {
		case slices.Contains(removed, event.ID), event.IsRejected && slices.ContainsFunc(events[i+1:], isSentAgain):
		case event.Kind == Omitted:
			notes = append(notes, event.Words)
		case event.IsLogin:
			notes = append(notes, loginNote)
			kept = open(nil, event.ID, event.Arrived)
		case event.Kind == Open && event.Address == "":
			notes = append(notes, startNote)
		case event.Kind == Open:
			kept = revisit(kept, event)
		case event.Kind == Set:
			kept = set(kept, event)
		case leadsStraight(event) && isStable(event, kept):
			kept = open(kept, event.ID, event.Address)
		default:
			kept = append(kept, event)
		}
	}
	return kept, slices.Compact(notes)
}

// open goes straight to an address, in place of whatever only led there.
func open(kept []Event, id int, address string) []Event {
	if address == "" || strings.Contains(address, secrets.Mask) {
		return kept
	}
	for len(kept) > 0 && kept[len(kept)-1].IsHarmless {
		kept = kept[:len(kept)-1]
	}
	return append(kept, Event{ID: id, Kind: Open, Address: address, Arrived: address, IsHarmless: true})
}

// revisit handles an address that the operator opened. After Back, the way that first led there still serves.
func revisit(kept []Event, event Event) []Event {
	for i, earlier := range slices.Backward(kept) {
		if earlier.Arrived == event.Address {
			return kept[:i+1]
		}
		if !earlier.IsHarmless {
			break
		}
	}
	return open(kept, event.ID, event.Address)
}

// set lets a field's latest value stand for those before it, as long as only other fields came between.
func set(kept []Event, event Event) []Event {
	for i, earlier := range slices.Backward(kept) {
		if earlier.Kind != Set {
			break
		}
		if earlier.Target == event.Target && earlier.Form == event.Form {
			event.ID = earlier.ID
			kept[i] = event
			return kept
		}
	}
	return append(kept, event)
}

// leadsStraight reports a link whose own address gives the page that followed the click.
func leadsStraight(event Event) bool {
	hasLed := event.Arrived != "" || event.IsPlain
	if event.Kind != Click || event.Address == "" || event.Pick != "" || !hasLed {
		return false
	}
	arrived := partsOf(event.Arrived)
	return event.IsPlain || !slices.ContainsFunc(partsOf(event.Address), func(part string) bool { return !slices.Contains(arrived, part) })
}

// isStable reports whether a link's address would be the same had the earlier events had other values.
func isStable(link Event, earlier []Event) bool {
	parts := partsOf(link.Address)
	for _, event := range earlier {
		if event.Field != nil && isSameText(event.Field.Value, link.Words) {
			return false
		}
		varies := event.Pick != "" || event.IsSearch || !event.IsHarmless
		if !varies {
			continue
		}
		before, after := partsOf(event.From), partsOf(event.Arrived)
		isParticular := func(part string) bool {
			return strings.ContainsFunc(part, unicode.IsDigit) || slices.Contains(after, part) && !slices.Contains(before, part)
		}
		if slices.ContainsFunc(parts, isParticular) {
			return false
		}
	}
	return true
}

func isSameText(a, b string) bool {
	return a != "" && strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

// partsOf returns an address's segments and its parameters' values.
func partsOf(address string) []string {
	var parts []string
	for part := range strings.FieldsFuncSeq(address, func(r rune) bool { return strings.ContainsRune("/?&;#", r) }) {
		value := part[strings.IndexByte(part, '=')+1:]
		if plain, err := url.QueryUnescape(value); err == nil && plain != "" {
			parts = append(parts, plain)
		}
	}
	return parts
}
