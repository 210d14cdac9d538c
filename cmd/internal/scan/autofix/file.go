package autofix

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/charset"
	"github.com/pawl/pawl/safepath"
)

// file is a file that has fixes.
type file struct {
	path string
	// original is what the disk holds, and content that with the confirmed fixes. Both are raw bytes.
	original, content string
	fixed             int
	// batch, if not zero, is the most fixes to try at once.
	batch int
	// failed holds the identities of the findings whose fixes were not confirmed.
	failed map[string]bool
	// refusal says why the file gets no more fixes.
	refusal string
}

func openFile(root, path string) *file {
	f := &file{path: path, failed: map[string]bool{}}
	name, err := locate(root, path)
	var raw []byte
	if err == nil {
		raw, err = os.ReadFile(name)
	}
	if err != nil {
		f.refusal = cause(err)
	}
	f.original = string(raw)
	f.content = f.original
	return f
}

// locate returns the name on disk of a file that may be written.
func locate(root, path string) (string, error) {
	resolved, err := safepath.Resolve(root, filepath.FromSlash(path), safepath.RelativeOnly)
	if err != nil || filepath.ToSlash(resolved.Rel()) != path {
		return "", errors.New("a symlink leads to it")
	}
	switch info, err := os.Lstat(resolved.String()); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Mode().Perm()&0o200 == 0:
		return "", errors.New("it is read-only")
	}
	return resolved.String(), nil
}

func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}

// edit returns the content after edits to its text, with every other byte as it was.
// New lines end as the line does in which they start.
func (f *file) edit(edits []finding.Edit) (string, bool) {
	encoding := charset.Detect(f.path, []byte(f.content))
	stored := encoding.ToUTF8(f.content)
	body := strings.TrimPrefix(stored, "\ufeff")
	var b strings.Builder
	b.WriteString(stored[:len(stored)-len(body)])
	done := 0
	for edit, ends := range finding.Offsets(body, edits) {
		b.WriteString(body[done:ends[0]])
		if strings.Contains(edit.Text, "\n") && endsInCRLF(body, ends[0]) {
			edit.Text = strings.ReplaceAll(edit.Text, "\n", "\r\n")
		}
		b.WriteString(edit.Text)
		done = ends[1]
	}
	b.WriteString(body[done:])
	edited := encoding.FromUTF8(b.String())
	return edited, encoding.FromUTF8(stored) == f.content && f.decode(edited) == finding.Apply(f.decode(f.content), edits)
}

// endsInCRLF judges a last line that has no end by the one above it.
func endsInCRLF(text string, offset int) bool {
	end := strings.LastIndexByte(text[:offset], '\n')
	if n := strings.IndexByte(text[offset:], '\n'); n >= 0 {
		end = offset + n
	}
	return end > 0 && text[end-1] == '\r'
}

// Write replaces each file, whole or not at all, and reports whether the disk is now as planned.
// A file that has changed since the scan is left as it is. One that cannot be written is an error, and the others are still done.
func (p *Plan) Write(ctx context.Context) (asPlanned bool, err error) {
	asPlanned = true
	for _, f := range p.changed() {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		name, refused := locate(p.root, f.path)
		if refused == nil {
			refused = atomicfile.Replace(name, []byte(f.original), []byte(f.content))
			if !errors.Is(refused, atomicfile.ErrChanged) {
				err = errors.Join(err, refused)
			}
		}
		if refused != nil {
			f.refusal, f.fixed, asPlanned = cause(refused), 0, false
		}
	}
	return asPlanned, err
}
