package csp

import (
	"net/http"
	"regexp"
	"strings"
)

var toolsPermission = regexp.MustCompile(`(?:^|[,;])\s*tools(?:=|\s)([^,;]*)`)

// WithholdsTools returns the name of the header that denies WebMCP to a page of this origin, or "".
func WithholdsTools(header http.Header, origin string) string {
	for _, name := range []string{"Permissions-Policy", "Feature-Policy"} {
		if header[name] == nil {
			continue
		}
		rule := toolsPermission.FindStringSubmatch(strings.Join(header[name], ","))
		if rule != nil && !strings.Contains(rule[1], "self") && !strings.Contains(rule[1], "*") && !strings.Contains(rule[1], origin) {
			return name
		}
	}
	return ""
}
