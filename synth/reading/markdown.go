package reading

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// Markdown returns what a person sees in e. Links, buttons and fields are written
// as [name](ref). For a heading, it returns the heading's section.
func Markdown(x *forms.Index, e *page.Element) string {
	w := writer{index: x, visibility: e.Visibility}
	if e.Role != "heading" || e.Parent == nil {
		w.element(e)
		return w.String()
	}
	start := e
	for isHeaderOf(start.Parent, e) {
		start = start.Parent
	}
	w.endsAt = func(d *page.Element) bool { return d != e && d.Role == "heading" && headingLevel(d) <= headingLevel(e) }
	started := false
	for text, child := range start.Parent.Content() {
		started = started || child == start
		if started {
			w.child(text, child)
		}
	}
	return w.String()
}

// isHeaderOf reports a wrapper that holds a heading apart from what it heads, with at most a subtitle, a count or some buttons.
func isHeaderOf(wrapper, heading *page.Element) bool {
	if wrapper.Parent == nil || wrapper.Tag == "body" {
		return false
	}
	largest, longestRemark := 12, 20
	switch {
	case wrapper.Tag == "header" || wrapper.HasHint("header", "head", "heading", "title", "toolbar"):
		largest, longestRemark = 60, 200
	case boundsSection(wrapper):
		return false
	case !wrapper.IsBeside(wrapper.IsLike):
		largest, longestRemark = 30, 100
	}
	remark := wrapper.TextWithout(func(d *page.Element) bool { return d == heading || !d.IsVisible() || d.IsAction() })
	return wrapper.Size() < largest && len(remark) < longestRemark
}

// Address returns what an agent passes to reach e: a ref or, for a link on a page
// that is not open in a browser, its URL.
func Address(e *page.Element) string {
	if !e.Page.Live && e.IsLink() {
		if address := e.Resolve(e.Attr("href")); address != nil {
			return e.Page.Short(address)
		}
	}
	return e.Ref()
}

const briefName = 200

type writer struct {
	index      *forms.Index
	visibility page.Visibility
	// plain leaves out refs and controls, for a page whose refs would be of no use.
	plain  bool
	endsAt func(*page.Element) bool
	// skips says which elements to leave out. It may be nil.
	skips func(*page.Element) bool
	// isBrief shortens the long names of controls.
	isBrief bool
	// limit ends the text soon after this many bytes, unless it is 0.
	limit int

	out      strings.Builder
	marker   string // of a list item or heading, written only if text follows
	gap      string // white space that is written only if more text follows
	inline   int    // above 0 within a table row or a heading, which must stay on one line
	verbatim int
	lists    int
	counts   map[*page.Element]int // items so far, of each numbered list
	ended    bool
}

func (w *writer) String() string { return strings.TrimSpace(w.out.String()) }

func (w *writer) write(text string) {
	if w.out.Len() > 0 {
		w.out.WriteString(w.gap)
	}
	w.out.WriteString(w.marker)
	w.gap, w.marker = "", ""
	w.out.WriteString(text)
	w.ended = w.ended || w.limit > 0 && w.out.Len() > w.limit
}

// space asks for a gap. A line break outranks a blank, and a blank line both.
func (w *writer) space(gap string) {
	if w.inline > 0 {
		gap = " "
	}
	if len(gap) > len(w.gap) || w.gap == " " {
		w.gap = gap
	}
}

// inert keeps page text from passing for one of our refs.
func inert(text string) string { return strings.ReplaceAll(text, "](", "] (") }

func (w *writer) text(text string) {
	if w.verbatim > 0 && w.inline == 0 {
		w.write(inert(text))
		return
	}
	words := page.Squeeze(text)
	if text != "" && (words == "" || !strings.HasPrefix(text, words[:1])) {
		w.space(" ")
	}
	if words == "" {
		return
	}
	if w.inline > 0 {
		words = strings.ReplaceAll(words, "|", `\|`)
	}
	w.write(inert(secrets.Label(words, len(words))))
	if !strings.HasSuffix(text, words[len(words)-1:]) {
		w.space(" ")
	}
}

func (w *writer) child(text string, e *page.Element) {
	switch {
	case w.ended:
	case e == nil:
		w.text(text)
	case e.Visibility <= w.visibility || e.StandIn != nil && e.Visibility <= page.Collapsed:
		w.element(e)
	default:
		// A hidden wrapper may hold the native control behind a visible widget.
		for _, d := range e.Descendants() {
			if d.StandIn != nil && d.Visibility <= w.visibility {
				w.element(d)
			}
		}
	}
}

func (w *writer) children(e *page.Element) {
	for text, child := range e.Content() {
		w.child(text, child)
	}
}

func (w *writer) element(e *page.Element) {
	switch field := w.index.FieldOf(e); {
	case w.skips != nil && w.skips(e):
		w.space(" ")
	case w.endsAt != nil && w.endsAt(e):
		w.ended = true
	case e.Tag == "label" && field != nil:
		w.controlsIn(e)
	case field != nil:
		w.field(e, field)
	case e.Tag == "svg" && e.IsAction() && e.HoldsNoText():
		w.action(e)
	case e.IsControl() && e.IsNative(), e.HoldsNoText(), w.plain && isFurniture(e):
	case e.Role == "heading":
		w.space("\n\n")
		w.marker = strings.Repeat("#", headingLevel(e)) + " "
		w.oneLine(e)
		w.marker = ""
		w.space("\n")
	case e.IsAction() && !e.IsDataRow():
		w.clickable(e)
	case e.Tag == "img":
		w.text(" " + e.Attr("alt") + " ")
	case e.Tag == "br":
		w.space("\n")
	case e.IsDataRow() && w.isFieldRow(e):
		w.fieldRow(e)
	case e.IsDataRow():
		w.row(e)
	default:
		w.container(e)
	}
}

func (w *writer) controlsIn(label *page.Element) {
	for _, d := range label.Descendants() {
		if d.Visibility <= w.visibility && (w.index.FieldOf(d) != nil && d.Tag != "label" || d.IsLink()) {
			w.element(d)
		}
	}
}

func (w *writer) oneLine(e *page.Element) {
	w.inline++
	w.children(e)
	w.inline--
}

func (w *writer) container(e *page.Element) {
	gap := ""
	switch {
	case e.Tag == "p" && w.lists == 0, e.Role == "table", e.Tag == "pre":
		gap = "\n\n"
	case e.Is(page.Block), e.Role == "listitem":
		gap = "\n"
	case e.Is(page.Spaced):
		gap = " "
	}
	if gap != "" {
		w.space(gap)
		defer w.space(gap)
	}
	w.noteMissingRows(e)
	if e.Role == "list" {
		w.lists++
		defer func() { w.lists-- }()
	}
	if e.Is(page.Preformatted) {
		w.verbatim++
		defer func() { w.verbatim-- }()
	}
	switch {
	case e.Role == "listitem" && w.inline == 0:
		w.marker = strings.Repeat("  ", min(max(w.lists-1, 0), 6)) + w.bullet(e)
		defer func() { w.marker = "" }()
	case e.Tag == "pre" && w.inline == 0 && e.Text() != "":
		w.write("```\n")
		defer w.out.WriteString("\n```")
	case e.Is(page.Struck) && !e.Parent.Is(page.Struck) && e.Text() != "":
		w.write("~~")
		defer w.out.WriteString("~~")
	}
	w.children(e)
}

func (w *writer) bullet(item *page.Element) string {
	if item.Parent.Tag != "ol" {
		return "- "
	}
	if w.counts == nil {
		w.counts = map[*page.Element]int{}
	}
	w.counts[item.Parent]++
	start, err := strconv.Atoi(item.Parent.Attr("start"))
	if err != nil {
		start = 1
	}
	return strconv.Itoa(start+w.counts[item.Parent]-1) + ". "
}

func (w *writer) action(e *page.Element) {
	name := actionText(e)
	if !w.plain {
		name = withStates(name, e)
	}
	if e.Is(page.Spaced) {
		w.space(" ")
		defer w.space(" ")
	}
	if e.Is(page.Block) {
		w.space("\n")
		defer w.space("\n")
	}
	switch {
	case w.plain && !e.IsLink():
	case w.plain:
		w.text(name)
	case e.Role == "link":
		w.reference(name, e)
	default:
		w.reference(strings.TrimSuffix(cmp.Or(e.Role, "button")+": "+name, ": "), e)
	}
}

func (w *writer) field(e *page.Element, field *forms.Field) {
	if w.plain {
		return
	}
	label := field.Label()
	var value any
	switch {
	case field.Secret != "" && field.Filled():
		value = "secret, filled"
	case field.Secret != "":
		value = "secret, empty"
	case len(field.Controls) > 1 || e.Role == "radio":
		label, value = field.OptionOf(e).Label, e.IsChosen()
	default:
		value = field.Value()
	}
	shown := fmt.Sprint(value)
	if text, ok := value.(string); ok && field.Secret == "" {
		shown = strconv.Quote(w.index.Label(text, 120))
	}
	w.space(" ")
	w.reference(field.Role()+": "+label+" = "+shown, e)
	w.space(" ")
	for _, option := range field.OpenOptions() {
		w.reference("option: "+option.Label, option.Element)
		w.space(" ")
	}
}

func (w *writer) reference(name string, e *page.Element) {
	if w.isBrief && len(name) > briefName {
		name = w.index.Label(name, briefName)
	}
	w.write("[")
	w.inline++
	w.text(page.Squeeze(name))
	w.inline--
	w.gap = ""
	w.write("](" + Address(e) + ")")
}

// isFurniture reports a menu or a small form, which plain text leaves out.
func isFurniture(e *page.Element) bool { return e.Tag == "form" && e.Size() < 150 || IsNavigation(e) }
