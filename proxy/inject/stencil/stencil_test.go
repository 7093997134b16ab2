package stencil

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "500")
	m.Run()
}

var padding = strings.Repeat("<p>the same</p>", 20)

// outside is a text with its holes taken out, and their lengths left where they may not change.
func outside(text string, holes []Hole) *string {
	var kept strings.Builder
	done := 0
	for _, hole := range holes {
		kept.WriteString(text[done:hole.Start] + "\x00")
		if done = hole.End; !hole.Elastic {
			fmt.Fprint(&kept, hole.End-hole.Start, "\x00")
		}
	}
	return new(kept.String() + text[done:])
}

// see shows a text to the shelf, and returns the words in its holes if it has a value.
func see(t interface{ Fatalf(string, ...any) }, shelf *Shelf[Lazy[string]], owner uint64, text string) (words string, matched bool) {
	shared, holes := shelf.Match(Text{Bytes: []byte(text), Owner: owner})
	if shared == nil {
		return "", false
	}
	value := shared.Get(func() *string { return outside(text, holes) })
	if value == nil {
		return "", false
	}
	if *value != *outside(text, holes) {
		t.Fatalf("%q got the value of %q", text, *value)
	}
	for _, hole := range holes {
		words += text[hole.Start:hole.End] + " "
	}
	return words, true
}

func TestAValueIsSharedOnlyByTextsThatAreEqualOutsideTheHoles(t *testing.T) {
	matches := 0
	pieces := rapid.SampledFrom([]string{"a", "b", "ab", "1", "22", "-", " ", "<", ">", `"`, "é", ""})
	rapid.Check(t, func(t *rapid.T) {
		shelf, text := NewShelf[Lazy[string]](1<<20), rapid.SliceOfN(pieces, 1, 12).Draw(t, "text")
		at := rapid.IntRange(0, len(text)).Draw(t, "padding")
		for range 30 {
			if rapid.IntRange(0, 2).Draw(t, "changes") == 0 {
				text[rapid.IntRange(0, len(text)-1).Draw(t, "place")] = pieces.Draw(t, "piece")
			}
			if words, _ := see(t, shelf, 0, strings.Join(text[:at], "")+padding+strings.Join(text[at:], "")); words != "" {
				matches++
			}
		}
	})
	if matches < 200 {
		t.Errorf("only %d texts with holes were matched", matches)
	}
}

func TestHolesAreLearntAsWordsChange(t *testing.T) {
	shelf := NewShelf[Lazy[string]](1 << 20)
	for i, c := range []struct{ token, time, want string }{
		{"a1", "7", ""}, {"b2", "7", ""}, {"c3", "7", ""}, {"d4", "7", ""}, {"e5", "7", "e5 "},
		{"f6", "8", ""}, {"g7", "9", ""}, {"h8", "7", "h8 7 "},
		{"i9", "10", ""}, {"j0", "7", ""}, {"k1", "123", "k1 123 "},
	} {
		if words, _ := see(t, shelf, 0, `<a id="`+c.token+`">`+padding+c.time+" ms"); words != c.want {
			t.Errorf("sighting %d has the holes %q, want %q", i, words, c.want)
		}
	}
}

func TestAChangedTextSoonTakesThePlaceOfTheOld(t *testing.T) {
	shelf := NewShelf[Lazy[string]](1 << 20)
	for _, text := range []string{"Open!", "Closed?"} {
		for range patience + 1 {
			see(t, shelf, 0, padding+text)
		}
		if _, matched := see(t, shelf, 0, padding+text); !matched {
			t.Errorf("%s has no value", text)
		}
	}
}

func TestHolesDoNotTellWhetherAnotherOwnerHasTheSameWord(t *testing.T) {
	shelf := NewShelf[Lazy[string]](1 << 20)
	page := func(i int, result string) string { return fmt.Sprintf("%s token%08d result %s", padding, i, result) }
	for i := range 5 {
		see(t, shelf, uint64(i), page(i, "positive"))
	}
	if words, _ := see(t, shelf, 5, page(5, "positive")); words != "token00000005 " {
		t.Errorf("visitors whose pages differ in a token get the holes %q", words)
	}
	for i := range 3 * patience {
		if words, _ := see(t, shelf, 99, page(i, "negative")); strings.Contains(words, "negative") {
			t.Fatalf("the holes %q show that somebody has another result", words)
		}
	}
}

func TestHolesCountTowardsTheBudget(t *testing.T) {
	const budget = 100_000
	shelf := NewShelf[Lazy[string]](budget)
	for i := range 100 {
		for sighting := range 3 {
			see(t, shelf, 0, strings.Repeat(fmt.Sprint("<br> ", sighting), 200+i))
		}
	}
	held := 0
	for _, e := range shelf.entries.Values() {
		held += len(e.text) + cap(e.holes)*int(unsafe.Sizeof(Hole{}))
	}
	if held > budget || held < budget/8 {
		t.Errorf("%d bytes are held", held)
	}
}

func TestTheShelfKeepsToItsBudgetAndHoldsNoToken(t *testing.T) {
	const budget = 20_000
	shelf := NewShelf[Lazy[string]](budget)
	for i := range 500 {
		for sighting := range 3 {
			see(t, shelf, 0, fmt.Sprint(padding, strings.Repeat(" ", i), "secret", sighting))
		}
	}
	held := 0
	for _, e := range shelf.entries.Values() {
		if held += len(e.text); strings.Contains(string(e.text), "secret") {
			t.Fatalf("the shelf holds %q", e.text)
		}
	}
	if held > budget || held < budget/2 {
		t.Errorf("%d bytes are held", held)
	}
}
