package proxy

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"webmcpd/proxy/addrmap"
	"webmcpd/proxy/api"
	"webmcpd/proxy/csp"
	"webmcpd/proxy/splice"
)

const (
	// maxHead is the most that is read of a page before any is sent, to find its charset and policies.
	maxHead = 256 << 10
	// charsetMargin is more than the boot tag's length: a declaration that ends later than this must stay ahead of it.
	charsetMargin = 1024 - 256
)

// planPage decides what becomes of a body that may be HTML, and reports whether it gets tools.
func (x *exchange) planPage(res *http.Response) bool {
	labelled := contentType(res) != ""
	head, text := x.inspect(res)
	options := splice.Options{Head: head, XML: addrmap.MediaType(contentType(res)) == xhtml, Addresses: x.outward()}
	options.Pinned.Add(slices.Concat(res.Header[policyHeader], res.Header[reportOnlyHeader])...)
	for _, policy := range res.Header[policyHeader] {
		x.pins.Learn([]byte(policy))
	}
	var admission csp.Admission
	options.MetaPolicy = func(policy string) string { return admission.Amend(csp.Map(policy, x.mapping)) }

	var reason Skip
	switch {
	case x.source.err != nil && !x.source.whole() && head.Shape != splice.Document:
		reason = SkipUnreadable
	case !isPage(head.Shape, callerOf(x.request)), (options.XML || !labelled) && head.Shape != splice.Document:
		reason = SkipNotDocument
	case head.AMP:
		reason = SkipAMP
	default:
		admission, reason = x.admit(res.Header, head.Policies)
	}
	if reason == "" {
		x.inject(res, text, options, admission)
		return true
	}
	if !labelled {
		return false
	}
	x.skip(res, reason)
	if text.isBinary(x.source.ahead) || !x.needsMapping(false) {
		return false
	}
	transform := func(dst io.Writer, src io.Reader) error { return splice.Copy(dst, src, options) }
	if head.Shape == splice.Data && x.source.err != nil || addrmap.LooksLikeJSON(x.source.ahead) {
		transform = options.Addresses.Copy
	}
	x.change(res, false, text.wrap(transform))
	return false
}

// inspect reads the start of a page. It waits for as long as it takes to tell a
// document from anything else, but for the rest of the head only while it keeps coming.
func (x *exchange) inspect(res *http.Response) (splice.Head, pageText) {
	declared := strings.Contains(strings.ToLower(contentType(res)), "charset=")
	x.source.readAhead(1, true)
	x.source.gather()
	for prompt := true; ; {
		ahead := x.source.ahead
		text := textOf(contentType(res), ahead)
		start := text.readable(ahead[:min(len(ahead), maxHead)])
		head := splice.Inspect(start, x.source.err != nil, declared)
		switch {
		case text.isBinary(ahead):
			return splice.Head{Complete: true}, text
		case head.Complete, len(ahead) >= maxHead, !prompt && (head.Shape != splice.Data || head.Text):
			return head, text
		case prompt:
			// Doubling keeps the work of inspecting again and again linear.
			prompt = x.source.readAhead(2*len(ahead), false)
		default:
			// Only spaces, comments or half a tag have come, which nobody is waiting to see.
			x.source.readAhead(len(ahead)+1, true)
		}
	}
}

var policySkips = map[error]Skip{csp.ErrNoScripts: SkipNoScripts, csp.ErrSandboxed: SkipSandbox, csp.ErrUnnameable: SkipHostName}

func (x *exchange) admit(header http.Header, metaPolicies []string) (csp.Admission, Skip) {
	if strings.Contains(header.Get("Integrity-Policy"), "script") {
		// An import() cannot carry the hash that it demands.
		return csp.Admission{}, SkipIntegrity
	}
	policies := slices.Clone(header[policyHeader])
	for _, policy := range metaPolicies {
		policies = append(policies, csp.InMeta(csp.Map(policy, x.mapping)))
	}
	// A policy on trial should not report us, but it never keeps us out.
	admission, err := csp.Admit(slices.Concat(policies, header[reportOnlyHeader]), x.public, api.Prefix)
	if err != nil && header[reportOnlyHeader] != nil {
		admission, err = csp.Admit(policies, x.public, api.Prefix)
	}
	for cause, reason := range policySkips {
		if errors.Is(err, cause) {
			return csp.Admission{}, reason
		}
	}
	return admission, ""
}

func (x *exchange) inject(res *http.Response, text pageText, options splice.Options, admission csp.Admission) {
	changePolicies(res.Header, admission.Amend)
	for _, token := range x.config.OriginTrials {
		res.Header.Add("Origin-Trial", token)
	}
	if options.Head.Shape != splice.Document {
		// A script that asks for the same address must not get this from a cache.
		addVary(res.Header, "Accept")
		addVary(res.Header, "Sec-Fetch-Dest")
	}
	src := x.api.BootPath()
	if options.Head.CharsetEnd > charsetMargin {
		options.BootNotBefore = options.Head.CharsetEnd
		if options.Head.BaseBeforeCharset {
			src = x.public.String() + src
		}
	}
	// Of a page that is slow in coming, too little is known.
	watch := !x.source.whole() && len(x.source.ahead) < gatherSize || splice.NeedsWatching(text.readable(x.source.ahead))
	options.Boot = splice.Boot{Src: src, Nonce: admission.Nonce, Watch: watch, XML: options.XML}.Tag()
	manifestType := text.contentType(contentType(res))
	x.change(res, true, text.wrap(func(dst io.Writer, src io.Reader) error {
		if options.XML {
			// Nothing may follow an XML document's root.
			return splice.Copy(dst, src, options)
		}
		return x.copyWithManifest(dst, src, options, manifestType)
	}))
}
