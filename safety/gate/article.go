package gate

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"webmcpd/policy"
	"webmcpd/policy/filetype"
	"webmcpd/safety/secrets"
	"webmcpd/safety/words"
)

var articleWords = words.Load("articles")

// The classes of articles.txt.
const (
	titleKey      = "title key"
	articleFolder = "folder"
)

// OnlyTitleActs reports an address whose one sign of acting is the title of the page that it names, as in /wiki/Delete.
func OnlyTitleActs(u *url.URL) bool { return Acts(u) && !Acts(withoutTitle(u)) }

// withoutTitle takes the page's title out of an address, unless the rest holds something for a verb to act on.
func withoutTitle(u *url.URL) *url.URL {
	bare := *u
	params := policy.ParseParams(u.RawQuery)
	for name, values := range params {
		if articleWords().Whole(name) == titleKey && all(values, mayBeTitle) {
			params.Del(name)
		}
	}
	bare.RawQuery = params.Encode()
	if folder, last := path.Split(u.Path); holdsArticle(path.Base(folder), last) && mayBeTitle(last) {
		bare.Path, bare.RawPath = folder, ""
	}
	rest := readAddress(&bare)
	// Another verb in the address may have the title for its object.
	hasVerb := rest.sign() > noSign || signOfPath(rest.segments, true, false) > noSign || slices.ContainsFunc(rest.commands(), actsOnData)
	if hasVerb || rest.carriesData() || readAddress(u).hasToken {
		return u
	}
	return &bare
}

func actsOnData(command parameter) bool { return command.signOfCommand(true) > noSign }

// mayBeTitle leaves out numbers, scripts, paths, and logging out, which needs nothing to act on.
func mayBeTitle(text string) bool {
	isCode := secrets.IsID(text) || isScript(filetype.Of(text)) || strings.Contains(text, "/")
	endsSession := readCode(text).has(destroys) && NamesLogout(text)
	return text != "" && !isCode && !endsSession
}

// holdsArticle reports /wiki/delete, and /index.php/Delete, since routes to a controller are in lower case.
func holdsArticle(folder, name string) bool {
	isCapitalised := strings.IndexFunc(name, unicode.IsUpper) == 0
	return articleWords().Whole(folder) == articleFolder || filetype.Of(folder) == filetype.Script && isCapitalised
}

// BehindEditor returns the address of the page whose editor u opens by a parameter, as with do=edit, or nil.
func BehindEditor(u *url.URL) *url.URL {
	opensEditor := func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return classOfKey(name) == commandKey && carefulWords().Whole(value) == "locks"
	}
	pairs := strings.Split(u.RawQuery, "&")
	if !slices.ContainsFunc(pairs, opensEditor) {
		return nil
	}
	page := *u
	page.RawQuery = strings.Join(slices.DeleteFunc(pairs, opensEditor), "&")
	// The site's default for an address without a command is not always to show something.
	if Acts(withoutTitle(&page)) {
		return nil
	}
	return &page
}

// CancelsEditor returns the page behind the editor whose Cancel button sent the request, or nil.
func CancelsEditor(r Outgoing) *url.URL {
	if r.Page == nil || !samePath(r.Page, r.Action) {
		return nil
	}
	for name, values := range r.Params {
		// As in cancel=1, do=cancel and do[cancel]=1.
		command, key, isIndexed := strings.Cut(name, "[")
		isCommand := classOfKey(command) == commandKey
		saysCancel := isIndexed && BacksOut(key) || slices.ContainsFunc(values, BacksOut)
		if BacksOut(name) || isCommand && saysCancel {
			return BehindEditor(r.Page)
		}
	}
	return nil
}

// BacksOut reports a name such as Cancel.
func BacksOut(text string) bool { return purposeWords().Whole(text) == "backing out" }
