package naming

import (
	"cmp"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/safety/words"
)

// Clues is what a form says about its purpose.
type Clues struct {
	Search, HasPassword bool
	// Buttons holds the submit buttons' labels, the default first.
	Buttons []string
	// Titles holds the aria-label, legend, heading, and a search box's label or placeholder.
	Titles []string
	// Hints holds the form's id, name and class, and its buttons' names.
	Hints []string
	// Action is the path and query that the form is sent to.
	Action string
	// Hidden holds short hidden values that are not secret, such as do=edit.
	Hidden map[string]string
	// Fields holds the fields' names and labels.
	Fields []string
}

// unnamed is the name of a form that gives no clue. It is not submit_form, which is a primitive.
const unnamed = "send_form"

// loneField is the length of Clues.Fields for one field: its name and its label.
const loneField = 2

// routingKeys are the parameters that say what a form is for. Others name a
// record, and would give the same form another name on each page.
var routingKeys = []string{"action", "do", "task", "op", "cmd", "act", "mode", "module", "controller", "route", "view", "page", "taxonomy", "post_type", "type", "select"}

// A form holds the clues in the vocabulary's terms.
type form struct {
	Clues
	buttons []terms
	// context is what surrounds the buttons, the most telling first.
	context, fields terms
}

// Tool names a form's tool: search_posts, log_in, save_settings, add_to_cart. The
// name is never empty, has at most 27 characters, and is in English whatever the
// page's language.
func Tool(c Clues) string {
	f := form{Clues: c, fields: termsIn(c.Fields...)}
	for _, label := range c.Buttons {
		f.buttons = append(f.buttons, termsIn(label))
	}
	markup, route := termsIn(c.Hints...), termsIn(routeOf(c)...)
	if c.Search {
		f.context = slices.Concat(markup, route)
		return f.searchName()
	}
	if f.isSwitcher() {
		return "change_" + f.fields.first(noun).word
	}
	f.context = slices.Concat(termsIn(c.Titles...), markup, route)
	return f.actionName()
}

// isSwitcher reports a lone choice of language or the like. It is sent to
// whichever page it is on, so its address says nothing about it.
func (f form) isSwitcher() bool {
	verb, _ := f.mainVerb()
	return len(f.Fields) <= loneField && slices.Contains([]string{"language", "currency", "database"}, f.fields.first(noun).word) &&
		slices.Contains([]string{"", "select", "change", "apply"}, verb.word)
}

// routeOf returns the parts of the destination that may name the form.
func routeOf(c Clues) []string {
	const segmentsRead = 3
	path, rawQuery, _ := strings.Cut(c.Action, "?")
	query := policy.ParseParams(rawQuery)
	var route []string
	for _, key := range routingKeys {
		if value := cmp.Or(c.Hidden[key], query.Get(key)); value != "" {
			if c.Search && key == "select" {
				value = "records" // one form searches whichever table is shown
			}
			route = append(route, value)
		}
	}
	for _, verb := range []string{"edit", "create", "import", "sql"} {
		if query.Has(verb) {
			route = append(route, verb, query.Get(verb))
		}
	}
	segments := strings.Split(strings.Trim(path, "/"), "/")
	return append(route, strings.Join(segments[max(0, len(segments)-segmentsRead):], " "))
}

func (f form) searchName() string {
	said := slices.Concat(f.buttons...)
	// A filter stays one under the heading "Search results".
	if !said.has("filter") {
		said = append(said, termsIn(f.Titles...)...)
	}
	verb := "search"
	if !said.has("search") {
		for _, other := range []string{"sort", "filter", "compare"} {
			if said.has(other) || f.context.has(other) && !f.context.has("search") {
				verb = other
			}
		}
	}
	if object := f.searchedFor().object(); object.word != "" {
		return verb + "_" + object.plural
	}
	if f.filtersGoods() {
		return verb + "_products"
	}
	if verb != "search" {
		return verb + "_results"
	}
	return verb
}

// filtersGoods reports the fields of a shop's list: a price and a category.
func (f form) filtersGoods() bool {
	return f.fields.has("category") && slices.ContainsFunc(f.Fields, func(field string) bool {
		return slices.Contains(words.Split(field), "price") || slices.Contains(fieldWords().Classes(field), "price")
	})
}

// searchedFor returns the terms that may name what is searched. Among several
// boxes, a label names only its own ("Tag") unless it says "search".
func (f form) searchedFor() terms {
	const oneBox = 3 // the form's title, a label and a placeholder
	found := slices.Concat(f.buttons...)
	for _, title := range f.Titles {
		if said := termsIn(title); len(f.Titles) <= oneBox && len(f.Fields) <= 2*loneField || said.startsWithVerb() && !said.has("select") {
			found = append(found, said...)
		}
	}
	return append(found, f.context...)
}

func (f form) actionName() string {
	verb, button := f.mainVerb()
	around := f.context.first(wholeName)
	switch {
	case verb.word == "register" && !f.HasPassword && f.context.has("subscribe"):
		return "subscribe"
	case verb.role == wholeName:
		return verb.word
	case around.word != "" && (verb.word == "" || verb.word == "send" || verb.word == "confirm"):
		return around.word
	case f.HasPassword && verb.word == "" && len(f.Fields) <= 8:
		return "log_in"
	case verb.word == "apply" && slices.ContainsFunc(f.Fields, isActionList):
		verb.word = "bulk_edit"
	case f.isToolbar():
		verb.word = "manage"
	case verb.word == "":
		verb = f.context.first(plainVerb)
		if verb.word == "" && len(f.buttons) <= 1 {
			verb = f.context.first(harshVerb)
		}
	}
	return f.withObject(verb.word, slices.Concat(button, f.context).object())
}

// mainVerb returns the verb of the first ordinary button, and that button. A
// harsh verb is chosen only if no button does anything else.
func (f form) mainVerb() (term, terms) {
	for _, button := range f.buttons {
		if verb := button.first(wholeName, plainVerb); verb.word != "" && button.first(harshVerb).word == "" {
			return verb, button
		}
	}
	for _, button := range f.buttons {
		if button.first(harshVerb, asideVerb).word == "" {
			return term{}, button
		}
	}
	for _, role := range []string{asideVerb, harshVerb} {
		for _, button := range f.buttons {
			if verb := button.first(harshVerb, asideVerb); verb.role == role {
				return verb, button
			}
		}
	}
	return term{}, nil
}

// isToolbar reports a list's form with many buttons, none of which saves it.
func (f form) isToolbar() bool {
	const manyButtons = 4
	all := slices.Concat(f.buttons...)
	return len(f.buttons) >= manyButtons && all.first(harshVerb).word != "" && !all.has("save") && !all.has("update") && !all.has("send")
}

func isActionList(field string) bool {
	return strings.HasSuffix(strings.ToLower(field), "action")
}

func (f form) withObject(verb string, object term) string {
	isSending := verb == "" || verb == "send"
	isSaving := verb == "save" || verb == "update" || verb == "publish"
	isEditor := isSaving && f.context.has("edit")
	if ofFields := f.objectOfFields(isSending, isEditor); object.word == "" || verb == "select" && ofFields.word != "" {
		object = ofFields
	}
	switch {
	case (object.word == "comment" || object.word == "review") && (isSending || verb == "add" || verb == "publish"):
		return "post_" + object.word
	case object.word == "settings" && (isSending || isSaving || verb == "apply"):
		return "save_settings"
	case isEditor:
		return "edit_" + cmp.Or(object.word, "record")
	case verb == "" && (object.word == "message" || object.word == "feedback"):
		verb = "send"
	case isSending && object.word == "":
		return unnamed
	case verb == "save" && object.word == "":
		return "save_changes"
	case verb == "":
		verb = "submit"
	}
	if slices.Contains([]string{"search", "filter", "sort", "compare", "bulk_edit", "manage", "export", "import", "show"}, verb) {
		object.word = object.plural
	}
	if name := verb + "_" + object.word; object.word != "" && len(name) <= longestBase {
		return name
	}
	return verb
}

// objectOfFields finds what a form is about when nothing but its fields says so.
func (f form) objectOfFields(isSending, isEditor bool) term {
	for _, t := range f.fields {
		isText := t.word == "message" || t.word == "comment" || t.word == "review" || t.word == "feedback"
		if t.role == noun && (isSending && isText || isEditor && t.word == "page" || len(f.Fields) <= loneField) {
			return t
		}
	}
	return term{}
}
