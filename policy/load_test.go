package policy_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"webmcpd/policy"
)

var update = flag.Bool("update", false, "rewrite the expected messages and docs/policy.schema.json")

func parse(t testing.TB, text string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse("policy.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func files(t *testing.T, pattern string) []string {
	t.Helper()
	names, _ := filepath.Glob(pattern)
	if len(names) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return names
}

func equalsFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		write(t, path, got)
	}
	if want := read(t, path); got != want {
		t.Errorf("%s differs; if that is meant, run go test ./policy -update\ngot:\n%s\nwant:\n%s", path, got, want)
	}
}

func TestGoodFilesLoad(t *testing.T) {
	for _, name := range files(t, "testdata/good/*.yaml") {
		if _, err := policy.Load(name); err != nil {
			t.Error(err)
		}
	}
}

func TestBadFilesGiveTheirExactMessages(t *testing.T) {
	t.Chdir("testdata/bad")
	for _, name := range files(t, "*.yaml") {
		p, err := policy.Load(name)
		if err == nil || p != nil {
			t.Errorf("%s loaded", name)
			continue
		}
		equalsFile(t, strings.TrimSuffix(name, "yaml")+"txt", err.Error()+"\n")
	}
}

func TestEveryWayOfSavingGivesTheSamePolicy(t *testing.T) {
	text := read(t, "testdata/good/overview.yaml")
	utf16 := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	summary := func(p *policy.Policy) string {
		return fmt.Sprint(p.Hide, len(p.Rules), p.Rules[0].Source, p.Tools[0].Params, p.Tools[1].Description, p.Journeys[0].Tools)
	}
	want := summary(parse(t, text))
	for name, saved := range map[string]string{
		"BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian), "no final newline": strings.TrimSpace(text),
	} {
		if got := summary(parse(t, saved)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestSettingsAndTheirDefaults(t *testing.T) {
	if p := parse(t, ""); p.OutputBudget != 1500 || !p.InspectorOn() || p.Strict || p.TrustMarkup {
		t.Errorf("an empty file gave %+v", p)
	}
	p := parse(t, "{output_budget: 4000, inspector: false, strict: true, trust_markup: true}")
	if p.OutputBudget != 4000 || p.InspectorOn() || !p.Strict || !p.TrustMarkup {
		t.Errorf("got %+v", p)
	}
}

func TestFixedValuesKeepTheirSpelling(t *testing.T) {
	params := parse(t, `tools: {name: a, match: {path: /}, params: {
      zip: {fixed: 01234}, price: {fixed: 1.50}, tick: {fixed: true}, word: {fixed: "true"}, country: {fixed: NO},
      several: {fixed: [1, b]}, blank: {fixed: ""}}}`).Tools[0].Params
	for name, want := range map[string]any{
		"zip": "01234", "price": "1.50", "tick": true, "word": "true", "country": "NO", "several": []string{"1", "b"}, "blank": "",
	} {
		if got := params[name].Fixed; fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
			t.Errorf("%s is %#v, want %#v", name, got, want)
		}
	}
}

func TestEachSiteHasItsOwnWholePolicy(t *testing.T) {
	p, err := policy.Load("testdata/good/sites.yaml")
	if err != nil {
		t.Fatal(err)
	}
	fromFile, inline, bare := p.Sites[0], p.Sites[1], p.Sites[2]
	if !fromFile.PreserveHost || fromFile.Policy.Rules[0].Source != "overview.yaml:7" {
		t.Errorf("from a file: %+v", fromFile)
	}
	if inline.Policy.OutputBudget != 3000 || string(inline.Policy.Script) != "// Registers nothing.\n" || len(inline.Policy.Rules) > 0 {
		t.Errorf("inline: %+v", inline.Policy)
	}
	if bare.Policy.OutputBudget != 1500 {
		t.Errorf("without a policy: %+v", bare.Policy)
	}
	sites := parse(t, read(t, "testdata/good/anchors.yaml")).Sites
	if sites[0].Host != "shop.example.com" || sites[1].Host != "xn--bcher-kva.example" || len(sites[1].Policy.Tools) == 0 {
		t.Errorf("with anchors: %+v", sites)
	}
}

func TestFingerprintFollowsEveryFile(t *testing.T) {
	t.Chdir(t.TempDir())
	contents := map[string]string{
		"main.yaml":   "sites: {host: a.example, upstream: 'http://127.0.0.1:1', policy: a/site.yaml}\n",
		"a/site.yaml": "script: tools.js\n",
		"a/tools.js":  "\n",
	}
	fingerprint := func() string {
		for name, text := range contents {
			write(t, name, text)
		}
		p, err := policy.Load("main.yaml")
		if err != nil {
			t.Fatal(err)
		}
		return p.Sites[0].Policy.Fingerprint()
	}
	for name := range contents {
		before := fingerprint()
		if fingerprint() != before {
			t.Fatal("the same files gave two fingerprints")
		}
		if contents[name] += "\n"; fingerprint() == before {
			t.Errorf("a change to %s left the fingerprint as it was", name)
		}
	}
}

func TestOversizedInputIsRefused(t *testing.T) {
	var keys strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&keys, "k%d: 1\n", i)
	}
	for text, want := range map[string]string{
		strings.Repeat("#", 1<<20+1):    "larger than 1 MB",
		strings.Repeat("- ", 500) + "x": "nested deeper",
		keys.String():                   "more than 2000 keys",
	} {
		if _, err := policy.Parse("p", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestADamagedFileLoadsOrNamesALine(t *testing.T) {
	var samples []string
	for _, name := range append(files(t, "testdata/good/*.yaml"), "testdata/bad/read-tools.yaml", "presets/adminer.yaml") {
		samples = append(samples, read(t, name))
	}
	slips := rapid.SampledFrom([]string{"", " ", "\n", ":", "- ", "[", "]", "{", "}", "\"", "#", "&a ", "*a", "? ", "!", "|", "<<: ", "~", "%"})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(samples).Draw(t, "sample")
		for range rapid.IntRange(1, 3).Draw(t, "slips") {
			runes := []rune(text)
			at := rapid.IntRange(0, len(runes)).Draw(t, "at")
			end := min(at+rapid.IntRange(0, 12).Draw(t, "cut"), len(runes))
			text = string(runes[:at]) + slips.Draw(t, "slip") + string(runes[end:])
		}
		p, err := policy.Parse("testdata/good/damaged.yaml", []byte(text))
		problems, _ := errors.AsType[policy.Problems](err)
		if (p == nil) == (len(problems) == 0) {
			t.Fatalf("got %v and %v", p, err)
		}
		for _, problem := range problems {
			if problem.Line == 0 || strings.Contains(problem.Message, "\n") {
				t.Fatalf("%q in\n%s", problem, text)
			}
		}
	})
}

func examplesInTheManual(t *testing.T) []string {
	t.Helper()
	var examples []string
	for _, found := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(read(t, "../docs/policy.md")+read(t, "../docs/read-tools.md")+read(t, "../docs/simulation.md"), -1) {
		examples = append(examples, found[1])
	}
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	return examples
}

func TestEveryExampleInTheManualLoads(t *testing.T) {
	examples := examplesInTheManual(t)
	t.Chdir(t.TempDir())
	write(t, "tools.js", "")
	write(t, "wiki.yaml", "")
	for _, example := range examples {
		if _, err := policy.Parse("policy.yaml", []byte(example)); err != nil {
			t.Errorf("%v in\n%s", err, example)
		}
	}
}

func TestTheCommittedSchemaIsCurrent(t *testing.T) {
	equalsFile(t, "../docs/policy.schema.json", string(policy.Schema()))
}

func TestTheSchemaAcceptsWhatLoadsAndRefusesSlips(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(policy.Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(value)
	}
	good := examplesInTheManual(t)
	for _, name := range append(files(t, "presets/*.yaml"), "testdata/good/sites.yaml") {
		good = append(good, read(t, name))
	}
	for _, text := range good {
		if err := validate(text); err != nil {
			t.Errorf("%v in\n%s", err, text)
		}
	}
	for _, text := range []string{"hid: [a]", "version: 2", "rules: [{match: {path: /a}}]", "rules: [{match: {path: /a}, verdict: no}]"} {
		if validate(text) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}
