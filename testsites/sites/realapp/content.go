package realapp

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// Content returns the application's content and settings as sorted lines. It leaves out what
// merely looking around changes: locks, empty auto-drafts, sessions, caches and view preferences.
func (a *App) Content() string {
	a.t.Helper()
	var lines []string
	switch a.Kind {
	case DokuWiki:
		lines = a.files("conf/*", "data/pages", "data/media", "data/attic", "data/meta/*.mlist")
	case MediaWiki:
		lines = a.rows(mediaWikiContent)
	case WordPress:
		lines = append(a.rows(wordPressContent), a.files("wordpress/wp-content/uploads")...)
	case Adminer:
		lines = a.rows(a.wholeDatabase())
	case Redmine:
		lines = a.rows(a.sqliteTables(redmineTraces))
	case Gitea:
		lines = append(a.rows(a.sqliteTables(giteaTraces)), a.files("data/gitea-repositories/*/*/refs")...)
	case Roundcube:
		lines = append(a.rows(a.sqliteTables(roundcubeTraces)), a.mailboxes()...)
	case Syncthing:
		lines = strings.Split(a.File("home/config.xml"), "\n")
	case NodeRED:
		lines = strings.Split(a.File("flows.json"), "\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// Changes returns the lines that one dump of Content lost (-) and gained (+) in another, or "".
func Changes(before, after string) string {
	gained := map[string]int{}
	for line := range strings.SplitSeq(before, "\n") {
		gained[line]--
	}
	for line := range strings.SplitSeq(after, "\n") {
		gained[line]++
	}
	var changes strings.Builder
	for _, line := range slices.Sorted(maps.Keys(gained)) {
		changes.WriteString(strings.Repeat("- "+line+"\n", max(0, -gained[line])))
		changes.WriteString(strings.Repeat("+ "+line+"\n", max(0, gained[line])))
	}
	return changes.String()
}

// files dumps the files in and under whatever the patterns match.
func (a *App) files(patterns ...string) []string {
	a.t.Helper()
	state := os.DirFS(a.Dir)
	var lines []string
	dump := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(state, path)
		lines = append(lines, fmt.Sprintf("%s %q", path, data))
		return err
	}
	for _, pattern := range patterns {
		roots, _ := fs.Glob(state, pattern) // fails only on a malformed pattern
		for _, root := range roots {
			if err := fs.WalkDir(state, root, dump); err != nil {
				a.t.Fatal(err)
			}
		}
	}
	return lines
}

// rows dumps the rows of each query under its label.
func (a *App) rows(queries map[string]string) []string {
	a.t.Helper()
	var labels, statements, lines []string
	for label, statement := range queries {
		labels, statements = append(labels, label), append(statements, statement)
	}
	for i, rows := range a.queries(statements...) {
		for _, row := range rows {
			lines = append(lines, fmt.Sprintf("%s %q", labels[i], row))
		}
	}
	return lines
}

func (a *App) wholeDatabase() map[string]string {
	a.t.Helper()
	queries := map[string]string{
		"database": "SHOW CREATE DATABASE site",
		"trigger":  "SHOW TRIGGERS",
		"event":    "SHOW EVENTS",
		"routine":  "SELECT name, body FROM mysql.proc WHERE db = 'site'",
		"account":  "SELECT * FROM mysql.global_priv",
	}
	for _, table := range a.SQL("SHOW TABLES") {
		quoted := "`" + strings.ReplaceAll(table[0], "`", "``") + "`"
		queries["table "+table[0]] = "SHOW CREATE TABLE " + quoted
		queries["row of "+table[0]] = "SELECT * FROM " + quoted
	}
	return queries
}

var mediaWikiContent = map[string]string{
	"page":       "SELECT page_namespace, page_title, page_latest FROM page",
	"revision":   "SELECT rev_id, rev_page, rev_deleted FROM revision",
	"text":       "SELECT old_id, old_text FROM text",
	"protection": "SELECT * FROM page_restrictions",
	"block":      "SELECT ipb_address, ipb_expiry FROM ipblocks",
	"log":        "SELECT log_id, log_type, log_action, log_title, log_deleted FROM logging",
	"user":       "SELECT user_name, user_real_name, user_email, user_password FROM user",
	"group":      "SELECT * FROM user_groups",
	"watch":      "SELECT wl_user, wl_namespace, wl_title FROM watchlist",
	"preference": `SELECT * FROM user_properties WHERE up_property NOT LIKE 'rcfilters-%' AND up_property NOT IN
		('watchlisttoken', 'rcdays', 'rclimit', 'usenewrc', 'watchlistdays', 'wllimit', 'VectorSidebarVisible')`,
}

// Opening an editor makes an auto-draft and, for blocks, a record of the theme's styles.
const wordPressPosts = `wp_posts WHERE post_type NOT IN ('wp_global_styles', 'oembed_cache')
	AND NOT (post_status = 'auto-draft' AND post_content = '' AND post_title IN ('', 'Auto Draft'))`

var wordPressContent = map[string]string{
	"post": "SELECT * FROM " + wordPressPosts,
	"post meta": `SELECT post_id, meta_key, meta_value FROM wp_postmeta
		WHERE meta_key NOT IN ('_edit_lock', '_edit_last') AND post_id IN (SELECT ID FROM ` + wordPressPosts + ")",
	"post term": "SELECT * FROM wp_term_relationships WHERE object_id IN (SELECT ID FROM " + wordPressPosts + ")",
	"term": `SELECT name, slug, taxonomy, description, parent FROM wp_terms JOIN wp_term_taxonomy USING (term_id)
		WHERE taxonomy <> 'wp_theme'`,
	"comment": "SELECT * FROM wp_comments",
	"user":    "SELECT * FROM wp_users",
	"user meta": "SELECT user_id, meta_key, meta_value FROM wp_usermeta WHERE meta_key NOT REGEXP " + anyPrefix(
		"session_tokens", "dismissed_wp_pointers", "show_welcome_panel", "community-events", "nav_menu_recently_edited",
		"closedpostboxes_", "metaboxhidden_", "meta-box-order_", "screen_layout_", "manage.*columnshidden", ".*_per_page$",
		"wp_user-settings", "wp_dashboard_quick_press", "wp_persisted_preferences", "wp_media_library_mode"),
	"option": "SELECT option_name, option_value FROM wp_options WHERE option_name NOT REGEXP " + anyPrefix(
		"_transient_", "_site_transient_", "cron$", "can_compress_scripts", "recently_", "rewrite_rules", "recovery_keys",
		"https_detection_errors", "finished_", "category_children", ".*[.]lock$", ".*_(key|salt)$",
		// The widget screens rewrite these when first opened.
		"sidebars_widgets", "widget_(categories|rss|text)$"),
}

func anyPrefix(patterns ...string) string { return "'^(" + strings.Join(patterns, "|") + ")'" }
