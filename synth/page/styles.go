package page

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"webmcpd/policy/web"
	"webmcpd/synth/page/style"
)

// StyleLoader returns the stylesheet at an address, or nil if it cannot be had.
type StyleLoader func(*url.URL) *style.Sheet

// StylesFromRules returns a loader that gives the same CSS rules for each of the site's own sheets.
func StylesFromRules(site *url.URL, rules []string) StyleLoader {
	sheet := style.Parse(strings.Join(rules, "\n"))
	return func(link *url.URL) *style.Sheet {
		if !web.SameHost(link, site) {
			return nil
		}
		return sheet
	}
}

// The limits on the stylesheets of one page.
const (
	maxSheets      = 100
	maxImportDepth = 3
)

// classFlags holds the class names that the common CSS frameworks agree on. They count where no sheet at hand defines them.
var classFlags = map[string]Flags{
	"hidden": DisplayNone, "hide": DisplayNone, "d-none": DisplayNone, "is-hidden": DisplayNone, "invisible": DisplayNone,
	"sr-only": Offscreen, "visually-hidden": Offscreen, "visuallyhidden": Offscreen, "screen-reader-text": Offscreen,
	"offscreen": Offscreen, "honeypot": Offscreen,
}

// frameworkSheet stands in for a sheet that cannot be had, such as Bootstrap from another host.
var frameworkSheet = sync.OnceValue(func() *style.Sheet {
	return style.Parse(`@layer framework {
		.modal:not(.show, .in, .open, .active, .is-active, .is-open, dialog), .toast.fade:not(.show), .tab-pane:not(.active),
		.collapse:not(.show, .in, .navbar-collapse), .dropdown-menu:not(.show), .invalid-feedback:not(.is-invalid ~ *, .d-block),
		.valid-feedback:not(.is-valid ~ *, .d-block) { display: none }
	}`)
})

// applyStyles flags the elements that the page's styles hide.
func (p *Page) applyStyles(load StyleLoader) {
	cascade := style.NewCascade(p.stylesheets(load))
	depths := make([]int, len(p.Elements))
	for _, e := range p.Elements {
		subject := style.Element{Node: e.Node}
		if e.Parent != nil {
			depths[e.index] = depths[e.Parent.index] + 1
			subject.Depth, subject.Neighbours = depths[e.index], len(e.Parent.Subtree())
		}
		if e.Is(DisplayNone) {
			continue
		}
		effect, isInline := cascade.EffectOn(subject)
		switch {
		case effect == style.Shown:
			e.Flags |= guessFromClasses(e, cascade)
		case !isInline && e.holdsWholePage(): // a script shows it once the page has loaded
		case effect == style.DisplayNone:
			e.Flags |= DisplayNone
		default:
			e.Flags |= Offscreen
		}
	}
}

func guessFromClasses(e *Element, cascade *style.Cascade) Flags {
	classes := e.Attr("class")
	// "hidden md:block" is shown on a wide screen.
	if strings.Contains(classes, ":") || strings.Contains(classes, "-block") {
		return 0
	}
	var flags Flags
	for class := range strings.FieldsSeq(classes) {
		if guess := classFlags[class]; guess != 0 && !cascade.Defines(class) {
			flags |= guess
		}
	}
	return flags
}

func (e *Element) holdsWholePage() bool {
	if e.Tag == "html" || e.Tag == "body" || e.Role == "main" {
		return true
	}
	body := e.Closest(Tagged("body"))
	if body == nil || 2*len(e.Subtree()) < len(body.Subtree()) {
		return false
	}
	outside := body.TextWithout(func(d *Element) bool { return d == e })
	return e.Find(WithRole("main")) != nil || len(e.Text()) > 200+10*len(outside)
}

// stylesheets returns the page's sheets in the order of the cascade.
func (p *Page) stylesheets(load StyleLoader) []*style.Sheet {
	list := sheetList{load: load}
	for _, e := range p.Elements {
		if e.Tag != "style" && e.Tag != "link" || e.Closest(Tagged("template")) != nil {
			continue
		}
		// An onload handler turns on a sheet that was loaded without blocking the page.
		if !style.MatchesMedia(e.Attr("media")) && !e.Has("onload") {
			continue
		}
		if e.Tag == "style" && list.count < maxSheets {
			list.count++
			list.add(style.Parse(e.RawText()), p.base, 0)
		} else if e.linksStylesheet() {
			list.fetch(ParseURL(p.base, e.Attr("href")), 0)
		}
	}
	if list.isIncomplete {
		return append(list.sheets, frameworkSheet())
	}
	return list.sheets
}

func (e *Element) linksStylesheet() bool {
	if e.Attr("href") == "" || e.Has("disabled") || e.HasAttrWord("rel", "alternate") {
		return false
	}
	return e.HasAttrWord("rel", "stylesheet") || e.Keyword("as") == "style" && e.Has("onload")
}

type sheetList struct {
	load         StyleLoader
	sheets       []*style.Sheet
	count        int
	isIncomplete bool
}

func (l *sheetList) fetch(address *url.URL, depth int) {
	if address == nil || depth > maxImportDepth || l.count == maxSheets {
		return
	}
	l.count++
	var sheet *style.Sheet
	if l.load != nil {
		sheet = l.load(address)
	}
	if sheet == nil {
		l.isIncomplete = true
	} else if !slices.Contains(l.sheets, sheet) {
		l.add(sheet, address, depth)
	}
}

func (l *sheetList) add(sheet *style.Sheet, base *url.URL, depth int) {
	for _, address := range sheet.Imports {
		l.fetch(ParseURL(base, address), depth+1)
	}
	if sheet.Rules() > 0 {
		l.sheets = append(l.sheets, sheet)
	}
}
