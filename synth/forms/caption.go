package forms

import (
	"strings"

	"golang.org/x/net/html"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page"
)

// longestCaption spares sentences the look-up.
const longestCaption = 60

// A captionReader masks a value that comes straight after a secret's name, whatever elements hold the two.
type captionReader struct {
	index *Index
	// caption is the last text read, and holder its element. It is "" after anything that parts it from what follows.
	caption string
	holder  *page.Element
	kinds   map[string]secrets.Secret
}

func (x *Index) maskCaptionedSecrets() {
	reader := captionReader{index: x, kinds: map[string]secrets.Secret{}}
	for at := 0; at < len(x.Page.Elements); at += len(x.Page.Elements[at].Subtree()) {
		reader.read(x.Page.Elements[at])
	}
}

func (r *captionReader) read(e *page.Element) {
	if e.Visibility > page.Collapsed {
		return
	}
	if e.IsControl() || e.IsAction() && e.Role != "" || e.HoldsNoText() {
		r.caption = ""
		return
	}
	if e.Tag == "tr" || e.Tag == "li" || e.Tag == "hr" || e.Role == "heading" {
		r.caption = ""
	}
	children := e.Descendants()
	for node := range e.Node.ChildNodes() {
		if len(children) > 0 && children[0].Node == node {
			r.read(children[0])
			children = children[len(children[0].Subtree()):]
		} else if node.Type == html.TextNode {
			r.readText(node, e)
		}
	}
	if e.Tag == "tr" || e.Tag == "li" || e.Tag == "td" && e.Node.FirstChild == nil {
		r.caption = ""
	}
}

func (r *captionReader) readText(node *html.Node, holder *page.Element) {
	text := strings.TrimSpace(node.Data)
	if text == "" || text == ":" || text == "：" {
		return
	}
	if r.caption != "" && secrets.CouldBeSecret(text) && r.namesSecret() {
		node.Data = strings.Replace(node.Data, text, secrets.Mask, 1)
		r.index.learnPrinted(text)
	}
	if r.caption, r.holder = text, holder; len(text) > longestCaption {
		r.caption = ""
	}
}

func (r *captionReader) namesSecret() bool {
	// Most captions in a table of figures are figures.
	if r.caption[0] <= '9' && !strings.HasPrefix(r.caption, "2FA") {
		return false
	}
	kind, known := r.kinds[r.caption]
	if !known {
		kind = secrets.ClassifyCaption(r.caption)
		r.kinds[r.caption] = kind
	}
	// In a row of data, only the key of a setting names the next cell.
	return kind != "" && (r.holder.HeaderRow() == nil || !strings.Contains(r.caption, " ") || strings.HasSuffix(r.caption, ":"))
}

// secretOfRow returns the kind of secret that a text box holds, going by the name of its table row.
// Its own label may be only a remark, as in "PIN | 4 digits: [ ]", or a column's "Value".
func secretOfRow(field *Field) secrets.Secret {
	const largestCell = 12
	e := field.Element
	cell := e.Closest((*page.Element).IsCell)
	if field.Kind != Text || cell == nil || cell.Size() > largestCell {
		return ""
	}
	if e.HeaderRow() == nil {
		if cell.Find(func(d *page.Element) bool { return d.Tag == "form" || d.Type() == "password" }) != nil {
			return ""
		}
		return secrets.Classify(secrets.Field{Type: e.Type(), Label: cellLabel(e)})
	}
	if cell.Parent.Find(func(d *page.Element) bool { return d != e && d.Role == "textbox" }) != nil {
		return ""
	}
	return secrets.ClassifyCaption(rowName(cell))
}
