package api

import (
	"sync"
	"time"

	"webmcpd/proxy/api/health"
	"webmcpd/synth"
	"webmcpd/synth/result"
)

// auditVersion changes only when a member of auditLine changes its meaning.
const auditVersion = 1

type auditLine struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	synth.Record
}

// auditLock keeps lines whole when several sites, or an old and a new policy, share a writer.
var auditLock sync.Mutex

// audit records a finished call. What is done cannot be undone, so a failure is only logged.
func (h *callHandler) audit(record synth.Record) {
	if h.options.Observe != nil {
		h.options.Observe(record)
	}
	if h.options.Audit == nil {
		return
	}
	line := append(result.JSON(auditLine{auditVersion, time.Now().UTC().Truncate(time.Millisecond), record}), '\n')
	auditLock.Lock()
	defer auditLock.Unlock()
	_, err := h.options.Audit.Write(line)
	health.Note(health.AuditLog, "", err)
	if err != nil {
		h.options.Logger.Error("the audit log cannot be written", "error", err, "line", string(line))
	}
}
