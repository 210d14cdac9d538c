// Package archive reads the files inside zip, tar and compressed data, under fixed limits,
// and writes nothing to disk. It imports nothing else of pawl.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// The limits on one archive, with all that is nested in it.
const (
	maxDepth    = 8
	maxEntries  = 100_000
	maxExpanded = 256 << 20
	// maxZip is lower because a zip's index is at its end, so all of it is held in memory.
	maxZip = 100 << 20
	// maxSlow is for bzip2 and xz, whose decoders are many times slower than a scan.
	maxSlow = 1 << 20
)

// The reasons for which a part of an archive is not read. None quotes the archive.
var (
	errDepth     = fmt.Errorf("it nests more than %d archives, which is the limit", maxDepth)
	errEntries   = fmt.Errorf("it has more than %d entries, which is the limit", maxEntries)
	errExpanded  = fmt.Errorf("it expands to more than %d MiB, which is the limit", maxExpanded>>20)
	errZipSize   = fmt.Errorf("it is a zip of more than %d MiB, which is the limit", maxZip>>20)
	errSlowSize  = fmt.Errorf("it expands to more than %d MiB, which is the limit for bzip2 and xz", maxSlow>>20)
	errEncrypted = errors.New("it is encrypted")
	errMethod    = errors.New("it uses a compression that pawl cannot read")
	errDamaged   = errors.New("it is damaged")
)

// IsOverLimit reports whether Walk stopped at a limit that honest archives stay far below,
// and not at something that it cannot decode.
func IsOverLimit(err error) bool {
	return errors.Is(err, errDepth) || errors.Is(err, errEntries) || errors.Is(err, errExpanded) || errors.Is(err, errZipSize)
}

// Visitor is given each file. The name joins those of nested archives with slashes.
// It returns an error from content, or [ErrStop].
type Visitor func(name string, content io.Reader) error

// ErrStop ends a walk.
var ErrStop = errors.New("the search was stopped")

// Walk visits the files in an archive of the given name and size. It reads on past a member
// that it must leave out, and returns the reason for the first one.
func Walk(name string, from io.Reader, size int64, visit Visitor) error {
	w := &walker{visit: visit, inflated: maxExpanded, unpacked: maxExpanded, slow: maxSlow}
	w.open(entry{base: path.Base(name), size: size}, from)
	return w.problem
}

type walker struct {
	visit   Visitor
	entries int
	// inflated is how many more bytes may be decompressed, and unpacked how many more may
	// come out of tar files, which can be sparse.
	inflated, unpacked budget
	slow               budget
	// readers are reused, one for each depth.
	readers [maxDepth + 1]*bufio.Reader
	problem error
	stopped bool
}

// entry is the archive itself, or a file in it.
type entry struct {
	// name is empty until a zip or tar gives one. base is the file's own, without folders.
	name, base string
	// size is zero if it is not known.
	size  int64
	depth int
}

func (e entry) child(name string, size int64) entry {
	name = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
	return entry{name: path.Join(e.name, name), base: path.Base(name), size: size, depth: e.depth + 1}
}

// decompressed is what a compressed file holds.
func (e entry) decompressed() entry {
	switch extension := path.Ext(e.base); strings.ToLower(extension) {
	case ".gz", ".gzip", ".bz2", ".xz", ".zst":
		e.base = strings.TrimSuffix(e.base, extension)
	}
	e.size = 0
	e.depth++
	return e
}

func (w *walker) fail(err error) {
	if err == nil {
		return
	}
	w.stopped = w.stopped || errors.Is(err, ErrStop) || errors.Is(err, errEntries) || w.inflated < 0 || w.unpacked < 0
	if w.problem != nil {
		return
	}
	w.problem = errDamaged
	for _, known := range []error{ErrStop, errDepth, errEntries, errExpanded, errZipSize, errSlowSize, errEncrypted, errMethod} {
		if errors.Is(err, known) {
			w.problem = known
		}
	}
}

func (w *walker) open(e entry, from io.Reader) {
	if w.readers[e.depth] == nil {
		w.readers[e.depth] = bufio.NewReaderSize(nil, headSize)
	}
	content := w.readers[e.depth]
	content.Reset(from)
	head, err := content.Peek(headSize)
	if !errors.Is(err, io.EOF) {
		w.fail(err)
	}
	format := Detect(head)
	if format.Readable() && e.depth == maxDepth {
		w.fail(errDepth)
		return
	}
	switch format {
	case Zip:
		w.fail(w.openZip(e, content))
	case Tar:
		w.fail(w.openTar(e, content))
	case Gzip, Bzip2, XZ, Zstandard:
		w.fail(w.openCompressed(e, format, content))
	default:
		if format != None {
			w.fail(errMethod)
		}
		w.fail(w.deliver(e, content))
	}
}

func (w *walker) deliver(e entry, content io.Reader) error {
	name := path.Join(path.Dir(e.name), e.base)
	if !isDocumentBody(name) || e.size == 0 || e.size > maxDocumentBody {
		return w.visit(name, content)
	}
	markup, err := readAll(content, e.size)
	return errors.Join(w.visit(name, bytes.NewReader(textFirst(markup))), err)
}

func (w *walker) count() error {
	if w.entries++; w.entries > maxEntries {
		return errEntries
	}
	return nil
}

func (w *walker) openZip(e entry, content io.Reader) error {
	if e.size > maxZip {
		return errZipSize
	}
	raw, err := readAll(io.LimitReader(content, maxZip+1), e.size)
	switch {
	case err != nil:
		return err
	case len(raw) > maxZip:
		return errZipSize
	}
	index, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, file := range index.File {
		if err := w.count(); err != nil || w.stopped {
			return err
		}
		w.fail(w.openZipped(e, file))
	}
	return nil
}

func (w *walker) openZipped(parent entry, file *zip.File) error {
	const encrypted = 1 // The first of a member's flags.
	switch {
	case file.UncompressedSize64 == 0:
		return nil
	case file.Flags&encrypted != 0:
		return errEncrypted
	case file.UncompressedSize64 > uint64(w.inflated):
		return errExpanded
	}
	content, err := file.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return errMethod
	}
	if err != nil {
		return err
	}
	defer content.Close()
	w.open(parent.child(file.Name, int64(file.UncompressedSize64)), w.inflated.limit(content))
	return nil
}

func (w *walker) openTar(e entry, content io.Reader) error {
	for members := tar.NewReader(content); !w.stopped; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := w.count(); err != nil {
			return err
		}
		// The next header lies behind the content, so a member that is too large ends the tar.
		if header.Size > int64(w.unpacked) {
			return errExpanded
		}
		if header.Size > 0 {
			w.open(e.child(header.Name, header.Size), w.unpacked.limit(members))
		}
	}
	return nil
}

func readAll(from io.Reader, size int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(from)
	return buffer.Bytes(), err
}
