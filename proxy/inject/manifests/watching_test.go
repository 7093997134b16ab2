package manifests

import "testing"

func TestAPageNeedsWatchingForADeclaredFormOrAFilledPassword(t *testing.T) {
	for page, want := range map[string]bool{
		`<form ToolName=pay>`: true, `<script>f.setAttribute('toolname', 'a')</script>`: true,
		`<INPUT onclick="a>b" VALUE = 'x' TYPE=PASSWORD>`: true, `<input type=password value=x>`: true, `<input type=password><input value="cut`: true,
		`<input type=password value="">`: false, `<input type=password><input type=submit value=Go>`: false, `<p>Forgot your password?`: false,
	} {
		if (&Page{Body: []byte(page)}).NeedsWatching() != want {
			t.Errorf("%s: want %v", page, want)
		}
	}
}
