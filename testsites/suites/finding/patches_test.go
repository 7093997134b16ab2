package finding_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

// The page notes each call's size and status, and changes itself at random when asked.
const changing = `<main><div id=list></div><label>Note <input id=note></label></main><script>
	let seed = +location.search.slice(1), made = 0;
	const random = (n) => (seed = (seed * 48271) % 2147483647) % n, any = () => list.children[random(list.children.length)];
	const line = () => Object.assign(document.createElement('p'), { textContent: 'Line ' + made++ + ' holds ' + random(1e9) });
	for (let i = 0; i < 60; i++) list.append(line());
	const changes = [() => any().remove(), () => any().before(line()), () => list.append(any()), () => any().append(' more'), () => (any().id = 'x' + random(9))];
	function change() { changes[random(5)](); changes[random(5)](); note.value = 'v' + random(99); }
</script>`

// noteCalls runs before our script takes its own fetch. Setting spoil makes the server miss the next patch.
const noteCalls = `{
	const { fetch } = window;
	window.calls = [];
	window.fetch = async (url, options) => {
		if (!String(url).includes('/call')) return fetch(url, options);
		const isPacked = !!options.headers['Content-Encoding'];
		let body = isPacked ? await new Response(new Blob([options.body]).stream().pipeThrough(new DecompressionStream('gzip'))).text() : options.body;
		const isPatch = !!JSON.parse(body).page.base;
		if (isPatch && window.spoil) body = body.replace(JSON.parse(body).page.base, 'unknown');
		const response = await fetch(url, { ...options, body, headers: { ...options.headers, 'Content-Encoding': '' } });
		if (JSON.parse(body).step !== 'tools') calls.push((isPatch ? 'patch ' : isPacked ? 'packed ' : 'plain ') + response.status);
		return response;
	};
}`

func TestLaterStepsSendOnlyWhatChanged(t *testing.T) {
	s := serve(t, map[string]string{"changing": changing})
	s.BeforeLoad(noteCalls)
	seed := 1 + rand.IntN(1e9)
	t.Logf("seed %d", seed)
	s.open(fmt.Sprint("changing?", seed))
	main := s.Call("get_page_context", nil).List("regions")[0].String("ref")
	s.wantText(s.EvalString(`calls.splice(0).join()`), "packed 200")
	for range 4 {
		s.Eval(`change()`, nil)
		text, _ := s.readAll(main)
		want := s.EvalString(`[...list.children].map((line) => line.textContent).join('\n\n')`)
		if !strings.HasPrefix(text, want) || !strings.Contains(text, `= "`+s.EvalString(`note.value`)) {
			t.Fatalf("got\n%s\nwant\n%s", text, want)
		}
	}
	if calls := s.EvalString(`[...new Set(calls.splice(0))].join()`); calls != "patch 200" {
		t.Errorf("want only patches, got %s", calls)
	}

	s.Eval(`spoil = true`, nil)
	s.Expect("ok", "read_target", browser.Args{"ref": main})
	if calls := s.EvalString(`calls.join()`); calls != "patch 409,packed 200" {
		t.Errorf("a replica without the page should cost one more request, got %s", calls)
	}
}
