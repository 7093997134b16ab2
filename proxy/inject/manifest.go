package inject

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"time"

	"webmcpd/proxy/api/memory"
	"webmcpd/proxy/forward/buffers"
	"webmcpd/proxy/inject/manifests"
	"webmcpd/proxy/inject/splice"
	"webmcpd/shim"
	"webmcpd/synth/page"
)

// MaxPage is the largest page whose forms go into a manifest. A larger one is
// served whole, with the primitives, and its forms are found on an agent's first call.
const MaxPage = 4 << 20

// largePage is the size from which synthesis may take long enough to notice.
const largePage = 256 << 10

// maxWait is how long the end of a page waits for a turn at parsing.
const maxWait = 2 * time.Second

var errTooLarge = fmt.Errorf("the page is too large: the limit is %d MiB", MaxPage>>20)

// pageCopy keeps what is written to it, for as long as there is room.
type pageCopy struct {
	bytes []byte
	job   memory.Job
	// givenUp says why there is no copy.
	givenUp error
}

func (c *pageCopy) Write(p []byte) (int, error) {
	switch {
	case c.givenUp != nil:
	case len(c.bytes)+len(p) > MaxPage:
		c.release()
		c.givenUp = errTooLarge
	case !c.job.TryKeep(len(p)):
		c.release()
		c.givenUp = memory.ErrBusy
	default:
		c.bytes = append(buffers.Grow(c.bytes, len(p)), p...)
	}
	return len(p), nil //nolint:nilerr // the page goes on without its copy
}

func (c *pageCopy) release() {
	buffers.Release(c.bytes)
	c.bytes = nil
	c.job.Release()
}

// copyWithManifest splices a page, and appends its manifest if it can have one.
func (in *Injector) copyWithManifest(dst io.Writer, src io.Reader, doc *document) error {
	// The engine reads the page as the browser will, so that its forms point at the public origin.
	kept := &pageCopy{bytes: buffers.Grow(nil, len(doc.body.Bytes())+len(doc.Boot))}
	defer kept.release()
	if err := splice.Copy(io.MultiWriter(dst, kept), src, doc.Options); err != nil {
		return err
	}
	if len(kept.bytes) > largePage {
		if err := doc.res.Flush(); err != nil {
			return err
		}
	}
	manifest, err := in.manifest(kept, doc)
	kept.release() // before the wait for the visitor
	if err != nil {
		doc.res.Request.Log(slog.LevelWarn, "manifest left out", "error", err)
	}
	if manifest == nil {
		return nil
	}
	_, err = dst.Write(splice.ManifestTag(manifest))
	return err
}

// manifest takes the page's manifest from the cache, or else waits for a turn and makes it.
func (in *Injector) manifest(kept *pageCopy, doc *document) (manifest []byte, err error) {
	if kept.givenUp != nil {
		return nil, kept.givenUp
	}
	// A fault in the engine must not break the page.
	defer func() {
		if fault := recover(); fault != nil {
			manifest, err = nil, fmt.Errorf("panic: %v", fault)
		}
	}()
	request := doc.res.Request
	reserve := func(cost int) error {
		ctx, cancel := context.WithTimeout(request.Context(), maxWait)
		defer cancel()
		return kept.job.Reserve(ctx, cost)
	}
	// Even the outline of a large page takes much memory.
	if len(kept.bytes) > largePage {
		if err := reserve(manifests.Cost(kept.bytes)); err != nil {
			return nil, err
		}
	}
	whole := manifests.Page{Body: kept.bytes, ContentType: doc.text.contentType(doc.res.ContentType()), Address: request.Address()}
	if in.options.StylesVersion != nil {
		whole.Version = in.options.StylesVersion()
	}
	return in.manifests.Manifest(whole, func(body []byte, contentType string, address *url.URL) ([]byte, error) {
		if err := reserve(page.Cost(body)); err != nil {
			return nil, err
		}
		parsed, err := in.options.Parse(body, contentType, address)
		if err != nil {
			return nil, err
		}
		return shim.JSON(in.options.Engine.Manifest(parsed))
	})
}
