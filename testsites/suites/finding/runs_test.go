package finding_test

import (
	"testing"

	"webmcpd/testsites/harness/browser"
)

func TestRunTakesANearMatchOnlyOnceNoMoreIsComing(t *testing.T) {
	const parts = `<p id=box></p><script>
		const add = (name) => box.insertAdjacentHTML('beforeend', '<button onclick="hit(textContent)">' + name + '</button>');
		const addLater = (name) => setTimeout(add, 800, name);
		// Stands for what cannot be seen coming, such as a module that is loading.
		const addUnseen = (name) => AbortSignal.timeout(600).addEventListener('abort', () => add(name));</script>`
	cases := map[string]struct{ before, click, want string }{
		"answered":      {"", "add('Print labels')", "Print labels"},
		"timer-pending": {"", "add('Print labels'); addLater('Print')", "Print"},
		"already-there": {"add('Print labels')", "addUnseen('Print')", "Print"},
		"drawn-again":   {"add('Print labels')", "box.innerHTML = box.innerHTML; addUnseen('Print')", "Print"},
	}
	pages := map[string]string{}
	for name, c := range cases {
		pages[name] = parts + `<button onclick="` + c.click + `">More</button><script>` + c.before + `</script>`
	}
	s := serve(t, pages)
	for name, c := range cases {
		s.open(name)
		result := s.Call("run_steps", browser.Args{"steps": []browser.Args{
			{"tool": "activate_target", "args": browser.Args{"ref": "More"}},
			{"tool": "activate_target", "args": browser.Args{"ref": "Print"}},
		}})
		if got := s.EvalString("hits.join()"); got != c.want {
			t.Errorf("%s: the run hit %q, want %q: %s", name, got, c.want, result.JSON())
		}
	}
}
