package synth

import (
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
)

// document is a page as the engine has analysed it: its forms and fields, its refs, and the redactor of its secrets.
type document struct {
	*forms.Index
	policy *policy.Policy
}

func (e *Engine) read(p *page.Page) *document { return &document{forms.Read(p, e.policy), e.policy} }

// formAt returns the form that e belongs to, or the only one inside it.
func (d *document) formAt(e *page.Element) *forms.Form {
	if form := d.FormOf(e); form != nil {
		return form
	}
	inside := slices.DeleteFunc(slices.Clone(d.Forms), func(f *forms.Form) bool { return !e.Contains(f.Element) || f.Visibility() > page.Collapsed })
	if len(inside) == 1 {
		return inside[0]
	}
	return nil
}

// submittedBy returns the form that a click on e sends, or nil.
func (d *document) submittedBy(e *page.Element) *forms.Form {
	form := d.FormOf(e)
	if form != nil && (e.IsSubmitter() || slices.ContainsFunc(form.Buttons(), func(b forms.Button) bool { return b.Element == e })) {
		return form
	}
	return nil
}

// searchButton prefers the button that stands next to the search box.
func searchButton(form *forms.Form) forms.Button {
	buttons := form.Buttons()
	if box := slices.IndexFunc(form.Fields, func(f *forms.Field) bool { return f.Element.Role == "searchbox" }); box >= 0 {
		for _, button := range buttons {
			if button.Element != nil && button.Element.Index() > form.Fields[box].Element.Index() {
				return button
			}
		}
	}
	return buttons[0]
}

func searchedWords(form *forms.Form) string {
	var words []string
	if form != nil {
		for _, field := range form.Settable() {
			if field.Kind == forms.Text {
				words = append(words, field.Element.Value())
			}
		}
	}
	return strings.Join(words, " ")
}

func (d *document) isShown(number int) bool {
	e := d.Page.ByNumber(number)
	return e != nil && e.Visibility < page.NotRendered
}

// readFetched reads a document that the shim fetched. Its secrets join those of the page.
func (d *document) readFetched(fetched Fetched) (*forms.Index, error) {
	p, err := fetched.parse(d.Page.URL)
	if err != nil {
		return nil, err
	}
	return d.ReadAlso(p), nil
}

// hasNewError reports whether the site has shown an error during the call.
func (d *document) hasNewError() bool {
	return slices.ContainsFunc(reading.Messages(d.Index), func(m reading.Message) bool { return m.IsError && m.IsNew })
}

// errorDigests stands for the errors that the page shows.
func (d *document) errorDigests() []string {
	var digests []string
	for _, message := range reading.Messages(d.Index) {
		if message.IsError {
			digests = append(digests, page.Digest(message.Text))
		}
	}
	return digests
}

// hasErrorBeyond reports whether the page shows an error that is not among the known digests.
func (d *document) hasErrorBeyond(known []string) bool {
	return slices.ContainsFunc(d.errorDigests(), func(shown string) bool { return !slices.Contains(known, shown) })
}

// hasForm reports whether the page has a form with this formKey.
func (d *document) hasForm(key string) bool {
	return slices.ContainsFunc(d.Forms, func(form *forms.Form) bool { return formKey(form) == key })
}

func numbersOf(elements []*page.Element) []int {
	var numbers []int
	for _, e := range elements {
		numbers = append(numbers, e.Number)
	}
	return numbers
}
