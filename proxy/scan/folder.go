package scan

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"

	"github.com/PuerkitoBio/goquery"

	"webmcpd/policy/filetype"
	"webmcpd/policy/web"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/report"
	"webmcpd/proxy/scan/stylesheets"
	"webmcpd/synth/page"
)

// savedFrom is the comment in which browsers note where a page came from.
var savedFrom = regexp.MustCompile(`<!-- saved from url=\(\d+\)(https?://\S+)`)

// Folder scans the HTML files under root, which may also be one file.
func Folder(ctx context.Context, root string, options Options) (*report.Report, error) {
	folder, files, err := htmlFiles(root)
	if err != nil {
		return nil, err
	}
	c := newCollection(options)
	styles := stylesheets.InFolder(folder)
	for at, file := range files {
		if ctx.Err() != nil {
			c.noteOnce(Interrupted, true, "The scan was interrupted.")
			break
		}
		if len(c.pages) == options.MaxPages {
			c.noteOnce(pageLimit, true, "Stopped at the limit after %s, with %d more in the folder. Raise --max-pages to read more.", report.Count(len(c.pages), "page"), len(files)-at)
			break
		}
		name := "/" + file
		p, err := readSaved(filepath.Join(folder, file), name, styles)
		if err != nil {
			c.skip("It could not be read.", c.clean(name))
			c.noteOnce(unread, true, "Could not read %s: %s.", c.clean(name), c.clean(err.Error()))
			continue
		}
		found := c.inspect(readPage{built: p, served: p})
		c.add(found)
		c.showProgress(len(files)-at-1, found)
	}
	if len(c.pages) == 0 {
		return nil, fmt.Errorf("read no page in %s. %s", root, c.result.Notices[0].Message)
	}
	r := c.finish()
	root, err = filepath.Abs(root)
	r.Site = c.clean(filepath.Base(root))
	return r, err
}

// htmlFiles returns names relative to folder.
func htmlFiles(root string) (folder string, files []string, err error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return filepath.Dir(root), []string{filepath.Base(root)}, err
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filetype.Of(name) == filetype.Page {
			files = append(files, name)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no .html, .htm or .xhtml file", root)
	}
	return root, files, err
}

// readSaved gives a page the origin that it came from, if it tells, so that its absolute links stay within the site.
func readSaved(file, name string, styles page.StyleLoader) (*page.Page, error) {
	body, err := fetch.ReadFile(os.Open, file)
	if err != nil {
		return nil, err
	}
	address := &url.URL{Scheme: "http", Host: "localhost", Path: name}
	p, err := page.ParseWithStyles(body, "", address, styles)
	if err != nil {
		return nil, err
	}
	source := goquery.NewDocumentFromNode(p.Root).Find("link[rel=canonical i]").AttrOr("href", "")
	if match := savedFrom.FindSubmatch(body); match != nil {
		source = string(match[1])
	}
	if from := page.ParseURL(address, source); from != nil && from.Host != "" && !web.SameHost(from, address) {
		return page.ParseWithStyles(body, "", &url.URL{Scheme: from.Scheme, Host: from.Host, Path: name}, styles)
	}
	return p, nil
}
