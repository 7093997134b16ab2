package api

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/klauspost/compress/gzip"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/api/memory"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

// envelope is the body of a call.
type envelope struct {
	synth.Call
	Page page.Snapshot `json:"page"`
	// Keep asks for the page to be kept for later patches, in place of the one that Forget names.
	Keep   bool   `json:"keep"`
	Forget string `json:"forget"`
}

// readCall reads and decodes a call, and reserves the memory that answering it takes.
func readCall(w http.ResponseWriter, r *http.Request, job *memory.Job, owner pageOwner) (*envelope, error) {
	body, err := readBody(w, r, job)
	if err != nil {
		return nil, err
	}
	if isTooCostlyToDecode(body) {
		return nil, page.ErrTooCostly
	}
	if err := job.Reserve(r.Context(), page.DataCost(body)); err != nil {
		return nil, err
	}
	var call envelope
	if err := json.Unmarshal(body, &call); err != nil {
		return nil, err
	}
	if err := call.completePage(owner); err != nil {
		return nil, err
	}
	least := call.Page.Cost()
	most := least
	for _, fetched := range call.Outcome.Fetched {
		least += page.DataCost(fetched.Body)
		most += page.Cost(fetched.Body)
	}
	if least > page.MaxCost {
		return nil, page.ErrTooCostly
	}
	return &call, job.Reserve(r.Context(), most)
}

// completePage applies a patch to the kept page that it names.
func (call *envelope) completePage(owner pageOwner) error {
	if call.Page.Base == "" {
		return nil
	}
	kept := keptPages.get(owner, call.Page.Base)
	if kept == nil {
		return errNotKept
	}
	whole, err := call.Page.Patched(kept.snapshot)
	if err != nil {
		return err
	}
	call.Page = *whole
	return nil
}

// keepPage returns the name of the page if it was to be kept and has been, or else "".
func (call *envelope) keepPage(owner pageOwner) string {
	keptPages.forget(owner, call.Forget)
	if !call.Keep {
		return ""
	}
	return keptPages.keep(owner, new(call.Page), call.Page.HeldSize())
}

func readBody(w http.ResponseWriter, r *http.Request, job *memory.Job) ([]byte, error) {
	r.Body = io.NopCloser(job.Reader(r.Context(), r.Body))
	body, err := inbound.ReadBody(w, r, maxCallSize)
	if err != nil || r.Header.Get("Content-Encoding") != "gzip" {
		return body, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(job.Reader(r.Context(), http.MaxBytesReader(w, unpacked, maxCallSize)))
}

// isTooCostlyToDecode leaves the snapshot's tree out of the estimate, since its numbers take little.
func isTooCostlyToDecode(body []byte) bool {
	cost := page.DataCost(body)
	if cost <= page.MaxCost {
		return false
	}
	var call struct {
		Page struct{ Tree json.RawMessage }
	}
	_ = json.Unmarshal(body, &call) // a malformed call has no tree to leave out
	return cost-page.DataCost(call.Page.Tree) > page.MaxCost
}
