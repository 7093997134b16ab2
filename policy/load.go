package policy

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileSize = 1 << 20

var (
	policyType  = reflect.TypeFor[Policy]()
	errTooLarge = fmt.Errorf("it is larger than %d MB", maxFileSize>>20)
)

// Load reads and checks a policy file, and the files that it names. Its error is a Problems.
func Load(path string) (*Policy, error) { return newLoader().load(path) }

// Parse is Load for a policy held in memory. The name appears in messages, and
// the files that the policy names are looked for beside it.
func Parse(name string, data []byte) (*Policy, error) { return newLoader().parse(name, data) }

// loader gathers one policy from its files.
type loader struct {
	files    map[string][]byte // every file asked for; nil if it could not be read
	presets  map[Preset]*Policy
	parsed   []byte // the digests of everything parsed, in order
	literals []string
	problems Problems
}

func newLoader() *loader {
	return &loader{files: map[string][]byte{}, presets: map[Preset]*Policy{}}
}

func (l *loader) load(path string) (*Policy, error) {
	data, err := l.read(path)
	if err != nil {
		return nil, Problems{{File: path, Message: "cannot read the policy: " + err.Error()}}
	}
	return l.parse(path, data)
}

func (l *loader) parse(name string, data []byte) (*Policy, error) {
	p := (&file{loader: l, name: name}).parse(data)
	if len(l.problems) > 0 {
		slices.SortStableFunc(l.problems, func(a, b Problem) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
		})
		return nil, l.problems
	}
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		if path != name {
			l.digest(l.files[path])
		}
	}
	p.fingerprint, p.literals = fmt.Sprintf("%.8x", sha256.Sum256(l.parsed)), l.literals
	for _, site := range p.Sites {
		site.Policy.fingerprint, site.Policy.literals = p.fingerprint, p.literals
	}
	return p, nil
}

func (l *loader) digest(data []byte) {
	sum := sha256.Sum256(data)
	l.parsed = append(l.parsed, sum[:]...)
}

func (l *loader) read(path string) ([]byte, error) {
	data, err := readBounded(path)
	l.files[path] = data
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // the caller names the file
	}
	return data, err
}

func readBounded(path string) ([]byte, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	data, err := io.ReadAll(io.LimitReader(source, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileSize {
		return nil, errTooLarge
	}
	return data, nil
}

// toUTF8 follows a byte order mark. An error comes with the first line that is not text.
func toUTF8(data []byte) (text []byte, line int, err error) {
	if len(data) > maxFileSize {
		return nil, 0, errTooLarge
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, 0, err
	}
	for content := range bytes.Lines(text) {
		line++
		if !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
			return nil, line, errors.New("it is not UTF-8 text; save it as UTF-8")
		}
	}
	return text, 0, nil
}

// file is one YAML file while it is being read.
type file struct {
	loader       *loader
	name         string
	preset       string // the same as name, for a preset
	isSitePolicy bool

	lines      []string
	mergedKeys int
	reported   map[Problem]bool
	faulty     map[int]bool
}

// parse returns as much of the policy as could be read.
func (f *file) parse(data []byte) *Policy {
	p := Default()
	f.reported, f.faulty = map[Problem]bool{}, map[int]bool{}
	f.loader.digest(data)
	data, line, err := toUTF8(data)
	if err != nil {
		f.report(line, "cannot read the policy: %v", err)
		return p
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	f.lines = strings.Split(text, "\n")
	root := f.parseYAML(text)
	if root == nil || root.kind == null {
		return p
	}
	version := root.find("version")
	switch number, err := strconv.Atoi(version.value.text); {
	case root.kind != mapping:
		f.report(root.line, "a policy is made of keys and values, such as `version: 1`; put a space after each colon")
	case err == nil && number != 1: // its other keys may mean something else
		f.report(version.line, "this release reads `version: 1` only; correct it, or upgrade webmcpd")
	default:
		f.decodeStruct(entry{"policy", root.line, root}, reflect.ValueOf(p).Elem())
	}
	return p
}

func (f *file) report(line int, format string, args ...any) {
	problem := Problem{f.name, line, printable(fmt.Sprintf(format, args...))}
	if !f.reported[problem] { // an alias repeats its anchor's mistakes
		f.reported[problem], f.faulty[line] = true, true
		f.loader.problems = append(f.loader.problems, problem)
	}
}

// reportKey reports at the line of one of a mapping's keys.
func (f *file) reportKey(n *node, key, format string, args ...any) {
	f.report(n.find(key).line, format, args...)
}

func (f *file) hasProblemAt(line int) bool { return f.faulty[line] }

func (f *file) hasProblemIn(e entry) bool {
	return f.hasProblemAt(e.line) || f.hasProblemUnder(e.value)
}

func (f *file) hasProblemUnder(n *node) bool {
	return f.hasProblemAt(n.line) || slices.ContainsFunc(n.entries, f.hasProblemIn) || slices.ContainsFunc(n.items, f.hasProblemUnder)
}

func (f *file) sourceLine(line int) string {
	if line < 1 || line > len(f.lines) {
		return ""
	}
	return f.lines[line-1]
}

// beside resolves a file name that this file gives.
func (f *file) beside(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(f.name), name)
}
