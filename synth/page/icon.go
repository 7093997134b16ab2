package page

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
)

// The shim reports how a control without words is drawn, in attributes that no markup can have.
const (
	drawnImage  = "css image"
	drawnText   = "css content"
	drawnColour = "css color"
	drawnInk    = "css ink"
	drawnSize   = "css size"
)

// ShownName is what a link or button is called for an agent: its name or, if it has none, a description.
// A description is a guess, so no verdict rests on it.
func (e *Element) ShownName() string {
	name := strings.TrimSpace(strings.Map(dropIconGlyph, e.Name()))
	title := Squeeze(e.Attr("title"))
	isDrawn := e.Find(func(d *Element) bool { return d.Tag == "svg" && d.Text() == name }) != nil
	isLetter := utf8.RuneCountInString(name) == 1 && strings.ContainsFunc(name, unicode.IsLetter)
	isSymbol := isLetter || isDrawn && len(name) <= 2 || !strings.ContainsFunc(name, IsAlphanumeric)
	switch {
	case e.IsCanvasObject():
		return cmp.Or(e.DeclaredName(), title, e.className(), e.actionName())
	case isSymbol && title != name && strings.ContainsFunc(title, unicode.IsLetter):
		return strings.TrimSpace(name + " " + title)
	case strings.ContainsFunc(name, IsAlphanumeric) && e.Has(drawnColour):
		return name + " (" + e.appearance() + ")"
	case strings.ContainsFunc(name, IsAlphanumeric):
		return name
	case name != "":
		return strings.TrimSpace(name + " " + e.symbolName(name))
	}
	if tip := Squeeze(e.Attrs("data-tooltip", "data-tooltip-content", "data-original-title", "data-bs-title", "data-tip")); tip != "" {
		return tip
	}
	if name := e.nameInDiagram(); name != "" {
		return name
	}
	if icon := e.IconName(); icon != "" {
		return icon
	}
	return cmp.Or(e.markupName(), e.appearance(), e.neighbourName())
}

// symbolName says what a symbol stands for on e. A cross may close a dialog or remove a person.
func (e *Element) symbolName(symbol string) string {
	usual, action := symbolNames[symbol], e.actionName()
	if usual != "" && strings.Contains(action, usual) {
		return usual
	}
	return cmp.Or(action, usual, e.IconName())
}

// actionName returns the words of the command that a delegating script looks up.
func (e *Element) actionName() string {
	if action := e.Attr("data-action"); !strings.Contains(action, "#") {
		return plainWords(action)
	}
	_, method, _ := strings.Cut(e.Attr("data-action"), "#") // Stimulus: "click->list#remove"
	return plainWords(method)
}

// dropIconGlyph removes the letters that only an icon font can draw.
func dropIconGlyph(r rune) rune {
	if unicode.Is(unicode.Co, r) {
		return -1
	}
	return r
}

var symbolNames = map[string]string{
	"×": "close", "✕": "close", "✖": "close", "☆": "star", "★": "star", "⭐": "star", "⋮": "more", "⋯": "more", "☰": "menu",
	"✎": "edit", "✏️": "edit", "🗑": "trash", "🗑️": "trash", "⚙": "settings", "⚙️": "settings", "🔍": "search", "♡": "like", "♥": "like",
}

// iconParts returns e and the first few elements in it.
func (e *Element) iconParts() []*Element {
	return slices.DeleteFunc(slices.Clone(e.Subtree()[:min(e.end-e.index, 8)]), func(d *Element) bool { return d.Visibility == Withheld })
}

// partWith returns the first part of e that has the attribute, or else e.
func (e *Element) partWith(attribute string) *Element {
	for _, part := range e.iconParts() {
		if part.Has(attribute) {
			return part
		}
	}
	return e
}

var (
	iconClass = regexp.MustCompile(`(?:\b(?:icon|ico|fa|bi|glyphicon|mdi|dashicons|octicon|lucide|feather|codicon|anticon|ti|pi|ri)-|#)([a-zA-Z][\w-]{1,24})`)
	iconFile  = regexp.MustCompile(`([\w-]{2,24})\.(?:gif|png|svg|jpe?g|webp)\b`)
	// iconStyle matches the classes of icon sets that say how an icon is drawn.
	iconStyle = regexp.MustCompile(`^(solid|regular|light|fw|lg|sm|xs|md|\dx|spin|only|button|btn|wrapper|small|large|white)$`)
)

// IconName guesses what a nameless link or button shows, from its icon's class, name or file. It may be "".
func (e *Element) IconName() string {
	hints := e.Hints()
	for _, match := range iconClass.FindAllStringSubmatch(hints, -1) {
		if !iconStyle.MatchString(match[1]) {
			return strings.TrimPrefix(match[1], "icon-") + " icon"
		}
	}
	for _, part := range e.iconParts() {
		name := part.Attrs("data-icon", "data-lucide", "data-feather", "icon")
		if strings.Contains(part.Tag, "-icon") {
			name = cmp.Or(name, part.Attr("name"))
		}
		if testID, isIcon := strings.CutSuffix(part.Attr("data-testid"), "Icon"); isIcon {
			name = cmp.Or(name, testID)
		}
		name = plainWords(name)
		if name != "" {
			return name + " icon"
		}
	}
	if match := iconFile.FindStringSubmatch(hints); match != nil {
		return match[1] + " icon"
	}
	return e.drawnIconName()
}

// drawnIconName names an icon that a stylesheet draws, as for <button class="destroy">.
func (e *Element) drawnIconName() string {
	for _, part := range e.iconParts() {
		isDrawn := part.Has(drawnImage) || part.Has(drawnText)
		if !isDrawn && (part.Tag != "button" || part.partWith(drawnColour).Has(drawnColour)) {
			continue
		}
		file := ""
		if match := iconFile.FindStringSubmatch(part.Attr(drawnImage)); match != nil && !strings.Contains(match[1], "sprite") {
			file = plainWords(match[1])
		}
		// The class comes first, since the picture changes with the state.
		if name := cmp.Or(part.className(), plainWords(WithoutDigits(part.Attr("id"))), file, symbolNames[part.Attr(drawnText)]); name != "" {
			return name + " icon"
		}
	}
	return ""
}

// markupName returns what the page's developers call e, unless its colour or shape says more.
func (e *Element) markupName() string {
	name := plainWords(e.Attrs("data-testid", "data-test", "data-cy", "data-qa"))
	name = cmp.Or(name, e.actionName())
	if e.IsLink() || name != "" && e.colourCode() == "" {
		return name
	}
	name = cmp.Or(name, e.className(), plainWords(WithoutDigits(e.Attr("id"))))
	if look := e.appearance(); look != "" && name != "" {
		return look + " (" + name + ")"
	}
	return name
}

// className returns the words of e's classes, if they are few enough to be a name rather than a list of styles.
func (e *Element) className() string {
	for _, verb := range []string{"close", "remove", "delete"} {
		if e.HasAttrWord("class", verb) {
			return verb
		}
	}
	if e.HasAttrWord("class", "overlay", "backdrop") {
		return "backdrop"
	}
	classes := strings.Fields(e.Attr("class"))
	if len(classes) > 4 {
		return ""
	}
	for _, class := range slices.Backward(classes) {
		name := plainWords(class)
		if name != "" && stateOfClass(class) == "" && class == WithoutDigits(class) {
			return name
		}
	}
	return ""
}

var emptyWords = strings.Fields("btn button icon icons img image js ui ng scope binding link item click clicked hover small large primary default flex")

// plainWords turns a name in code into words, without those that every control has.
func plainWords(code string) string {
	// A token would no longer be recognised, and so not be masked.
	if secrets.LooksRandom(code) {
		return ""
	}
	all := slices.DeleteFunc(words.Split(code), func(word string) bool { return slices.Contains(emptyWords, word) })
	if name := strings.Join(all, " "); len(name) > 2 && len(name) <= 40 {
		return name
	}
	return ""
}

// neighbourName places e by the few words that stand nearest to it.
func (e *Element) neighbourName() string {
	if e.IsLink() {
		return "" // its address says more
	}
	for around, steps := e.Parent, 0; around != nil && around.size <= 12 && steps < 3; around, steps = around.Parent, steps+1 {
		text := around.Text()
		if len(text) > 40 {
			break
		}
		if strings.ContainsFunc(text, IsAlphanumeric) {
			return "beside " + text
		}
	}
	return ""
}
