package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/charset"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/archive"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// wholeFileLimit is the largest file that streaming scanners get in one piece.
const wholeFileLimit = 4 << 20

// worker scans one file at a time, and reuses its buffers.
type worker struct {
	*plan
	*buffers

	result   Result
	payloads []finding.Location
}

type buffers struct {
	raw    []byte
	member bytes.Buffer
	found  []scan.Hit
	hits   [maxScanners][]scan.Hit
}

// spareBuffers pass from one scan to the next, which matters when each is of one small text.
var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// subject is a file to scan. name and path differ when it is behind a symlink or in an archive.
type subject struct {
	// name is what scanners see, and path is where the bytes are and findings go.
	name, path string
	// member is the file's name inside the archive at path.
	member   string
	scanners set
}

func itself(path string) subject { return subject{name: path, path: path} }

func companion(file *scan.File) subject {
	return subject{name: file.Path, path: cmp.Or(file.Target, file.Path)}
}

// names is what a finding records of the way to its file.
func (s subject) names() []string {
	if name := strings.TrimSuffix(s.name, "/"+s.member); name != s.path {
		return []string{strings.Clone(name)}
	}
	return nil
}

func (w *worker) visit(ctx context.Context, name string) {
	info, err := fs.Lstat(w.Tree.FS(), name)
	switch {
	case errors.Is(err, treefs.ErrGone):
		w.result.Missing++
	case err != nil:
		w.cannotRead(name, err)
	case info.Mode().IsRegular():
		w.result.Files++
		w.result.Bytes += info.Size()
		if w.scanFile(ctx, subject{name: name, path: name, scanners: w.active}, info.Size()) == charset.Binary {
			w.result.Binary++
		}
	case info.Mode()&fs.ModeSymlink != 0:
		w.result.Links++
		w.scanLink(ctx, name)
	case info.IsDir():
		// A folder is among the paths if it is another repository, or could not be listed.
		if _, err := w.Tree.ReadDir(name); err != nil {
			w.cannotRead(name, err)
		} else {
			w.visitSubmodule(name)
		}
	case info.Mode().Type() == treefs.Submodule:
		w.visitSubmodule(name)
	default:
		w.result.Special++
	}
}

func (w *worker) visitSubmodule(name string) {
	w.result.Submodules++
	w.addGap(finding.Submodule, "", name)
	w.reportSubmodule(name, name)
}

func (w *worker) scanFile(ctx context.Context, s subject, size int64) (encoding charset.Encoding) {
	first := len(w.result.Findings)
	var format archive.Format
	if size > wholeFileLimit {
		encoding, format = w.scanLarge(ctx, s, size)
	} else {
		w.raw = grow(w.raw, int(size))
		raw, err := w.read(s.path, w.raw)
		if err != nil {
			w.cannotRead(s.path, err)
			return charset.Bytes
		}
		format = archive.Detect(raw)
		encoding = w.scanWhole(s, raw)
	}
	w.scanArchive(ctx, s, format, size, first)
	return encoding
}

func (w *worker) scanWhole(s subject, raw []byte) charset.Encoding {
	encoding := charset.Detect(s.name, raw)
	file := &scan.File{Path: s.name}
	file.SetText(encoding.Decode(raw))
	w.noteCoverage(s, file)
	w.check(wholeView(file, s), s.scanners)
	return encoding
}

// read fills buffer from the start of the file. A file that has shrunk gives fewer bytes.
func (w *worker) read(name string, buffer []byte) ([]byte, error) {
	file, err := w.Tree.FS().Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return fill(file, buffer)
}

func fill(from io.Reader, buffer []byte) ([]byte, error) {
	for n := 0; n < len(buffer); {
		read, err := from.Read(buffer[n:])
		n += read
		// Only a clean end is an end: a source reports a lost stream as ErrUnexpectedEOF.
		if errors.Is(err, io.EOF) {
			return buffer[:n], nil
		}
		if err != nil {
			return nil, err
		}
	}
	return buffer, nil
}

func grow(buffer []byte, size int) []byte {
	if size > cap(buffer) {
		return make([]byte, size, max(size, min(2*size, wholeFileLimit)))
	}
	return buffer[:size]
}

// giveUp reports a problem with a file as a whole.
func (w *worker) giveUp(s subject, problem scan.Diagnostic) { w.recordProblem(s, "", problem) }

// recordProblem is giveUp for a problem that is a new one when the content changes.
func (w *worker) recordProblem(s subject, content string, problem scan.Diagnostic) {
	v := wholeView(&scan.File{Path: s.path, Text: content}, s)
	v.diagnostics = []scan.Diagnostic{problem}
	w.record(v, v, nil)
}

func (w *worker) cannotRead(path string, err error) {
	w.result.Unread = append(w.result.Unread, err)
	w.giveUp(itself(path), unreadable(err))
}
