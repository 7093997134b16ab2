package synth_test

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// scenario is one call, played without a browser. Each step gets the plan of the reply before it.
type scenario struct {
	name, policy, html string
	simulate           bool
	// tool is called with args, a JSON object in which "@id" stands for the ref of the element with that id.
	tool, args string
	// registered is the JSON of a page's own tool, if the call is to one.
	registered string
	steps      []step
}

type step struct {
	// send is the step's name, then any further members of the call as JSON: `report {"outcome":{}}`.
	send string
	// html replaces the page from this step on.
	html string
	// want sums the reply up, as summary does.
	want string
	// has and lacks are texts in the JSON of the reply and its audit record.
	has, lacks []string
}

func texts(all ...string) []string { return all }

func play(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, s.play)
	}
}

func (s scenario) play(t *testing.T) {
	engine := synth.New(policyOf(t, s.policy))
	if s.simulate {
		engine = engine.Simulating()
	}
	var plan *synth.Plan
	for i, step := range s.steps {
		s.html = cmp.Or(step.html, s.html)
		p := pageOf(t, s.html)
		name, more, _ := strings.Cut(step.send, " ")
		call := &synth.Call{Step: synth.Step(name), Tool: s.tool}
		decode(t, string(result.JSON(plan)), &call.Plan)
		decode(t, withRefs(p, s.args), &call.Args)
		decode(t, s.registered, &call.Registered)
		decode(t, more, call)
		reply := engine.Call(p, call)
		plan = cmp.Or(reply.Plan, plan)
		if name != "tools" {
			reply.Manifest = nil
		}
		text := string(result.JSON([]any{reply, reply.Record}))
		if got := summary(reply); got != step.want {
			t.Fatalf("step %d: got %q, want %q: %s", i+1, got, step.want, text)
		}
		for _, part := range step.has {
			if !strings.Contains(text, part) {
				t.Errorf("step %d: no %s in %s", i+1, part, text)
			}
		}
		for _, part := range step.lacks {
			if strings.Contains(text, part) {
				t.Errorf("step %d: %s in %s", i+1, part, text)
			}
		}
	}
}

// summary names all that a reply asks of the shim, such as "ask click" or "declined undo".
func summary(reply synth.Reply) string {
	words := []string{string(reply.Result.Status())}
	if reply.Fill {
		words = append(words, "fill")
	}
	if reply.Act != nil && reply.Act.Prompt != nil {
		words = append(words, "ask")
	}
	if reply.Act != nil {
		words = append(words, string(reply.Act.How))
	}
	if reply.Undo {
		words = append(words, "undo")
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func withRefs(p *page.Page, args string) string {
	for _, e := range p.Elements {
		args = strings.ReplaceAll(args, `"@`+e.Attr("id")+`"`, `"`+e.Ref()+`"`)
	}
	return args
}

func decode(t *testing.T, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(cmp.Or(text, "null")), into); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
}

func policyOf(t *testing.T, yaml string) *policy.Policy {
	t.Helper()
	if yaml == "" {
		return policy.Default()
	}
	path := filepath.Join(t.TempDir(), "policy.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	rules, err := policy.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// newRandom has a new seed on each run, which a failure prints. SEED repeats one.
func newRandom(t testing.TB) *rand.Rand {
	seed, err := strconv.ParseUint(os.Getenv("SEED"), 10, 64)
	if err != nil {
		seed = rand.Uint64()
	}
	t.Logf("SEED=%d", seed)
	return rand.New(rand.NewPCG(seed, 0))
}
