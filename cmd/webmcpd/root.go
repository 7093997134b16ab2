package main

import (
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newRootCommand() *cobra.Command {
	var level slog.Level
	root := &cobra.Command{
		Use:   "webmcpd",
		Short: "Give an existing site WebMCP tools, without changing it",
		Long: "webmcpd is a reverse proxy that gives an existing site WebMCP tools, without changing it.\n\n" +
			"Every flag has a variable: --public-url is WEBMCPD_PUBLIC_URL. A flag wins over its variable.",
		SilenceUsage:       true,
		SilenceErrors:      true,
		DisableSuggestions: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := readEnvironment(cmd.Flags()); err != nil {
				return err
			}
			slog.SetDefault(slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level})))
			return nil
		},
	}
	root.SetOut(os.Stdout) // cobra prints to stderr otherwise
	root.PersistentFlags().TextVar(&level, "log-level", slog.LevelInfo, "least `level` to log: debug, info, warn or error")
	root.AddCommand(newServeCommand(), newDemoCommand(), newToolsCommand(), newCheckCommand(), newScanCommand(), newMCPCommand())
	return root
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
