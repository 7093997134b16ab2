package api

import (
	"log/slog"
	"os"
)

// AuditFile appends lines to whichever file has its path, so that a log can be rotated
// in any way, without a signal. Writes must not overlap.
type AuditFile struct {
	path string
	file *os.File
	// wasCut is set while the file ends in the middle of a line.
	wasCut bool
}

// OpenAuditFile creates the file if need be.
func OpenAuditFile(path string) (*AuditFile, error) {
	f := &AuditFile{path: path}
	return f, f.open()
}

func (f *AuditFile) open() error {
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_ = f.file.Close() // nothing is buffered, and at first there is none
	f.file = file
	f.wasCut = f.endsMidLine()
	return nil
}

// endsMidLine finds a line that a crash or a full disk has cut short.
func (f *AuditFile) endsMidLine() bool {
	info, err := f.file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	reader, err := os.Open(f.path)
	if err != nil {
		return false
	}
	defer reader.Close()
	var last [1]byte
	_, err = reader.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// Write appends one line, which always starts a line of the file.
func (f *AuditFile) Write(line []byte) (int, error) {
	f.followRotation()
	if f.wasCut {
		if _, err := f.file.WriteString("\n"); err != nil {
			return 0, err
		}
	}
	n, err := f.file.Write(line)
	f.wasCut = n > 0 && n < len(line)
	return n, err
}

func (f *AuditFile) followRotation() {
	opened, _ := f.file.Stat()
	named, err := os.Stat(f.path)
	if err == nil && os.SameFile(opened, named) {
		wasTruncated := named.Mode().IsRegular() && named.Size() == 0
		f.wasCut = f.wasCut && !wasTruncated
		return
	}
	if err := f.open(); err != nil {
		slog.Error("the audit log was moved and cannot be made anew, so lines go to the old file", "error", err)
	}
}

// Close closes the file that is open.
func (f *AuditFile) Close() error { return f.file.Close() }
