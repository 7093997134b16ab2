package skim

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	m.Run()
}

func TestIndexFoldFindsTheFirstPlaceInAnyCase(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"tool", "TOOL", "name", "Name", "t", "e", "10.", "1", "\x11", "\xf4", "        "})
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(strings.Join(rapid.SliceOfN(pieces, 10, 60).Draw(t, "text"), ""))
		lower := strings.NewReplacer("TOOL", "tool", "Name", "name").Replace(string(text))
		for _, word := range []string{"toolname", "10.10.1", "t", "nametoolname", "absent"} {
			if got, want := IndexFold(text, word), strings.Index(lower, word); got != want {
				t.Fatalf("%q in %q: got %d, want %d", word, text, got, want)
			}
		}
	})
}
