package synth

import (
	"cmp"
	"hash/fnv"
	"regexp"
	"strconv"
	"strings"

	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

var refShape = regexp.MustCompile(`\b[a-z]{3}\d+\b`)

// digest stands for texts where only their sameness matters.
func digest(texts ...string) string {
	hash := fnv.New64a()
	for _, text := range texts {
		_, _ = hash.Write(append([]byte(text), 0))
	}
	return strconv.FormatUint(hash.Sum64()>>16, 36)
}

// nameprint and rowprint say what a ref stood for: a thing of this role and name, in a row with this text.
func (s *session) nameprint(e *page.Element) string {
	switch field := s.FieldOf(e); {
	case field != nil && len(field.Controls) == 1:
		return digest(e.Role, field.Label())
	case field != nil && e.Tag != "label":
		return digest(e.Role, field.OptionOf(e).Label)
	case e.Tag == "form":
		return digest(e.Role, e.Attrs("id", "name", "aria-label"))
	case e.IsAction() || e.Role == "heading":
		return digest(e.Role, e.Name())
	}
	return digest(e.Role, e.Tag, e.Attr("id"), cmp.Or(e.DeclaredName(), e.Text()))
}

func rowprint(e *page.Element) string {
	if row := e.Row(); row != nil {
		return digest(row.RowText())
	}
	return ""
}

// prints describes the refs in a result, and those whose rows the call itself may have changed.
func (s *session) prints(res result.Object) map[string]string {
	prints := map[string]string{}
	add := func(e *page.Element) {
		if e != nil && e.Visibility < page.NotRendered {
			prints[e.Ref()] = s.nameprint(e) + "." + rowprint(e)
		}
	}
	for _, ref := range refShape.FindAllString(string(result.JSON(res)), -1) {
		add(s.Page.ByRef(ref))
	}
	for _, step := range s.plan.Steps {
		if e := s.Page.ByNumber(step.Element); e != nil && res.Status() == result.Filled && e.Row() != nil {
			for _, d := range e.Row().Subtree() {
				if d.IsAction() || d.IsControl() || d.Tag == "form" {
					add(d)
				}
			}
		}
	}
	return prints
}

// resolve returns the element that a ref stands for. To act on it, it must still be
// what the agent was shown: lists reuse their elements for other rows.
func (s *session) resolve(ref string, toAct bool) (*page.Element, error) {
	e := s.Page.ByRef(strings.TrimSpace(ref))
	if e == nil && (strings.HasPrefix(ref, "/") || strings.Contains(ref, "://")) {
		e = s.linkTo(ref)
	}
	if e != nil && e.Visibility >= page.NotRendered {
		e = nil
	}
	name, row, printed := strings.Cut(s.call.Print, ".")
	if e != nil && (!printed || !toAct || rowprint(e) == row && (s.nameprint(e) == name || changesItsName(e))) {
		return e, nil
	}
	var matches []*page.Element
	for _, other := range s.Page.Elements {
		if printed && other.Visibility < page.NotRendered && other.Role != "" && other.Role != "cell" &&
			(other.IsAction() || other.IsControl() || other.Tag == "form" || !toAct && other.Size() < 200) &&
			s.nameprint(other) == name && rowprint(other) == row {
			matches = append(matches, other)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	return nil, result.Fail(result.Stale, "ref: that is no longer on the page, or has changed. Use find_on_page for a fresh ref.")
}

func changesItsName(e *page.Element) bool {
	return e.Has("aria-expanded") || e.Tag == "summary" || e.Role == "form" || e.Role == "search"
}

// linkTo lets the URLs in search results serve as refs once their page is shown.
func (s *session) linkTo(address string) *page.Element {
	wanted := page.ParseURL(s.Page.URL, address)
	if wanted == nil {
		return nil
	}
	var best *page.Element
	for _, e := range s.Page.Elements {
		if !e.IsLink() || e.Visibility >= page.NotRendered || best != nil && best.Caption() != "" {
			continue
		}
		if to := e.Resolve(e.Attr("href")); to != nil && s.Redactor.Text(to.String()) == wanted.String() {
			best = e
		}
	}
	return best
}
