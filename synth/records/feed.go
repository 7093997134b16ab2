package records

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/synth/page"
)

// IndexError says that a sitemap only lists other sitemaps, which the caller may read in turn.
type IndexError struct {
	Sitemaps []*url.URL // those on the same origin
}

func (*IndexError) Error() string {
	return "the sitemap only lists other sitemaps; the site's policy should name one of them"
}

// xmlDocument is RSS 1 or 2, Atom, a sitemap or a sitemap index.
type xmlDocument struct {
	XMLName xml.Name
	Base    string `xml:"base,attr"`
	Channel struct {
		Base  string     `xml:"base,attr"`
		Items []xmlEntry `xml:"item"`
	} `xml:"channel"`
	RDFItems    []xmlEntry `xml:"item"`
	AtomEntries []xmlEntry `xml:"entry"`
	Pages       []xmlEntry `xml:"url"`
	Sitemaps    []string   `xml:"sitemap>loc"`
}

type xmlEntry struct {
	Base     string       `xml:"base,attr"`
	Elements []xmlElement `xml:",any"`
}

type xmlElement struct {
	XMLName     xml.Name
	Base        string `xml:"base,attr"`
	Type        string `xml:"type,attr"`
	Rel         string `xml:"rel,attr"`
	Href        string `xml:"href,attr"`
	Term        string `xml:"term,attr"`
	IsPermaLink string `xml:"isPermaLink,attr"`
	Name        string `xml:"name"`
	Text        string `xml:",chardata"`
	Inner       string `xml:",innerxml"`
}

func xmlItems(format policy.Format, source Source) ([]item, error) {
	document, err := parseXML(source)
	var entries []xmlEntry
	switch root := strings.ToLower(document.XMLName.Local); {
	case err != nil:
		return nil, notA("a "+string(format), source)
	case format == policy.Feed && (root == "rss" || root == "rdf" || root == "feed"):
		entries = slices.Concat(document.Channel.Items, document.RDFItems, document.AtomEntries)
	case format == policy.Sitemap && root == "urlset":
		entries = document.Pages
	case format == policy.Sitemap && root == "sitemapindex":
		return nil, indexError(document.Sitemaps, source.URL)
	default:
		return nil, notA("a "+string(format), source)
	}
	base := withBase(withBase(source.URL, document.Base), document.Channel.Base)
	items := make([]item, len(entries))
	for i, entry := range entries {
		items[i] = func(field *policy.Field) []any { return entry.values(field.Value, withBase(base, entry.Base)) }
	}
	return items, nil
}

// withBase applies an element's xml:base, which is itself relative to the base around it.
func withBase(outer *url.URL, base string) *url.URL {
	if outer == nil || base == "" {
		return outer
	}
	return cmp.Or(page.ParseURL(outer, base), outer)
}

// parseXML is lenient, as feed readers are: real feeds use HTML's entities and bare ampersands.
func parseXML(source Source) (document xmlDocument, err error) {
	text, err := io.ReadAll(decoded(source))
	if err != nil {
		return document, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
		if utf8.Valid(text) { // the Content-Type outranks the declaration, and has been applied
			return rest, nil
		}
		return charset.NewReaderLabel(label, rest)
	}
	err = decoder.Decode(&document)
	return document, err
}

func indexError(links []string, index *url.URL) error {
	var here, moved []*url.URL
	for _, link := range links {
		address, err := index.Parse(strings.TrimSpace(link))
		switch {
		case err != nil || address.Host == "":
		case web.SameOrigin(address, index):
			here = append(here, address)
		default:
			address.Scheme = index.Scheme
			address.Host = index.Host
			address.User = nil
			moved = append(moved, address)
		}
	}
	if len(here) == 0 {
		// The site writes its canonical name, and is being visited under another.
		return &IndexError{Sitemaps: moved}
	}
	return &IndexError{Sitemaps: here}
}

// elementNames lists, best first, the elements that hold each value in the various formats.
var elementNames = map[string][]string{
	"title":      {"title", "loc"},
	"url":        {"link", "loc", "guid"},
	"date":       {"pubDate", "published", "date", "updated", "lastmod"},
	"summary":    {"description", "summary", "content", "encoded"},
	"content":    {"encoded", "content", "description", "summary"},
	"author":     {"creator", "author"},
	"categories": {"category", "subject"},
}

func (e xmlEntry) values(name string, base *url.URL) []any {
	var values []any
	for _, elementName := range elementNames[name] {
		for _, element := range e.Elements {
			// Media RSS has a title and a content of its own, which describe an attachment.
			if element.XMLName.Local != elementName || strings.Contains(element.XMLName.Space, "/mrss") {
				continue
			}
			if value := element.value(name, base); value != "" {
				values = append(values, value)
			}
		}
		if len(values) > 0 {
			break
		}
	}
	return values
}

func (e xmlElement) value(name string, base *url.URL) string {
	text := strings.TrimSpace(e.Text)
	switch local := e.XMLName.Local; {
	case name == "url":
		if e.Rel != "" && e.Rel != "alternate" || e.IsPermaLink == "false" {
			return ""
		}
		return absolute(withBase(base, e.Base), cmp.Or(e.Href, text))
	case name == "date":
		if date, _, ok := parseDate(text, time.UTC); ok && local == "pubDate" {
			return date.Format(time.RFC3339)
		}
		return text
	case local == "loc":
		return titleFromAddress(text)
	case e.Type == "xhtml":
		return markupText(e.Inner)
	case e.Type == "html" || local == "description" || local == "encoded":
		return markupText(text)
	default:
		return page.Squeeze(cmp.Or(e.Term, e.Name, text))
	}
}

// titleFromAddress stands in for the titles that a sitemap lacks: /posts/fixing-clocks.html is "fixing clocks".
func titleFromAddress(link string) string {
	address, err := url.Parse(link)
	if err != nil {
		return ""
	}
	name := path.Base(address.Path)
	if extension := path.Ext(name); strings.Trim(extension, ".0123456789") != "" {
		name = strings.TrimSuffix(name, extension)
	}
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_+/ ", r) }), " ")
}
