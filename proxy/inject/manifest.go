package inject

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"time"

	"webmcpd/proxy/api/memory"
	"webmcpd/proxy/forward/buffers"
	"webmcpd/proxy/inject/manifests"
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

// keptPage is a page as the site sent it, for as long as there is room.
type keptPage struct {
	manifests.Page
	// isWhole is set if all of it had come at the start. Body is then the response's own memory.
	isWhole bool
	job     memory.Job
	// givenUp says why there is no Body.
	givenUp error
}

// keep returns the reader to use in place of src. forward.Body.Decoded gives a page that is whole as a bytes.Buffer.
func (k *keptPage) keep(src io.Reader) io.Reader {
	whole, isWhole := src.(*bytes.Buffer)
	if !isWhole {
		return io.TeeReader(src, k)
	}
	k.Body, k.isWhole = whole.Bytes(), true
	return src
}

func (k *keptPage) Write(p []byte) (int, error) {
	switch {
	case k.givenUp != nil:
	case len(k.Body)+len(p) > MaxPage:
		k.release()
		k.givenUp = errTooLarge
	case !k.job.TryKeep(len(p)):
		k.release()
		k.givenUp = memory.ErrBusy
	default:
		k.Body = append(buffers.Grow(k.Body, len(p)), p...)
	}
	return len(p), nil //nolint:nilerr // the page goes on without its copy
}

func (k *keptPage) release() {
	if !k.isWhole {
		buffers.Release(k.Body)
	}
	k.Body = nil
	k.job.Release()
}

// manifest takes the page's manifest from the cache, or else waits for a turn and makes it.
func (in *Injector) manifest(kept *keptPage, doc *document) (manifest []byte, err error) {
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
	if len(kept.Body) > largePage {
		if err := reserve(manifests.Cost(kept.Body)); err != nil {
			return nil, err
		}
	}
	kept.ContentType, kept.Address = doc.text.contentType(doc.res.ContentType()), request.Address()
	if in.options.StylesVersion != nil {
		kept.Version = in.options.StylesVersion()
	}
	return in.manifests.Manifest(&kept.Page, func(body []byte, contentType string, address *url.URL) ([]byte, error) {
		if err := reserve(page.Cost(body)); err != nil {
			return nil, err
		}
		// The engine reads the page as the browser will, so that its forms point at the public origin.
		parsed, err := in.options.Parse(doc.Addresses.Bytes(body), contentType, address)
		if err != nil {
			return nil, err
		}
		return shim.JSON(in.options.Engine.Manifest(parsed))
	})
}
