package inject

import (
	"errors"
	"io"
	"slices"
	"strings"

	"webmcpd/proxy/forward"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/csp"
	"webmcpd/proxy/inject/splice"
)

// maxHead is the most that is read of a page before any is sent, to find its charset and policies.
const maxHead = 256 << 10

// document is a body that may be HTML, with what has been learnt of it.
type document struct {
	splice.Options
	res       *forward.Response
	body      *forward.Body
	text      pageText
	admission csp.Admission
}

// readStart reads enough of a response to tell what it is.
func readStart(res *forward.Response) *document {
	doc := &document{res: res, body: res.Peek()}
	doc.XML = addrmap.MediaType(res.ContentType()) == forward.XHTML
	doc.Addresses = res.Request.Outward()
	doc.OnHandover = res.Request.WarnOfHandover
	doc.Pinned.Add(slices.Concat(res.Header[csp.Header], res.Header[csp.ReportOnlyHeader])...)
	doc.MetaPolicy = func(policy string) string { return doc.admission.Amend(csp.Map(policy, res.Request.Mapping)) }
	doc.readHead()
	return doc
}

// readHead waits for as long as it takes to tell a document from anything else,
// but for the rest of the head only while it keeps coming.
func (doc *document) readHead() {
	contentType := doc.res.ContentType()
	declaresCharset := strings.Contains(strings.ToLower(contentType), "charset=")
	doc.body.Gather()
	for keepsComing := true; ; {
		start := doc.body.Bytes()
		doc.text = textOf(contentType, start)
		if doc.text.isBinary(start) {
			doc.Head = splice.Head{Complete: true}
			return
		}
		doc.Head = splice.Inspect(doc.text.readable(start[:min(len(start), maxHead)]), doc.body.Ended(), declaresCharset)
		hasContent := doc.Head.Likeness != splice.Data || doc.Head.Text
		switch {
		case doc.Head.Complete, len(start) >= maxHead, !keepsComing && hasContent:
			return
		case keepsComing:
			// Doubling keeps the work of inspecting again and again linear.
			keepsComing = doc.body.ReadAhead(2 * len(start))
		default:
			// Only spaces, comments or half a tag have come, which nobody is waiting to see.
			doc.body.Await(len(start) + 1)
		}
	}
}

// unfit says why this is no page for our script, or returns "".
func (doc *document) unfit() Skip {
	isDocument := doc.Head.Likeness == splice.Document
	brokeOff := doc.body.Ended() && !doc.body.Whole()
	mustBeDocument := doc.XML || doc.res.ContentType() == ""
	switch {
	case !isDocument && brokeOff:
		return SkipUnreadable
	case !isDocument && (mustBeDocument || !doc.isCarelessPage()):
		return SkipNotDocument
	case doc.Head.AMP:
		return SkipAMP
	}
	return ""
}

// isCarelessPage weighs a body's start against its request: the less it looks like a document, the surer the navigation must be.
func (doc *document) isCarelessPage() bool {
	caller := doc.res.Request.Caller()
	switch doc.Head.Likeness {
	case splice.Headless:
		return caller >= forward.PossiblePage
	case splice.Markup:
		return caller == forward.Navigation
	}
	return false
}

var policySkips = map[error]Skip{csp.ErrNoScripts: SkipNoScripts, csp.ErrSandboxed: SkipSandbox, csp.ErrUnnameable: SkipHostName}

// admit finds how the page's policies can let in the scripts under folder, or says why they cannot.
func (doc *document) admit(folder string) Skip {
	header, request := doc.res.Header, doc.res.Request
	if strings.Contains(header.Get("Integrity-Policy"), "script") {
		// An import() cannot carry the hash that it demands.
		return SkipIntegrity
	}
	policies := slices.Clone(header[csp.Header])
	for _, policy := range doc.Head.Policies {
		policies = append(policies, csp.InMeta(csp.Map(policy, request.Mapping)))
	}
	// A policy on trial should not report us, but it never keeps us out.
	admission, err := csp.Admit(slices.Concat(policies, header[csp.ReportOnlyHeader]), request.Public, folder)
	if err != nil && header[csp.ReportOnlyHeader] != nil {
		admission, err = csp.Admit(policies, request.Public, folder)
	}
	for cause, reason := range policySkips {
		if errors.Is(err, cause) {
			return reason
		}
	}
	doc.admission = admission
	return ""
}

// mapOnly keeps the links of a body without tools on the proxy. It returns nil if there are none to map.
func (doc *document) mapOnly() forward.Transform {
	if doc.res.ContentType() == "" || doc.text.isBinary(doc.body.Bytes()) || !doc.res.NeedsMapping() {
		return nil
	}
	hasNoMarkup := doc.Head.Likeness == splice.Data && doc.body.Ended()
	if hasNoMarkup || addrmap.LooksLikeData(doc.body.Bytes()) {
		return doc.text.wrap(doc.Addresses.Copy)
	}
	return doc.text.wrap(func(dst io.Writer, src io.Reader) error { return splice.Copy(dst, src, doc.Options) })
}
