package realapp_test

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/sites/realapp"
)

func TestMain(m *testing.M) { browser.Main(m) }

func TestContentIgnoresLookingButShowsEdits(t *testing.T) {
	for kind, site := range map[realapp.Kind]struct {
		looks               []string
		editor, field, save string
	}{
		realapp.DokuWiki: {
			[]string{"/doku.php?id=backups&do=edit", "/doku.php?do=admin&page=config", "/doku.php?do=recent"},
			"/doku.php?id=start&do=edit", "#wiki__text", "#edbtn__save",
		},
		realapp.MediaWiki: {
			[]string{"/index.php?title=Special:Preferences", "/index.php?title=Special:Watchlist", "/index.php?title=Special:RecentChanges"},
			"/index.php?title=Backups&action=edit", "#wpTextbox1", "#wpSave",
		},
		realapp.WordPress: {
			[]string{"/", "/wp-admin/post-new.php", "/wp-admin/post.php?post=1&action=edit", "/wp-admin/widgets.php", "/wp-admin/edit.php?mode=excerpt"},
			"/wp-admin/options-general.php", "#blogname", "#submit",
		},
		realapp.Adminer: {
			[]string{"/?username=admin&db=site&select=customers", "/?username=admin&db=site&create=customers"},
			"/?username=admin&db=site&edit=customers&where[id]=1", "[name='fields[name]']", "[type=submit][value=Save]",
		},
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			app := realapp.Shared(t, kind)
			before := app.Content()
			tab := browser.Open(t, browser.Fallback)
			app.Login(tab, app.URL)
			for _, path := range append(site.looks, site.editor) {
				tab.Goto(app.URL + path)
			}
			if changes := realapp.Changes(before, app.Content()); changes != "" {
				t.Errorf("looking changed:\n%s", changes)
			}
			tab.Type(site.field, " marker")
			tab.Navigation(func() { tab.Click(site.save) })
			if changes := realapp.Changes(before, realapp.Shared(t, kind).Content()); !strings.Contains(changes, " marker") {
				t.Errorf("saving changed:\n%s", changes)
			}
		})
	}
}

func TestStartedApplicationEndsWithItsTest(t *testing.T) {
	var app *realapp.App
	t.Run("running", func(t *testing.T) {
		app = realapp.Start(t, realapp.DokuWiki)
		if _, err := os.Stat(filepath.Join(app.Dir, "data/pages/start.txt")); err != nil {
			t.Error(err)
		}
	})
	if _, err := os.Stat(app.Dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("its state remains: %v", err)
	}
	if response, err := http.Get(app.URL); err == nil {
		response.Body.Close()
		t.Error("it still answers")
	}
}
