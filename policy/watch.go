package policy

import (
	"bytes"
	"context"
	"time"
)

// Files are polled, not subscribed to: reading them by name is the one method that sees
// renames, symlink swaps, bind mounts and network file systems alike.
const (
	pollInterval = 200 * time.Millisecond
	// A file that is cut short can still be valid, so a change that removes something has to last longer.
	removalDelay = 2 * time.Second
)

// Watch returns at once, and until ctx ends calls onChange whenever the policy at path, or a file
// that it names, has changed and come to rest. onChange gets the new policy, or the error that
// should leave the old one in force. A file that has become empty is such an error.
// Calling reload has the files read and reported, changed or not, after the same wait.
func Watch(ctx context.Context, path string, onChange func(*Policy, error)) (reload func()) {
	asked := make(chan struct{}, 1)
	w := &watcher{path: path}
	w.reload()
	w.accept()
	go func() {
		ticker := time.NewTicker(pollInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-asked:
				// A reading that is already waiting keeps its time, so that repeated signals cannot put it off.
				if w.due.IsZero() {
					w.schedule()
				}
			case <-ticker.C:
				if w.poll() {
					onChange(w.latest.policy, w.latest.err)
				}
			}
		}
	}()
	return func() {
		select {
		case asked <- struct{}{}:
		default:
		}
	}
}

// reading is the outcome of loading the files once.
type reading struct {
	files  map[string][]byte
	policy *Policy
	err    error
}

type watcher struct {
	path    string
	inForce reading
	latest  reading
	due     time.Time // when latest is to be reported; zero once it has been
}

// poll reports whether the latest reading is to be reported now.
func (w *watcher) poll() bool {
	if w.changed() {
		w.schedule()
		return false
	}
	if w.due.IsZero() || time.Now().Before(w.due) {
		return false
	}
	w.accept()
	return true
}

// schedule reads the files, and sets how long they must stay as they are.
func (w *watcher) schedule() {
	w.reload()
	w.due = time.Now().Add(pollInterval / 2)
	if w.removesSomething() {
		w.due = w.due.Add(removalDelay)
	}
}

func (w *watcher) changed() bool {
	for path, before := range w.latest.files {
		// An unreadable file is nil, and reload says why.
		if now, _ := readBounded(path); !bytes.Equal(now, before) || (now == nil) != (before == nil) {
			return true
		}
	}
	return false
}

func (w *watcher) reload() {
	l := newLoader()
	policy, err := l.load(w.path)
	w.latest = reading{l.files, policy, err}
	for path, before := range w.inForce.files {
		if now := l.files[path]; now != nil && len(bytes.TrimSpace(now)) == 0 && len(bytes.TrimSpace(before)) > 0 {
			w.latest.policy = nil
			w.latest.err = Problems{{File: path, Message: "the file has become empty; if that is meant, write a comment in it"}}
		}
	}
}

func (w *watcher) accept() {
	w.due = time.Time{}
	if w.latest.err == nil {
		w.inForce = w.latest
	}
}

func (w *watcher) removesSomething() bool {
	if w.latest.err != nil || w.inForce.policy == nil {
		return false
	}
	for path, now := range w.latest.files {
		if before := w.inForce.files[path]; len(now) < len(before) && bytes.HasPrefix(before, now) {
			return true
		}
	}
	return w.latest.policy.lacksSomeOf(w.inForce.policy)
}
