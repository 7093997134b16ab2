package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"webmcpd/policy/web"
	"webmcpd/proxy"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/stylesheets"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

type toolsCommand struct {
	site    siteFlags
	config  proxy.Config
	pageURL string
}

func newToolsCommand() *cobra.Command {
	var c toolsCommand
	cmd := &cobra.Command{
		Use:   "tools FILE|URL|-",
		Short: "Print the tools that one page would get, as JSON",
		Example: "  webmcpd tools http://localhost:3000/contact\n" +
			"  webmcpd tools --policy policy.yaml --page-url https://example.org/contact saved.html",
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	c.site.register(cmd.Flags())
	cmd.Flags().StringVar(&c.pageURL, "page-url", "http://localhost/", "`URL` that a file or standard input stands for")
	return cmd
}

func (c *toolsCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.site.read(&c.config); err != nil {
		return err
	}
	read := c.readFile
	if strings.Contains(args[0], "://") {
		read = c.fetch
	}
	parsed, err := read(cmd, args[0])
	if err != nil {
		return err
	}
	c.config.Upstream = parsed.URL
	if err := c.site.chooseSite(&c.config); err != nil {
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(map[string]any{"tools": synth.New(c.config.Policy).Tools(parsed)})
}

func (c *toolsCommand) readFile(cmd *cobra.Command, path string) (*page.Page, error) {
	address, err := parseOrigin("page-url", c.pageURL)
	if err != nil {
		return nil, err
	}
	var body []byte
	if path == "-" {
		body, err = fetch.ReadAll(cmd.InOrStdin(), fetch.DefaultMaxBytes)
	} else {
		body, err = fetch.ReadFile(os.Open, path)
	}
	if err != nil {
		return nil, err
	}
	return page.Parse(body, "", address)
}

func (c *toolsCommand) fetch(cmd *cobra.Command, raw string) (*page.Page, error) {
	address, err := proxy.ParseSiteURL(raw)
	if err != nil {
		return nil, err
	}
	options := fetch.Options{Roots: c.config.UpstreamRoots}
	res, err := fetch.New(address, options).Get(cmd.Context(), address)
	if err != nil {
		return nil, cannotFetch(address, err)
	}
	contentType := res.Header.Get("Content-Type")
	if mediaType := addrmap.MediaType(contentType); mediaType != "" && !strings.Contains(mediaType, "html") {
		return nil, cannotFetch(address, fmt.Errorf("it is %q with status %d, not HTML", mediaType, res.Status))
	}
	// A refusal may well be a login form.
	if res.Status >= http.StatusBadRequest && res.Status != http.StatusUnauthorized && res.Status != http.StatusForbidden {
		return nil, cannotFetch(address, fmt.Errorf("status %d %s", res.Status, http.StatusText(res.Status)))
	}
	styles := stylesheets.New(stylesheets.Site{Origin: address, Options: options})
	return page.ParseWithStyles(res.Body, contentType, res.URL, styles.ForRead(res.URL))
}

func cannotFetch(address *url.URL, err error) error {
	return fmt.Errorf("cannot read %s%s: %w", web.OriginOf(address), address.EscapedPath(), err)
}
