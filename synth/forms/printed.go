package forms

import (
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page"
)

const (
	// shortestEcho is the length from which a printed secret is also looked for elsewhere on the page.
	shortestEcho = 6
	// longestCaption spares sentences the look-up.
	longestCaption = 60
)

// learnPrintedSecrets finds the secrets that the page prints, in its text, its pictures' names and its fields.
func (x *Index) learnPrintedSecrets() {
	text := readPassages(x.Page)
	x.Redactor.LearnText(secrets.Text{Passages: text.words, PlaceOf: text.placeOf, IsLinked: text.isLinked})
	for i, value := range text.words {
		node := text.sources[i].node
		if node == nil || !secrets.CouldBeSecret(value) || !text.isCalledSecret(i) {
			continue
		}
		// A PIN is too short to be looked for by value, so it is masked where it stands.
		node.Data = strings.Replace(node.Data, value, secrets.Mask, 1)
		if len(value) >= shortestEcho {
			x.Redactor.Learn(value)
		}
	}
}

// isCalledSecret reports whether a passage's own label is a secret's name. Only that gives away a password that a person chose.
func (t *passages) isCalledSecret(i int) bool {
	const largestValue = 8
	e := t.sources[i].element
	if holder, label := t.labelOf(e); label != "" && holder.Size() <= largestValue && t.namesSecret(label, secrets.ClassifyPrinted) {
		return true
	}
	if i == 0 || t.sources[i].isApart || !t.namesSecret(t.words[i-1]+":", secrets.ClassifyCaption) {
		return false
	}
	// In a row of data, only the key of a setting names the next cell.
	caption := t.words[i-1]
	return t.sources[i-1].element.HeaderRow() == nil || !strings.Contains(caption, " ") || strings.HasSuffix(caption, ":")
}

func (t *passages) namesSecret(label string, classify func(string) secrets.Secret) bool {
	// Most captions in a table of figures are figures.
	isFigure := '0' <= label[0] && label[0] <= '9' && !strings.HasPrefix(label, "2FA")
	if isFigure || len(label) > longestCaption {
		return false
	}
	isSecret, known := t.isSecret[label]
	if !known {
		isSecret = classify(label) != ""
		t.isSecret[label] = isSecret
	}
	return isSecret
}

func (t *passages) placeOf(i int) secrets.Place {
	var place secrets.Place
	source := t.sources[i]
	if source.element.IsControl() {
		place.Label = source.element.DeclaredName()
	}
	if place.Label == "" {
		_, place.Label = t.labelOf(source.element)
	}
	if source.heading != nil {
		place.Heading = t.textOf(source.heading)
	}
	return place
}

// labelOf returns the cell, definition or list item that e is in, and the words that name it.
func (t *passages) labelOf(e *page.Element) (*page.Element, string) {
	const largestLabel = 6
	holder := e.Closest(func(a *page.Element) bool { return a.IsCell() || a.Tag == "dd" || a.Tag == "li" })
	if holder == nil {
		return nil, ""
	}
	var label *page.Element
	switch holder.Tag {
	case "dd":
		label = holder.Previous()
	case "li":
		label = holder.Parent.Previous()
		// A sentence may stand between a list and its heading.
		if label != nil && label.Role != "heading" && label.Previous() != nil && label.Previous().Role == "heading" {
			label = label.Previous()
		}
	default:
		label = holder.ColumnHeader()
		if label == nil && holder.Previous() != nil && holder.Previous().Previous() == nil {
			label = holder.Previous()
		}
	}
	if label == nil || label.Size() > largestLabel {
		return holder, ""
	}
	return holder, t.textOf(label)
}

func (t *passages) textOf(e *page.Element) string {
	text, known := t.labels[e]
	if !known {
		text = e.Text()
		t.labels[e] = text
	}
	return text
}

// isLinked reports whether a string starts the last segment of the page's path or of a link's, as a commit's hash does.
func (t *passages) isLinked(id string) bool {
	const prefix = 8
	if t.linkedIDs == nil {
		t.linkedIDs = map[string]bool{}
		addresses := []string{t.page.URL.Path}
		for _, e := range t.page.Elements {
			if e.IsLink() {
				addresses = append(addresses, e.Attr("href"))
			}
		}
		for _, address := range addresses {
			path, _, _ := strings.Cut(address, "?")
			last := path[strings.LastIndexByte(path, '/')+1:]
			if len(last) >= prefix && !strings.Contains(last, ":") && len(secrets.URLTokens(path)) == 0 {
				t.linkedIDs[last[:prefix]] = true
			}
		}
	}
	return t.linkedIDs[id[:min(len(id), prefix)]]
}
