package policy

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const (
	oneRule  = "rules:\n  - {match: {path: /a}, verdict: deny}\n"
	twoRules = oneRule + "  - {match: {path: /b}, verdict: deny}\n"
)

// watched is a policy in the working directory, watched on a fake clock.
type watched struct {
	*testing.T
	reports chan reading
	reload  func()
}

func watching(t *testing.T, before, body func(watched)) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		w := watched{t, make(chan reading, 10), nil}
		before(w)
		w.reload = Watch(t.Context(), "policy.yaml", func(p *Policy, err error) { w.reports <- reading{policy: p, err: err} })
		body(w)
	})
}

func holding(text string) func(watched) { return func(w watched) { w.write("policy.yaml", text) } }

func (w watched) must(steps ...error) {
	w.Helper()
	if err := errors.Join(steps...); err != nil {
		w.Fatal(err)
	}
}

func (w watched) write(name, text string) { w.must(os.WriteFile(name, []byte(text), 0o600)) }

// after lets the time pass, and checks how many reports came. It returns the last.
func (w watched) after(wait time.Duration, count int) (last reading) {
	w.Helper()
	time.Sleep(wait + time.Millisecond)
	synctest.Wait()
	if len(w.reports) != count {
		w.Fatalf("got %d reports, want %d", len(w.reports), count)
	}
	for range count {
		last = <-w.reports
	}
	return last
}

func (w watched) wantRules(got reading, count int) {
	w.Helper()
	if got.err != nil || len(got.policy.Rules) != count {
		w.Fatalf("got %+v and %v, want %d rules", got.policy, got.err, count)
	}
}

func TestWatchReportsARenameOverTheFileOnce(t *testing.T) {
	watching(t, holding(oneRule), func(w watched) {
		w.write("policy.yaml", oneRule)
		w.after(5*time.Second, 0)
		w.write("new", twoRules)
		w.must(os.Rename("new", "policy.yaml"))
		w.wantRules(w.after(time.Second, 1), 2)
		w.after(5*time.Second, 0)
	})
}

func TestWatchFollowsASwappedSymlink(t *testing.T) {
	watching(t, func(w watched) {
		w.must(os.Mkdir("v1", 0o700), os.Mkdir("v2", 0o700), os.Symlink("v1", "..data"), os.Symlink("..data/policy.yaml", "policy.yaml"))
		w.write("v1/policy.yaml", oneRule)
	}, func(w watched) {
		w.write("v2/policy.yaml", twoRules)
		w.must(os.Symlink("v2", "..next"), os.Rename("..next", "..data"), os.RemoveAll("v1"))
		w.wantRules(w.after(time.Second, 1), 2)
	})
}

func TestWatchFollowsFilesThatThePolicyNamesEvenBeforeTheyExist(t *testing.T) {
	watching(t, holding(oneRule), func(w watched) {
		w.write("site.yaml", twoRules+"script: a.js\n")
		w.write("policy.yaml", "sites: {host: a.example, upstream: 'http://127.0.0.1:1', policy: site.yaml}")
		if got := w.after(time.Second, 1); got.err == nil {
			w.Fatal("a missing script was accepted")
		}
		for _, script := range []string{"one()", "two()"} {
			w.write("a.js", script)
			if got := w.after(time.Second, 1); got.err != nil || string(got.policy.Sites[0].Policy.Script) != script {
				w.Fatalf("got %+v", got)
			}
		}
	})
}

func TestWatchNeverReportsAHalfWrittenFile(t *testing.T) {
	watching(t, holding(twoRules), func(w watched) {
		w.write("policy.yaml", "# edited\n"+oneRule)
		w.after(1500*time.Millisecond, 0)
		w.write("policy.yaml", "# edited\n"+twoRules)
		w.wantRules(w.after(time.Second, 1), 2)
	})
}

func TestReloadOnRequestAlsoWaitsForAHalfWrittenFile(t *testing.T) {
	watching(t, holding(twoRules), func(w watched) {
		w.write("policy.yaml", oneRule)
		w.reload()
		w.after(1500*time.Millisecond, 0)
		w.write("policy.yaml", twoRules)
		w.wantRules(w.after(time.Second, 1), 2)
		w.reload()
		w.wantRules(w.after(time.Second, 1), 2)
	})
}

func TestWatchReportsARemovalThatLasts(t *testing.T) {
	watching(t, holding(twoRules), func(w watched) {
		w.write("policy.yaml", oneRule)
		w.wantRules(w.after(3*time.Second, 1), 1)
	})
}

func TestWatchReportsAnEmptyBadOrMissingFileAsAnErrorAndRecovers(t *testing.T) {
	watching(t, holding(oneRule), func(w watched) {
		for want, damage := range map[string]func(){
			"become empty": func() { w.write("policy.yaml", "") },
			"unknown key":  func() { w.write("policy.yaml", "rulse: []") },
			"cannot read":  func() { w.must(os.Remove("policy.yaml")) },
		} {
			damage()
			if got := w.after(time.Minute, 1); got.policy != nil || !strings.Contains(got.err.Error(), want) {
				w.Fatalf("got %+v, want %q", got, want)
			}
			w.write("policy.yaml", twoRules)
			w.wantRules(w.after(time.Second, 1), 2)
		}
	})
}
