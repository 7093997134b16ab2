package reading

import (
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Read returns one page of what e says or holds.
func Read(x *forms.Index, e *page.Element, cursor string) (result.Object, error) {
	head := result.Result(result.OK)
	if field := x.FieldOf(e); field != nil {
		return readField(x, head.With("role", field.Role()).With("name", field.Label()), field, e, cursor)
	}
	head = head.Maybe("incomplete", MissingRows(e, e.Contains))
	if e.Role != "cell" {
		head = head.Maybe("role", e.Role)
	}
	if e.IsAction() {
		head = head.With("name", x.Label(e.Name(), 120))
		if address := e.Resolve(e.Attr("href")); e.IsLink() && address != nil && address.Scheme != "javascript" {
			head = head.With("url", x.Label(x.Page.Short(address), 400))
		}
		if row := e.Row(); row != nil && row.Visibility == page.Visible {
			return x.Text(head, "text", Markdown(x, row), cursor)
		}
		if e.Visibility != page.Visible {
			return head, nil
		}
	}
	if form := x.FormOf(e); form != nil && form.Element == e {
		return x.Text(head, "text", formText(x, form), cursor)
	}
	if e.Visibility != page.Visible {
		return nil, result.Fail(result.Invalid, "ref: a person cannot see that now. Open its tab or menu first.")
	}
	return x.Text(head, "text", Markdown(x, e), cursor)
}

// formText is the form as a person sees it, then the fields that lie outside it or in closed tabs.
func formText(x *forms.Index, form *forms.Form) string {
	w := writer{index: x}
	if form.Element.Visibility == page.Visible {
		w.element(form.Element)
	}
	unwritten := func(e *page.Element) bool { return e.Visibility == page.Collapsed || !form.Element.Contains(e) }
	for _, field := range form.Fields {
		for _, e := range field.Controls {
			if unwritten(e) {
				w.space("\n")
				w.field(e, field)
			}
		}
	}
	for _, button := range form.Buttons() {
		if e := button.Element; e != nil && e.Visibility <= page.Collapsed && unwritten(e) {
			w.space("\n")
			w.action(e)
		}
	}
	return w.String()
}

func readField(x *forms.Index, head result.Object, field *forms.Field, e *page.Element, cursor string) (result.Object, error) {
	head = head.Maybe("required", field.Required()).Maybe("locked", field.Lock())
	if field.Secret != "" {
		return head.With("secret", string(field.Secret)).With("filled", field.Filled()), nil
	}
	if text, ok := field.Value().(string); ok && field.Kind < forms.Choice {
		return x.Text(head, "value", text, cursor)
	}
	head = head.With("value", field.Value())
	if len(field.Controls) > 1 {
		head = head.With("checked", e.IsChosen())
	}
	var items []result.Item
	for _, label := range field.Offered() {
		items = append(items, result.Item{List: "options", ID: label, Value: func() any { return label }})
	}
	return x.Items(head, items, cursor, len(items))
}
