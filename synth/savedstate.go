package synth

// Pages that save all their data in one request: what such a request changes, for the gate and for the person.

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"webmcpd/safety/gate"
	"webmcpd/safety/words"
	"webmcpd/synth/jsondiff"
)

// changes returns what the request's body changes in the one before it, the page's own bookkeeping last. It is nil if that is not known.
func (r *Request) changes() []jsondiff.Change {
	if r.Before != "" {
		r.compared, _ = jsondiff.Between(r.Before, r.Body)
		slices.SortStableFunc(r.compared, func(a, b jsondiff.Change) int { return bookkeepingRank(a) - bookkeepingRank(b) })
		r.Before = ""
	}
	return r.compared
}

// bookkeepingRank is 1 for counters and for the time of a change.
func bookkeepingRank(change jsondiff.Change) int {
	key := lastKey(change)
	said := words.Split(key)
	isStamp := len(said) > 1 && slices.ContainsFunc(said, func(word string) bool { return word == "updated" || word == "modified" })
	isCounter := len(said) > 1 && said[0] == "next" && said[len(said)-1] == "id"
	isPagesOwn := strings.HasPrefix(key, "_") || isStamp || isCounter
	if isPagesOwn && onlySetsValue(change) {
		return 1
	}
	return 0
}

// onlySetsValue reports a change that neither adds nor loses anything, and has no stake as "_destroy" has.
func onlySetsValue(change jsondiff.Change) bool {
	if change.Kind != jsondiff.Set || change.Now == nil {
		return false
	}
	text, _ := change.Now.(string)
	return gate.StakeOf(gate.Action{Name: lastKey(change) + " " + text}) == ""
}

func lastKey(change jsondiff.Change) string {
	if len(change.Keys) == 0 {
		return ""
	}
	return change.Keys[len(change.Keys)-1]
}

var editKinds = map[jsondiff.Kind]gate.EditKind{
	jsondiff.Added:     gate.Adding,
	jsondiff.Removed:   gate.Removing,
	jsondiff.Reordered: gate.Reordering,
}

// edits describes the changes as the gate wants them. Only a PUT replaces what was there: all of a POST may be acted on again.
func (r *Request) edits() []gate.Edit {
	if r.Method != http.MethodPut {
		return nil
	}
	var edits []gate.Edit
	for _, change := range r.changes() {
		isRemoved := change.Kind == jsondiff.Removed
		edit := gate.Edit{Keys: change.Keys, Kind: editKinds[change.Kind], Deletes: isRemoved && jsondiff.IsNested(change.Was)}
		if change.Now != nil {
			edit.Value = fmt.Sprint(change.Now)
		}
		edits = append(edits, edit)
	}
	return edits
}

// changedValues words changes for the panel.
func (d *document) changedValues(changes []jsondiff.Change) []PromptValue {
	var values []PromptValue
	for _, change := range first(changes, maxUnchanged) {
		key := strings.Join(change.Keys, ".")
		was, now := d.summary(key, change.Was), d.summary(key, change.Now)
		value := PromptValue{Was: was.Value, Value: now.Value, Secret: was.Secret || now.Secret, Minor: bookkeepingRank(change) > 0}
		switch change.Kind {
		case jsondiff.Added:
			value.Value = "Added: " + now.Value
		case jsondiff.Removed:
			value.Was, value.Value = "", "Removed: "+cmp.Or(d.nameOfItem(key, change.Was), was.Value)
		case jsondiff.Reordered:
			value.Value = "In another order"
		case jsondiff.Set:
		}
		value.Label = d.Label(cmp.Or(strings.Join(change.Path, " › "), "Content"), 160)
		values = append(values, value)
	}
	return values
}

// summary writes a value as it is, and a record or list with each of its values on a line.
func (d *document) summary(key string, value any) PromptValue {
	leaves := d.appendLeaves(nil, key, value)
	if len(leaves) == 1 && leaves[0].Label == d.Label(key, 80) {
		return leaves[0]
	}
	lines := []string{d.nameOfItem(key, value)}
	for _, leaf := range leaves {
		if leaf.Value != "" {
			lines = append(lines, strings.TrimLeft(strings.TrimPrefix(leaf.Label, key), ".")+": "+leaf.Value)
		}
	}
	return PromptValue{Value: strings.TrimSpace(strings.Join(lines, "\n"))}
}

func (d *document) nameOfItem(key string, item any) string {
	return d.namedValue(key, jsondiff.NameOf(item)).Value
}
