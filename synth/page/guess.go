package page

import (
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
)

var tagFlags = func() map[string]Flags {
	flags := map[string]Flags{"pre": Block | Preformatted, "del": Struck, "s": Struck, "strike": Struck}
	for tag := range strings.FieldsSeq(`address article aside blockquote body caption center dd details div dl dt fieldset
		figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 header hr html legend li main menu nav ol p search
		section summary table tbody td tfoot th thead tr ul dialog`) {
		flags[tag] = Block
	}
	for tag := range strings.FieldsSeq("head script style template noscript noframes datalist") {
		flags[tag] = DisplayNone
	}
	return flags
}()

// classFlags holds the class names that the common CSS frameworks agree on.
var classFlags = map[string]Flags{
	"hidden": DisplayNone, "hide": DisplayNone, "d-none": DisplayNone, "is-hidden": DisplayNone, "invisible": DisplayNone,
	"sr-only": Offscreen, "visually-hidden": Offscreen, "visuallyhidden": Offscreen, "screen-reader-text": Offscreen,
	"offscreen": Offscreen, "honeypot": Offscreen,
}

var (
	farOff    = regexp.MustCompile(`^-\d{3}`)
	clipped   = regexp.MustCompile(`^rect\(\s*[01]`)
	atRule    = regexp.MustCompile(`(?s)/\*.*?\*/|@[^{};]*\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}`)
	styleRule = regexp.MustCompile(`([^{};]+)\{([^{}]*)\}`)
)

// guessFlags reads from the markup what only a browser can know.
func guessFlags(e *Element) Flags {
	flags := tagFlags[e.Tag]
	for _, attr := range e.Node.Attr {
		switch attr.Key {
		case "hidden":
			flags |= DisplayNone
		case "style":
			flags |= styleFlags(attr.Val)
		case "class":
			// "hidden md:block" is shown on a wide screen.
			if !strings.Contains(attr.Val, ":") && !strings.Contains(attr.Val, "-block") {
				for class := range strings.FieldsSeq(attr.Val) {
					flags |= classFlags[class]
				}
			}
		case "onclick":
			flags |= HasHandler
		case "checked", "selected":
			flags |= Checked
		case "contenteditable":
			if !strings.EqualFold(attr.Val, "false") {
				flags |= Editable
			}
		}
	}
	if e.Tag == "dialog" && !e.Has("open") {
		flags |= DisplayNone
	}
	if e.Tag == "input" && e.Attr("value") != "" || e.Tag == "textarea" && strings.TrimSpace(e.RawText()) != "" {
		flags |= Prefilled
	}
	return flags
}

func styleFlags(declarations string) (flags Flags) {
	if strings.Contains(declarations, "/*") {
		declarations = atRule.ReplaceAllString(declarations, "")
	}
	for declaration := range strings.SplitSeq(strings.ToLower(declarations), ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		value = strings.TrimSpace(value)
		var disguises bool
		switch strings.TrimSpace(property) {
		case "display":
			if strings.HasPrefix(value, "none") {
				return DisplayNone
			}
		case "visibility", "content-visibility":
			if strings.HasPrefix(value, "hidden") {
				return DisplayNone
			}
		case "left", "top", "margin-left", "margin-top", "text-indent":
			disguises = farOff.MatchString(value)
		case "clip":
			disguises = clipped.MatchString(value)
		case "width", "height", "max-width", "max-height", "opacity", "font-size":
			disguises = value == "0" || value == "0px"
		case "color":
			disguises = value == "transparent"
		}
		if disguises {
			flags = Offscreen
		}
	}
	return flags
}

// maxStyleRules bounds the selectors that are tried on every element.
const maxStyleRules = 400

// hideByStylesheets applies the given selectors, then the unconditional rules of
// the page's own style elements. A later rule wins, whatever its specificity.
func (p *Page) hideByStylesheets(selectors []string) {
	hidden, budget := map[*Element]bool{}, maxStyleRules
	apply := func(selector string, hides bool) {
		if budget == 0 || !hides && len(hidden) == 0 {
			return
		}
		budget--
		group, err := cascadia.ParseGroup(selector)
		if err != nil {
			return
		}
		for _, e := range p.Elements {
			// A rule that hides a bare tag or the whole page is one that a script undoes.
			if (hides && len(e.Node.Attr) > 0 && e.Tag != "body" && e.Tag != "html" || hidden[e]) && group.Match(e.Node) {
				hidden[e] = hides
			}
		}
	}
	for _, selector := range selectors {
		apply(selector, true)
	}
	for _, e := range p.Elements {
		if e.Tag != "style" || e.Has("media") {
			continue
		}
		for _, rule := range styleRule.FindAllStringSubmatch(atRule.ReplaceAllString(e.RawText(), ""), -1) {
			if hides := styleFlags(rule[2]) != 0; hides || strings.Contains(rule[2], "display") {
				apply(rule[1], hides)
			}
		}
	}
	for e, hides := range hidden {
		if hides {
			e.Flags |= DisplayNone
		}
	}
}
