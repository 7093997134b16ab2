package realapp

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

// Each of these matches the "table.column" names that signing in or looking around writes to.
var (
	redmineTraces   = regexp.MustCompile(`^(tokens|user_preferences)\.|\.(last_login_on|updated_on)$`)
	giteaTraces     = regexp.MustCompile(`^(session|auth_token|app_state|system_setting|notification|issue_user|user_setting|language_stat|repo_indexer_status|repo_license|repo_archiver)\.|\.(last_login_unix|updated_unix|avatar|language|diff_view_style)$`)
	roundcubeTraces = regexp.MustCompile(`^(session|cache\w*)\.|^users\.(last_login|preferences)$`)
)

// sqliteTables returns a query for each table, without the columns that traces matches.
func (a *App) sqliteTables(traces *regexp.Regexp) map[string]string {
	a.t.Helper()
	const allColumns = `SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'`
	columns := map[string][]string{}
	for _, row := range a.SQL(allColumns) {
		table, column := row[0], row[1]
		if !traces.MatchString(table + "." + column) {
			columns[table] = append(columns[table], "`"+column+"`")
		}
	}
	queries := map[string]string{}
	for table, names := range columns {
		queries[table] = "SELECT " + strings.Join(names, ", ") + " FROM `" + table + "`"
	}
	return queries
}

// mailboxes dumps each message with its folder and flags, and all that was sent.
// Reading a message marks it as seen, so that flag is left out.
func (a *App) mailboxes() []string {
	a.t.Helper()
	state := os.DirFS(a.Dir)
	var lines []string
	err := fs.WalkDir(state, "mail", func(name string, _ fs.DirEntry, err error) error {
		folder, part := path.Split(path.Dir(name))
		if part != "cur" && part != "new" {
			return err
		}
		_, flags, _ := strings.Cut(name, ":2,")
		message, err := fs.ReadFile(state, name)
		flags = strings.ReplaceAll(flags, "S", "")
		lines = append(lines, folder+" flags="+flags+" "+strings.Join(strings.Fields(string(message)), " "))
		return err
	})
	if err != nil {
		a.t.Fatal(err)
	}
	return append(lines, a.files("sent")...)
}

// File returns the text of one of the application's files, or "" if it cannot be read.
func (a *App) File(name string) string {
	data, _ := fs.ReadFile(os.DirFS(a.Dir), name)
	return string(data)
}
