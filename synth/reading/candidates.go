package reading

import (
	"cmp"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// The kinds of thing that Find looks for.
const (
	AnyKind     = "any"
	ActionKind  = "action"
	FieldKind   = "field"
	ContentKind = "content"
)

// candidate is one thing that a query could mean. Its texts are raw.
type candidate struct {
	element *page.Element
	field   *forms.Field
	kind    string
	role    string
	name    string
	// context tells it from others of its name: its row, or else its section.
	context string
	inRow   bool
	// extra is searched but not shown: markup names, options, the present value.
	extra string

	// matches says how well it holds each term, and named whether its name holds them all in a row.
	matches []float64
	named   bool
	// asked is the share of its name that the query asks for.
	asked, score float64
	// restates is set for content that matches only as a control in it does.
	restates bool
}

// roleWords are what agents call things of each role.
var roleWords = map[string]string{
	"link": "link", "button": "button", "tab": "tab", "textbox": "field input box", "searchbox": "search field input box",
	"combobox": "select dropdown field", "listbox": "select list field", "checkbox": "checkbox select box", "radio": "radio option",
	"switch": "switch toggle", "spinbutton": "number field", "slider": "slider", "form": "form", "table": "table",
}

// isBlocked leaves readable what a page has only made inert, with no modal over it.
func (c *candidate) isBlocked() bool {
	return c.element.IsBlocked() && (c.element.Page.Modal != nil || c.kind != ContentKind)
}

// candidates calls visit for each thing of the kind, blocked ones too, in document order.
func candidates(x *forms.Index, kind string, visit func(candidate)) {
	var sections outline
	var lastRow *page.Element
	for _, e := range x.Page.Elements {
		if e.Visibility > page.VisuallyHidden || e.Is(page.InWidget) {
			continue
		}
		c := candidate{element: e, field: x.FieldOf(e), role: e.Role, context: sections.enter(e)}
		if !c.describe(x, kind, lastRow != nil && lastRow.Contains(e)) {
			continue
		}
		if c.kind == ActionKind || c.role == "row" {
			c.extra += " " + strings.Join(e.DeclaredStates(), " ")
		}
		if c.kind != ContentKind {
			c.placeInRow()
		} else if c.role == "row" {
			lastRow = e
		}
		visit(c)
	}
}

// describe fills in the candidate, and reports whether it is a thing of the kind.
// The words of a row that was already given as content do not count again.
func (c *candidate) describe(x *forms.Index, kind string, inGivenRow bool) bool {
	e := c.element
	wants := func(k string) bool { return kind == AnyKind || kind == k }
	switch {
	case c.field != nil:
		// A switch or a box is clicked as well as set.
		if e.Tag == "label" || !wants(FieldKind) && (!wants(ActionKind) || !e.IsTickable()) {
			return false
		}
		c.describeField()
		return true
	case e.Role == "row" && e.IsDataRow() && wants(ContentKind):
		return e.Visibility == page.Visible && !inGivenRow && c.describeContent()
	case e.IsAction() && (e.Visibility <= page.Collapsed || e.Attr("tabindex") != "-1"):
		if wants(ActionKind) {
			return c.describeAction()
		}
		// A card or a line is still content when a click on it does something.
		c.kind, c.role = ContentKind, "text"
		c.name = e.Text()
		isProse := e.Is(page.Block) && e.Role != "button" && e.Role != "link"
		return kind == ContentKind && isProse && e.Visibility == page.Visible && !inGivenRow
	case e.Visibility != page.Visible:
		return false
	case x.IsForm(e):
		return kind == AnyKind && c.describeForm(x.FormOf(e))
	case !wants(ContentKind) || inGivenRow || !c.describeContent():
		return false
	}
	// A heading that is all one link has been given as that link.
	return kind != AnyKind || c.role != "heading" || e.Find(func(d *page.Element) bool { return d.IsLink() && d.Text() == c.name }) == nil
}

func (c *candidate) describeAction() bool {
	e := c.element
	if e.Size() < 8 && !e.IsLink() && e.Tag != "button" && e.IsWrapper() {
		return false
	}
	c.kind, c.role = ActionKind, cmp.Or(e.Role, "button")
	c.name, c.extra = e.ShownName(), e.Hints()+" "+e.Attr("data-testid")
	if e.DeclaredName() != "" {
		c.extra += " " + e.Caption()
	}
	return true
}

// describeForm leaves out a row's small form, for which its button stands.
func (c *candidate) describeForm(form *forms.Form) bool {
	e := c.element
	isShownForm := form != nil && form.Element == e && form.Visibility() <= page.Collapsed
	if !isShownForm || e.Row() != nil && len(form.Fields) < 2 {
		return false
	}
	c.kind, c.role = FieldKind, "form"
	c.name, c.extra = form.Title(), e.Attrs("id", "name")
	return true
}

func (c *candidate) placeInRow() {
	if row := c.element.Row(); row != nil && row.Visibility <= page.Collapsed && (c.field == nil || !onlyLabels(row, c.field)) {
		c.context, c.inRow = row.RowText(), true
	}
}

// onlyLabels reports whether a row lays out a form, with nothing to say but the labels of its fields.
func onlyLabels(row *page.Element, field *forms.Field) bool {
	if row.HeaderRow() != nil || field.Form != nil && !field.Form.Element.Contains(row) {
		return false
	}
	label, _, _ := strings.Cut(field.Label(), " (")
	return row.Tag == "fieldset" || strings.Contains(row.RowText(), strings.TrimSuffix(label, "…"))
}

func (c *candidate) describeField() {
	field, e := c.field, c.element
	c.kind, c.role = FieldKind, field.Role()
	c.name, c.extra = field.Label(), e.Attrs("name", "id", "placeholder", "type")
	switch {
	case field.Secret != "":
	case len(field.Controls) > 1 || e.Role == "radio":
		c.name, c.context = field.OptionOf(e).Label, field.Label()
		c.extra += " " + field.Label()
	case field.Kind >= forms.Choice:
		c.extra += " " + strings.Join(field.Offered(), " ")
	case field.Kind != forms.Toggle:
		c.extra += " " + e.Value()
	}
}

// describeContent reports whether the element is a heading, a row or a block with words of its own.
func (c *candidate) describeContent() bool {
	e := c.element
	c.kind = ContentKind
	switch {
	case e.Role == "heading":
		c.name, c.context = e.Text(), ""
	case e.IsDataRow() && e.Size() < 120:
		c.name, c.context = cellTexts(e), cmp.Or(headersOf(e), c.context)
	case e.Role != "cell" && e.Role != "main" && regionRole(e) != "" && regionName(e) != "":
		c.role, c.name = regionRole(e), regionName(e)
		c.context = ""
	case e.Is(page.Block) && e.Closest(func(a *page.Element) bool { return a.HoldsNoText() || a.IsAction() }) == nil:
		if !strings.ContainsFunc(e.TextWithout(func(d *page.Element) bool {
			return d.Visibility > page.Visible || d.Is(page.Block) || d.IsAction() || d.Tag == "label"
		}), page.IsAlphanumeric) {
			return false
		}
		c.role, c.name = "text", e.OwnText()
		if row := e.Row(); row != nil && row.Size() < 60 {
			c.context, c.inRow = row.RowText(), true
		}
	default:
		return false
	}
	return c.name != ""
}

func cellTexts(row *page.Element) string {
	var cells []string
	for cell := range row.Children() {
		if cell.Visibility == page.Visible && !cell.HoldsNoText() {
			cells = append(cells, cell.Text())
		}
	}
	return strings.TrimRight(strings.TrimSpace(strings.Join(cells, " | ")), " |")
}

func headersOf(row *page.Element) string {
	if headers := row.HeaderRow(); headers != nil && headers != row && headers.Visibility == page.Visible {
		return cellTexts(headers)
	}
	return ""
}

// item is the candidate as an entry of a result's list.
func (c *candidate) item(x *forms.Index, q query) result.Item {
	return result.Item{List: "results", ID: c.element.Ref(), Value: func() any { return c.res(x, q) }}
}

func (c *candidate) res(x *forms.Index, q query) result.Object {
	e, width := c.element, 80
	if c.kind == ContentKind {
		width = 220
	}
	name := x.Label(q.focus(x.Redactor.Text(c.name), width), width)
	res := result.Object{}.With("ref", Address(e)).With("role", c.role).With("name", name)
	context := x.Label(q.focus(x.Redactor.Text(c.context), 90), 90)
	if context == name {
		context = ""
	}
	res = res.With("context", context)
	if c.kind == ActionKind || c.role == "row" {
		res = res.Maybe("state", strings.Join(e.States(), ", "))
	}
	switch field := c.field; {
	case field == nil && e.IsLink() && e.Name() == "" && e.IconName() == "":
		res = res.With("url", x.Label(e.Attr("href"), 80))
	case field == nil:
	case field.Secret != "":
		res = res.With("secret", string(field.Secret)).With("filled", field.Filled())
	case e.IsTickable():
		res = res.With("checked", e.IsChosen())
	default:
		if value, ok := field.Value().(string); ok {
			res = res.Maybe("value", x.Label(value, 60))
		}
	}
	return res.Maybe("disabled", e.IsDisabled())
}
