package manifests

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page/skim"
)

// excerpt is a document cut out of a page, and the address at which it is read.
type excerpt struct {
	outline     outline
	masks       masks
	text        []byte
	contentType string
	address     url.URL

	// key has taken in the first hashed bytes of text.
	key    hash.Hash
	hashed int
	// usesAddress is set if a form may be sent to the page's own address, and usesFolder if a stylesheet is found from there.
	usesAddress, usesFolder bool
	// splitsID is set if an id stays whole for the policy, and so may no longer match the masked links and labels for it.
	splitsID bool
}

var excerpts = sync.Pool{New: func() any { return &excerpt{key: sha256.New()} }}

// make cuts the excerpt out of the page that the outline has read, and returns its key.
func (x *excerpt) make(page *Page, encoding string, needs *needs, detail detail) (key [sha256.Size]byte) {
	o := &x.outline
	x.key.Reset()
	x.text, x.hashed = x.text[:0], 0
	x.splitsID = false
	x.masks.reset(page.Address, needs, detail)
	x.contentType = "text/html; charset=" + encoding
	x.usesAddress, x.usesFolder = detail != anyRecord || len(needs.words) > 0, false
	if detail == everyElement && len(o.tags) > 0 {
		x.text = append(x.text, o.page[:o.tags[0].Start]...)
		o.keepRange(0, len(o.tags)-1)
	} else {
		o.keepForms()
		o.keepSought(needs.anchors)
	}
	for i := range o.tags {
		if o.tags[i].keep != dropped {
			x.addTag(i)
			x.addText(i)
		}
	}
	x.setAddress(page.Address)
	x.key.Write(x.text[x.hashed:])
	_, _ = fmt.Fprintln(x.key, encoding, page.Version, x.address.String())
	x.key.Sum(key[:0])
	return key
}

// setAddress keeps of the page's address only what its forms and stylesheets are found by.
func (x *excerpt) setAddress(address *url.URL) {
	x.address = url.URL{Scheme: address.Scheme, Host: address.Host}
	folder, rest := "/", strings.TrimPrefix(address.Path, "/")
	if x.usesFolder {
		end := strings.LastIndexByte(address.Path, '/') + 1
		folder, rest = address.Path[:end], address.Path[end:]
	}
	x.address.Path = folder + "-"
	if x.usesAddress {
		x.address.Path = folder + string(x.masks.append(nil, []byte(rest), inAddress))
		x.address.RawQuery = string(x.masks.append(nil, []byte(address.RawQuery), inAddress))
	}
}

const inAddress = maskTokens | maskNumbers | maskNames

// addText adds what follows a tag.
func (x *excerpt) addText(i int) {
	o := &x.outline
	t := &o.tags[i]
	text := o.textAfter(i)
	switch {
	case t.StartsRaw && t.Name == atom.Style:
		x.usesFolder = x.usesFolder || bytes.Contains(text, []byte("@import"))
		x.text = append(x.text, text...)
	case t.keep != withText, t.StartsRaw && t.Name == atom.Script:
	case t.StartsRaw && t.Name == atom.Textarea:
		x.text = x.masks.appendValue(x.text, skim.Attribute(o.raw(i), "name"), text)
	case t.heading == nearestHeading:
		x.text = x.masks.appendHeading(x.text, text)
	case t.heading == fartherHeading:
		x.text = x.masks.appendUnread(x.text, text)
	default:
		x.text = x.masks.appendText(x.text, text)
	}
}

func (x *excerpt) addTag(i int) {
	t, raw := &x.outline.tags[i], x.outline.raw(i)
	switch {
	case !t.Opens && !bytes.HasPrefix(raw, []byte("<!--")):
		x.text = append(x.text, raw...)
	case !t.Opens:
	case t.Name == atom.Script && t.StartsRaw:
		x.text = append(x.text, "<script>"...)
	case t.Name == atom.Link, t.Name == atom.Base:
		x.addLink(raw)
	default:
		x.addOpener(i)
	}
}

// cacheBusters are the parameters with which a stylesheet's address defeats caches. Any other may choose the sheet.
var cacheBusters = []string{"", "_", "t", "ts", "time", "timestamp", "v", "ver", "version", "r", "rand", "rnd", "random", "cb", "nocache"}

// addLink leaves such a parameter out of the key if it ends the address, and holds a time or token.
func (x *excerpt) addLink(raw []byte) {
	href := skim.Attribute(raw, "href")
	x.usesFolder = x.usesFolder || !isRooted(href)
	last := href[bytes.LastIndexAny(href, "?&;")+1:]
	equals := bytes.IndexByte(last, '=')
	name, value := last[:max(equals, 0)], last[equals+1:]
	if len(last) < len(href) && slices.Contains(cacheBusters, string(name)) && secrets.IsToken(value) {
		x.key.Write(x.text[x.hashed:])
		x.key.Write(bytes.ReplaceAll(raw, last, name))
		x.hashed = len(x.text) + len(raw)
	}
	x.text = append(x.text, raw...)
}

func isRooted(address []byte) bool {
	return bytes.HasPrefix(address, []byte("/")) || bytes.HasPrefix(address, []byte("http://")) || bytes.HasPrefix(address, []byte("https://"))
}
