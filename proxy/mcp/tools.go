package mcp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy/mcp/relay"
	"webmcpd/synth"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// connectTool is how a client without a token asks for one: calling it is answered with OAuth's challenge.
var connectTool = synth.Tool{
	Name:        "connect_browser",
	Title:       "Connect the person's browser",
	Description: "Asks the person to connect their browser, so that you can use the site under their login: read any page, fill forms and act.",
	InputSchema: &jsonschema.Schema{Type: "object"},
	Annotations: synth.Annotations{ReadOnly: true},
}

var resultTool = synth.Tool{
	Name:        relay.ResultTool,
	Title:       "Wait for a call's result",
	Description: "Waits for the outcome of a call that returned `pending` or timed out. It never sends anything again.",
	InputSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{
		"call": {Type: "string", Description: "From the pending result. The default is the latest call that asked the person."},
	}},
	Annotations: synth.Annotations{ReadOnly: true},
}

// definitions puts tools in MCP's terms.
func definitions(tools ...synth.Tool) []*sdk.Tool {
	var listed []*sdk.Tool
	for _, tool := range tools {
		listed = append(listed, definition(tool, result.JSON(tool.InputSchema)))
	}
	return listed
}

func definition(tool synth.Tool, inputSchema json.RawMessage) *sdk.Tool {
	title := cmp.Or(tool.Title, titleOf(tool.Name))
	// These change only how the site looks to this person, and can be undone.
	isDisplay := tool.Module == "display"
	return &sdk.Tool{
		Name:        tool.Name,
		Title:       title,
		Description: tool.Description,
		InputSchema: schema.Portable(inputSchema),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:   tool.Annotations.ReadOnly,
			IdempotentHint: tool.Annotations.ReadOnly,
			// To MCP, a tool that is not destructive only adds. Filling a field replaces its value.
			DestructiveHint: new(!tool.Annotations.ReadOnly && !isDisplay),
			OpenWorldHint:   new(!isDisplay),
		},
	}
}

func titleOf(name string) string {
	words := strings.NewReplacer("_", " ", "-", " ").Replace(name)
	_, first := utf8.DecodeRuneInString(words)
	return strings.ToUpper(words[:first]) + words[first:]
}

// tabDefinitions puts the tools that a tab has reported in MCP's terms. It returns nil if it has reported none.
func (h *Handler) tabDefinitions(reported json.RawMessage) []*sdk.Tool {
	var tools []struct {
		synth.Tool
		OwnTitle string          `json:"title"`
		Schema   json.RawMessage `json:"inputSchema"`
	}
	_ = json.Unmarshal(reported, &tools) // a page's script may register anything: what does not fit is left out
	builtins := h.engine.Builtins()
	var listed []*sdk.Tool
	for _, tool := range tools {
		tool.Title = tool.OwnTitle
		if i := slices.IndexFunc(builtins, func(builtin synth.Tool) bool { return builtin.Name == tool.Name }); i >= 0 {
			tool.Title, tool.Module = builtins[i].Title, builtins[i].Module
		}
		if tool.Name != resultTool.Name && tool.Name != connectTool.Name {
			listed = append(listed, definition(tool.Tool, tool.Schema))
		}
	}
	return listed
}
