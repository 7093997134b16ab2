package page

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"
)

func TestSnapshotBecomesAPageWithStatesAndOwners(t *testing.T) {
	snapshot := Snapshot{
		URL: "https://site.test/", Prefix: "abc", Strings: []string{"html", "form", "input", "name", "city", "Hello"},
		Tree:   []int32{1, 0, 0, 0, -6, 2, 1, 0, 0, 0, 7, 2, int32(Prefilled), 1, 3, 4, 0, 0},
		States: map[int]*State{7: {Value: "Oslo", Form: 2}},
	}
	p, err := snapshot.Page()
	if err != nil {
		t.Fatal(err)
	}
	input := p.ByRef("abc7")
	if input.Attr("name") != "city" || input.Value() != "Oslo" || input.Form != p.ByRef("abc2") || !input.Is(Prefilled) || p.Elements[0].Text() != "Hello" {
		t.Errorf("got %+v", input)
	}
	if p.ByRef("xyz7") != nil {
		t.Error("a ref from another page was taken")
	}
}

func TestMalformedSnapshotsAreRefused(t *testing.T) {
	for name, tree := range map[string][]int32{
		"empty":            nil,
		"unclosed":         {1, 0, 0, 0},
		"unknown string":   {1, 9, 0, 0, 0},
		"unknown text":     {1, 0, 0, 0, -9, 0},
		"root is not html": {1, 1, 0, 0, 0},
		"attributes cut":   {1, 0, 0, 1 << 30, 1},
	} {
		if _, err := (&Snapshot{Strings: []string{"html", "p"}, Tree: tree}).Page(); !errors.Is(err, errMalformed) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSnapshotsPastALimitAreRefused(t *testing.T) {
	deep := slices.Repeat([]int32{1, 0, 0, 0}, MaxDepth+1)
	repeated := append([]int32{1, 0, 0, 0}, slices.Repeat([]int32{-2}, 100)...)
	for name, tree := range map[string][]int32{"depth": deep, "text": repeated} {
		if _, err := (&Snapshot{Strings: []string{"html", string(make([]byte, 1<<20))}, Tree: tree}).Page(); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNumbersAreOnlyListsOfSmallIntegers(t *testing.T) {
	var numbers Numbers
	if err := json.Unmarshal([]byte("[ 1,\n-20 ]"), &numbers); err != nil || !slices.Equal(numbers, Numbers{1, -20}) {
		t.Errorf("got %v, %v", numbers, err)
	}
	for _, text := range []string{`[1.5]`, `["1"]`, `[[1]]`, `{}`, `[4294967296]`, `[null]`, `7`} {
		if json.Unmarshal([]byte(text), &numbers) == nil {
			t.Errorf("%s was read as %v", text, numbers)
		}
	}
}
