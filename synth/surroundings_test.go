package synth_test

import (
	"net/url"
	"strings"
	"testing"

	"webmcpd/policy"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

// checkVerdicts judges each line as a page. Elements with the id "asks" must ask, and all other links must not.
func checkVerdicts(t *testing.T, lines string) {
	t.Helper()
	address := &url.URL{Scheme: "http", Host: "site.test", Path: "/item.php", RawQuery: "id=7"}
	for body := range strings.Lines(strings.TrimSpace(lines)) {
		p, err := page.Parse([]byte("<!doctype html><title>Office</title>"+body), "text/html; charset=utf-8", address)
		if err != nil {
			t.Fatal(err)
		}
		actions := synth.New(policy.Default()).Actions(p)
		if len(actions) == 0 {
			t.Errorf("no actions in %s", body)
		}
		for _, action := range actions {
			if asks := action.Verdict != policy.Allow; asks != (action.Element.Attr("id") == "asks") {
				t.Errorf("%q: %s (%s) in %s", action.Name, action.Verdict, action.Judgement.Rule, body)
			}
		}
	}
}

func TestALinkThatAnswersAQuestionAsks(t *testing.T) {
	checkVerdicts(t, `
		<p>Do you really want to drop Ann? <a id=asks href="?id=7&k=1">Yes</a> | <a href=/list>No</a>
		<h1>Delete invoice</h1><p>It has two lines.<p><a id=asks href="/item.php?id=7">Continue</a> <a href=/list>Back</a>
		<p>This cannot be undone. <a id=asks href=/x/7/k>Get rid of it</a> or <a href=/orders>see all orders</a>
		<p>To remove this entry, <a id=asks href=/e/7>click here</a>.
		<p>Close the month?<ul><li><a href=/orders/1>1</a><li><a href=/orders/2>2</a><li><a href=/orders/3>3</a></ul><p>Then <a id=asks href=/orders/9>proceed</a>
		<div role=dialog aria-label="Erase the disk"><div class=modal-footer><a id=asks href=/d/7>OK</a></div></div>
		<div class=modal><p>Void this payment?</p><div class=modal-footer><button id=asks data-dismiss=modal>OK</button></div></div>
		<p>Soll der Kunde gelöscht werden? <a id=asks href=/k/7>Weiter</a> <a href=/k>Nein</a>
		<p>Voulez-vous vraiment faire cela ? <a id=asks href=/k/7/a>Allons-y</a> <a href=/k>Non</a>
		<p>Запись будет удалена. <a id=asks href=/k/7>Продолжить</a>
		<p>この顧客を削除しますか <a id=asks href=/k/7>はい</a> <a href=/k>いいえ</a>
		<p>确定要删除吗？<a id=asks href=/k/7>继续</a>
		<p>هل تريد حذف العميل؟ <a id=asks href=/k/7>نعم</a>
		<p>Ydych chi'n siŵr? <a id=asks href="?id=7&cadarn=1">Ydw</a>
		<body>`+strings.Repeat("<br>", 80)+`Wipe <b>all</b> of it, with every note and file that it has? <a id=asks href=/w/7>Go on</a>`)
}

func TestLinksThatAnswerNothingStayPlain(t *testing.T) {
	checkVerdicts(t, `
		<p>Delete this customer?</p><nav><a href=/x/staff>Staff</a> <a href=/zones>Zones</a></nav>
		<p>The customer was deleted. <a href=/k>Continue</a>
		<h2>How do I delete a file?</h2><p>It is all in <a href=/x/f>the handbook</a>.
		<p>Are you sure? <a href=/cart>Continue shopping</a> <a href="?id=7&page=2">Next</a>
		<p>Need a hand? Ask <a href=/x/desk>the desk</a>.
		<p hidden>Are you sure?<p>Read <a href=/x/on>on and on</a>, or start <a href=/x/1>here</a>.
		<table><tr><th>? <a href="?id=7&sizes=">Sizes</a><tr><td>1</table>
		<nav><a href=/x/start>start.php</a></nav>
		<h2><a href=/x/yes>Yes Minister returns</a></h2>`)
}

func TestAMenuItemThatIsACommandAsks(t *testing.T) {
	var menu strings.Builder
	for name := range strings.SplitSeq("Clock out|Close period|Run payroll|Start backup|Recalculate totals|End shift|Submit timesheet|Archive old orders|Periode schließen|Lancer la paie|"+
		"Fichar|Chiudi periodo|Inklokken|Przelicz ceny|Закрыть месяц|Dönemi kapat|Stämpla in|打刻|签到|마감하기|إغلاق الفترة", "|") {
		menu.WriteString("<a id=asks href=/m.php>" + name + "</a> ")
	}
	for name := range strings.SplitSeq("Reports|Closed tickets|Run history|Merge requests|Start|Start here|Submit a ticket|Archive|Process list|Release notes|Getting started|Time clock", "|") {
		menu.WriteString("<a href=/m.php>" + name + "</a> ")
	}
	checkVerdicts(t, "<nav>"+menu.String()+`<a href=/docs/run-tests>Run tests</a> <a id=asks href=/payroll/run>Payroll</a> <a id=asks href=/clockin.php>Hello</a></nav>`)
}
