package display

import (
	"cmp"
	_ "embed" // for the templates of the stylesheet
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/andybalholm/cascadia"

	"webmcpd/policy"
	"webmcpd/synth/display/targets"
	"webmcpd/synth/page"
)

//go:embed look.css.tmpl
var lookSource string

var (
	cssComment   = regexp.MustCompile(`(?s)/\*.*?\*/`)
	lookTemplate = template.Must(template.New("look").Parse(cssComment.ReplaceAllString(lookSource, "")))
)

// Compile brings the store's stylesheets up to date with its preferences and with their layout on one more page.
func (s *Store) Compile(rules policy.Display, layout *Layout) {
	s.Styles = s.Now.styles(rules)
	s.Previous = nil
	if last := len(s.History) - 1; last >= 0 {
		s.Previous = new(s.History[last].styles(rules))
	}
	s.noteSort(layout.stage)
	s.Early = ""
	s.learnSelectors(s.Now.steps(rules), layout)
	for _, id := range slices.Sorted(maps.Keys(s.Selectors)) {
		for _, selector := range s.Selectors[id] {
			s.Early += selector + ":not([role=alert],.error,:has([role=alert],.error)){display:none!important}"
		}
	}
}

func (p Preferences) styles(rules policy.Display) Styles {
	look, steps := p.Effective(rules), p.steps(rules)
	properties := map[string]string{}
	for name, value := range look.Parameters {
		if parameter := rules.Parameter(name); parameter != nil {
			if css, err := parameter.CSS(value); err == nil {
				properties[parameter.Property] = css
			}
		}
	}
	recolours := look.Contrast != "" || look.Theme != ""
	var sheet strings.Builder
	_ = lookTemplate.Execute(&sheet, struct { // a Builder does not fail, and the template is tested
		policy.Look
		Properties map[string]string
		Recolours  bool
		Arranges   bool
		Schemes    []string
	}{look, properties, recolours, len(steps) > 0, strings.Fields(cmp.Or(string(look.Theme), "light dark"))})
	styles := Styles{CSS: page.Squeeze(sheet.String())}
	for need, isNeeded := range map[string]bool{"layout": len(steps) > 0, "colours": recolours, "fit": look.TextScale > 1} {
		if isNeeded {
			styles.Needs = append(styles.Needs, need)
		}
	}
	slices.Sort(styles.Needs)
	return styles
}

// learnSelectors keeps, for each hidden id, selectors that match nothing that is to be seen.
func (s *Store) learnSelectors(steps []Step, layout *Layout) {
	const mostSelectors = 8
	found := map[string][]string{}
	for _, e := range slices.SortedFunc(maps.Keys(layout.hidden), func(a, b *page.Element) int { return a.Index() - b.Index() }) {
		id := layout.hidden[e]
		if len(found[id]) >= mostSelectors {
			continue
		}
		if selector := selectorOf(e, strings.Contains(id, "/")); selector != "" && !slices.Contains(found[id], selector) {
			found[id] = append(found[id], selector)
		}
	}
	known := s.Selectors
	s.Selectors = map[string][]string{}
	for _, step := range steps {
		if step.Op != Hide || s.Selectors[step.Target] != nil {
			continue
		}
		for _, selector := range slices.Concat(found[step.Target], known[step.Target]) {
			kept := s.Selectors[step.Target]
			if len(kept) < mostSelectors && !slices.Contains(kept, selector) && layout.hidesAll(selector) {
				s.Selectors[step.Target] = append(kept, selector)
			}
		}
	}
}

// hidesAll reports whether every visible element that a selector matches on this page is to be hidden.
func (l *Layout) hidesAll(text string) bool {
	selector, err := cascadia.Parse(text)
	return err == nil && l.stage.Root().Find(func(e *page.Element) bool {
		return (e.Visibility == page.Visible || e.Has(targets.HiddenMark)) && selector.Match(e.Node) &&
			e.Closest(l.hides) == nil
	}) == nil
}

// Only names and addresses that need no escaping are written into a selector.
var (
	plainName    = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]{0,60}$`)
	plainAddress = regexp.MustCompile(`^[\w/?=&%.:~+-]{1,200}$`)
)

// selectorOf describes e by its own markup and its ancestors', up to one with an id. It returns "" if nothing in them is telling.
func selectorOf(e *page.Element, isSingle bool) string {
	var parts []string
	isTelling := e.Tag == "img" || e.Tag == "s" || e.Tag == "strike" || e.Tag == "del"
	for d := e; d != nil && d.Tag != "body" && len(parts) < 4 && plainName.MatchString(strings.TrimRight(d.Tag, "123456")); d = d.Parent {
		part := d.Tag
		if id := d.Attr("id"); plainName.MatchString(id) {
			parts, isTelling = append(parts, part+"#"+id), true
			break
		}
		for class := range strings.FieldsSeq(d.Attr("class")) {
			if plainName.MatchString(class) && strings.Count(part, ".") < 2 {
				part, isTelling = part+"."+class, true
			}
		}
		if d == e && e.Span() > 0 && part == d.Tag {
			part += nthChild(e)
		}
		parts = append(parts, part)
	}
	if !isTelling || len(parts) == 0 {
		return ""
	}
	if link := e.Find((*page.Element).IsLink); isSingle && link != nil && plainAddress.MatchString(link.Attr("href")) {
		parts[0] += `:has([href="` + link.Attr("href") + `"])`
	}
	slices.Reverse(parts)
	return strings.Join(parts, ">")
}

func nthChild(e *page.Element) string {
	return ":nth-child(" + strconv.Itoa(slices.Index(slices.Collect(e.Parent.Children()), e)+1) + ")"
}
