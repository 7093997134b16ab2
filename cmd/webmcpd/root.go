package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newRootCommand() *cobra.Command {
	var level slog.Level
	var format string
	root := &cobra.Command{
		Use:   "webmcpd",
		Short: "Give an existing site WebMCP tools, without changing it",
		Long: "webmcpd is a reverse proxy that gives an existing site WebMCP tools, without changing it.\n\n" +
			"Every flag has a variable: --public-url is WEBMCPD_PUBLIC_URL. A flag wins over its variable.",
		Example: "  webmcpd demo                                     # try it on a built-in shop\n" +
			"  webmcpd serve --upstream http://localhost:3000   # put it before your site\n" +
			"  webmcpd scan https://example.org                 # see what a site would gain",
		Version:            version(),
		SilenceUsage:       true,
		SilenceErrors:      true,
		DisableSuggestions: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := readEnvironment(cmd.Flags()); err != nil {
				return err
			}
			return startLog(cmd.ErrOrStderr(), format, level)
		},
	}
	root.SetOut(os.Stdout) // cobra prints to stderr otherwise
	root.PersistentFlags().TextVar(&level, "log-level", slog.LevelInfo, "least `level` to log: debug, info, warn or error")
	root.PersistentFlags().StringVar(&format, "log-format", "text", "`format` of the log: text or json")
	root.Flags().Bool("version", false, "print the version")
	root.AddCommand(newServeCommand(), newDemoCommand(), newToolsCommand(), newCheckCommand(), newHealthCommand(), newScanCommand(), newMCPCommand())
	return root
}

func startLog(out io.Writer, format string, level slog.Level) error {
	options := &slog.HandlerOptions{Level: level}
	switch strings.ToLower(format) {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(out, options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(out, options)))
	default:
		return fmt.Errorf("--log-format must be text or json, not %q", format)
	}
	return nil
}

// readEnvironment gives each flag that the command line left out the value of its variable.
func readEnvironment(flags *pflag.FlagSet) error {
	var failure error
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "WEBMCPD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(variable))
		if value == "" || flag.Changed || flag.Name == "help" || failure != nil {
			return
		}
		if flags.Set(flag.Name, value) != nil {
			failure = fmt.Errorf("%s: %q is not a valid %s for --%s", variable, value, flag.Value.Type(), flag.Name)
		}
	})
	return failure
}
