package synth_test

import (
	"fmt"
	"strings"
	"testing"

	"webmcpd/synth"
	"webmcpd/synth/result"
)

func TestADownloadIsDecodedAndRedacted(t *testing.T) {
	var all []scenario
	for _, c := range []struct {
		name, kind, body string
		isCut            bool
		has, lacks       string
	}{
		{"bom.csv", "", "\xef\xbb\xbfa,é", false, `"text":"a,é"`, "\ufeff"},
		{"excel.csv", "", "\xff\xfea\x00\t\x00\xe9\x00", false, `"text":"a\té"`, "note"},
		{"legacy.csv", "text/csv", "caf\xe9", false, `"text":"café"`, "note"},
		{"late.csv", "text/csv", strings.Repeat("a", 1100) + "é", false, `é"`, "Ã"},
		{"staff.csv", "", "name,API key\n\"Byron, Ada\",tulips\n", false, "Byron, Ada", "tulips"},
		{"settings.json", "", `{"user": "ada", "password": "Xk29vLq8Tz"}`, false, "ada", "Xk29vLq8Tz"},
		{"recovery-codes.txt", "", "apple pear", false, "only the person", "apple"},
		{"page.html", "", "<html><input type=hidden value=unseen>", false, "cannot be read", "unseen"},
		{"long.csv", "", "a,b\nhalf", true, "Only its start", "half"},
	} {
		file := synth.Download{Ref: "download:1", Name: c.name, Type: c.kind, Body: []byte(c.body), IsCut: c.isCut}
		all = append(all, scenario{name: c.name, html: "<p>Hello", tool: "read_target", args: `{"ref":"download:1"}`, steps: []step{
			{send: fmt.Sprintf(`start {"download":%s}`, result.JSON(file)), want: "ok", has: texts(c.has), lacks: texts(c.lacks)},
			{send: "start", want: "stale"},
		}})
	}
	play(t, all)
}
