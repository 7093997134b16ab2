package main

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"webmcpd/policy"
	"webmcpd/proxy/scan"
	"webmcpd/proxy/scan/report"
	"webmcpd/proxy/scan/taskcheck"
)

// checkTasks fails if a task no longer finds its way.
func (c *checkCommand) checkTasks(cmd *cobra.Command, address *url.URL, options taskcheck.Options) error {
	tasks, skipped := c.tasksToCheck(len(options.Header) > 0)
	if skipped > 0 {
		cmd.Printf("\nTo check the %s of the presets too, log in with --cookie or --header.\n", report.Count(skipped, "task"))
	}
	if len(tasks) == 0 {
		return nil
	}
	findings, err := taskcheck.Run(cmd.Context(), address, tasks, options)
	if err != nil {
		return err
	}
	cmd.Println("\nTasks, each followed up to its first write:")
	var broken []string
	for _, finding := range findings {
		cmd.Printf("  %-8s %s (%s)\n           %s\n", finding.Verdict, finding.Tool.Name, finding.Tool.Source, finding.Message)
		if finding.Verdict == taskcheck.Broken {
			broken = append(broken, finding.Tool.Name)
		}
	}
	if broken != nil {
		return fmt.Errorf("%s cannot find the way: %s", report.Count(len(broken), "task"), strings.Join(broken, ", "))
	}
	return nil
}

// tasksToCheck leaves out the presets' for a visitor who is not logged in, since most of them need that.
func (c *checkCommand) tasksToCheck(isLoggedIn bool) (tasks []*policy.Tool, skipped int) {
	for i := range c.config.Policy.Tools {
		tool := &c.config.Policy.Tools[i]
		switch {
		case !tool.IsTask() || tool.Verdict == policy.Deny:
		case isLoggedIn || tool.Preset == "":
			tasks = append(tasks, tool)
		default:
			skipped++
		}
	}
	return tasks, skipped
}

func (c *checkCommand) taskOptions(address *url.URL) (taskcheck.Options, error) {
	options := taskcheck.Options{Policy: c.config.Policy, Roots: c.config.UpstreamRoots, Values: map[string]string{}}
	for _, pair := range c.values {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return options, fmt.Errorf("--value: write it as name=value, not %q", pair)
		}
		options.Values[name] = value
	}
	credentials, err := scan.ParseCredentials(c.visit.headers, c.visit.cookies)
	if err != nil {
		return options, err
	}
	options.Header = credentials.Header()
	options.Browser, err = c.visit.browser(address, c.config)
	return options, err
}
