package splice

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAPageNeedsWatchingForADeclaredFormOrAFilledPassword(t *testing.T) {
	for page, want := range map[string]bool{
		`<form ToolName=pay>`: true, `<script>f.setAttribute('toolname', 'a')</script>`: true,
		`<INPUT onclick="a>b" VALUE = 'x' TYPE=PASSWORD>`: true, `<input type=password value=x>`: true, `<input type=password><input value="cut`: true,
		`<input type=password value="">`: false, `<input type=password><input type=submit value=Go>`: false, `<p>Forgot your password?`: false,
	} {
		if NeedsWatching([]byte(page)) != want {
			t.Errorf("%s: want %v", page, want)
		}
	}
}

func TestWatchedWordsAreFoundAtAnyPlaceAndInAnyCase(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"pass", "PASS", "word", "Word", "tool", "name", "NAME", "w", "m", " ", "ab"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "text"), "")
		lower := strings.ToLower(text)
		if got := watchedIn([]byte(text)); got != (watched{strings.Contains(lower, "toolname"), strings.Contains(lower, "password")}) {
			t.Fatalf("%q: got %+v", text, got)
		}
	})
}
