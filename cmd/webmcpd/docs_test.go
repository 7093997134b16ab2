package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func readAll(t *testing.T, patterns ...string) string {
	var text strings.Builder
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join("../..", pattern))
		if len(paths) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			text.Write(content)
		}
	}
	return text.String()
}

func serveFlags() *pflag.FlagSet {
	serve, _, _ := newRootCommand().Find([]string{"serve"})
	serve.Flags().AddFlagSet(serve.InheritedFlags())
	return serve.Flags()
}

func TestEveryFlagOfServeIsDocumentedOnce(t *testing.T) {
	docs := readAll(t, "docs/*.md")
	serveFlags().VisitAll(func(flag *pflag.Flag) {
		row := regexp.MustCompile("(?m)^\\| `--" + flag.Name + "( [A-Z]+)?` \\|")
		if rows := len(row.FindAllString(docs, -1)); rows != 1 {
			t.Errorf("--%s has %d rows", flag.Name, rows)
		}
	})
}

func TestTheDeploymentFilesSetOnlyVariablesThatServeReads(t *testing.T) {
	flags := serveFlags()
	for _, found := range regexp.MustCompile(`WEBMCPD_([A-Z_]+)`).FindAllStringSubmatch(readAll(t, "Dockerfile", "deploy/*", "docs/deployment.md"), -1) {
		if flags.Lookup(strings.ToLower(strings.ReplaceAll(found[1], "_", "-"))) == nil {
			t.Errorf("%s is no flag's variable", found[0])
		}
	}
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	root := newRootCommand()
	for _, command := range append([]*cobra.Command{root}, root.Commands()...) {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example", command.CommandPath())
		}
	}
}
