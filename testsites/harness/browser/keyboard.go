package browser

import (
	"context"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Type clicks a field and types text key by key, after whatever the field holds.
func (tab *Tab) Type(selector, text string) {
	tab.t.Helper()
	tab.Click(selector)
	tab.Press("Control+End")
	tab.keys(text)
}

// Fill clicks a field and types text in place of whatever the field holds.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	tab.Click(selector)
	tab.Press("Control+a")
	tab.keys(kb.Backspace + text)
}

var namedKeys = map[string]string{
	"Enter": kb.Enter, "Escape": kb.Escape, "Tab": kb.Tab, "Space": " ",
	"Backspace": kb.Backspace, "Delete": kb.Delete, "Home": kb.Home, "End": kb.End,
	"PageUp": kb.PageUp, "PageDown": kb.PageDown,
	"ArrowUp": kb.ArrowUp, "ArrowDown": kb.ArrowDown, "ArrowLeft": kb.ArrowLeft, "ArrowRight": kb.ArrowRight,
}

var modifiers = map[string]chromedp.Modifier{
	"Alt": kb.ModifierAlt, "Control": kb.ModifierCtrl, "Meta": kb.ModifierMeta, "Shift": kb.ModifierShift,
}

// Press presses one key in the focused element: "a", "Enter", "Escape", "Space", "Shift+Tab".
func (tab *Tab) Press(key string) {
	tab.t.Helper()
	var held []chromedp.Modifier
	for {
		name, rest, _ := strings.Cut(key, "+")
		modifier, ok := modifiers[name]
		if !ok {
			break
		}
		held, key = append(held, modifier), rest
	}
	if named, ok := namedKeys[key]; ok {
		key = named
	} else if len([]rune(key)) != 1 {
		tab.t.Fatalf("unknown key %q", key)
	}
	tab.keys(key, chromedp.KeyModifiers(held...))
}

func (tab *Tab) keys(text string, options ...chromedp.KeyOption) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	tab.check("typing", chromedp.Do(ctx, chromedp.KeyEvent(text, options...)))
}
