package reading

import (
	"fmt"
	"slices"
	"strings"

	"webmcpd/synth/forms"
	"webmcpd/synth/page"
)

// maxComparedLines bounds a Before, which travels with each step of a call.
const maxComparedLines = 20_000

// maxLinesBeyond is more than any view can show.
const maxLinesBeyond = 300

// Before is what is kept of a view, to tell afterwards what an action changed.
type Before struct {
	// Lines holds a digest of each line, in order.
	Lines string `json:"lines"`
	// Rows counts the lines that are a table's rows or a list's items.
	Rows   int    `json:"rows,omitempty"`
	Dialog string `json:"dialog,omitempty"`
	// Row is the text of the row that is acted on.
	Row string `json:"row,omitempty"`
	// Messages holds a digest of each of the site's messages.
	Messages []string `json:"messages,omitempty"`
}

// Changes is how a view differs from the one before it.
type Changes struct {
	// Lines are new or altered, those of a dialog first.
	Lines []string
	// Notes say what lines cannot: that something has gone, or moved.
	Notes []string
	// IsNewPage is set if little of the content is as it was.
	IsNewPage bool
	// HasDialogGone is set if a dialog has closed, or given way to another.
	HasDialogGone bool
}

func (v *View) lines() []string {
	text := v.dialogText + "\n" + v.mainText + "\n" + v.aroundText
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

func digests(lines []string) []string {
	all := make([]string, min(len(lines), maxComparedLines))
	for i := range all {
		all[i] = lineDigest(withoutRefs(lines[i]))
	}
	return all
}

func (v *View) countRows() int {
	// The whole page is counted, since a frame or a dialog that opens may take the view's place from a list that stays.
	isAside := page.WithRole("navigation", "menu", "listbox", "dialog", "frame")
	return len(page.Filter(v.index.Page.Elements, func(e *page.Element) bool {
		isRow := e.Role == "row" || e.Role == "listitem"
		return isRow && e.IsVisible() && (e.Closest(isAside) == nil || isInRecord(e))
	}))
}

// Before notes the view as it is. target is what is about to be clicked, or nil.
func (v *View) Before(target *page.Element) *Before {
	before := &Before{Lines: strings.Join(digests(v.lines()), ""), Rows: v.countRows(), Dialog: v.dialogTitle()}
	if target != nil && target.Row() != nil {
		before.Row = v.rowLabel(target.Row())
	}
	for _, message := range Messages(v.index) {
		before.Messages = append(before.Messages, lineDigest(message.Text))
	}
	return before
}

func (v *View) rowLabel(row *page.Element) string { return v.index.Label(row.RowText(), 60) }

// Since compares the view with an earlier one, line by line.
func (v *View) Since(before *Before) Changes {
	lines := v.lines()
	var old []string
	for digest := range slices.Chunk([]byte(before.Lines), digestLength) {
		old = append(old, string(digest))
	}
	now := digests(lines)
	added, firstMoved := compare(old, now)
	if len(old) == maxComparedLines && len(added) > 0 {
		// The last ones may only have moved up into what is compared.
		added = slices.DeleteFunc(added, func(at int) bool { return at >= maxComparedLines-len(added) })
	}
	var changes Changes
	inDialog := 0
	title := v.dialogTitle()
	changes.HasDialogGone = before.Dialog != "" && title != before.Dialog
	if title != "" && title != before.Dialog {
		shown := pieces(v.dialogText)
		inDialog = strings.Count(strings.Join(shown, ""), "\n")
		changes.Lines = append([]string{"Open " + title + ":"}, lines[:inDialog]...)
	}
	for _, at := range added {
		if at >= inDialog {
			changes.Lines = append(changes.Lines, lines[at])
		}
	}
	const fewLines = 8
	changes.IsNewPage = inDialog == 0 && len(added) > fewLines && len(added)*2 > len(now)
	lost := len(old) - len(now)
	switch {
	case before.Dialog != "" && title == "":
		changes.Notes = append(changes.Notes, "The "+v.index.Label(before.Dialog, 80)+" closed.")
	case len(added) == 0 && lost == 0 && firstMoved >= 0:
		changes.Notes = append(changes.Notes, "The order changed.")
		changes.Lines = lines[firstMoved:]
	}
	if inDialog == 0 && !changes.IsNewPage {
		changes.Notes = append(changes.Notes, v.whatIsGone(before, lost, len(added))...)
	}
	return changes
}

// compare returns the places in now of the lines that old lacks, and the first place at which the two differ, or -1.
func compare(old, now []string) (added []int, first int) {
	for first < min(len(old), len(now)) && old[first] == now[first] {
		first++
	}
	if first == len(old) && first == len(now) {
		return nil, -1
	}
	oldEnd, end := len(old), len(now)
	for min(oldEnd, end) > first && old[oldEnd-1] == now[end-1] {
		oldEnd--
		end--
	}
	counts := map[string]int{}
	for _, digest := range old[first:oldEnd] {
		counts[digest]++
	}
	for at := first; at < end; at++ {
		counts[now[at]]--
		if counts[now[at]] < 0 {
			added = append(added, at)
		}
	}
	return added, first
}

func (v *View) whatIsGone(before *Before, lostLines, addedLines int) []string {
	rows := before.Rows - v.countRows()
	switch {
	case rows > 1:
		return []string{fmt.Sprintf("%d rows are gone.", rows)}
	case (rows == 1 || lostLines > 0) && before.Row != "" && !v.hasRow(before.Row):
		return []string{"The row " + forms.Quote(v.index.Label(before.Row, 61)) + " is gone."}
	case rows == 1:
		return []string{"One row is gone."}
	case lostLines > 0 && addedLines == 0 && before.Dialog == "":
		return []string{"Part of the page was closed or removed."}
	}
	return nil
}

func (v *View) hasRow(label string) bool {
	start := strings.TrimSuffix(label, "…")
	firstWord, _, _ := strings.Cut(start, " ")
	return slices.ContainsFunc(v.index.Page.Elements, func(e *page.Element) bool {
		isCandidate := e.Visibility == page.Visible && e.Size() < 250 && (e.Is(page.Block) || e.HasRecordRole())
		return isCandidate && strings.HasPrefix(e.RowText(), firstWord) && strings.HasPrefix(v.rowLabel(e), start)
	})
}

// Excerpt returns as many of the changed lines as fit in room, and where the whole view has the rest.
func (c Changes) Excerpt(v *View, room int) Excerpt {
	changed := pieces(strings.Join(c.Lines, "\n"))
	count, _ := fitting(changed, room)
	excerpt := Excerpt{Text: strings.TrimSpace(strings.Join(changed[:count], "")), Next: End}
	if count == len(changed) {
		return excerpt
	}
	excerpt.Text += "…"
	content, _ := v.content()
	if at := slices.Index(content, changed[count]); at >= 0 {
		excerpt.Next = positionAt(content, at, finished)
	} else {
		excerpt.Next = positionAt(content, len(content), 0)
	}
	return excerpt
}

// Beyond returns the changed lines of the main content that an excerpt of the view has not reached.
func (c Changes) Beyond(v *View, excerpt Excerpt) string {
	if c.IsNewPage || v.HidesPage() || excerpt.Next.content >= finished {
		return ""
	}
	return strings.Join(slices.DeleteFunc(slices.Clone(c.Lines[:min(len(c.Lines), maxLinesBeyond)]), func(line string) bool {
		return strings.Contains(excerpt.Text, line) || !strings.Contains(v.mainText, line)
	}), "\n")
}

// Without returns the changed lines that are not one of the messages.
func (c Changes) Without(messages []Message) string {
	isMessage := func(line string) bool {
		return slices.ContainsFunc(messages, func(m Message) bool { return plainText(m.Text) == plainText(line) })
	}
	return strings.Join(slices.DeleteFunc(slices.Clone(c.Lines), isMessage), "\n")
}
