package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/api/memory"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/synth"
	"webmcpd/synth/result"
)

// maxHops bounds the redirects that name the site by its public address.
const maxHops = 5

// reader is the backend of a client without a tab. It reads what anybody may, as nobody.
type reader struct {
	*Handler
	public  web.Origin
	own     web.Origin
	visitor netip.Addr
}

func (h *Handler) newReader(public web.Origin, visitor netip.Addr) *reader {
	return &reader{Handler: h, public: public, own: web.OriginOf(h.site.Upstream), visitor: visitor}
}

func (r *reader) howToConnect() string {
	byHand := "ask the person to open " + r.public.String() + ConnectPath + " in a browser and connect."
	if r.hub.personal {
		return "To log in or act, " + byHand
	}
	return "To log in or act, call " + connectTool.Name + ", or " + byHand
}

func (r *reader) instructions() string {
	return "Without a connected tab, these tools read the site's public pages by path, not logged in. " + r.howToConnect()
}

func (r *reader) tools(context.Context) ([]*sdk.Tool, error) {
	tools := definitions(r.engine.BrowserlessTools()...)
	// Not every client shows its model the instructions.
	tools[0].Description += " " + r.howToConnect()
	if !r.hub.personal {
		tools = append(tools, definitions(connectTool)...)
	}
	return tools, nil
}

func (r *reader) call(ctx context.Context, tool string, raw json.RawMessage, _ progressFunc) (res json.RawMessage) {
	var args map[string]any
	if json.Unmarshal(raw, &args) != nil {
		return failed(result.Invalid, "The arguments hold a number that is out of range.")
	}
	if !r.hub.limits.reads.Allow(r.visitor) {
		inbound.NoteRefusal("Too many pages were read without a browser from one address.")
		return failed(result.Unavailable, "Too many reads. Wait a second.")
	}
	ctx, cancel := context.WithTimeout(ctx, fetch.DefaultTimeout)
	defer cancel()
	var job memory.Job
	defer job.Release()
	defer func() {
		// The SDK would let this end the process. The panic's own value could hold page text.
		if fault := recover(); fault != nil {
			r.site.Logger.Error("a read failed", "type", fmt.Sprintf("%T", fault), "stack", string(debug.Stack()))
			res = failed(result.Unavailable, "The engine failed on this page.")
		}
	}()
	client := r.newClient(&job)
	defer client.Close()
	answer, record := r.engine.CallBrowserless(tool, args, synth.Browserless{
		Home:   &url.URL{Scheme: r.public.Scheme, Host: r.public.Authority(), Path: "/" + strings.TrimPrefix(r.site.Upstream.Path, "/")},
		Advice: r.howToConnect(),
		Get:    func(address *url.URL) (synth.Fetched, error) { return r.get(ctx, client, address) },
	})
	r.site.API.Record(record)
	return result.JSON(answer)
}

func (r *reader) newClient(job *memory.Job) *fetch.Client {
	header := http.Header{}
	if r.visitor.IsValid() {
		// A site may trust requests that seem to come from the proxy's own machine.
		header.Set("X-Forwarded-For", r.visitor.String())
	}
	if r.site.PreserveHost {
		header.Set("Host", r.public.Authority())
		header.Set("X-Forwarded-Proto", r.public.Scheme)
	}
	return fetch.New(r.site.Upstream, fetch.Options{Roots: r.site.UpstreamRoots, Header: header, Job: job, Vet: r.checkAddress})
}

// checkAddress is asked about every request, and so about every redirect.
func (r *reader) checkAddress(address *url.URL) error {
	rules := r.site.Policy
	isOpen := r.hub.personal && len(rules.Public) == 0 && !rules.Excludes(address.Path)
	if !isOpen && !rules.IsPublic(address) {
		return result.Fail(result.Refused, "That address, or one that it leads to, is not among the site's public pages. %s", r.howToConnect())
	}
	if reason := r.engine.ReasonNotToGet(at(r.public, address)); reason != "" {
		return result.Fail(result.Refused, "That address, or one that it leads to, needs a person. %s %s", reason, r.howToConnect())
	}
	return nil
}

// get fetches one of the site's addresses, and gives the answer as a visitor would see it.
func (r *reader) get(ctx context.Context, client *fetch.Client, address *url.URL) (synth.Fetched, error) {
	for range maxHops {
		if origin := web.OriginOf(address); origin != r.public && origin != r.own {
			break
		}
		res, err := client.Get(ctx, at(r.own, address))
		if redirect, ok := errors.AsType[*fetch.RedirectError](err); ok && errors.Is(err, fetch.ErrOtherOrigin) {
			address = redirect.To
			continue
		} else if err != nil {
			return synth.Fetched{}, r.explain(err)
		}
		if !r.site.PreserveHost && r.own != r.public {
			res.Body, _ = addrmap.New(r.own, r.public).Out.Append(nil, res.Body, 0, true)
		}
		found := at(r.public, res.URL)
		return synth.Fetched{
			URL: found.String(), Status: res.Status, ContentType: res.Header.Get("Content-Type"), Body: res.Body,
			Styles: r.site.Styles.ForRead(found),
		}, nil
	}
	failure := result.Fail(result.Refused, "That address leads out of the site. Give a path on it.")
	if r.hub.personal {
		// It may be the name, with www or https, that --upstream should have had.
		failure = failure.With("leads_to", web.OriginOf(address).String())
	}
	return synth.Fetched{}, failure
}

// explain words an error for an agent, without the upstream's address, which may be private.
func (r *reader) explain(err error) error {
	failure, isOurs := errors.AsType[*result.Failure](err)
	switch {
	case isOurs:
		return failure
	case errors.Is(err, memory.ErrBusy):
		return result.Fail(result.Unavailable, "The server is busy with other reads. Try again.")
	case errors.Is(err, fetch.ErrTooLarge):
		return result.Fail(result.Unavailable, "That page is larger than %d MB.", fetch.DefaultMaxBytes>>20)
	case errors.Is(err, fetch.ErrRedirectLoop):
		return result.Fail(result.Unavailable, "That page redirects without end.")
	}
	r.site.Logger.Warn("a public page could not be read", "error", err)
	return result.Fail(result.Unavailable, "The site did not answer. Try again.")
}

// at returns the address on another origin.
func at(origin web.Origin, address *url.URL) *url.URL {
	return &url.URL{Scheme: origin.Scheme, Host: origin.Authority(), Path: address.Path, RawPath: address.RawPath, RawQuery: address.RawQuery}
}
