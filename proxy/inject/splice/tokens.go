package splice

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"webmcpd/proxy/inject/skim"
)

// maxToken bounds the memory that one token, such as an inline script, can take.
const maxToken = 16 << 20

// tokens adds to the tokenizer the little that a parser would tell it.
type tokens struct {
	*tokenizer
	xml bool
	// rawText is the element whose text comes next, if that text holds no markup.
	rawText atom.Atom
	// foreign counts the open svg and math elements, in which <style/> and <title/> are empty.
	foreign  int
	afterTag bool
}

type token struct {
	kind html.TokenType
	// name is a tag's name, or for text the rawText element that holds it.
	name atom.Atom
	// raw is valid until the next token.
	raw []byte
}

// tokenizer can be given another source. The library's cannot be reset, and a new one costs more than most heads.
type tokenizer struct {
	*html.Tokenizer
	src io.Reader
	// spent is set once it has seen a source end, or has held a token too long to keep the room for.
	spent bool
}

func (t *tokenizer) Read(p []byte) (int, error) {
	n, err := t.src.Read(p)
	t.spent = t.spent || err != nil
	return n, err
}

var tokenizers = sync.Pool{New: func() any {
	t := new(tokenizer)
	t.Tokenizer = html.NewTokenizer(t)
	t.SetMaxBuf(maxToken)
	return t
}}

func newTokens(src io.Reader, xml bool) *tokens {
	t := tokenizers.Get().(*tokenizer)
	t.src = src
	return &tokens{tokenizer: t, xml: xml}
}

// release gives the tokenizer up for reuse, if it holds nothing of this source.
func (ts *tokens) release() {
	if !ts.spent && len(ts.Buffered()) == 0 {
		ts.NextIsNotRawText()
		ts.src = nil
		tokenizers.Put(ts.tokenizer)
	}
}

func (ts *tokens) next() token {
	ts.AllowCDATA(ts.xml || ts.foreign > 0)
	t := token{kind: ts.Next(), raw: ts.Raw()}
	ts.spent = ts.spent || len(t.raw) > readSize
	if t.kind == html.TextToken {
		t.name = ts.rawText
	} else if t.isStartTag() || t.kind == html.EndTagToken {
		name, _ := ts.TagName()
		t.name = atom.Lookup(name)
	}
	ts.rawText, ts.afterTag = 0, t.isStartTag() || t.kind == html.EndTagToken
	switch {
	case t.name == atom.Svg, t.name == atom.Math:
		if t.kind == html.StartTagToken {
			ts.foreign++
		} else if t.kind == html.EndTagToken && ts.foreign > 0 {
			ts.foreign--
		}
	case skim.HasRawText(t.name):
		if t.kind == html.SelfClosingTagToken && (ts.xml || ts.foreign > 0) {
			ts.NextIsNotRawText()
		} else if t.isStartTag() {
			ts.rawText = t.name
		}
	}
	return t
}

// maySkip reports whether the tokenizer stands between two tokens of plain HTML, and would not notice if some were left out.
func (ts *tokens) maySkip() bool {
	return !ts.xml && ts.rawText == 0 && ts.afterTag && len(ts.Buffered()) == 0
}

// attributes are those of a tag that splicing goes by.
type attributes struct {
	typ, nonce, httpEquiv, content, charset string
	amp                                     bool
}

// attributes returns those of the current tag. It works once for each tag.
func (ts *tokens) attributes() (found attributes) {
	for more := true; more; {
		var name, value []byte
		switch name, value, more = ts.TagAttr(); string(name) {
		case "type":
			found.typ = string(value)
		case "nonce":
			found.nonce = string(value)
		case "http-equiv":
			found.httpEquiv = string(value)
		case "content":
			found.content = string(value)
		case "charset":
			found.charset = string(value)
		case "amp", "\u26a1":
			found.amp = true
		}
	}
	return found
}

func (meta attributes) isPolicy() bool {
	return strings.EqualFold(meta.httpEquiv, "content-security-policy")
}

func (meta attributes) isCharset() bool {
	return meta.charset != "" || strings.EqualFold(meta.httpEquiv, "content-type")
}

func (t token) isStartTag() bool {
	return t.kind == html.StartTagToken || t.kind == html.SelfClosingTagToken
}

func (t token) opens(name atom.Atom) bool { return t.name == name && t.isStartTag() }

// isContent reports whether the token is text that a person would see.
func (t token) isContent() bool { return t.kind == html.TextToken && t.name == 0 && !isBlank(t.raw) }

const spaces = skim.Spaces

func isBlank(text []byte) bool { return len(bytes.TrimLeft(text, spaces)) == 0 }
