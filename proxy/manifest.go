package proxy

import (
	"fmt"
	"io"
	"log/slog"

	"webmcpd/proxy/inject/splice"
)

// MaxPage is the largest page whose forms go into a manifest. A larger one is
// served whole, with the primitives, and its forms are found on an agent's first call.
const MaxPage = 4 << 20

// copyWithManifest splices a page, and appends its manifest if it can have one.
func (x *exchange) copyWithManifest(dst io.Writer, src io.Reader, options splice.Options, contentType string) error {
	// The engine reads the page as the browser will, so that its forms point at the public origin.
	kept, isKept := dst.(*buffer)
	both := dst
	if !isKept {
		kept = &buffer{bytes: grow(nil, len(x.source.ahead)+minRead), limit: MaxPage}
		defer func() { releaseBuffer(kept.bytes) }()
		both = io.MultiWriter(dst, kept)
	}
	if err := splice.Copy(both, src, options); err != nil {
		return err
	}
	if kept.overflowed {
		x.log(slog.LevelInfo, "manifest left out: the page is too large", "limit", MaxPage)
		return nil
	}
	if len(kept.bytes) > gatherSize {
		// Synthesis may take long enough to notice, and the page's end need not wait for it.
		if err := x.flush(); err != nil {
			return err
		}
	}
	return x.appendManifest(dst, kept.bytes, contentType)
}

func (x *exchange) appendManifest(dst io.Writer, page []byte, contentType string) error {
	manifest, err := x.synthesize(page, contentType)
	if err != nil {
		x.log(slog.LevelWarn, "manifest left out: synthesis failed", "error", err)
		return nil
	}
	if manifest == nil {
		return nil
	}
	_, err = dst.Write(splice.ManifestTag(manifest))
	return err
}

// synthesize keeps a fault in the engine from breaking the page.
func (x *exchange) synthesize(page []byte, contentType string) (manifest []byte, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v", fault)
		}
	}()
	if manifest := x.repeatedManifest(page, contentType); manifest != nil {
		return manifest, nil
	}
	return x.shapes.Manifest(page, contentType, x.address())
}
