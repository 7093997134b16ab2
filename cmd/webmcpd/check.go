package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"webmcpd/policy"
	"webmcpd/proxy"
	"webmcpd/proxy/scan/diagnose"
	"webmcpd/safety/secrets"
	"webmcpd/synth"
)

type checkCommand struct {
	site      siteFlags
	config    proxy.Config
	publicURL string
	schema    bool
	visit     visitFlags
	values    []string
}

func newCheckCommand() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check [--policy FILE] [URL]",
		Short: "Validate a policy, and say whether a page gets tools and why not",
		Long: "Validates a policy, and explains a page of a site or of a running proxy.\n" +
			"It follows each task tool up to its first write, and sends none.\n" +
			"It fails if the policy is bad, the page gets no tools or a task is broken; warnings alone do not fail it.",
		Example: "  webmcpd check http://localhost:3000/\n  webmcpd check --policy policy.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE:    c.run,
	}
	c.site.register(cmd.Flags())
	registerPageFlags(cmd.Flags(), &c.config, &c.publicURL)
	c.visit.register(cmd.Flags())
	cmd.Flags().StringArrayVar(&c.values, "value", nil, "`name=value` for the tasks' parameters of that name; may be repeated")
	cmd.Flags().BoolVar(&c.schema, "schema", false, "print the policy file's JSON Schema, for editors")
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) (err error) {
	if c.schema {
		_, err := cmd.OutOrStdout().Write(policy.Schema())
		return err
	}
	if c.site.policyFile == "" && len(args) == 0 {
		return errors.New("give a URL, --policy FILE or both")
	}
	if err := c.site.read(&c.config); err != nil {
		return err
	}
	c.config.PublicURL, err = parsePublicURL(c.publicURL)
	if err != nil {
		return err
	}
	if c.site.policyFile != "" {
		cmd.Printf("The policy %s is valid.\n", c.site.policyFile)
	}
	if len(args) == 0 {
		return nil
	}
	address, err := proxy.ParseSiteURL(args[0])
	if err != nil {
		return err
	}
	c.config.Upstream = address
	if err := c.site.chooseSite(&c.config); err != nil {
		return err
	}
	preview, err := proxy.NewPreview(address, c.config)
	if err != nil {
		return err
	}
	tasks, err := c.taskOptions(address)
	if err != nil {
		return err
	}
	report, err := diagnose.Page(cmd.Context(), address, diagnose.Options{
		UpstreamRoots: c.config.UpstreamRoots, PublicURL: c.config.PublicURL, OriginTrials: c.config.OriginTrials, Preview: preview, Header: tasks.Header,
	})
	if err != nil {
		return cannotFetch(address, err)
	}
	if report.Obstacle != nil {
		printFinding(cmd, "Not injected", *report.Obstacle)
		return fmt.Errorf("the page gets no tools: %s", report.Obstacle.Problem)
	}
	c.printPage(cmd, report)
	return c.checkTasks(cmd, address, tasks)
}

func (c *checkCommand) printPage(cmd *cobra.Command, report *diagnose.Report) {
	engine := synth.New(c.config.Policy)
	if report.Proxied {
		cmd.Printf("Injected: the page (status %d) comes through webmcpd, with tools.\n", report.Status)
	} else {
		cmd.Printf("Injected: through webmcpd, the page (status %d) would get tools.\n", report.Status)
	}
	var names []string
	for _, tool := range engine.Tools(report.Page) {
		names = append(names, tool.Name)
	}
	cmd.Printf("  Tools: %s\n", strings.Join(names, ", "))
	for _, warning := range report.Warnings {
		cmd.Println()
		printFinding(cmd, "Warning", warning)
	}
	if c.site.policyFile != "" {
		printVerdicts(cmd, engine.Actions(report.Page), c.config.Policy.Rules)
		for _, tool := range c.config.Policy.Tools {
			if tool.Preset == "" && !slices.Contains(names, tool.Name) {
				cmd.Printf("The tool %s at %s is not offered on this page.\n", tool.Name, tool.Source)
			}
		}
	}
}

func printFinding(cmd *cobra.Command, heading string, finding diagnose.Finding) {
	cmd.Printf("%s: %s\n  Fix: %s\n", heading, finding.Problem, finding.Fix)
}

func printVerdicts(cmd *cobra.Command, actions []synth.Judged, rules []policy.Rule) {
	cmd.Println("\nVerdicts, and the rule that gave each:")
	printed := map[string]bool{}
	for _, action := range actions {
		line := fmt.Sprintf("  %-8s %-24s %q", action.Verdict, action.Judgement.Rule, secrets.Label(action.Name, 60))
		if !printed[line] {
			printed[line] = true
			cmd.Println(line)
		}
	}
	for _, rule := range rules {
		matches := func(action synth.Judged) bool {
			return action.Action.Rule != nil && action.Action.Rule.Source == rule.Source
		}
		if rule.Preset == "" && !slices.ContainsFunc(actions, matches) {
			cmd.Printf("The rule at %s matched nothing on this page.\n", rule.Source)
		}
	}
}
