package proxy

import (
	"fmt"
	"io"
	"log/slog"

	"webmcpd/proxy/splice"
)

// MaxPage is the largest page whose forms go into a manifest. A larger one is
// served whole, with the primitives, and its forms are found on an agent's first call.
const MaxPage = 4 << 20

// copyWithManifest splices a page, and appends its manifest if it can have one.
func (x *exchange) copyWithManifest(dst io.Writer, src io.Reader, options splice.Options, contentType string) error {
	// The engine reads the page as the browser will, so that its forms point at the public origin.
	kept := &keptPage{bytes: grow(nil, len(x.source.ahead)+minRead)}
	defer func() { releaseBuffer(kept.bytes) }()
	if err := splice.Copy(io.MultiWriter(dst, kept), src, options); err != nil {
		return err
	}
	if kept.tooLarge {
		x.log(slog.LevelInfo, "manifest left out: the page is too large", "limit", MaxPage)
		return nil
	}
	if len(kept.bytes) > gatherSize {
		// Synthesis may take long enough to notice, and the page's end need not wait for it.
		if err := x.flush(); err != nil {
			return err
		}
	}
	manifest, err := x.synthesize(kept.bytes, contentType)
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
	return x.manifest(page, contentType, x.address())
}

// keptPage holds what is written to it, up to MaxPage.
type keptPage struct {
	bytes    []byte
	tooLarge bool
}

func (k *keptPage) Write(p []byte) (int, error) {
	if k.tooLarge = k.tooLarge || len(k.bytes)+len(p) > MaxPage; k.tooLarge {
		k.bytes = nil
	} else {
		k.bytes = append(grow(k.bytes, len(p)), p...)
	}
	return len(p), nil
}
