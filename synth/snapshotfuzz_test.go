package synth_test

import (
	"strings"
	"testing"

	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

var (
	fuzzTags       = strings.Fields("body form input select option textarea button label table tr td th a h1 li ul div fieldset legend html details")
	fuzzAttributes = strings.Fields(`name=a name=b id=a for=a href=/a type=checkbox type=radio type=password type=hidden role=row role=cell role=combobox
		role=listbox role=option role=form role=search role=radio role=heading role=grid aria-controls=a aria-labelledby=a multiple= required= class=error`)
)

// snapshotFrom reads bytes as a recipe for a well-formed tree that no HTML parser would build.
func snapshotFrom(recipe []byte) *page.Snapshot {
	s := &page.Snapshot{URL: "https://site.test/", Prefix: "abc", Strings: []string{"html", "edit a"}, Tree: []int32{1, 0, 0, 0}, States: map[int]*page.State{}}
	intern := func(text string) int32 { s.Strings = append(s.Strings, text); return int32(len(s.Strings) - 1) }
	depth := 1
	for number := int32(2); len(recipe) >= 4; number, recipe = number+1, recipe[4:] {
		flags := int32(page.Block) | 1<<(recipe[1]%24)
		name, value, _ := strings.Cut(fuzzAttributes[int(recipe[2])%len(fuzzAttributes)], "=")
		s.Tree = append(s.Tree, number, intern(fuzzTags[int(recipe[0])%len(fuzzTags)]), flags, 1, intern(name), intern(value), -2)
		s.States[int(number)] = &page.State{Value: value, Form: int(recipe[3] % 8), StandIn: max(int(recipe[1])-225, 0)}
		for depth++; depth > 1 && recipe[3]&0x30 != 0; depth, recipe[3] = depth-1, recipe[3]<<2 {
			s.Tree = append(s.Tree, 0)
		}
	}
	s.Tree = append(s.Tree, make([]int32, depth)...)
	return s
}

func FuzzAnySnapshotIsAnsweredWithinBudget(f *testing.F) {
	random := newRandom(f)
	for range 150 {
		recipe := make([]byte, 120)
		for i := range recipe {
			recipe[i] = byte(random.Uint32())
		}
		f.Add(recipe)
	}
	f.Fuzz(func(t *testing.T, recipe []byte) {
		snapshot := snapshotFrom(append([]byte(nil), recipe[:min(len(recipe), 400)]...))
		p, err := snapshot.Page()
		if err != nil {
			t.Fatal(err)
		}
		calls := []*synth.Call{{Tool: synth.GetPageContext}, {Tool: "find_on_page", Args: map[string]any{"query": "edit a"}, Memory: &synth.Memory{}}}
		for _, e := range p.Elements {
			calls = append(calls, &synth.Call{Tool: "read_target", Args: map[string]any{"ref": e.Ref()}, Partial: true})
		}
		for _, call := range calls {
			if answer := defaultEngine.Call(p, call).Result; answer.Status() == "" || result.Length(string(result.JSON(answer))) > 1500 {
				t.Fatalf("%s on the recipe %q gave %s", call.Tool, recipe, result.JSON(answer))
			}
		}
	})
}
