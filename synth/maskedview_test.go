package synth_test

import (
	"strings"
	"testing"

	"webmcpd/synth"
	"webmcpd/synth/result"
)

func TestAViewMasksAllOfAPasswordThatHoldsTheEndOfALink(t *testing.T) {
	p := pageOf(t, `<main><p>Password: Tr0ub](4dor)&amp;3xyz</p><p><a href=/help>Help</a> (your password: x9](Kq2vLm8)</p></main>`)
	view := string(result.JSON(defaultEngine.Call(p, &synth.Call{Step: synth.Start, Tool: "get_page_context"}).Result))
	if strings.Count(view, "[redacted]") != 2 || strings.Contains(view, "4dor") || strings.Contains(view, "Kq2") {
		t.Error(view)
	}
}
