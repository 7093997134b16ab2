package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/policy/web"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/synth/result"
)

// A backend is what one client's tools come from.
type backend interface {
	tools(ctx context.Context) ([]*sdk.Tool, error)
	// call returns a result as JSON, or nil if ctx ends first.
	call(ctx context.Context, tool string, args json.RawMessage, progress progressFunc) json.RawMessage
}

type progressFunc = func(relay.Stage, time.Duration)

// server is the SDK's server before a backend. Tools come and go with pages, so the
// SDK's registry holds only one, through which every call goes.
type server struct {
	*sdk.Server
	backend backend
}

const anyTool = "any"

type toolKey struct{}

func (h *Handler) newServer(public web.Origin, tools backend, instructions string) *server {
	about := &sdk.Implementation{Name: "webmcpd", Title: h.title(public), Version: cmp.Or(h.site.Version, "(devel)")}
	s := &server{backend: tools, Server: sdk.NewServer(about, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{ListChanged: true}},
	})}
	s.announceTools()
	s.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if call, ok := request.(*sdk.CallToolRequest); ok {
				ctx = context.WithValue(ctx, toolKey{}, call.Params.Name)
				call.Params.Name = anyTool
			}
			res, err := next(ctx, method, request)
			if list, ok := res.(*sdk.ListToolsResult); ok && err == nil {
				list.CacheScope = "private"
				list.Tools, err = s.list(ctx)
			}
			return res, err
		}
	})
	return s
}

// announceTools has the SDK tell its clients that the list has changed.
func (s *server) announceTools() {
	s.AddTool(&sdk.Tool{Name: anyTool, InputSchema: map[string]any{"type": "object"}}, s.call)
}

func (s *server) list(ctx context.Context) ([]*sdk.Tool, error) {
	tools, err := s.backend.tools(ctx)
	if err != nil && !errors.Is(err, relay.ErrNotPaired) {
		err = errors.New(relay.ErrNoStore.Message) // the cause may name a private address
	}
	return append([]*sdk.Tool{}, tools...), err
}

func (s *server) call(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	tool, args := ctx.Value(toolKey{}).(string), request.Params.Arguments
	if len(args) == 0 || string(args) == "null" {
		args = json.RawMessage("{}")
	}
	if !bytes.HasPrefix(args, []byte("{")) {
		return toolResult(failed(result.Invalid, "The arguments must be a JSON object.")), nil
	}
	res := s.backend.call(ctx, tool, args, func(stage relay.Stage, age time.Duration) {
		if token := request.Params.GetProgressToken(); token != nil {
			_ = request.Session.NotifyProgress(ctx, progressOf(token, stage, age)) // the result matters more
		}
	})
	if res == nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the call was cancelled"}
	}
	return toolResult(res), nil
}

func failed(status result.Status, message string) json.RawMessage {
	return result.JSON(result.Fail(status, "%s", message).Result())
}

func toolResult(res json.RawMessage) *sdk.CallToolResult {
	var head struct {
		IsError bool `json:"isError"`
	}
	_ = json.Unmarshal(res, &head) // a result of another shape is no failure
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(res)}}, IsError: head.IsError}
}

// progressOf counts seconds, since progress must always grow.
func progressOf(token any, stage relay.Stage, age time.Duration) *sdk.ProgressNotificationParams {
	message := "Waiting for the tab."
	switch stage {
	case relay.Waiting:
		message = "Waiting for the person to approve or decline in the browser."
	case relay.Leaving:
		message = "Waiting for the next page."
	}
	return &sdk.ProgressNotificationParams{ProgressToken: token, Progress: age.Seconds(), Message: message}
}
