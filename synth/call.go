package synth

import (
	"cmp"
	"errors"
	"slices"

	"webmcpd/policy"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

// Call answers one step of a tool call on the page as it is now.
func (e *Engine) Call(p *page.Page, call *Call) Reply {
	s := e.open(p, call)
	s.LearnLinks()
	res, err := s.step()
	if err != nil {
		var failure *result.Failure
		if !errors.As(err, &failure) {
			failure = result.Fail(result.Invalid, "%s", err)
		}
		// A call that fails leaves the page as it found it.
		res, s.reply.Act, s.reply.Fill, s.reply.Undo = failure.Result(), nil, false, call.Step != Start
		if failure.Status == result.Refused {
			s.plan.Verdict = policy.Deny
		}
	}
	if res == nil {
		s.reply.Plan = s.plan
	} else {
		s.reply.Result = s.Send(res)
		s.reply.Prints, s.reply.Record = s.prints(s.reply.Result), s.record()
	}
	if !call.Partial {
		manifest := s.manifest()
		s.reply.Manifest = &manifest
	}
	return s.reply
}

// step returns the call's result, or nil if the shim has more to do.
func (s *session) step() (result.Object, error) {
	switch s.call.Step {
	case Start, "":
		return s.start()
	case AfterFill:
		return s.afterFill()
	case Intercepted:
		return s.intercepted()
	case Report:
		return s.report()
	case Relist:
		return nil, nil
	}
	return nil, result.Fail(result.Unavailable, "This page's script is from another version. Reload the page.")
}

var handlers = map[string]func(*session, arguments) (result.Object, error){
	GetPageContext: (*session).getPageContext,
	FindOnPage:     (*session).findOnPage,
	ReadTarget:     (*session).readTarget,
	ActivateTarget: (*session).activateTarget,
	SetField:       (*session).setField,
	FillForm:       (*session).fillForm,
	SubmitForm:     (*session).submitForm,
}

func (s *session) start() (result.Object, error) {
	name, args := s.call.Tool, arguments(s.call.Args)
	if s.call.Registered != nil {
		return s.startRegistered(args)
	}
	if tool := s.builtin(name); tool != nil {
		if err := args.check(tool.InputSchema.(result.Object)); err != nil {
			return nil, err
		}
		if handler := handlers[name]; handler != nil {
			return handler(s, args)
		}
		return s.callDisplay(name, args)
	}
	if tool := s.readTool(name); tool != nil {
		return s.startRead(tool, args)
	}
	if tool := s.list().byName[name]; tool != nil {
		return s.callFormTool(tool, args)
	}
	return nil, result.Fail(result.Stale, "This page no longer offers that tool. List the tools again, or use find_on_page.")
}

// record is made from what the browser sent, so every part is cleaned and bounded.
func (s *session) record() *Record {
	record := &Record{
		Path: s.Label(s.Page.URL.Path, 300), Tool: s.Label(s.plan.Tool, 128), Status: s.reply.Result.Status(),
		Verdict: policy.Verdict(s.Label(string(s.plan.Verdict), 10)), Rule: s.Label(s.plan.Rule, 100),
		Decision: s.Label(cmp.Or(s.call.Outcome.Decision, "none"), 12), Fields: []string{},
	}
	for _, name := range slices.Compact(slices.Clone(s.plan.Fields[:min(len(s.plan.Fields), 200)])) {
		record.Fields = append(record.Fields, s.Label(name, 80))
	}
	return record
}
