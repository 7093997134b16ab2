package jsondiff

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "2000")
	m.Run()
}

func TestChangesNameTheirRecords(t *testing.T) {
	const heron, wren = `{"id":1,"name":"Heron","tags":["a"]}`, `{"id":2,"name":"Wren","tags":[]}`
	for _, c := range []struct{ before, after, want string }{
		{`{"a":1,"b":{"c":true}}`, `{"b":{"c":true},"a":1}`, ""},
		{`{"a":12345678901234567890}`, `{"a":12345678901234567891}`, "0 a 12345678901234567890>12345678901234567891;"},
		{`{"birds":[` + heron + `,` + wren + `]}`, `{"birds":[` + wren + `]}`, "2 birds map[id:1 name:Heron tags:[a]]><nil>;"},
		{`[` + heron + `,` + wren + `]`, `[` + wren + `,` + heron + `]`, "3  <nil>><nil>;"},
		{`[` + heron + `]`, `[{"id":1,"name":"Egret","tags":["a","b"]}]`, "0 Heron/name Heron>Egret;1 Heron/tags <nil>>b;"},
		{`{"cells":[[1,2],[3,4]]}`, `{"cells":[[1,2],[3,5]]}`, "2 cells/2 4><nil>;1 cells/2 <nil>>5;"},
		{`{"birds":[1]}`, `{"birds":null}`, "2 birds [1]><nil>;"},
		{`{"byID":{"7":{"n":1}}}`, `{"byID":{}}`, "2 byID/7 map[n:1]><nil>;"},
		{`{"byID":{"7":1}}`, `{"byID":[]}`, "2 byID map[7:1]><nil>;"},
		{`{"byID":[1]}`, `{"byID":{"7":2}}`, "2 byID [1]><nil>;1 byID <nil>>map[7:2];"},
		{`{"byID":[]}`, `{"byID":{"7":2}}`, "1 byID <nil>>map[7:2];"},
		{`[{"name":"Ada"}]`, `[{"name":"Eve"}]`, "2  map[name:Ada]><nil>;1  <nil>>map[name:Eve];"},
		{`[{"name":"Ada","n":1},2]`, `[2,{"name":"Eve","n":1}]`, "2  map[n:1 name:Ada]><nil>;1  <nil>>map[n:1 name:Eve];"},
		{`[{"name":"Ada","n":1}]`, `[{"name":"Ada","n":2}]`, "0 Ada/n 1>2;"},
		{`[{"a":0,"b":0},{"a":0,"b":0}]`, `[{"a":1,"b":0},{"a":0,"b":0}]`, "0 1/a 0>1;"},
	} {
		changes, _ := Between(c.before, c.after)
		var got strings.Builder
		for _, change := range changes {
			fmt.Fprintf(&got, "%d %s %v>%v;", change.Kind, strings.Join(change.Path, "/"), change.Was, change.Now)
		}
		if got.String() != c.want {
			t.Errorf("%s to %s:\n got %s\nwant %s", c.before, c.after, &got, c.want)
		}
	}
	many := `{"a":[` + strings.Repeat("1,", maxChanges) + "1]}"
	for _, text := range []string{"", `{"a":`, "a=1", "{}\n{}", many} {
		if _, ok := Between(`{"a":[]}`, text); ok {
			t.Errorf("%.40q is taken for a document", text)
		}
	}
}

func drawValue(t *rapid.T, depth int) any {
	switch rapid.IntRange(0, min(depth, 1)*2).Draw(t, "kind") {
	case 1:
		list := []any{}
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			list = append(list, drawValue(t, depth-1))
		}
		return list
	case 2:
		return map[string]any{rapid.SampledFrom([]string{"id", "x"}).Draw(t, "key"): drawValue(t, depth-1), "y": drawValue(t, 0)}
	}
	return rapid.IntRange(1, 2).Draw(t, "number")
}

func TestEveryDifferenceIsAChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, _ := json.Marshal(drawValue(t, 3))
		after, _ := json.Marshal(drawValue(t, 3))
		if changes, _ := Between(string(before), string(after)); (len(changes) == 0) != (string(before) == string(after)) {
			t.Fatalf("%s to %s: %v", before, after, changes)
		}
	})
}
