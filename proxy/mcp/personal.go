package mcp

import (
	"context"
	"encoding/json"
	"net/netip"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/policy/web"
	"webmcpd/synth"
)

// personal is the backend of the client that started this process: a tab while there is one, and else the public pages.
type personal struct {
	tab    *paired
	reader *reader
}

func (p personal) tools(ctx context.Context) ([]*sdk.Tool, error) {
	if listing, err := p.tab.pairing.Listing(ctx); err == nil && listing.Attached {
		return p.tab.tools(ctx)
	}
	tools, err := p.reader.tools(ctx)
	// Some clients list only once, before a tab can have been connected.
	return append(tools, definitions(append(p.tab.engine.TabTools(), resultTool)...)...), err
}

func (p personal) call(ctx context.Context, tool string, args json.RawMessage, progress progressFunc) json.RawMessage {
	var where struct{ Path string }
	_ = json.Unmarshal(args, &where) // the tool says what is wrong with them
	// A call that was meant for a tab must never be answered from some other page.
	isForTab := where.Path == "" && tool != synth.SearchSite
	if listing, err := p.tab.pairing.Listing(ctx); err == nil && (listing.Attached || isForTab) {
		return p.tab.call(ctx, tool, args, progress)
	}
	return p.reader.call(ctx, tool, args, progress)
}

// ServeClient serves the one client of a Personal hub until it goes or ctx ends. The site must have a PublicURL.
func (h *Handler) ServeClient(ctx context.Context, transport sdk.Transport) error {
	public := web.OriginOf(h.site.PublicURL)
	pairing := h.hub.relay.Local(h.scope(public))
	pairing.ResumeURL = public.String() + ResumePath
	tools := personal{&paired{Handler: h, pairing: pairing}, h.newReader(public, netip.Addr{})}
	server := h.newServer(public, tools, tools.reader.instructions()+" Once they have: "+pairedInstructions)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	known, _ := tools.tab.pairing.Listing(ctx)
	go watchTools(ctx, tools.tab.pairing, known, server.announceTools, false)
	return server.Run(ctx, transport)
}
