package reading

import (
	"fmt"
	"slices"
	"strings"

	"webmcpd/synth/result"
)

const (
	menusTitle  = "Menus: "
	closedTitle = "In closed menus: "
	menusAsSeen = "Other menus as before."
	// menuShare is the percentage of a view that is kept for menus, if they need it.
	menuShare = 35
	// finished is a position past any view's end.
	finished = 1 << 30
)

// Position says where a view goes on. The zero value is its start.
type Position struct {
	content, menu int
	// digest is of the next piece of content, which is looked for again if the page has shifted.
	digest string
}

// End is the position of a view that has been read.
var End = Position{content: finished, menu: finished, digest: "-"}

func (p Position) String() string {
	if p == End {
		return "-"
	}
	return fmt.Sprintf("%x,%x,%s", p.content, p.menu, p.digest)
}

// ParsePosition reads what String wrote.
func ParsePosition(text string) (Position, error) {
	if text == "-" {
		return End, nil
	}
	var p Position
	_, err := fmt.Sscanf(text, "%x,%x,%s", &p.content, &p.menu, &p.digest)
	if err != nil || p.content < 0 || p.menu < 0 {
		return p, result.StaleCursor()
	}
	return p, nil
}

// Excerpt is as much of a view as fits in one result.
type Excerpt struct {
	Text string
	Next Position
	// Menus holds a key for each line of a menu in Text.
	Menus []string
}

// Excerpt returns at most room units from a position on. It leaves out the menu lines whose keys are in seen.
func (v *View) Excerpt(from Position, room int, seen []string) (Excerpt, error) {
	content, inDialog := v.content()
	start, err := from.locate(content)
	if err != nil {
		return Excerpt{}, err
	}
	items := v.menuItems()
	answer := ""
	if from == (Position{}) {
		answer = v.answer(content[inDialog:], room/4)
	}
	room -= cost(answer)
	_, dialogCost := fitting(content[min(start, inDialog):inDialog], room)
	reserved := v.menuExcerpt(items, from.menu, (room-dialogCost)*menuShare/100, seen)
	count, used := fitting(content[start:], room-cost(reserved.Text))
	if count == 0 && start < len(content) && from != (Position{}) {
		count, used = 1, cost(content[start]) // a cursor must always move on
	}
	end := start + count
	excerpt := v.menuExcerpt(items, from.menu, room-used, seen)
	if end == start && excerpt.Next.menu == from.menu && from != (Position{}) {
		excerpt.Next.menu++
	}
	split := min(max(inDialog, start), end)
	text := strings.Join(content[start:split], "") + answer + strings.Join(content[split:end], "")
	if end < len(content) {
		text = strings.TrimRight(text, "\n") + "…\n"
	}
	excerpt.Text = strings.TrimSpace(text + excerpt.Text)
	excerpt.Next = positionAt(content, end, excerpt.Next.menu)
	return excerpt, nil
}

func positionAt(content []string, at, menu int) Position {
	if at >= len(content) {
		return Position{content: finished, menu: menu, digest: "-"}
	}
	return Position{content: at, menu: menu, digest: lineDigest(withoutRefs(content[at]))}
}

// locate returns the piece at which a position stands now.
func (p Position) locate(content []string) (int, error) {
	switch {
	case p.digest == "":
		return 0, nil
	case p.content >= finished:
		return len(content), nil
	}
	const maxShift = 50
	for shift := range maxShift {
		for _, at := range []int{p.content + shift, p.content - shift} {
			if at >= 0 && at < len(content) && lineDigest(withoutRefs(content[at])) == p.digest {
				return at, nil
			}
		}
	}
	return 0, result.StaleCursor()
}

// answer returns the site's messages, unless the main content opens with them.
func (v *View) answer(main []string, room int) string {
	const opening = 500
	count, _ := fitting(main, opening)
	top := plainText(v.dialogText + strings.Join(main[:count], ""))
	var lines []string
	for _, message := range Messages(v.index) {
		if !strings.Contains(top, plainText(message.Text)) {
			lines = append(lines, inert(message.String())+"\n")
		}
	}
	count, _ = fitting(lines, room)
	return strings.Join(lines[:count], "")
}

var marks = strings.NewReplacer("[", "", "]", "", " ", "", "\n", "", "#", "", "-", "")

// plainText keeps only what a line of Markdown and the same words without it have in common.
func plainText(line string) string { return marks.Replace(withoutRefs(line)) }

func (v *View) menuExcerpt(items []menuItem, from, room int, seen []string) Excerpt {
	excerpt := Excerpt{Next: End}
	var text strings.Builder
	hasSkipped, lastTitle := false, ""
	room -= cost("\n" + menusAsSeen)
	for i := from; i < len(items); i++ {
		key := v.menuKey(items[i].text)
		if slices.Contains(seen, key) {
			hasSkipped = true
			continue
		}
		title, gap := menusTitle, " "
		if items[i].isClosed {
			title = closedTitle
		}
		if title != lastTitle {
			gap = "\n" + title
		}
		room -= cost(gap + items[i].text)
		if room < 0 {
			excerpt.Next.menu = i
			break
		}
		lastTitle = title
		text.WriteString(gap + items[i].text)
		excerpt.Menus = append(excerpt.Menus, key)
	}
	if hasSkipped && room >= 0 {
		text.WriteString("\n" + menusAsSeen)
	}
	excerpt.Text = strings.TrimPrefix(text.String(), "\n")
	return excerpt
}
