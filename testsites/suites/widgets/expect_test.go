package widgets_test

import "strings"

func (p *page) set(label string, value any) {
	p.t.Helper()
	if result := p.try(label, value); result.Status() != "filled" {
		p.t.Fatalf("setting %s to %.80v: %s", label, value, result.JSON())
	}
}

// refuses checks that setting a field fails for the given reason and leaves it as it was.
func (p *page) refuses(label, value, reason string) {
	p.t.Helper()
	before := p.read(label)
	if result := p.try(label, value); result["isError"] != true || !strings.Contains(result.String("message"), reason) {
		p.t.Errorf("setting %s to %q gave %s, want a failure with %q", label, value, result.JSON(), reason)
	}
	p.reads(label, before)
}

func (p *page) reads(label, want string) {
	p.t.Helper()
	if got := p.read(label); got != want {
		p.t.Errorf("%s reads %q, want %q", label, got, want)
	}
}

// shows checks the text that a JavaScript expression gives.
func (p *page) shows(expression, want string) {
	p.t.Helper()
	if got := strings.TrimSpace(p.EvalString(expression)); got != want {
		p.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// sent is what the site should receive. Repeated values are joined by commas, and line breaks are "\n".
type sent map[string]string

// sends submits the form and checks the listed values.
func (p *page) sends(want sent) {
	p.t.Helper()
	form := p.submit()
	for name, value := range want {
		if got := strings.ReplaceAll(strings.Join(form[name], ","), "\r\n", "\n"); got != value {
			p.t.Errorf("the site received %s=%q, want %q", name, got, value)
		}
	}
}
