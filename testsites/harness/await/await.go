// Package await lets a test wait for what another process does without telling it.
package await

import (
	"testing"
	"time"
)

// patience only ends a test that hangs.
const patience = 2 * time.Minute

// Until returns as soon as done reports true, and fails the test if it never does.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
