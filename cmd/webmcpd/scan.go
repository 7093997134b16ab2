package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"webmcpd/proxy"
	"webmcpd/proxy/scan"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/pack"
	"webmcpd/proxy/scan/report"
	"webmcpd/safety/secrets"
)

type scanCommand struct {
	site                               siteFlags
	config                             proxy.Config
	options                            scan.Options
	visit                              visitFlags
	format, out, compare, pack, access string
	minScore                           int
	failOnChange                       bool
	earlier                            *report.Report
}

func newScanCommand() *cobra.Command {
	var c scanCommand
	cmd := &cobra.Command{
		Use:   "scan URL|FOLDER",
		Short: "Report a site's readiness for agents, and the tools that it would get",
		Example: "  webmcpd scan https://example.org --out report.html\n" +
			"  webmcpd scan https://example.org --pack webmcpd-pack --access cms\n" +
			"  webmcpd scan http://localhost:3000 --cookie 'session=…' --compare report.json --min-score 60",
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	c.site.register(flags)
	flags.StringVar(&c.format, "format", "", "`format` of the report: "+strings.Join(report.Formats, ", ")+" (default: by the extension of --out, else text)")
	flags.StringVar(&c.out, "out", "", "`file` to write the report to (default: standard output)")
	flags.IntVar(&c.options.MaxPages, "max-pages", scan.DefaultMaxPages, "most pages to read")
	flags.IntVar(&c.options.MaxDepth, "max-depth", scan.DefaultMaxDepth, "most links to follow from the first page")
	flags.Float64Var(&c.options.Rate, "rate", scan.DefaultRate, "most requests a second; 0 lifts the limit")
	flags.DurationVar(&c.options.MaxTime, "max-time", scan.DefaultMaxTime, "longest time for the whole crawl")
	flags.BoolVar(&c.options.IgnoreRobots, "ignore-robots", false, "read what robots.txt disallows, on a site that is yours")
	c.visit.register(flags)
	flags.IntVar(&c.minScore, "min-score", 0, "fail if today's score is below this")
	flags.StringVar(&c.compare, "compare", "", "earlier JSON report `file` to list changes against")
	flags.BoolVar(&c.failOnChange, "fail-on-change", false, "fail if --compare finds a tool added, removed or changed")
	flags.StringVar(&c.pack, "pack", "", "`folder` to write a policy, deployment steps and a brief to")
	flags.StringVar(&c.access, "access", "none", "`access` that you have to the site, for --pack: "+strings.Join(pack.Accesses, ", "))
	return cmd
}

func (c *scanCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(c.checkFlags(), c.load(args[0])); err != nil {
		return err
	}
	r, err := c.scan(cmd.Context(), args[0])
	if err != nil {
		return err
	}
	if c.earlier != nil {
		r.CompareWith(c.earlier)
	}
	if err := c.write(cmd, r); err != nil {
		return err
	}
	switch {
	case r.HasNotice(scan.Interrupted):
		return errors.New("the scan was interrupted, so the report is partial")
	case r.HasNotice(scan.LoginWall) && c.options.Credentials.Given():
		return errors.New("the site asked for a login although --cookie or --header was given; it may have expired, so log in and copy it again")
	case r.Score.Today < c.minScore:
		return fmt.Errorf("today's score of %d is below --min-score %d", r.Score.Today, c.minScore)
	case c.failOnChange && r.Changes.Count() > 0:
		return fmt.Errorf("%s added, removed or changed since %s", report.Count(r.Changes.Count(), "tool"), c.compare)
	}
	return nil
}

func (c *scanCommand) checkFlags() error {
	formatOf := map[string]string{".json": "json", ".html": "html", ".htm": "html", ".md": "md"}
	c.format = cmp.Or(strings.ToLower(c.format), formatOf[strings.ToLower(filepath.Ext(c.out))], "text")
	c.access = strings.ToLower(c.access)
	switch {
	case !slices.Contains(report.Formats, c.format):
		return fmt.Errorf("--format must be one of %s, not %q", strings.Join(report.Formats, ", "), c.format)
	case !slices.Contains(pack.Accesses, c.access):
		return fmt.Errorf("--access must be one of %s, not %q", strings.Join(pack.Accesses, ", "), c.access)
	case c.options.MaxPages < 1 || c.options.MaxPages > scan.MostPages:
		return fmt.Errorf("--max-pages must be from 1 to %d", scan.MostPages)
	case c.options.MaxDepth < 0:
		return errors.New("--max-depth cannot be negative")
	case !(c.options.Rate >= 0):
		return errors.New("--rate must be a number of requests a second, or 0 for no limit")
	case c.options.MaxTime <= 0:
		return errors.New("--max-time must be more than zero")
	case c.minScore < 0 || c.minScore > 100:
		return errors.New("--min-score must be from 0 to 100")
	case c.failOnChange && c.compare == "":
		return errors.New("--fail-on-change needs --compare FILE")
	case c.pack != "" && c.site.policyFile != "":
		return errors.New("--pack writes a new policy, which would lack the rules of --policy; give one or the other")
	}
	return nil
}

// load does all that can fail before the site is troubled.
func (c *scanCommand) load(target string) (err error) {
	if strings.Contains(target, "://") {
		c.config.Upstream, err = proxy.ParseSiteURL(target)
		if err != nil {
			return err
		}
	}
	c.options.Credentials, err = scan.ParseCredentials(c.visit.headers, c.visit.cookies)
	if err != nil {
		return err
	}
	if c.compare != "" {
		data, err := os.ReadFile(c.compare)
		if err == nil {
			c.earlier, err = report.Parse(data)
		}
		if err != nil {
			return fmt.Errorf("--compare: %w", err)
		}
	}
	if folder := filepath.Dir(c.out); folder != filepath.Clean(c.pack) {
		if _, err := os.Stat(folder); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	if c.pack != "" {
		if err := pack.Check(c.pack); err != nil {
			return fmt.Errorf("--pack: %w", err)
		}
	}
	err = c.site.load(&c.config)
	c.options.Policy, c.options.Roots = c.config.Policy, c.config.UpstreamRoots
	return err
}

func (c *scanCommand) scan(ctx context.Context, target string) (*report.Report, error) {
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil {
		const clearLine = "\r\x1b[K"
		c.options.Progress = func(read, waiting int, address string) {
			fmt.Fprint(os.Stderr, clearLine, secrets.Label(fmt.Sprintf("Read %d, %d waiting: %s", read, waiting, address), max(width-1, 40)))
		}
		defer fmt.Fprint(os.Stderr, clearLine)
	}
	start := c.config.Upstream
	if start == nil {
		if _, err := os.Stat(target); err != nil {
			return nil, errors.New("name a folder that exists, or an address with a scheme, as in https://example.org")
		}
		if c.visit.inBrowser {
			return nil, errors.New("--browser reads a live site; give its address, or leave the flag out for saved pages")
		}
		return scan.Folder(ctx, target, c.options)
	}
	var err error
	c.options.Browser, err = c.visit.browser(start, c.config)
	if err != nil {
		return nil, err
	}
	preview, err := proxy.NewPreview(start, c.config)
	if err != nil {
		return nil, err
	}
	c.options.Untouched = func(res *fetch.Response) string { return string(preview(res)) }
	return scan.Site(ctx, start, c.options)
}

func (c *scanCommand) write(cmd *cobra.Command, r *report.Report) error {
	var written bytes.Buffer
	if err := r.Write(&written, c.format); err != nil {
		return err
	}
	// A text report on standard output shows its notices itself.
	if c.format != "text" || c.out != "" {
		for _, notice := range r.Notices {
			cmd.PrintErrln("webmcpd:", notice.Message)
		}
	}
	if c.pack != "" {
		if err := pack.Write(c.pack, r, c.access); err != nil {
			return fmt.Errorf("--pack: %w", err)
		}
		defer cmd.PrintErrf("Wrote the pack. Begin with %s.\n", filepath.Join(c.pack, "BRIEF.md"))
	}
	if c.out == "" || c.out == "-" {
		_, err := written.WriteTo(cmd.OutOrStdout())
		return err
	}
	if err := os.WriteFile(c.out, written.Bytes(), 0o644); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	cmd.PrintErrf("Wrote %s: %s, scoring %d today and %d with webmcpd.\n", c.out, report.Count(len(r.Pages), "page"), r.Score.Today, r.Score.With)
	return nil
}
