package policy

import (
	"fmt"
	"reflect"
	"testing"
)

func mustParse(t *testing.T, text string) *Policy {
	t.Helper()
	p, err := Parse("policy.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryKeyOfEveryPresetTakesEffect(t *testing.T) {
	for _, name := range Preset("").choices() {
		preset := newLoader().loadPreset(Preset(name))
		if mustParse(t, "presets: ["+name+"]").lacksSomeOf(preset) {
			t.Errorf("%s sets a key that presets cannot", name)
		}
	}
}

func TestAPresetMakesNothingPublic(t *testing.T) {
	p := Default()
	merge(reflect.ValueOf(p).Elem(), reflect.ValueOf(*mustParse(t, "public: [/a]\nstrict: true\nhide: [p]")))
	if len(p.Public) > 0 || p.Strict || len(p.Hide) != 1 {
		t.Errorf("got %+v", p)
	}
}

func TestALossUnderOneKeyIsNotMadeUpByAnother(t *testing.T) {
	const site = "sites: [{host: a.example, upstream: 'http://127.0.0.1:1'"
	for _, c := range []struct {
		before, after string
		want          bool
	}{
		{"hide: [.a]", "exclude: [/a, /b]", true},
		{"display: false", "hide: [.a]", true},
		{site + ", hide: [.a]}]", site + "}]", true},
		{"hide: [.a]", "hide: [.b]\nstrict: true", false},
	} {
		if got := mustParse(t, c.after).lacksSomeOf(mustParse(t, c.before)); got != c.want {
			t.Errorf("from %q to %q: got %v", c.before, c.after, got)
		}
	}
}

func TestSelectorsAreFoundUnderEveryKey(t *testing.T) {
	p := mustParse(t, "hide: [.a]\nsecrets: {fields: [.b]}\nrules: [{match: {selector: .c}, verdict: deny}]\njourneys: [{name: j, match: {selector: .d}, tools: t}]")
	if got := fmt.Sprint(p.Selectors()); got != "[.a .b .c .d] [.d]" {
		t.Errorf("got %s", got)
	}
}
