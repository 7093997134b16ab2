package scan

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/PuerkitoBio/goquery"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/readiness"
	"webmcpd/proxy/scan/report"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/result"
)

// The longest address and name in a report.
const (
	maxAddress = 200
	maxName    = 70
)

// inspector turns pages into findings. Several goroutines may use it at once.
type inspector struct {
	Options
	engine     *synth.Engine
	crawlRules crawlRules
	// writer redacts the texts that belong to no page.
	writer result.Writer
	// proposed holds the identity of each tool whose effort need not be estimated again.
	proposed sync.Map
}

// findings is what is kept of a page. It holds no element, and its texts are redacted.
type findings struct {
	// url is for requests alone, since it is not redacted.
	url                       *url.URL
	address, title, generator string
	outline                   outline
	tools                     []report.Tool
	secrets                   []report.Secret
	approvals                 []report.Approval
	observations              []readiness.Observation
	links                     []link
	// controls name what may be pressed to find more, in a browser.
	controls []string
	// untouched is why the proxy would give the page no tools.
	untouched string
	// isSparse is set for a page with a login form and little else.
	asksPassword, isSparse, isScriptBuilt bool
	offersLogin, offersLogout             bool
}

// link is an address of the site that a page leads to.
type link struct {
	address *url.URL
	shown   string
	// refusal is nil if it may be followed.
	refusal error
}

func newInspector(options Options) *inspector {
	i := &inspector{Options: options, engine: synth.New(options.Policy), crawlRules: crawlRules{options.Policy, options.Credentials.Given()}}
	i.writer.Redactor = secrets.NewRedactor(options.Policy.SecretPatterns())
	i.learn(options.Credentials)
	return i
}

func (i *inspector) learn(credentials Credentials) {
	i.Credentials = credentials
	for _, secret := range credentials.secrets {
		i.writer.Redactor.Learn(secret)
	}
}

func (i *inspector) clean(text string) string { return i.writer.Label(text, maxAddress) }

func (i *inspector) show(address *url.URL) string { return i.clean(withRoute(address)) }

// readPage is a page to inspect.
type readPage struct {
	// built is the page as a browser has built it from served, or else the same.
	built, served *page.Page
	// res is nil for a saved page.
	res       *fetch.Response
	untouched string
	// presses name the controls that were pressed to get it.
	presses []string
}

func (i *inspector) inspect(read readPage) *findings {
	const sparseText = 600
	p := read.built
	survey := i.engine.Survey(p, i.Credentials.secrets...)
	f := &findings{
		url: p.URL, untouched: read.untouched, address: survey.Label(withRoute(p.URL), maxAddress), title: survey.Label(p.Title, maxName),
		outline: outlineOf(survey), isScriptBuilt: readiness.IsScriptBuilt(survey),
	}
	generator := goquery.NewDocumentFromNode(p.Root).Find("meta[name=generator i]")
	f.generator = survey.Label(generator.AttrOr("content", ""), maxName)
	if read.res != nil {
		f.links = i.linksOf(survey)
	}
	if p.Live {
		f.controls = i.controlsOf(survey)
	}
	f.observations = readiness.Observe(survey, read.served, f.address, f.untouched != "")
	f.asksPassword = slices.ContainsFunc(survey.Forms, isLoginForm)
	f.offersLogin, f.offersLogout = sessionControls(survey)
	f.isSparse = f.asksPassword && len(reading.Main(p).Text()) < sparseText
	if f.untouched == "" {
		f.tools = i.proposeTools(survey, read.presses)
		f.secrets = secretsOf(survey)
		f.approvals = approvalsOf(survey)
	}
	return f
}

// isLoginForm tells a login from a form that sets a password, which asks twice.
func isLoginForm(form *forms.Form) bool {
	return countFields(form, func(f *forms.Field) bool {
		return f.Element.Type() == "password" && f.Element.Visibility == page.Visible
	}) == 1
}

func countFields(form *forms.Form, test func(*forms.Field) bool) int {
	return len(form.Fields) - len(slices.DeleteFunc(slices.Clone(form.Fields), test))
}

// promptRefresh finds the address of a meta refresh that is a redirect, not a time-out.
var promptRefresh = regexp.MustCompile(`(?i)^\s*\d\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)

func (i *inspector) linksOf(survey *synth.Survey) []link {
	var links []link
	origin, followed := web.OriginOf(survey.Page.URL), map[string]bool{keyOf(survey.Page.URL): true}
	add := func(address *url.URL, judge func() error) {
		if address != nil && !survey.Page.Live {
			address = withoutRoute(address)
		}
		if address == nil || web.OriginOf(address) != origin || followed[keyOf(address)] {
			return
		}
		l := link{address, survey.Label(withRoute(address), maxAddress), judge()}
		links = append(links, l)
		followed[keyOf(address)] = l.refusal == nil
	}
	for _, action := range survey.Actions {
		if action.Kind == gate.Link {
			add(action.Destination, func() error { return i.crawlRules.ofLink(action) })
		}
	}
	// A browser would load these unasked.
	for _, e := range survey.Page.Elements {
		target := ""
		if (e.Tag == "frame" || e.Tag == "iframe") && e.Visibility == page.Visible {
			target = e.Attr("src")
		} else if e.Tag == "meta" && e.Keyword("http-equiv") == "refresh" && e.Closest(page.Tagged("noscript")) == nil {
			if match := promptRefresh.FindStringSubmatch(e.Attr("content")); match != nil {
				target = match[1]
			}
		}
		if target != "" {
			address := e.Resolve(target)
			add(address, func() error { return i.crawlRules.ofPage(address) })
		}
	}
	return links
}

func secretsOf(survey *synth.Survey) []report.Secret {
	var found []report.Secret
	for _, field := range survey.Fields {
		if field.Secret != "" {
			found = append(found, report.Secret{Label: field.Label(), Kind: string(field.Secret)})
		}
	}
	for _, form := range survey.Forms {
		for _, e := range form.Controls {
			if e.Type() == "hidden" && e.Visibility != page.Withheld && strings.HasPrefix(survey.Label(e.Value(), maxName), secrets.Mask) {
				found = append(found, report.Secret{Label: survey.Label(e.Attr("name"), maxName), Kind: "hidden token"})
			}
		}
	}
	if slices.ContainsFunc(survey.Actions, func(a synth.Judged) bool { return a.Kind == gate.Link && a.ByDefault().Rule == "token" }) {
		found = append(found, report.Secret{Label: "In the addresses of links", Kind: "token"})
	}
	return found
}

func approvalsOf(survey *synth.Survey) []report.Approval {
	var approvals []report.Approval
	for _, action := range survey.Actions {
		if action.Verdict == policy.Allow {
			continue
		}
		approval := report.Approval{Name: cmp.Or(survey.Label(action.Name, maxName), "(no name)"), Kind: "button", Verdict: action.Verdict, Reason: action.Reason}
		if action.Kind == gate.Link {
			approval.Kind = "link"
			if action.Judgement.Rule == "leaves-site" {
				approval.Name = "Links to other sites"
			}
		}
		approvals = append(approvals, approval)
	}
	return approvals
}
