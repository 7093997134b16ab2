package gate

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webmcpd/policy"
)

var testPage = &url.URL{Scheme: "https", Host: "app.test", Path: "/admin/list.php", RawQuery: "site=main"}

func at(href string) *url.URL {
	u, err := testPage.Parse(href)
	if err != nil {
		panic(err)
	}
	return u
}

func link(name, href string, place Place) Action {
	return Action{Kind: Link, Name: name, NameIsVisible: true, Page: testPage, Destination: at(href), Method: "GET", Place: place}
}

// checkLinks judges lines of "name | href" in each of the places.
func checkLinks(t *testing.T, want policy.Verdict, places []Place, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		name, href, _ := strings.Cut(strings.TrimSpace(line), " | ")
		for _, place := range places {
			if got := Judge(link(name, href, place)); got.Verdict != want {
				t.Errorf("%q to %s in place %d: %s (%s)", name, href, place, got.Verdict, got.Rule)
				break
			}
		}
	}
}

var everywhere = []Place{NoPlace, Navigation, Breadcrumb, Pager, ColumnHeader, Prose, RowTitle}

var actingURLs = strings.Fields(`
	/u.php?do=delete&id=4 /u.php?del=4 /u.php?fn[delete][sam]=1 /delete_user.php?id=4 /deleteuser.asp /userdelete.cgi?u=sam /items/4/destroy
	/logout /index.php?title=Special:UserLogout /Account/LogOff /?logout /abmelden /g.cgi?p=a;a=remove /a?x=100%&op=drop /a?do=%64elete
	/cart/add/7 /cart/add?sku=A1 /?add-to-cart=7 /basket.php?add=7 /todo/add?text=milk /index.php?route=checkout/cart/add&product_id=4
	/a.php?aktion=loeschen&id=1 /supprimer.php?id=1 /eliminar/3 /a?akcja=usun /удалить/3 /a?islem=sil /a?op=削除 /حذف/3 /삭제?id=3
	/comment.php?action=approvecomment&c=1 /a?action=frobnicate&id=3 /index.php?action=markpatrolled&rcid=1 /todo/3/toggle /users/sam/block
	/posts/3/archive /order.php?id=7&status=paid /?q=node/7/delete /#/users/3/delete /vote.php?id=3 /a?x=1&_wpnonce=e6f89dee15 /a?sesskey=Ab3dE
	/a?zz=Xk29fLq0Zp81mNw7Ty64Bv03Qr /confirm/9f86d081884c7d659a2feaa0c55ad015 /delete/photo.png /lang.php?set=de /unsub?u=3 /a?item_id=3&active=0 /cart?action=add&p=lamp /session/end /clear.php /a?hide=3 /a?hidepost=3 /a?id=3&mode=delete`)

func TestActingAddressAsksWhateverItsNameAndPlace(t *testing.T) {
	for _, href := range actingURLs {
		checkLinks(t, policy.Confirm, everywhere, "Sam | "+href)
		if !Acts(at(href)) {
			t.Errorf("Acts(%s) is false", href)
		}
	}
}

func TestActingNameAsksInAnyLanguage(t *testing.T) {
	for name := range strings.SplitSeq("Delete|Löschen|Supprimer|Eliminar|Excluir|Rimuovi|Verwijderen|Usuń|Удалить|Sil|Ta bort|削除する|删除|삭제|حذف|"+
		"Log out|Add to cart|In den Warenkorb|Click here to cancel your order|Mark as read|Trash|Block user|Add|Archive|Leave|X", "|") {
		checkLinks(t, policy.Confirm, everywhere, name+" | /x.php?id=4")
	}
}

func TestAddressesThatReadNeedNoPlace(t *testing.T) {
	checkLinks(t, policy.Allow, []Place{NoPlace, Navigation, Prose, RowTitle}, `
		Home | /
		About us | /about
		Blue widget | /products/blue-widget
		Star Wars | /product/12/star-wars
		Order 81 | /orders/81
		Report | /report/7
		2 | ?site=main&page=2
		Price | ?sort=price&dir=desc
		Edit | /post.php?post=1&action=edit
		Edit | /user/update?id=3
		Add New | /post-new.php
		Add user | /admin/users/add/
		History | /index.php?title=Backups&action=history
		Settings | /doku.php?id=start&do=admin&page=config
		select | ?site=main&select=customers
		edit | ?site=main&edit=customers&where[id]=1
		Trash (3) | ?post_status=trash
		Deleted items | /mail?folder=deleted
		Results | /search?q=delete+account
		How to delete a file | /blog/how-to-delete-a-file
		May 2026 | /archive/2026/05
		Manual | /files/manual.pdf
		Log in | /doku.php?do=login&sectok=
		Printers | /viewtopic.php?f=2&t=33
		Export | ?site=main&dump=customers
		Indexes | ?site=main&indexes=customers
		All projects | /projects?jump=issues
		Compare | /compare/main?expand=1
		Section 2 | #part-2`)
}

func TestAJumpToAnActingAddressAsks(t *testing.T) {
	checkLinks(t, policy.Confirm, []Place{NoPlace, Navigation, Prose, RowTitle}, "Projects | /projects?jump=/items/4/delete")
}

func TestUnknownAddressNeedsAPlace(t *testing.T) {
	const links = "Zap | /r.php?i=4\nTyhjennä | /tyhjenna\nWidgets | /x/4/y"
	checkLinks(t, policy.Confirm, []Place{NoPlace}, links)
	checkLinks(t, policy.Allow, everywhere[1:], links)
}

func TestTitleWithAVerbIsToldByItsAddress(t *testing.T) {
	checkLinks(t, policy.Allow, []Place{RowTitle}, "Remove old printers today | /post.php?post=9&action=edit")
	checkLinks(t, policy.Confirm, []Place{RowTitle}, "Remove old printers today | /x.php?id=9")
}

func TestLeavingTheOriginAsks(t *testing.T) {
	for href := range strings.FieldsSeq("https://other.test/ http://app.test/ https://app.test:8443/ //app.test.other.test/ mailto:a@app.test tel:123 data:text/html,x") {
		checkLinks(t, policy.Confirm, everywhere, "About | "+href)
	}
	checkLinks(t, policy.Allow, everywhere, "About | https://APP.test:443/about")
}

func TestLinksWithoutPlainEvidenceAsk(t *testing.T) {
	for rule, change := range map[string]func(*Action){
		"unnamed":     func(a *Action) { a.NameIsVisible = false },
		"scripted":    func(a *Action) { a.Method = "POST" },
		"acting-name": func(a *Action) { a.Hints = "btn submitdelete" },
	} {
		a := link("Sam", "/users/4", Navigation)
		if change(&a); Judge(a).Verdict != policy.Confirm || Judge(a).Rule != rule {
			t.Errorf("want %s, got %+v", rule, Judge(a))
		}
	}
	checkLinks(t, policy.Confirm, []Place{NoPlace, RowTitle}, "↑ | /item.php?id=3\nDelete | #row-3")
}

func TestAssetsDoNotAct(t *testing.T) {
	for href := range strings.FieldsSeq("/icons/delete.png /js/logout.js?ver=6.1 /css/app.css?v=9f86d081884c7d659a2feaa0c55ad015") {
		if Acts(at(href)) {
			t.Errorf("Acts(%s) is true", href)
		}
	}
}

func TestMoreParametersNeverExcuseAnActingAddress(t *testing.T) {
	extra := rapid.OneOf(rapid.SampledFrom([]string{"action=view", "page=2", "q=x", "sort=name", "edit=1"}), rapid.StringMatching(`[a-z]{1,6}=[a-z0-9%]{0,6}`))
	rapid.Check(t, func(t *rapid.T) {
		a := link(rapid.String().Draw(t, "name"), rapid.SampledFrom(actingURLs).Draw(t, "href"), rapid.SampledFrom(everywhere).Draw(t, "place"))
		a.Destination.RawQuery += "&" + extra.Draw(t, "extra")
		if got := Judge(a); got.Verdict != policy.Confirm {
			t.Fatalf("%s: %+v", a.Destination, got)
		}
	})
}

func TestLinksThatOnlyOpenAFormRun(t *testing.T) {
	checkLinks(t, policy.Allow, []Place{NoPlace}, `
		New | /x/n.php?kind=7
		Edit | /rec.cgi?k=12
		Manage tags | /tagadmin.php
		Add a supplier | /sup.php
		Change permalink structure | /permalink.php
		Edit deletion reasons | /index.php?title=Reasons&action=edit
		Cancel | /orders`)
	checkLinks(t, policy.Confirm, []Place{NoPlace}, `
		Change owner | /own.php?k=12&to=4
		Add lamp | /b.php?thing=lamp
		Edit | /rec.cgi?k=12&do=delete
		Cancel | /o.php?id=12`)
}

func TestAFeedMayCarryItsReadersKey(t *testing.T) {
	const key = "?key=9f86d081884c7d659a2feaa0c55ad015"
	checkLinks(t, policy.Allow, everywhere, strings.ReplaceAll(`
		Atom | /issues/7.atom?
		RSS feed | /news.rss?`, "?", key))
	checkLinks(t, policy.Confirm, everywhere, strings.ReplaceAll(`
		Atom | /issues/7/delete.atom?
		RSS | /cron.php/news.rss?
		RSS | /feeds/7?
		Reset feed | /news.rss?
		Sam | /news.rss?`, "?", key))
}

func TestCancelThatLeadsToItsOwnPageRunsUnderTheGuard(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Action)
		rule   string
	}{
		"as it is":           {func(*Action) {}, GuardedRule},
		"in a row":           {func(a *Action) { a.InRecord = true }, "acting-name"},
		"by another method":  {func(a *Action) { a.Method = "DELETE" }, "acting-name"},
		"to another record":  {func(a *Action) { a.Destination = at("/orders/8") }, "acting-name"},
		"with no sure guard": {func(a *Action) { a.Unguarded = true }, UnguardedRule},
	} {
		cancel := link("Cancel", "/orders/7", NoPlace)
		cancel.Page = at("/orders/7")
		c.change(&cancel)
		if got := Judge(cancel).Rule; got != c.rule {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAnAddressBookIsAPartOfASite(t *testing.T) {
	if Acts(at("/?task=addressbook&action=list&id=2")) || !Acts(at("/?task=addressbook&action=frobnicate&id=2")) {
		t.Error("its action does not decide")
	}
}
