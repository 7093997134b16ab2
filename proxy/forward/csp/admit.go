package csp

import (
	"crypto/rand"
	"errors"
	"regexp"
	"slices"

	"webmcpd/policy/web"
)

// Why a page's policies cannot admit us.
var (
	ErrNoScripts  = errors.New("the policy allows no scripts")
	ErrSandboxed  = errors.New("the policy sandboxes the page")
	ErrUnnameable = errors.New("a policy cannot name the public host")
)

// An Admission says how one page's policies let our scripts load and call us.
// The zero value changes nothing.
type Admission struct {
	// Nonce is for the boot script, whose imports inherit it. It may be empty.
	Nonce string
	// OwnNonce is set if Nonce is ours alone, and so may be added to a policy. The page must then not be shared.
	OwnNonce bool
	origin   web.Origin
	folder   string
}

// Admit finds the way in that needs least change. The values are those of
// enforcing headers and meta elements; our scripts and calls are all under folder at origin.
func Admit(values []string, origin web.Origin, folder string) (Admission, error) {
	admission := Admission{origin: origin, folder: folder}
	policies := parseAll(values)
	var nonces []string
	var strict []directive
	for _, p := range policies {
		if sandbox, ok := p.governing("sandbox"); ok && (!sandbox.has("allow-scripts") || !sandbox.has("allow-same-origin")) {
			return Admission{}, ErrSandboxed
		}
		scripts, ok := p.governing(scriptElements...)
		if ok && scripts.allowsNothing() {
			return Admission{}, ErrNoScripts
		}
		nonces = append(nonces, scripts.nonces()...)
		if scripts.has("'strict-dynamic'") {
			strict = append(strict, scripts)
		}
	}

	// Under 'strict-dynamic' only a nonce admits a script. Lending one policy's
	// nonce to another would admit the site's scripts too, so a missing one is made new.
	shared := slices.IndexFunc(nonces, func(nonce string) bool {
		return !slices.ContainsFunc(strict, func(d directive) bool { return !slices.Contains(d.nonces(), nonce) })
	})
	if shared >= 0 {
		admission.Nonce = nonces[shared]
	} else if len(strict) > 0 {
		admission.Nonce, admission.OwnNonce = rand.Text(), true
	}

	if len(policies) > 0 && !hostSourcePattern.MatchString(origin.Host) && slices.ContainsFunc(policies, admission.needsFolder) {
		return Admission{}, ErrUnnameable
	}
	return admission, nil
}

var noncePattern = regexp.MustCompile(`^'(?i:nonce)-([\w+/-]+={0,2})'$`)

func (d directive) nonces() []string {
	var nonces []string
	for _, source := range d.sources {
		if parts := noncePattern.FindStringSubmatch(source); parts != nil {
			nonces = append(nonces, parts[1])
		}
	}
	return nonces
}

// Amend returns a header value or meta content that admits us.
func (a Admission) Amend(value string) string {
	if a.folder == "" {
		return value
	}
	return eachPolicy(value, func(p policy) policy {
		folder := a.origin.String() + a.folder
		if scripts, blocked := a.blockedScripts(p); blocked && !scripts.has("'strict-dynamic'") {
			// Never a nonce here: it would switch off the site's 'unsafe-inline'.
			p = p.allow(scripts, "script-src", folder)
		} else if blocked && a.OwnNonce {
			p = p.allow(scripts, "script-src", "'nonce-"+a.Nonce+"'")
		}
		if calls, blocked := a.blockedCalls(p); blocked {
			p = p.allow(calls, "connect-src", folder)
		}
		return p
	})
}

func (a Admission) needsFolder(p policy) bool {
	scripts, scriptsBlocked := a.blockedScripts(p)
	_, callsBlocked := a.blockedCalls(p)
	return callsBlocked || scriptsBlocked && !scripts.has("'strict-dynamic'")
}

func (a Admission) blockedScripts(p policy) (directive, bool) {
	d, governed := p.governing(scriptElements...)
	if !governed || slices.Contains(d.nonces(), a.Nonce) {
		return d, false
	}
	return d, d.has("'strict-dynamic'") || !d.allowsFolder(a.origin, a.folder)
}

func (a Admission) blockedCalls(p policy) (directive, bool) {
	d, governed := p.governing(connections...)
	return d, governed && !d.allowsFolder(a.origin, a.folder)
}
