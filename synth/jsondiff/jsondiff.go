// Package jsondiff says what differs between two versions of a JSON document, for pages that save all their data at once.
package jsondiff

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A Change is a value that was set, or an item that a list gained or lost.
type Change struct {
	// Path leads to the value or the list. A record in it goes by its name.
	Path []string
	// Keys is Path without the records.
	Keys []string
	// Was and Now are decoded JSON. An item that was added has no Was, and one that was removed mostly no Now.
	Was, Now any
	Kind     Kind
}

// Kind says what happened.
type Kind int

// The kinds of change.
const (
	Set Kind = iota
	Added
	Removed
	Reordered
)

// Documents that differ deeper down are reported as set at this depth, and ones with more changes as not comparable.
const (
	maxDepth   = 16
	maxChanges = 2000
)

// Between lists the changes. It reports false unless both texts are JSON, and alike enough.
func Between(before, after string) ([]Change, bool) {
	was, wasJSON := decode(before)
	now, isJSON := decode(after)
	if !wasJSON || !isJSON {
		return nil, false
	}
	var d differ
	d.compare(was, now)
	if len(d.changes) > maxChanges {
		return nil, false
	}
	return d.changes, true
}

func decode(text string) (document any, isJSON bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&document)
	return document, err == nil && !decoder.More()
}

type differ struct {
	path, keys []string
	changes    []Change
}

func (d *differ) add(kind Kind, was, now any) {
	if len(d.changes) > maxChanges {
		return
	}
	d.changes = append(d.changes, Change{Path: slices.Clone(d.path), Keys: slices.Clone(d.keys), Was: was, Now: now, Kind: kind})
}

func (d *differ) compare(was, now any) {
	wasObject, wasAnObject := was.(map[string]any)
	nowObject, isAnObject := now.(map[string]any)
	wasList, wasAList := was.([]any)
	nowList, isAList := now.([]any)
	switch {
	case wasAnObject && isAnObject && len(d.path) < maxDepth:
		d.compareObjects(wasObject, nowObject)
	case wasAList && isAList && len(d.path) < maxDepth:
		d.compareLists(wasList, nowList)
	case wasAnObject && isAList, wasAList && isAnObject:
		d.replace(was, now)
	case IsNested(was) && !IsNested(now):
		d.add(Removed, was, now)
	case !reflect.DeepEqual(was, now):
		d.add(Set, was, now)
	}
}

// replace reports an object that has become a list, or the reverse. Some servers write an empty object as [], which has nothing to lose.
func (d *differ) replace(was, now any) {
	if !isEmpty(was) {
		d.add(Removed, was, nil)
	}
	if isEmpty(was) || !isEmpty(now) {
		d.add(Added, nil, now)
	}
}

func isEmpty(nested any) bool { return reflect.ValueOf(nested).Len() == 0 }

func (d *differ) compareObjects(was, now map[string]any) {
	both := maps.Clone(was)
	maps.Copy(both, now)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		d.path, d.keys = append(d.path, key), append(d.keys, key)
		d.compare(was[key], now[key])
		d.path, d.keys = d.path[:len(d.path)-1], d.keys[:len(d.keys)-1]
	}
}

// compareLists pairs items by their ids or else their content. Of the rest, one without an id may have been edited where it stands.
func (d *differ) compareLists(was, now []any) {
	places := map[string][]int{}
	for i, item := range was {
		identity := identityOf(item)
		places[identity] = append(places[identity], i)
	}
	isKept := make([]bool, len(was))
	// take pairs off the first old item that is like this one, and returns its place or -1.
	take := func(item any) int {
		identity := identityOf(item)
		if len(places[identity]) == 0 {
			return -1
		}
		at := places[identity][0]
		places[identity] = places[identity][1:]
		isKept[at] = true
		return at
	}
	var kept, unpaired, added []int
	for i, item := range now {
		at := take(item)
		if at < 0 {
			unpaired = append(unpaired, i)
			continue
		}
		kept = append(kept, at)
		if idOf(item) != nil {
			d.compareItems(i, was[at], item)
		}
	}
	if !slices.IsSorted(kept) {
		d.add(Reordered, nil, nil)
	}
	for _, i := range unpaired {
		mayBeEdited := len(was) == len(now) && idOf(was[i]) == nil && haveCommonValue(was[i], now[i])
		at := -1
		if mayBeEdited {
			at = take(was[i])
		}
		if at < 0 {
			added = append(added, i)
			continue
		}
		d.compareItems(i, was[at], now[i])
	}
	for at, item := range was {
		if !isKept[at] {
			d.add(Removed, item, nil)
		}
	}
	for _, i := range added {
		d.add(Added, nil, now[i])
	}
}

// haveCommonValue reports whether anything is the same, and in the same place, in both.
func haveCommonValue(was, now any) bool {
	switch was := was.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for key, value := range was {
			if other, found := object[key]; found && haveCommonValue(value, other) {
				return true
			}
		}
	case []any:
		list, _ := now.([]any)
		for i := range min(len(was), len(list)) {
			if haveCommonValue(was[i], list[i]) {
				return true
			}
		}
	default:
		return was == now
	}
	return false
}

func (d *differ) compareItems(index int, was, now any) {
	name := NameOf(was)
	if name == "" {
		name = strconv.Itoa(index + 1)
	}
	d.path = append(d.path, name)
	d.compare(was, now)
	d.path = d.path[:len(d.path)-1]
}

// IsNested reports an object or a list.
func IsNested(value any) bool {
	_, isObject := value.(map[string]any)
	_, isList := value.([]any)
	return isObject || isList
}

func identityOf(item any) string {
	if id := idOf(item); id != nil {
		item = []any{"id", id}
	}
	text, _ := json.Marshal(item) // it has just been decoded
	return string(text)
}

func idOf(item any) any {
	record, _ := item.(map[string]any)
	for _, key := range []string{"id", "_id", "ID", "Id", "uuid", "uid"} {
		if record[key] != nil {
			return record[key]
		}
	}
	return nil
}

// nameKeys are the members that a person knows a record by, the best first.
var nameKeys = [][]string{
	{"name"}, {"title"}, {"displayName"}, {"firstName", "lastName"}, {"first_name", "last_name"},
	{"label"}, {"subject"}, {"summary"}, {"email"}, {"username"}, {"id"},
}

// NameOf returns what a person knows a record by, or "".
func NameOf(item any) string {
	record, _ := item.(map[string]any)
	for _, keys := range nameKeys {
		var parts []string
		for _, key := range keys {
			if text, _ := record[key].(string); text != "" {
				parts = append(parts, text)
			}
		}
		if len(parts) > 0 {
			return strings.Join(parts, " ")
		}
	}
	return ""
}
