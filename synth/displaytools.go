package synth

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"webmcpd/policy"
	"webmcpd/safety/words"
	"webmcpd/synth/display"
	"webmcpd/synth/display/targets"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// The names of the display tools.
const (
	SetDisplay    = "set_display"
	ArrangePage   = "arrange_page"
	RevertDisplay = "revert_display"
	ResetDisplay  = "reset_display"
)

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

func displayTools(rules *policy.Policy) []Tool {
	if !rules.Display.IsOn() {
		return nil
	}
	text, none := typed("string", ""), result.Object{}
	choice := func(options ...string) result.Object { return text.With("enum", options) }
	settings := none.With("preset", choice(append(slices.Sorted(maps.Keys(display.Presets(rules.Display))), display.NoPreset)...)).
		With("text_scale", typed("number", ""))
	for _, setting := range new(policy.Look).Settings() {
		settings = settings.With(setting.Name, choice(setting.Choices...))
	}
	var parameters result.Object
	for _, p := range rules.Display.Parameters {
		schema := typed("number", p.Description).With("minimum", p.Min).With("maximum", p.Max)
		if p.Choices != nil {
			schema = choice(slices.Sorted(maps.Keys(p.Choices))...).Maybe("description", p.Description)
		}
		parameters = parameters.With(p.Name, schema)
	}
	if parameters != nil {
		settings = settings.With("parameters", strictObject(parameters))
	}
	return []Tool{{
		Name: SetDisplay, Annotations: fills,
		Description: "Restyle the site. text_scale 1 is normal.",
		InputSchema: strictObject(settings.With("profile", choice("save", "apply", "delete", "export", "import")).
			With("name", text).With("data", text).With("cursor", text)),
	}, {
		Name: ArrangePage, Annotations: fills,
		Description: "Operations: {op:hide|show|move|sort,target,before|after,by:[field,-field]}. None: list targets.",
		InputSchema: strictObject(none.With("operations", typed("array", "").With("items", typed("object", ""))).With("cursor", text)),
	}, {
		Name: RevertDisplay, Annotations: fills, Description: "Undo the last display call.", InputSchema: strictObject(none),
	}, {
		Name: ResetDisplay, Annotations: fills, Description: "Restore the original look.", InputSchema: strictObject(none),
	}}
}

func (s *session) stage(placed []int) *display.Stage {
	isConsequential := func(e *page.Element) bool { return s.judge(e).Verdict != policy.Allow || e.IsLink() }
	return &display.Stage{Page: targets.Find(s.Page, s.policy.Display, isConsequential, s.Redactor.Text), Rules: s.policy.Display, Placed: placed}
}

func (s *session) callDisplay(name string, args arguments) (res result.Object, err error) {
	var call displayCall
	if json.Unmarshal(s.call.Display, &call) != nil || !s.Page.Live {
		return nil, result.Fail(result.Unavailable, "The display tools need the page to be open in a browser.")
	}
	store, stage := display.Open(call.Store, s.policy.Display), s.stage(call.Placed)
	operations, _ := args["operations"].([]any)
	switch {
	case call.Resume:
	case name == ArrangePage && len(operations) == 0:
		return s.listTargets(stage, args.text("cursor"))
	case name == ArrangePage:
		next, reports, err := stage.Arrange(store.Now, operations)
		if err != nil {
			return nil, err
		}
		store.Commit(next)
		res = result.Result(result.Done).With("operations", reports)
	case name == SetDisplay:
		if res, err = s.setDisplay(store, args); err != nil {
			return nil, err
		}
	case name == RevertDisplay && !store.Revert():
		res = s.displayState(result.OK, store).With("message", "There is nothing to revert.")
	case name == ResetDisplay && !store.Commit(display.Preferences{}):
		res = s.displayState(result.OK, store).With("message", "The site already has its own look.")
	default:
		res = s.displayState(result.Done, store)
	}
	layout := stage.Play(store.Now)
	store.Compile(s.policy.Display, layout)
	s.reply.Display = displayReply{store, layout.Hidden(), layout.Placements()}
	return res, nil
}

func (s *session) listTargets(stage *display.Stage, cursor string) (result.Object, error) {
	head := result.Result(result.OK)
	if cursor == "" {
		head = head.Maybe("ids", stage.Overview(s.Budget/3))
	}
	items := stage.Listing(s.Writer)
	return s.Items(head.With("targets", []any{}), items, cursor, len(items))
}

func (s *session) setDisplay(store *display.Store, args arguments) (result.Object, error) {
	action, name, next := args.text("profile"), args.text("name"), store.Now
	var err error
	switch {
	case action == "" && name != "":
		err = invalid("profile", "say what to do with the named profile")
	case action != "import" && args.text("data") != "":
		err = invalid("data", "goes with profile: import")
	case action == "apply", action == "export" && name != "":
		next, err = store.Profile(name)
	case action == "import":
		next, err = display.Import(args.text("data"), s.policy.Display)
	case action == "delete":
		err = store.Delete(name)
	}
	if err == nil {
		next, err = next.With(args, s.policy.Display)
	}
	if err == nil && (action == "save" || action == "import" && name != "") {
		err = store.Save(name, next)
	}
	switch {
	case err != nil:
		return nil, err
	case action == "export":
		return s.Text(result.Result(result.OK), "data", next.Export(), args.text("cursor"))
	case !store.Commit(next) && len(args) == 0:
		return s.displayState(result.OK, store), nil
	}
	return s.displayState(result.Done, store), nil
}

// displayState says what is in force.
func (s *session) displayState(status result.Status, store *display.Store) result.Object {
	var settings map[string]any
	_ = json.Unmarshal(result.JSON(store.Now.Effective(s.policy.Display)), &settings) // it was JSON a moment ago
	var operations []string
	for _, step := range store.Now.Steps {
		operations = append(operations, step.String())
	}
	return result.Result(status).Maybe("preset", store.Now.Preset).With("settings", settings).
		Maybe("operations", operations).Maybe("profiles", store.ProfileNames())
}

// withDisplayTargets adds targets to find_on_page's results, if the query is about arranging the page.
func (s *session) withDisplayTargets(items []result.Item, text, kind string) []result.Item {
	query := display.ReadQuery(text)
	if query == nil || s.builtin(ArrangePage) == nil || !s.Page.Live || kind == reading.ActionKind || kind == reading.FieldKind {
		return items
	}
	stage := s.stage(nil)
	var found []result.Item
	for _, t := range stage.Search(query) {
		if len(t.Elements) == 0 {
			continue
		}
		found = append(found, result.Item{List: "results", ID: t.ID, Value: func() any {
			return append(result.Object{}.With("ref", t.Elements[0].Ref()), stage.Describe(t, s.Writer)...).
				With("name", s.Label(cmp.Or(t.Name, t.ID), 40)).With("context", "Pass id to arrange_page.")
		}})
	}
	// A control that the query names, such as "Sort by", keeps its first place.
	at := 0
	if len(items) > 0 {
		best, _ := items[0].Value().(result.Object)
		ref, _ := best.Get("ref").(string)
		name, _ := best.Get("name").(string)
		isNamed := slices.ContainsFunc(words.Split(name), func(word string) bool { return slices.Contains(words.Split(text), word) })
		if e := s.Page.ByRef(ref); e != nil && isNamed && (e.IsAction() || e.IsControl()) {
			at = 1
		}
	}
	return slices.Insert(items, at, found...)
}
