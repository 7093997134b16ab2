package synth

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestJSONThatIsCutAnywhereIsClosed(t *testing.T) {
	const whole = `{"do":"keep", "list": [1.5e3, -2, true, null, {"a\"}": "b\\\u00e9\n["}, []], "text" : "é漢"}`
	for _, earlier := range []string{"", whole + "\n"} {
		for length := 1; length <= len(whole); length++ {
			closed, hasEarlier := strings.CutPrefix(closeJSON(earlier+whole[:length]), earlier)
			var got map[string]any
			err := json.Unmarshal([]byte(closed), &got)
			isKept := length < len(`{"do":"keep`) || got["do"] == "keep"
			if err != nil || !hasEarlier || !isKept {
				t.Errorf("%s became %s: %v", whole[:length], closed, err)
			}
		}
	}
	for _, other := range []string{"", "a=1&b={", `"text`, "{ users { id", "12 boats"} {
		if got := closeJSON(other); got != other {
			t.Errorf("%s became %s", other, got)
		}
	}
}
