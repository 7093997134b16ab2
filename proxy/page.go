package proxy

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"webmcpd/proxy/api"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/inject/csp"
	"webmcpd/proxy/inject/splice"
)

// maxHead is the most that is read of a page before any is sent, to find its charset and policies.
const maxHead = 256 << 10

// incoming is a body that may be HTML, with what has been learnt of it.
type incoming struct {
	splice.Options
	text pageText
}

// planPage decides what becomes of a body that may be HTML, and reports whether it gets tools.
func (x *exchange) planPage(res *http.Response) bool {
	labelled := contentType(res) != ""
	in := &incoming{Options: splice.Options{XML: addrmap.MediaType(contentType(res)) == xhtml, Addresses: x.outward()}}
	in.Pinned.Add(slices.Concat(res.Header[policyHeader], res.Header[reportOnlyHeader])...)
	x.inspect(in, contentType(res))
	head := in.Head
	for _, policy := range res.Header[policyHeader] {
		x.pins.Learn([]byte(policy))
	}
	var admission csp.Admission
	in.MetaPolicy = func(policy string) string { return admission.Amend(csp.Map(policy, x.mapping)) }

	var reason Skip
	switch {
	case x.source.err != nil && !x.source.whole() && head.Shape != splice.Document:
		reason = SkipUnreadable
	case !isPage(head.Shape, callerOf(x.request)), (in.XML || !labelled) && head.Shape != splice.Document:
		reason = SkipNotDocument
	case head.AMP:
		reason = SkipAMP
	default:
		admission, reason = x.admit(res.Header, head.Policies)
	}
	if reason == "" {
		x.inject(res, in, admission)
		return true
	}
	x.repeat = nil // its edits would add the boot script
	if !labelled {
		return false
	}
	x.skip(res, reason)
	if in.text.isBinary(x.source.ahead) || !x.needsMapping(false) {
		return false
	}
	transform := func(dst io.Writer, src io.Reader) error { return splice.Copy(dst, src, in.Options) }
	if head.Shape == splice.Data && x.source.err != nil || addrmap.LooksLikeJSON(x.source.ahead) {
		transform = in.Addresses.Copy
	}
	x.change(res, false, in.text.wrap(transform))
	return false
}

// inspect reads the start of a page. It waits for as long as it takes to tell a
// document from anything else, but for the rest of the head only while it keeps coming.
func (x *exchange) inspect(in *incoming, contentType string) {
	declared := strings.Contains(strings.ToLower(contentType), "charset=")
	x.source.readAhead(1, true)
	x.source.gather()
	for prompt := true; ; {
		ahead := x.source.ahead
		if in.text = textOf(contentType, ahead); in.text.isBinary(ahead) {
			in.Head = splice.Head{Complete: true}
			return
		}
		if x.source.gathered() && in.text.wide == nil && !in.XML && in.Pinned == (csp.Pinned{}) {
			if x.repeat = x.recall(contentType, declared); x.repeat != nil {
				in.Head = x.repeat.Head
				return
			}
		}
		in.Head = splice.Inspect(in.text.readable(ahead[:min(len(ahead), maxHead)]), x.source.err != nil, declared)
		switch {
		case in.Head.Complete, len(ahead) >= maxHead, !prompt && (in.Head.Shape != splice.Data || in.Head.Text):
			return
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

func (x *exchange) inject(res *http.Response, in *incoming, admission csp.Admission) {
	changePolicies(res.Header, admission.Amend)
	for _, token := range x.config.OriginTrials {
		res.Header.Add("Origin-Trial", token)
	}
	if in.Head.Shape != splice.Document {
		// A script that asks for the same address must not get this from a cache.
		addVary(res.Header, "Accept")
		addVary(res.Header, "Sec-Fetch-Dest")
	}
	boot := splice.Boot{Src: x.api.BootPath(), Nonce: admission.Nonce, XML: in.XML}
	if in.Head.BootNotBefore() > 0 && in.Head.BaseBeforeCharset {
		boot.Src = x.public.String() + boot.Src
	}
	manifestType := in.text.contentType(contentType(res))
	if x.repeat != nil {
		boot.Watch = x.repeat.NeedsWatching
		x.changeRepeat(res, boot, manifestType)
		return
	}
	// What has yet to come may hold anything.
	boot.Watch = !x.source.whole() || splice.NeedsWatching(in.text.readable(x.source.ahead))
	in.Boot = boot.Tag()
	x.change(res, true, in.text.wrap(func(dst io.Writer, src io.Reader) error {
		if in.XML {
			// Nothing may follow an XML document's root.
			return splice.Copy(dst, src, in.Options)
		}
		return x.copyWithManifest(dst, src, in.Options, manifestType)
	}))
}
