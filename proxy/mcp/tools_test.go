package mcp

import "testing"

func TestATitleIsTheNameInWords(t *testing.T) {
	for name, want := range map[string]string{"send_note": "Send note", "état-civil": "État civil", "検索": "検索", "": ""} {
		if got := titleOf(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
