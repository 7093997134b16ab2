// Package targets finds the parts of a page that a visitor may hide, move or
// sort, and names them with ids that hold from one visit to the next.
package targets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/words"
	"webmcpd/synth/page"
)

// HiddenMark is the attribute that the page script puts on what it hides.
const HiddenMark = "data-webmcpd-hidden"

// Target is one element, or several that mean the same, under an id.
type Target struct {
	ID, Role, Name string
	// Parent is the id of the nearest target around this one, or "page".
	Parent string
	// Group is shared by the targets that this one may be moved among. It is empty if there are none.
	Group    string
	Elements []*page.Element
	// Block is the element that moves, for a target that is neither an item nor a field.
	Block *page.Element
	// List is set for a list, its items and its fields. Item and Field narrow it.
	List  *List
	Item  *Item
	Field *Field
}

// List is a set of repeated items, such as cards or a table's rows.
type List struct {
	ID     string
	Items  []*Item
	Fields []*Field
	// Heads are a table's header and footer rows, whose cells go with their columns.
	Heads []*Item
}

// Item is one record of a List.
type Item struct {
	Element *page.Element
	// Run counts the headings and other text that come between the list's items before this
	// one. An item that crossed them would seem to belong to something else.
	Run int
	// Parts holds the elements of each field, by its name.
	Parts map[string][]*page.Element
}

// Field is something that the items of a list each have.
type Field struct {
	Name, Role, Label string
	// isFixed is set for what lies inside another field, or has no element of its own.
	isFixed bool
}

// Page holds a page's targets.
type Page struct {
	// All lists the targets in the order in which agents page through them: items come last.
	All []*Target
	// Lang is the page's language tag, or "".
	Lang string

	source *page.Page
	redact func(string) string
	byID   map[string]*Target
	// repeats counts the targets that wanted an id.
	repeats map[string]int
	facts   []facts
	// family numbers each element so that cousins share a number.
	family []int
	lists  []*List
	itemAt map[*page.Element]*Item
	// guarded and holding give the reason why an element, or one inside it, is protected.
	guarded, holding map[*page.Element]string
	main             *page.Element
}

// Find reads a page's targets. isConsequential tells the buttons that need a person's approval.
// redact is applied before text becomes an id, in which a secret would no longer be recognised.
func Find(source *page.Page, rules policy.Display, isConsequential func(*page.Element) bool, redact func(string) string) *Page {
	p := &Page{
		source: source, redact: redact, Lang: cmp.Or(source.Elements[0].Attr("lang"), source.Elements[0].Attr("xml:lang")),
		byID: map[string]*Target{}, repeats: map[string]int{}, itemAt: map[*page.Element]*Item{},
		guarded: map[*page.Element]string{}, holding: map[*page.Element]string{},
	}
	p.gatherFacts()
	p.findLists()
	p.addDeclared(rules.Targets)
	p.addKinds()
	p.addRegions()
	p.addLists()
	p.placeBlocks()
	p.addItems()
	p.protect(rules.Targets, isConsequential)
	return p
}

// Root returns the page's outermost element.
func (p *Page) Root() *page.Element { return p.source.Elements[0] }

// add registers a target. If its id is taken, the qualifier and then a number tell it apart.
func (p *Page) add(t *Target, qualifier string) *Target {
	if p.byID[t.ID] != nil && p.slug(qualifier) != "" {
		t.ID += "-" + p.slug(qualifier)
	}
	for wanted := t.ID; p.byID[t.ID] != nil; {
		p.repeats[wanted]++
		t.ID = wanted + "-" + strconv.Itoa(p.repeats[wanted]+1)
	}
	p.byID[t.ID], p.All = t, append(p.All, t)
	return t
}

func (p *Page) slug(text string) string { return slug(p.redact(text)) }

// slug returns the first words of a text as part of an id.
func slug(text string) string {
	var parts []string
	length := 0
	for _, word := range strings.FieldsFunc(words.Fold(text), func(r rune) bool { return !page.IsAlphanumeric(r) }) {
		runes := []rune(word)
		length += len(runes)
		if length > 32 && len(parts) > 0 {
			break
		}
		parts = append(parts, string(runes[:min(len(runes), 24)]))
	}
	return strings.Join(parts, "-")
}

// ByID returns the target with exactly this id, or nil. "list/item.field" is one item's field.
func (p *Page) ByID(id string) *Target {
	if t := p.byID[id]; t != nil {
		return t
	}
	itemID, name, _ := strings.Cut(id, ".")
	item := p.byID[itemID]
	if item == nil || item.Item == nil {
		return nil
	}
	field := item.List.Field(name)
	if field == nil {
		return nil
	}
	t := p.fieldTarget(item.List, field, []*Item{item.Item})
	t.ID = itemID + "." + field.Name
	t.Parent = itemID
	t.Item = item.Item
	if t.Group != "" {
		t.Group = itemID + ":fields"
	}
	return t
}

// Resolve is ByID for what an agent wrote. It also takes a field's role, a bare field name
// and an item's title, if only one target answers to it.
func (p *Page) Resolve(text string) *Target {
	if t := p.ByID(strings.TrimSpace(text)); t != nil {
		return t
	}
	owner, name, isField := strings.Cut(text, ".")
	if list := p.byID[owner]; isField && list != nil && list.List != nil && list.List.Field(name) != nil {
		return p.byID[owner+"."+list.List.Field(name).Name]
	}
	var found []*Target
	wanted := p.slug(text)
	for _, t := range p.All {
		if last := t.ID[strings.LastIndexAny(t.ID, "./")+1:]; wanted != "" && strings.ReplaceAll(last, "_", "-") == wanted {
			found = append(found, t)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// Field returns the field of this name or, failing that, the first of this role.
func (l *List) Field(name string) *Field {
	name = fieldName(name)
	for _, matches := range []func(*Field) bool{func(f *Field) bool { return f.Name == name }, func(f *Field) bool { return f.Role == name }} {
		if i := slices.IndexFunc(l.Fields, matches); i >= 0 {
			return l.Fields[i]
		}
	}
	return nil
}

func fieldName(text string) string { return strings.ReplaceAll(slug(text), "-", "_") }

// IsHidden reports whether all of the target was hidden by the visitor when the page was read.
func (t *Target) IsHidden() bool {
	return len(t.Elements) > 0 && !slices.ContainsFunc(t.Elements, func(e *page.Element) bool { return e.Closest(isMarked) == nil })
}

func isMarked(e *page.Element) bool { return e.Has(HiddenMark) }

// CommonAncestor returns the nearest element that is or holds both.
func CommonAncestor(a, b *page.Element) *page.Element {
	return a.Closest(func(around *page.Element) bool { return around.Contains(b) })
}
