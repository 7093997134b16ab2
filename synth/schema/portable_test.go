package schema

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestOnlyPatternsThatEveryEngineReadsArePortable(t *testing.T) {
	for patterns, want := range map[string]bool{
		`^\d{4}-\d\d$ ^(?:[A-Z]{2,}|x+?)$ [^\s@]+@[\w.-]+ [a-z\-] \$\d+\.\d{2} [äöü]`:                      true,
		`\p{L}+ [a- (a (?=a)b (?<n>a) (?i)a (a)\1 a{,3} a{2 \- \_ [\w-.] [[:alpha:]] [a&&b] a++ \u00e9 \Z`: false,
	} {
		for pattern := range strings.FieldsSeq(patterns) {
			if IsPortablePattern(pattern) != want {
				t.Errorf("%s: want %v", pattern, want)
			}
		}
	}
}

func TestPortableKeepsWhatEveryProviderAccepts(t *testing.T) {
	for given, want := range map[string]string{
		`null`:             `{}`,
		`"odd"`:            `{}`,
		`{"type":"array"}`: `{}`,
		`{"properties":{"z":{"type":"string"},"a":{"type":"boolean"}},"required":["a","gone"],"additionalProperties":false}`:           `{"z":{"type":"string"},"a":{"type":"boolean"}},"required":["a"],"additionalProperties":false`,
		`{"anyOf":[{"properties":{"a":{"const":1}},"required":["a"]},{"properties":{"b":{"enum":["","x"],"type":"string"}}}]}`:         `{"a":{"enum":[1]},"b":{"type":"string"}}`,
		`{"properties":{"a":{"type":"number","multipleOf":0.01},"b":{"type":"number","multipleOf":5}}}`:                                `{"a":{"type":"number"},"b":{"type":"number","multipleOf":5}}`,
		`{"properties":{"a":{"type":"string","pattern":"\\p{L}","format":"phone"},"b":{"type":"array"}}}`:                              `{"a":{"type":"string"},"b":{"type":"array","items":{"description":"Any value."}}}`,
		`{"properties":{"a[]":{"type":"string"},"b":true},"required":["a[]"],"additionalProperties":false}`:                            `{"b":{"description":"Any value."}}`,
		`{"properties":{"a":{"$ref":"#/$defs/a"},"b":{"$ref":"#/$defs/b"}},"$defs":{"a":{"type":"integer"},"b":{"$ref":"#/$defs/b"}}}`: `{"a":{"type":"integer"},"b":{"description":"Any value."}}`,
	} {
		got, err := json.Marshal(Portable(json.RawMessage(given)))
		if want = `{"type":"object","properties":` + want + `}`; string(got) != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", given, got, err, want)
		}
	}
}
