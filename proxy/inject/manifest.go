package inject

import (
	"fmt"
	"io"
	"log/slog"
	"net/url"

	"webmcpd/proxy/forward/buffers"
	"webmcpd/proxy/inject/splice"
	"webmcpd/shim"
)

// MaxPage is the largest page whose forms go into a manifest. A larger one is
// served whole, with the primitives, and its forms are found on an agent's first call.
const MaxPage = 4 << 20

// largePage is the size from which synthesis may take long enough to notice.
const largePage = 256 << 10

// pageCopy keeps what is written to it, unless that grows past MaxPage.
type pageCopy struct {
	bytes    []byte
	tooLarge bool
}

func (c *pageCopy) Write(p []byte) (int, error) {
	if c.tooLarge || len(c.bytes)+len(p) > MaxPage {
		*c = pageCopy{tooLarge: true}
	} else {
		c.bytes = append(buffers.Grow(c.bytes, len(p)), p...)
	}
	return len(p), nil
}

// copyWithManifest splices a page, and appends its manifest if it can have one.
func (in *Injector) copyWithManifest(dst io.Writer, src io.Reader, doc *document) error {
	// The engine reads the page as the browser will, so that its forms point at the public origin.
	kept := &pageCopy{bytes: buffers.Grow(nil, len(doc.body.Bytes())+len(doc.Boot))}
	defer func() { buffers.Release(kept.bytes) }()
	if err := splice.Copy(io.MultiWriter(dst, kept), src, doc.Options); err != nil {
		return err
	}
	request := doc.res.Request
	if kept.tooLarge {
		request.Log(slog.LevelInfo, "manifest left out: the page is too large", "limit", MaxPage)
		return nil
	}
	if len(kept.bytes) > largePage {
		if err := doc.res.Flush(); err != nil {
			return err
		}
	}
	manifest, err := in.manifests.Manifest(kept.bytes, doc.text.contentType(doc.res.ContentType()), request.Address())
	if err != nil {
		request.Log(slog.LevelWarn, "manifest left out: synthesis failed", "error", err)
	}
	if manifest == nil {
		return nil
	}
	_, err = dst.Write(splice.ManifestTag(manifest))
	return err
}

// synthesize makes a page's manifest. A fault in the engine must not break the page.
func (in *Injector) synthesize(body []byte, contentType string, address *url.URL) (manifest []byte, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			manifest, err = nil, fmt.Errorf("panic: %v", fault)
		}
	}()
	parsed, err := in.options.Parse(body, contentType, address)
	if err != nil {
		return nil, err
	}
	return shim.JSON(in.options.Engine.Manifest(parsed))
}
