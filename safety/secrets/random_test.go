package secrets

import "testing"

func TestTokensAndIDsAreToldFromWords(t *testing.T) {
	for value, want := range map[string]struct{ isToken, isID bool }{
		"":                     {},
		"navigation":           {},
		"col-md-12":            {},
		"deadbeef":             {},
		"7":                    {isID: true},
		"e6f89dee15":           {isToken: true, isID: true},
		"4815162342":           {isToken: true, isID: true},
		"Xk29fLq0Zp81mNw7Ty64": {isToken: true},

		"123e4567-e89b-12d3-a456-426614174000": {isToken: true, isID: true},
	} {
		if IsToken([]byte(value)) != want.isToken || IsID(value) != want.isID {
			t.Errorf("%q: want %+v", value, want)
		}
	}
}

func TestOrdinaryWordsCostNoAllocation(t *testing.T) {
	for _, text := range []string{"menu", "col-md-12", "wp-block-navigation-item__content-container"} {
		word := []byte(text)
		if count := testing.AllocsPerRun(10, func() { _ = IsToken(word) || IsID(text) }); count > 0 {
			t.Errorf("%q: %v allocations", text, count)
		}
	}
}
