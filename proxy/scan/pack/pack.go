// Package pack turns a report into the files that an owner needs to put webmcpd in front of the site.
package pack

import (
	"bytes"
	"embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"webmcpd/policy"
	"webmcpd/proxy/scan/report"
)

// Accesses name what an owner can change: nothing but DNS, a CMS's settings, what an agency will do, or the code.
var Accesses = []string{"none", "cms", "agency", "repo"}

const policyFile = "policy.yaml"

//go:embed templates
var templates embed.FS

// contents is what the templates see.
type contents struct {
	*report.Report
	Access string
	// Upstream is safe to put in a shell command.
	Upstream string
	Preset   string
	Pins     []pin
	Unpinned []string
	Tasks    []task
}

// Check fails if dir cannot take a pack. It lets a scan fail before it starts.
func Check(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	for name := range files {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s already has a %s, which may have been edited; remove it or name another folder", dir, name)
		}
	}
	return nil
}

var plainOrigin = regexp.MustCompile(`^https?://[\w.:-]+$`)

// Write creates the pack's files in dir. access is one of Accesses.
func Write(dir string, r *report.Report, access string) error {
	c := &contents{Report: r, Access: access, Upstream: "http://your-site.internal", Preset: presetFor(r.Generator)}
	if plainOrigin.MatchString(r.Origin) {
		c.Upstream = r.Origin
	}
	c.Pins, c.Unpinned = pinsFor(r)
	c.Tasks = tasksFor(r)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	for name, format := range files {
		var content bytes.Buffer
		if err := c.render(&content, name, format); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), content.Bytes(), 0o644); err != nil {
			return err
		}
	}
	_, err := policy.Load(filepath.Join(dir, policyFile))
	return err
}

// files gives the format of each that holds the report. The others are made from templates.
var files = map[string]string{"report.html": "html", "report.json": "json", "evals-tools.json": "evals", policyFile: "", "DEPLOY.md": "", "BRIEF.md": ""}

func (c *contents) render(w io.Writer, name, format string) error {
	if format != "" {
		return c.Write(w, format)
	}
	return report.Render(w, templates, name, c)
}

// presetFor returns the preset that is named like the site's software, or "".
func presetFor(generator string) string {
	name, _, _ := strings.Cut(strings.ToLower(generator), " ")
	if _, err := policy.Parse("", []byte("presets: ["+strconv.Quote(name)+"]")); err != nil || name == "" {
		return ""
	}
	return name
}
