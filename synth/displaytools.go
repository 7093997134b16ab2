package synth

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"webmcpd/policy"
	"webmcpd/safety/words"
	"webmcpd/synth/display"
	"webmcpd/synth/display/targets"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// displayModule is the part of the page script that runs the display tools.
const displayModule = "display"

// displayCall is what the page script sends in Call.Display.
type displayCall struct {
	Store json.RawMessage `json:"store"`
	// Resume asks only for the layout of a newly loaded page. No agent is calling.
	Resume bool  `json:"resume"`
	Placed []int `json:"placed"`
}

// displayReply is what it gets in Reply.Display.
type displayReply struct {
	Store      *display.Store      `json:"store"`
	Hidden     []int               `json:"hidden"`
	Placements []display.Placement `json:"placements"`
}

func displaySchema(rules *policy.Policy) *jsonschema.Schema {
	presets := append(slices.Sorted(maps.Keys(display.Presets(rules.Display))), display.NoPreset)
	input := schema.Object(schema.Optional("preset", schema.Text(presets...)), schema.Optional("text_scale", schema.Of("number", "")))
	for _, setting := range new(policy.Look).Settings() {
		schema.Add(input, schema.Optional(setting.Name, schema.Text(setting.Choices...)))
	}
	parameters := schema.Object()
	for _, p := range rules.Display.Parameters {
		property := &jsonschema.Schema{Type: "number", Minimum: new(p.Min), Maximum: new(p.Max)}
		if p.Choices != nil {
			property = schema.Text(slices.Sorted(maps.Keys(p.Choices))...)
		}
		property.Description = p.Description
		schema.Add(parameters, schema.Optional(p.Name, property))
	}
	if len(parameters.Properties) > 0 {
		schema.Add(input, schema.Optional("parameters", parameters))
	}
	schema.Add(input, schema.Optional("profile", schema.Text("save", "apply", "delete", "export", "import")),
		schema.Optional("name", schema.Text()), schema.Optional("data", schema.Text()), schema.Optional("cursor", schema.Text()))
	return input
}

func (d *document) stage(placed []int) *display.Stage {
	isConsequential := func(e *page.Element) bool {
		judged := judge{d}.click(e)
		return judged.Verdict != policy.Allow || judged.isGuarded() || e.IsLink()
	}
	return &display.Stage{Page: targets.Find(d.Page, d.policy.Display, isConsequential, d.Redactor.Text), Rules: d.policy.Display, Placed: placed}
}

// styler is a display tool's view of a document: what the visitor has stored, and what can be arranged.
type styler struct {
	*document
	store *display.Store
	stage *display.Stage
	// onlyRead is set by a tool that leaves the page's look alone.
	onlyRead bool
}

// withDisplay opens the visitor's preferences for a display tool, and has the shim apply them afterwards.
func withDisplay(tool func(*styler, arguments) (result.Object, error)) func(*call, arguments) (next, error) {
	return func(c *call, args arguments) (next, error) {
		var in displayCall
		if json.Unmarshal(c.in.Display, &in) != nil || !c.Page.Live {
			return nil, result.Fail(result.Unavailable, "The display tools need the page to be open in a browser.")
		}
		s := &styler{document: c.document, store: display.Open(in.Store, c.policy.Display), stage: c.stage(in.Placed)}
		s.stage.Weigh(s.store, display.SiteSort(c.Page))
		if in.Resume {
			return carryOn{display: s.layOut()}, nil
		}
		object, err := tool(s, args)
		if err != nil || s.onlyRead {
			return answer(object, err)
		}
		return finish{result: object, display: s.layOut()}, nil
	}
}

func (s *styler) layOut() displayReply {
	layout := s.stage.Play(s.store.Now)
	s.store.Compile(s.policy.Display, layout)
	return displayReply{s.store, layout.Hidden(), layout.Placements()}
}

func arrangePage(s *styler, args arguments) (result.Object, error) {
	operations, _ := args["operations"].([]any)
	if len(operations) == 0 {
		s.onlyRead = true
		head := result.Result(result.OK)
		if args.text("cursor") == "" {
			head = head.Maybe("ids", s.stage.Overview(s.Budget/3))
		}
		items := s.stage.Listing(s.Writer)
		return s.Items(head.With("targets", []any{}), items, args.text("cursor"), len(items))
	}
	wanted, reports, err := s.stage.Arrange(s.store.Now, operations)
	if err != nil {
		return nil, err
	}
	s.store.Commit(wanted)
	return result.Result(result.Done).With("operations", reports), nil
}

func revertDisplay(s *styler, _ arguments) (result.Object, error) {
	if !s.store.Revert() {
		return s.state(result.OK).With("message", "There is nothing to revert."), nil
	}
	return s.state(result.Done), nil
}

func resetDisplay(s *styler, _ arguments) (result.Object, error) {
	if !s.store.Commit(display.Preferences{}) {
		return s.state(result.OK).With("message", "The site already has its own look."), nil
	}
	return s.state(result.Done), nil
}

func setDisplay(s *styler, args arguments) (result.Object, error) {
	action, name := args.text("profile"), args.text("name")
	store, wanted := s.store, s.store.Now
	var err error
	switch {
	case action == "" && name != "":
		err = schema.Invalid("profile", "say what to do with the named profile")
	case action != "import" && args.text("data") != "":
		err = schema.Invalid("data", "goes with profile: import")
	case action == "apply", action == "export" && name != "":
		wanted, err = store.Profile(name)
	case action == "import":
		wanted, err = display.Import(args.text("data"), s.policy.Display)
	case action == "delete":
		err = store.Delete(name)
	}
	if err == nil {
		wanted, err = wanted.With(args, s.policy.Display)
	}
	if action == "apply" || action == "import" {
		s.stage.KeepsSiteOrder = false
	}
	if err == nil && (action == "save" || action == "import" && name != "") {
		err = store.Save(name, wanted)
	}
	switch {
	case err != nil:
		return nil, err
	case action == "export":
		return s.Text(result.Result(result.OK), "data", wanted.Export(), args.text("cursor"))
	case !store.Commit(wanted) && len(args) == 0:
		return s.state(result.OK), nil
	}
	return s.state(result.Done), nil
}

// state says what is in force.
func (s *styler) state(status result.Status) result.Object {
	store := s.store
	var settings map[string]any
	_ = json.Unmarshal(result.JSON(store.Now.Effective(s.policy.Display)), &settings) // it was JSON a moment ago
	var operations []string
	for _, step := range store.Now.Steps {
		text := step.String()
		if step.Op == display.Sort && s.stage.KeepsSiteOrder {
			text += " (not on this page: the site's own sorting was chosen later)"
		}
		operations = append(operations, text)
	}
	return result.Result(status).Maybe("preset", store.Now.Preset).With("settings", settings).
		Maybe("operations", operations).Maybe("profiles", store.ProfileNames())
}

// withDisplayTargets adds targets to find_on_page's results, if the query is about arranging the page.
func withDisplayTargets(c *call, items []result.Item, text, kind string) []result.Item {
	query := display.ReadQuery(text)
	wantsControls := kind == reading.ActionKind || kind == reading.FieldKind
	if query == nil || wantsControls || c.engine.callableTool(arrangeName) == nil || !c.Page.Live {
		return items
	}
	stage := c.stage(nil)
	var found []result.Item
	for _, t := range stage.Search(query) {
		if len(t.Elements) == 0 {
			continue
		}
		found = append(found, result.Item{List: "results", ID: t.ID, Value: func() any {
			return append(result.Object{}.With("ref", t.Elements[0].Ref()), stage.Describe(t, c.Writer)...).
				With("name", c.Label(cmp.Or(t.Name, t.ID), 40)).With("context", "Pass id to arrange_page.")
		}})
	}
	// A control that the query names, such as "Sort by", keeps its first place.
	at := 0
	if len(items) > 0 {
		best, _ := items[0].Value().(result.Object)
		isNamed := slices.ContainsFunc(words.Split(best.Text("name")), func(word string) bool { return slices.Contains(words.Split(text), word) })
		if e := c.Page.ByRef(best.Text("ref")); e != nil && isNamed && e.IsOperable() {
			at = 1
		}
	}
	return slices.Insert(items, at, found...)
}
