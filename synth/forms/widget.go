package forms

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page"
)

var listEntry = regexp.MustCompile(`("[^"]*"|[^,])+`)

// list returns what the field's widget offers and holds, or nil for a plain control.
func (f *Field) list() *page.List { return f.Element.Widget().List }

// IsChosen reports whether the field's value is picked from options or suggestions.
func (f *Field) IsChosen() bool { return f.Kind >= Choice || f.list() != nil }

// IsOpenEnded reports whether the field may take options that the page does not hold yet.
func (f *Field) IsOpenEnded() bool { return f.list() != nil && f.list().IsOpenEnded }

// hasItems reports whether the field's options are those of its widget, and not of a native select.
func (f *Field) hasItems() bool {
	return f.list() != nil && (f.Element.Tag != "select" || !f.IsOpenEnded())
}

func isListWidget(e *page.Element) bool { return e.Widget().List != nil }

func kindOfList(list *page.List) Kind {
	switch {
	case list.TakesSeveral:
		return Choices
	case list.TakesText:
		return Text
	}
	return Choice
}

// widgetLabel names a widget by the label of its hidden control or web component.
func widgetLabel(e *page.Element) string {
	if e.Carrier() == e {
		return ""
	}
	return cmp.Or(declaredLabel(e.Carrier()), tidy(e.Carrier().Attr("label")))
}

// captionLabel names a widget by the part of it that says what it is for.
func captionLabel(e *page.Element) string {
	if e.Widget().Caption == 0 {
		return ""
	}
	caption := e.Page.ByNumber(e.Widget().Caption)
	if caption == nil {
		return ""
	}
	return cmp.Or(declaredLabel(caption), tidy(caption.Text()))
}

// withoutChips takes a widget's own values out of a label that was read from the text before it.
func withoutChips(label string, e *page.Element) string {
	if !isListWidget(e) || !e.Widget().List.TakesText || e.DeclaredName() != "" {
		return label
	}
	for _, item := range slices.Backward(e.Widget().List.Items) {
		label = tidy(strings.TrimSuffix(strings.TrimRight(label, " ×✕"), item.Text))
	}
	return cmp.Or(label, placeholder(e))
}

// itemOptions returns a widget's options, with their labels as the page has them.
func (f *Field) itemOptions() []Option {
	options := make([]Option, len(f.list().Items))
	for i, item := range f.list().Items {
		e := cmp.Or(f.index.Page.ByNumber(item.Element), f.Element)
		options[i] = Option{Element: e, Label: item.Text, Value: cmp.Or(e.Attr("data-value"), item.Text), Chosen: item.Chosen, text: item.Text}
	}
	return options
}

// OpenOptions returns the options of a dropdown that stands open.
func (f *Field) OpenOptions() []Option {
	if f.list() == nil || f.Element.IsNative() || f.Element.Role != "combobox" || f.Secret != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Options()), func(o Option) bool {
		return o.Element == f.Element || !f.Element.Contains(o.Element) || o.Element.Visibility != page.Visible
	})
}

// newOption stands for an option that an open-ended field has yet to find.
func (f *Field) newOption(text string) (Option, bool) {
	isLabel := strings.TrimSpace(text) != "" && !strings.Contains(text, secrets.Mask)
	return Option{Element: f.Element, Label: text, Value: text, text: text}, isLabel && f.IsOpenEnded()
}

// splitLabels reads "a, b" as two options, unless one option is called that.
func (f *Field) splitLabels(value any) []any {
	text, isText := value.(string)
	if !isText || f.list() == nil || f.findOption(text) >= 0 {
		return []any{value}
	}
	if f.Kind != Choices && text != "" {
		return []any{value}
	}
	labels := []any{}
	for _, label := range listEntry.FindAllString(text, -1) {
		if strings.TrimSpace(label) != "" {
			labels = append(labels, strings.TrimSpace(label))
		}
	}
	return labels
}

// holdsItems reports whether a widget holds the options with these labels, and no others.
func (f *Field) holdsItems(wanted []any) bool {
	var held [][]string
	for i, option := range f.allOptions() {
		names := []string{option.Label, option.text}
		if f.hasItems() {
			names = append(names, f.list().Items[i].Aliases...)
		}
		if option.Chosen && (option.Value != "" || slices.Contains(wanted, any(option.Label))) {
			held = append(held, names)
		}
	}
	for i, label := range wanted {
		text, _ := label.(string)
		at := slices.IndexFunc(held, func(names []string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return squash(name) == squash(text) })
		})
		if at < 0 || f.list().IsOrdered && at != i {
			return false
		}
	}
	return len(held) == len(wanted)
}

var separators = strings.NewReplacer(" ", "", ",", "", ";", "", `"`, "")

func squash(text string) string { return separators.Replace(loosely(text)) }
