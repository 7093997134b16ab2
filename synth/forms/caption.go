package forms

import (
	"slices"
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page"
)

// secretOfPlace returns the kind of secret that a text box holds, going by what stands beside it.
func secretOfPlace(field *Field) secrets.Secret {
	if field.Kind != Text {
		return ""
	}
	if kind := secretOfPair(field.Element); kind != "" {
		return kind
	}
	return secretOfRow(field.Element)
}

// secretOfPair judges the second box of a name and a value, as in a list of environment variables.
func secretOfPair(e *page.Element) secrets.Secret {
	const farthest = 16
	at := e.Index()
	for _, before := range slices.Backward(e.Page.Elements[max(0, at-farthest):at]) {
		if before.Role != "textbox" || before.Visibility > page.Collapsed {
			continue
		}
		// A title such as "Forgotten password" names no variable, and what an agent typed names nothing.
		name := before.Value()
		isVariable := len(name) <= longestCaption && !strings.Contains(name, " ") && !before.Is(page.AgentSet)
		if !isVariable || e.Tag != "input" || !secrets.CouldBeSecret(e.Value()) {
			return ""
		}
		return secrets.ClassifyCaption(name)
	}
	return ""
}

// secretOfRow returns the kind of secret that a text box holds, going by the name of its table row.
// Its own label may be only a remark, as in "PIN | 4 digits: [ ]", or a column's "Value".
func secretOfRow(e *page.Element) secrets.Secret {
	const largestCell = 12
	cell := e.Closest((*page.Element).IsCell)
	if cell == nil || cell.Size() > largestCell {
		return ""
	}
	if e.HeaderRow() == nil {
		if cell.Find(func(d *page.Element) bool { return d.Tag == "form" || d.Type() == "password" }) != nil {
			return ""
		}
		return secrets.Classify(secrets.Field{Type: e.Type(), Label: cellLabel(e)})
	}
	if cell.Parent.Find(func(d *page.Element) bool { return d != e && d.Role == "textbox" }) != nil {
		return ""
	}
	return secrets.ClassifyCaption(rowName(cell))
}
