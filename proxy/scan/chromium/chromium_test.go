package chromium

import "testing"

func TestOnlyRootGoesWithoutTheSandbox(t *testing.T) {
	for user, want := range map[int]bool{0: true, 1000: false, -1: false} {
		if got := flags(&gateway{}, user)["no-sandbox"]; got != want {
			t.Errorf("for user %d, no-sandbox is %v", user, got)
		}
	}
}
