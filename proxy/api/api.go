// Package api serves webmcpd's own endpoints: the page scripts and the calls
// that they make to the engine.
package api

import (
	"cmp"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/netip"
	"slices"

	"github.com/klauspost/compress/gzhttp"

	"webmcpd/policy"
	"webmcpd/shim"
	"webmcpd/synth"
	"webmcpd/synth/result"
)

// Prefix starts every path that is ours rather than the site's.
const Prefix = "/_webmcpd/"

// Options configure an API.
type Options struct {
	// Policy is the site's policy. It must be set.
	Policy *policy.Policy
	// Build tells this engine from any other, and is part of the scripts' version.
	Build string
	// Console shows every visitor the inspector, with a console for calling tools.
	Console bool
	// Simulate makes approved actions return "simulated" without running.
	Simulate bool
	// HasOriginTrial is set if pages are sent with an origin-trial token.
	HasOriginTrial bool
	// Resume maps a web storage key to a module. A visitor whose browser holds the
	// key loads that module on every page, and its resume function is called.
	Resume map[string]string
	// Audit receives one JSON line for each call, in one Write. When nil, none is kept.
	Audit io.Writer
	// Observe, if set, is told of each finished call.
	Observe func(synth.Record)
	// Logger receives failures. When nil, slog's default does.
	Logger *slog.Logger
	// ClientAddr tells visitors apart for rate limits. When nil, the peer's address does.
	ClientAddr func(*http.Request) netip.Addr
	// PublicOrigin returns the origin that a request was made to. When nil, its Host stands for that.
	PublicOrigin func(*http.Request) string
}

// API answers every path under Prefix. A new policy needs a new API.
type API struct {
	engine *synth.Engine
	assets *assets
	calls  *callHandler
	mux    *http.ServeMux
}

// bootConfig is built into the boot script.
type bootConfig struct {
	Tools     [][]any `json:"tools"`
	Inspector bool    `json:"inspector"`
	Console   bool    `json:"console,omitempty"`
	// Eager names the modules that every visitor loads.
	Eager []string `json:"eager,omitempty"`
	// Resume maps a storage key to the module that a visitor who has that key loads.
	Resume map[string]string `json:"resume,omitempty"`
	// Policy is here only to give the scripts a new version when it changes.
	Policy string `json:"policy"`
}

// compact writes the builtins without what they all have in common, which boot puts back.
func compact(tools []synth.Tool) [][]any {
	var rows [][]any
	for _, tool := range tools {
		effect := 1
		if tool.Annotations.ReadOnly {
			effect = 0
		} else if tool.Annotations.Consequential {
			effect = 2
		}
		properties := result.Object{}
		for _, name := range tool.InputSchema.PropertyOrder {
			property := *tool.InputSchema.Properties[name]
			if property.Type == "string" {
				property.Type = ""
			}
			properties = properties.With(name, property)
		}
		row := []any{tool.Name, tool.Description, effect, properties}
		if tool.Module != "" {
			row = append(row, tool.InputSchema.Required, tool.Module)
		} else if tool.InputSchema.Required != nil {
			row = append(row, tool.InputSchema.Required)
		}
		rows = append(rows, row)
	}
	return rows
}

// New builds the scripts and the engine for one site.
func New(options Options) (*API, error) {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	if options.ClientAddr == nil {
		options.ClientAddr = peerAddr
	}
	engine := synth.New(options.Policy)
	config := bootConfig{
		Tools: compact(engine.Builtins()), Inspector: options.Policy.InspectorOn(), Console: options.Console, Policy: options.Policy.Fingerprint(),
		Resume: map[string]string{},
	}
	maps.Copy(config.Resume, options.Resume)
	if options.Console || slices.ContainsFunc(options.Policy.Tools, func(tool policy.Tool) bool { return tool.IsTask() }) {
		config.Resume["webmcpd:task"] = "steps/resume.js"
	}
	if options.Console {
		config.Resume["webmcpd:recording"] = "record/watch.js"
	}
	if options.Simulate {
		engine, config.Eager = engine.Simulating(), append(config.Eager, "simulation.js")
	}
	extra := map[string][]byte{}
	if script := options.Policy.Script; script != nil {
		extra["site.js"], config.Eager = script, append(config.Eager, "site.js")
	}
	configJSON, err := shim.JSON(config)
	if err != nil {
		return nil, err
	}
	scripts, err := newAssets(options.Build, configJSON, extra)
	if err != nil {
		return nil, err
	}
	a := &API{engine: engine, assets: scripts, calls: newCallHandler(engine, options), mux: http.NewServeMux()}
	a.mux.Handle("GET "+Prefix+"{version}/{file...}", gzhttp.GzipHandler(scripts))
	a.mux.Handle("POST "+Prefix+"call", a.calls)
	return a, nil
}

// Engine returns the engine that answers this site's calls.
func (a *API) Engine() *synth.Engine { return a.engine }

// Record puts a call that was answered without a page script in the audit log.
func (a *API) Record(record synth.Record) { a.calls.audit(record) }

// BootPath is the src of the boot script. It changes with the scripts, the
// engine and the policy, so it can be part of a page's validator.
func (a *API) BootPath() string { return Prefix + a.assets.version + "/" + bootFile }

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	a.mux.ServeHTTP(w, r)
}
