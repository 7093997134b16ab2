package transparency_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

// An edit is what a person does once logged in at origin. It saves text, which holds a link within the site.
type edit func(tab *browser.Tab, origin, text string)

func editDokuWiki(tab *browser.Tab, origin, text string) {
	tab.Goto(origin + "/doku.php?id=playground:notes&do=edit")
	tab.Fill("#wiki__text", text)
	tab.Navigation(func() { tab.Click("#edbtn__save") })
}

func editMediaWiki(tab *browser.Tab, origin, text string) {
	tab.Goto(origin + "/index.php?title=Notes&action=edit")
	tab.Fill("#wpTextbox1", text)
	tab.Navigation(func() { tab.Click("#wpSave") })
}

func editAdminer(tab *browser.Tab, _, text string) {
	tab.Navigation(func() { tab.Click("#tables a.select") })
	tab.Navigation(func() { tab.Click("#table a.edit") })
	tab.Fill("[name='fields[name]']", text)
	tab.Navigation(func() { tab.Click("#form input[type=submit]") })
}

// editWordPress saves the general settings, which hold the site's address, and then a page in the block editor.
func editWordPress(tab *browser.Tab, origin, text string) {
	tab.Goto(origin + "/wp-admin/options-general.php")
	tab.Fill("#blogdescription", "Changed")
	tab.Navigation(func() { tab.Click("#submit") })
	tab.WaitFor("document.querySelector('#setting-error-settings_updated')")

	tab.Goto(origin + "/wp-admin/post-new.php?post_type=page")
	tab.WaitFor("wp.data.select('core/editor').getCurrentPostId() && document.querySelector('.editor-post-title')")
	tab.Eval(`(async () => {
		// The editor's link picker finds its addresses this way.
		const [target] = await wp.apiFetch({path: '/wp/v2/search'});
		const content = `+browser.Quote(text)+` + ' <a href="' + target.url + '">more</a>';
		wp.data.dispatch('core/block-editor').insertBlocks(wp.blocks.createBlock('core/paragraph', {content}));
		wp.data.dispatch('core/editor').editPost({title: 'Notes', status: 'publish'});
	})()`, nil)
	tab.WaitFor("wp.data.select('core/editor').getEditedPostContent().includes('more')")
	tab.Eval("wp.data.dispatch('core/editor').savePost()", nil)
	tab.Goto(tab.EvalString("wp.data.select('core/editor').getPermalink()"))
}

// visit logs in and edits. It returns the console's errors and the other origins asked, in a form that compares across origins.
func visit(t *testing.T, app *realapp.App, origin string, edit edit) []string {
	tab := browser.Open(t, browser.Native)
	defer tab.Close()
	app.Login(tab, origin)
	edit(tab, origin, "See "+origin+"/linked")
	var troubles []string
	for _, message := range tab.ConsoleErrors() {
		troubles = append(troubles, strings.ReplaceAll(message, origin, ""))
	}
	for _, request := range tab.Requests() {
		if address, _ := url.Parse(request.URL); address != nil && address.Host != "" && "http://"+address.Host != origin {
			troubles = append(troubles, "a request to "+address.Host)
		}
	}
	if origin != app.URL && !tab.Is("window.AgentReady") {
		t.Errorf("%s has no tools", tab.URL())
	}
	return troubles
}

func TestAPersonEditsRealApplicationsWithoutLeavingOrStoringTheProxy(t *testing.T) {
	for kind, edit := range map[realapp.Kind]edit{
		realapp.DokuWiki: editDokuWiki, realapp.MediaWiki: editMediaWiki, realapp.WordPress: editWordPress, realapp.Adminer: editAdminer,
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			app := realapp.Start(t, kind)
			site := front.URL(t, app.URL)
			troubles := visit(t, app, site.URL, edit)

			content := app.Content()
			if !strings.Contains(content, "See "+app.URL+"/linked") {
				t.Error("the text was not saved with the site's own address")
			}
			for line := range strings.Lines(content) {
				if strings.Contains(line, strings.TrimPrefix(site.URL, "http://")) {
					t.Errorf("the proxy's address was stored: %.300s", line)
				}
			}
			if len(troubles) == 0 {
				return
			}
			direct := visit(t, app, app.URL, edit)
			if troubles = slices.DeleteFunc(troubles, func(trouble string) bool { return slices.Contains(direct, trouble) }); len(troubles) > 0 {
				t.Errorf("only through the proxy: %q", troubles)
			}
		})
	}
}
