// Package taskcheck follows a policy's task tools on the live site, each up to its first write.
package taskcheck

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"webmcpd/policy"
	"webmcpd/proxy/scan/chromium"
	"webmcpd/proxy/scan/readiness"
	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/records"
	"webmcpd/synth/result"
	"webmcpd/synth/task"
)

// Options configure a check.
type Options struct {
	Policy *policy.Policy
	Roots  *x509.CertPool
	// Header holds the credentials, and Values the tasks' parameters by name.
	Header http.Header
	Values map[string]string
	// Browser, if set, has pages read and controls pressed in Chromium.
	Browser *chromium.Setup
}

// Verdict is how far a task got.
type Verdict string

// The verdicts.
const (
	Works  Verdict = "ok"
	Broken Verdict = "broken"
	// Unknown means that the check lacked something that it needed to go on.
	Unknown Verdict = "unknown"
)

// Finding is the verdict on one task, with a sentence or two that name the step.
type Finding struct {
	Tool    *policy.Tool
	Verdict Verdict
	Message string
}

// Run checks tasks, each from the page at start.
func Run(ctx context.Context, start *url.URL, tasks []*policy.Tool, options Options) ([]Finding, error) {
	site, err := connect(ctx, start, options)
	if err != nil {
		return nil, err
	}
	defer site.close()
	engine := synth.New(options.Policy)
	var findings []Finding
	for _, tool := range tasks {
		w := &walk{Options: options, site: site, rehearsal: synth.Rehearsal{Engine: engine}}
		verdict, message := w.follow(ctx, start, tool)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		findings = append(findings, Finding{tool, verdict, message})
	}
	return findings, nil
}

// Why a walk ends at a step that is in order.
var (
	errWrites       = errors.New("the step may write")
	errNeedsBrowser = errors.New("the step needs a browser")
)

// walk is the check of one task.
type walk struct {
	Options
	site      *site
	rehearsal synth.Rehearsal
	page      *page.Page
	// unset holds the parameters that earlier steps went without.
	unset []string
}

func (w *walk) follow(ctx context.Context, start *url.URL, tool *policy.Tool) (Verdict, string) {
	var err error
	w.page, err = w.site.open(ctx, start)
	if err != nil {
		return Broken, "The first page could not be read: " + err.Error() + "."
	}
	base, isOffered := records.Base(tool, w.page.URL, w.page.Root)
	if !isOffered {
		return Unknown, "It is not offered on this page. Give the address of one that has its `from`, or log in with --cookie."
	}
	steps, err := task.Sample(tool, w.Values, base)
	if err != nil {
		return Unknown, "--value does not suit it: " + messageOf(err)
	}
	for i, step := range steps {
		err := w.take(ctx, step, i == len(steps)-1)
		if err != nil {
			return w.explain(step, err)
		}
	}
	return Works, "It finds its way through all its steps."
}

func (w *walk) take(ctx context.Context, step task.Step, isLast bool) error {
	move, err := w.rehearsal.Step(w.page, step)
	// One field's value may bring another onto the page.
	if err != nil && move.OnlyFills && w.site.browser != nil && w.carryOut(ctx, move) == nil {
		move, err = w.rehearsal.Step(w.page, step)
	}
	isOpening := step.Tool == "open_page"
	switch {
	case err != nil:
		return err
	case move.Writes:
		return errWrites
	case isOpening, move.Opens != nil && w.site.browser == nil:
		return w.open(ctx, move.Opens)
	case isLast:
		return nil
	case move.LacksValues:
		return synth.ErrNeedsValue
	case move.Tool == "", move.OnlyFills && w.site.browser == nil:
		w.unset = append(w.unset, task.Unknowns(step)...)
		return nil
	case w.site.browser == nil:
		return errNeedsBrowser
	}
	return w.carryOut(ctx, move)
}

func (w *walk) open(ctx context.Context, address *url.URL) error {
	p, err := w.site.open(ctx, address)
	if err == nil {
		w.page, w.unset = p, nil
	}
	return err
}

func (w *walk) carryOut(ctx context.Context, move synth.Move) error {
	outcome, p, err := w.site.browser.Call(ctx, move.Tool, move.Args)
	switch {
	case err != nil:
		return err
	case slices.Contains([]result.Status{chromium.Asks, result.Simulated, result.Prepared}, outcome.Status):
		return errWrites
	case outcome.Status.IsFailure():
		return errors.New(outcome.Message)
	}
	w.page = p
	return nil
}

func (w *walk) explain(step task.Step, err error) (Verdict, string) {
	survey := w.rehearsal.Engine.Survey(w.page)
	stopped := fmt.Sprintf("It stops at %s, on %s. %s", step.Label, survey.Label(w.page.URL.Path, 100), survey.Label(messageOf(err), 400))
	switch {
	case errors.Is(err, errWrites):
		return Works, "It finds its way to " + step.Label + ", the first that may write."
	case errors.Is(err, synth.ErrNeedsValue):
		return Unknown, "It gets as far as " + step.Label + ". " + askFor(task.Unknowns(step))
	case errors.Is(err, errNeedsBrowser):
		return Unknown, "It gets as far as " + step.Label + ". To go on, add --browser."
	case errors.Is(err, errNeedsLogin), asksForPassword(survey):
		return Broken, stopped + " The site asks for a login: give a live one in --cookie or --header."
	case w.site.browser == nil && readiness.IsScriptBuilt(survey):
		return Unknown, stopped + " Scripts build that page, so add --browser."
	case w.site.browser != nil && len(w.unset) > 0:
		return Unknown, stopped + " That may be for want of a value. " + askFor(w.unset)
	}
	return Broken, stopped
}

func askFor(params []string) string {
	return "To go on, add --value " + strings.Join(params, "=… --value ") + "=…"
}

func asksForPassword(survey *synth.Survey) bool {
	return slices.ContainsFunc(survey.Page.Elements, func(e *page.Element) bool { return e.Type() == "password" && e.Visibility == page.Visible })
}

// messageOf adds what the page has in place of the thing that a step missed.
func messageOf(err error) string {
	message := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "ref: "), ".") + "."
	failure, isFailure := errors.AsType[*result.Failure](err)
	if !isFailure {
		return message
	}
	message = strings.TrimPrefix(strings.Replace(failure.Message, ", so nothing was done", "", 1), "ref: ")
	if options, _ := failure.Details.Get("options").([]string); len(options) > 0 {
		message += " It has: " + strings.Join(options, ", ") + "."
	}
	return message
}
