package result

import (
	"hash/crc32"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"webmcpd/safety/secrets"
)

// nextRoom is kept free for the "next" member.
const nextRoom = len(`,"next":"zzzzzz.zzzzzzz"`)

// Writer is the one way out to an agent. It redacts first and cuts afterwards,
// so that no cut can leave half of a secret unrecognised.
type Writer struct {
	Redactor *secrets.Redactor
	// Budget is the largest result, in UTF-16 units when serialised.
	Budget int
}

// Within returns a writer with another budget.
func (w Writer) Within(budget int) Writer { return Writer{w.Redactor, budget} }

// Label returns page text as a short, clean line.
func (w Writer) Label(text string, maxRunes int) string {
	return secrets.Label(w.Redactor.Text(text), maxRunes)
}

// Send redacts a whole result and, if it is over budget, shortens its longest texts.
func (w Writer) Send(result Object) Object {
	result = w.redact(result)
	for limit := w.Budget; Size(result) > w.Budget; limit = limit * 3 / 4 {
		if limit < 16 {
			return Result(result.Status()).With("message", "The result was too long to return.")
		}
		result = rewrite(result, limit/16, func(text string) string {
			if utf8.RuneCountInString(text) <= limit {
				return text
			}
			return string([]rune(text)[:limit]) + "…"
		}).(Object).With("truncated", true)
	}
	return result
}

// LearnData learns the secrets in data that a site's script returned, where a key names its value.
func (w Writer) LearnData(value any) {
	var passages []string
	rewrite(value, -1, func(text string) string {
		// A password need not look random.
		if last := len(passages) - 1; last >= 0 && secrets.CouldBeSecret(text) && secrets.ClassifyCaption(passages[last]) != "" {
			w.Redactor.Learn(text)
		}
		passages = append(passages, text)
		return text
	})
	w.Redactor.LearnText(secrets.Text{Passages: passages})
}

// Redact returns plain data with every text in it redacted.
func (w Writer) Redact(value any) any { return rewrite(value, -1, w.Redactor.Text) }

func (w Writer) redact(result Object) Object { return w.Redact(result).(Object) }

// rewrite maps every text in a value. It keeps maxItems of each list, or all if that is negative.
func rewrite(value any, maxItems int, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case Object:
		out := make(Object, len(v))
		for i, member := range v {
			out[i] = Member{change(member.Key), rewrite(member.Value, maxItems, change)}
		}
		return out
	case map[string]any:
		var out Object
		for _, key := range slices.Sorted(maps.Keys(v)) {
			out = append(out, Member{key, v[key]})
		}
		return rewrite(out, maxItems, change)
	case []string:
		return rewriteList(v, maxItems, change)
	case []Object:
		return rewriteList(v, maxItems, change)
	case []any:
		return rewriteList(v, maxItems, change)
	}
	return value
}

func rewriteList[T any](list []T, maxItems int, change func(string) string) []any {
	if maxItems >= 0 {
		list = list[:min(len(list), maxItems)]
	}
	out := make([]any, len(list))
	for i, item := range list {
		out[i] = rewrite(item, maxItems, change)
	}
	return out
}

// Size is the length of a value when serialised, which is what a budget counts.
func Size(value any) int { return Length(string(JSON(value))) }

// Item is one entry of a paged list.
type Item struct {
	// List is the result's key for the list.
	List string
	// ID changes when the item does, and so makes cursors stale.
	ID string
	// Value is called only for the items that are shown.
	Value func() any
}

// Items adds to head as many items as fit from the cursor on, and at most limit.
func (w Writer) Items(head Object, items []Item, cursor string, limit int) (Object, error) {
	hash := crc32.NewIEEE()
	for _, item := range items {
		_, _ = hash.Write([]byte(item.ID))
	}
	start, err := openCursor(cursor, hash.Sum32(), len(items))
	if err != nil {
		return nil, err
	}
	result, end := w.redact(head), start
	for ; end < len(items) && end-start < limit; end++ {
		list := result.List(items[end].List)
		longer := result.With(items[end].List, append(slices.Clip(list), w.Redact(items[end].Value())))
		if Size(longer)+nextRoom > w.Budget && end > start {
			break
		}
		result = longer
	}
	if end < len(items) {
		result = result.With("next", Cursor(makeCursor(end, hash.Sum32())))
	}
	return result, nil
}

// Text adds to head as much of the text as fits from the cursor on. The pages
// join to the whole text exactly, and end at a line or word where they can.
func (w Writer) Text(head Object, key, text, cursor string) (Object, error) {
	text = w.Redactor.Text(text)
	refs := refSpans(text)
	sum := crc32.ChecksumIEEE([]byte(refPattern.ReplaceAllString(text, "")))
	start, err := openCursor(cursor, sum, refs.without(len(text)))
	if err != nil {
		return nil, err
	}
	start = refs.with(start)
	head, rest := w.redact(head), text[start:]
	room := max(w.Budget-Size(head.With(key, ""))-nextRoom, 16)
	window := []rune(rest[:min(len(rest), 4*room+4)])
	fits := sort.Search(len(window), func(n int) bool { return Size(string(window[:n+1]))-2 > room })
	part := string(window[:fits])
	if len(part) >= len(rest) {
		return head.With(key, rest), nil
	}
	for _, boundary := range []string{"\n", " "} {
		if at := strings.LastIndex(part, boundary); at > len(part)/2 {
			part = part[:at+1]
			break
		}
	}
	end := refs.without(start + len(part))
	return head.With(key, text[start:refs.with(end)]).With("next", Cursor(makeCursor(end, sum))), nil
}

// A Cursor says where a result goes on. It is our own text, which is neither redacted nor cut.
type Cursor string

// StaleCursor is the failure for a cursor into content that has changed.
func StaleCursor() error {
	return Fail(Stale, "This cursor no longer fits the content. Call again without it.")
}

func makeCursor(offset int, sum uint32) string {
	return strconv.FormatInt(int64(offset), 36) + "." + strconv.FormatUint(uint64(sum>>8), 36)
}

func openCursor(cursor string, sum uint32, length int) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	digits, _, _ := strings.Cut(cursor, ".")
	offset, err := strconv.ParseInt(digits, 36, 32)
	if err != nil || offset < 0 || int(offset) > length || cursor != makeCursor(int(offset), sum) {
		return 0, StaleCursor()
	}
	return int(offset), nil
}
