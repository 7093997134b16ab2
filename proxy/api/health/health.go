// Package health keeps what is wrong with this process now, for the status page and the metrics.
// Like the log, it is one for the whole process.
package health

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"
)

// Kind is a sort of problem.
type Kind string

// The problems that end when their cause does.
const (
	SiteDown   Kind = "site_down"
	SiteErrors Kind = "site_errors"
	Redis      Kind = "redis"
	AuditLog   Kind = "audit_log"

	// Certificate is an order that failed.
	Certificate        Kind = "certificate"
	CertificateStorage Kind = "certificate_storage"
	CertificateFiles   Kind = "certificate_files"
	CertificateExpired Kind = "certificate_expired"
	CertificateEnding  Kind = "certificate_ending"
)

// The problems that count as over once they have not been seen for a while.
const (
	Limit            Kind = "limit"
	UntrustedProxy   Kind = "untrusted_proxy"
	NeedsPublicName  Kind = "needs_public_name"
	NeedsOriginTrial Kind = "needs_origin_trial"
)

const (
	memory      = time.Hour
	maxProblems = 100
)

// IsFailure tells something that is broken from advice on the set-up.
func (k Kind) IsFailure() bool {
	return slices.Contains([]Kind{SiteDown, SiteErrors, Redis, AuditLog, Certificate, CertificateStorage, CertificateFiles, CertificateExpired}, k)
}

// Problem is one kind of trouble with one subject, such as a site or a certificate's name.
type Problem struct {
	Kind        Kind
	Subject     string
	Cause       string
	Since, Last time.Time
	Count       int
}

type key struct {
	kind    Kind
	subject string
}

var (
	mutex    sync.Mutex
	problems = map[key]Problem{}
	totals   = map[Kind]int{}
)

// Report notes that a problem was seen. Neither subject nor cause may hold a visitor's data.
func Report(kind Kind, subject, cause string) {
	mutex.Lock()
	defer mutex.Unlock()
	totals[kind]++
	now := time.Now()
	problem, isKnown := problems[key{kind, subject}]
	if !isKnown && len(problems) >= maxProblems {
		return
	}
	if !isKnown || problem.isOver() {
		problem = Problem{Kind: kind, Subject: subject, Since: now}
	}
	problem.Cause = cause
	problem.Last = now
	problem.Count++
	problems[key{kind, subject}] = problem
}

// Clear notes that a problem is over.
func Clear(kind Kind, subject string) {
	mutex.Lock()
	defer mutex.Unlock()
	delete(problems, key{kind, subject})
}

// Note reports an error, or clears the problem if there is none.
func Note(kind Kind, subject string, err error) {
	if err == nil {
		Clear(kind, subject)
	} else {
		Report(kind, subject, err.Error())
	}
}

func (p Problem) isOver() bool { return !p.Kind.IsFailure() && time.Since(p.Last) > memory }

// Problems lists what is wrong now, oldest first.
func Problems() []Problem {
	mutex.Lock()
	defer mutex.Unlock()
	maps.DeleteFunc(problems, func(_ key, p Problem) bool { return p.isOver() })
	return slices.SortedFunc(maps.Values(problems), func(a, b Problem) int {
		return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Kind, b.Kind))
	})
}

// Total is how often a kind of problem has been seen since the process started.
func Total(kind Kind) int {
	mutex.Lock()
	defer mutex.Unlock()
	return totals[kind]
}
