// Package inject adds tools to a page on its way to a visitor.
//
// Plan is the whole pipeline: it reads the start of a response, decides whether that is a page
// which can take our script, and returns the copy that splices in the boot script and the manifest.
package inject

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"

	"webmcpd/policy"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/forward/csp"
	"webmcpd/proxy/inject/manifests"
	"webmcpd/proxy/inject/splice"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

// Options configure an Injector.
type Options struct {
	Policy *policy.Policy
	Engine *synth.Engine
	// Parse reads a page, for its manifest. It gives the same answer for as long as StylesVersion, which may be nil, does.
	Parse         func(body []byte, contentType string, address *url.URL) (*page.Page, error)
	StylesVersion func() uint64
	// Styles loads a page's stylesheets for Markdown.
	Styles func(ctx context.Context, address *url.URL, request http.Header) page.StyleLoader
	// BootPath is the src of the boot script. It and all that it loads or calls are under Folder.
	BootPath, Folder string
	// OriginTrials are tokens sent with every page that gets tools.
	OriginTrials []string
}

// Injector serves one site under one policy.
type Injector struct {
	options   Options
	manifests *manifests.Cache
}

// New returns an Injector that has seen no page.
func New(options Options) *Injector {
	return &Injector{options: options, manifests: manifests.New(options.Policy)}
}

// A Plan says what becomes of a response that may be a page.
type Plan struct {
	// Change is for the response's Send. It is nil if the body passes untouched.
	Change forward.Transform
	// Injected is set if the page gets tools. Otherwise Skipped may say why not.
	Injected bool
	Skipped  Skip
}

// Plan decides what becomes of a response of the kind forward.Page, and makes its headers fit.
func (in *Injector) Plan(res *forward.Response) Plan {
	labelled := res.ContentType() != ""
	if reason := res.Untouchable(); reason != "" {
		return Plan{Skipped: skip(res, Skip(reason))}
	}
	if labelled && wantsMarkdown(res.Request) {
		return Plan{Change: in.markdown(res)}
	}
	if res.Request.Method == http.MethodHead {
		// Only the body could tell whether a GET would be changed.
		res.Header.Del("Content-Length")
		if labelled {
			res.DescribeChanged()
		}
		return Plan{}
	}

	doc := readStart(res)
	if reason := doc.unfit(); reason != "" {
		return Plan{Skipped: skip(res, reason), Change: doc.mapOnly()}
	}
	if reason := doc.admit(in.options.Folder); reason != "" {
		return Plan{Skipped: skip(res, reason), Change: doc.mapOnly()}
	}

	in.setHeaders(doc)
	res.Compress = true
	return Plan{Injected: true, Change: doc.text.wrap(func(dst io.Writer, src io.Reader) error { return in.copyWithTools(dst, src, doc) })}
}

// copyWithTools splices a page, and appends its manifest if it can have one.
func (in *Injector) copyWithTools(dst io.Writer, src io.Reader, doc *document) error {
	kept := new(keptPage)
	defer kept.release()
	src = kept.keep(src)
	// What has yet to come may hold anything.
	doc.Boot = in.bootTag(doc, !kept.isWhole || kept.NeedsWatching())
	err := splice.Copy(dst, src, doc.Options)
	if err != nil || doc.XML { // nothing may follow an XML document's root
		return err
	}
	if len(kept.Body) > largePage {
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

func (in *Injector) setHeaders(doc *document) {
	res := doc.res
	csp.ChangeHeaders(res.Header, doc.admission.Amend)
	if doc.admission.OwnNonce {
		// Whoever could read the nonce from a shared cache could get a script past the policy.
		res.KeepPrivate()
	}
	for _, token := range in.options.OriginTrials {
		res.Header.Add("Origin-Trial", token)
	}
	if doc.Head.Likeness != splice.Document {
		// A script that asks for the same address must not get this from a cache.
		res.Vary("Accept")
		res.Vary("Sec-Fetch-Dest")
	}
}

func (in *Injector) bootTag(doc *document, watch bool) string {
	boot := splice.Boot{Src: in.options.BootPath, Nonce: doc.admission.Nonce, Watch: watch, XML: doc.XML}
	if doc.Head.BootNotBefore() > 0 && doc.Head.BaseBeforeCharset {
		boot.Src = doc.res.Request.Public.String() + boot.Src
	}
	boot.NoTools = csp.WithholdsTools(doc.res.Header, doc.res.Request.Public.String()) != ""
	return boot.Tag()
}
