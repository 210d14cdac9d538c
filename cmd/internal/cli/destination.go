package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/scan/report"
)

// destination is where a report goes. The name "-" is standard output.
type destination struct {
	flag, name string
	format     report.Format
}

// checkDestinations refuses, before any work, to write a report over other work or over another report.
func checkDestinations(all []destination, stdout io.Writer) error {
	for i, to := range all {
		if to.name != "-" && !isDescriptor(to.name) && !isReplaceable(to.name) {
			return fmt.Errorf("%s would replace %s, which is not a report; name another file, or delete that one first", to.flag, to.name)
		}
		for _, other := range all[:i] {
			if overwrites(other.name, to.name, stdout) {
				return fmt.Errorf("%s and %s would write to one file, and a report would be lost; give each its own", other.label(), to.label())
			}
		}
	}
	return nil
}

func (d destination) label() string {
	if d.name == "-" {
		return "standard output"
	}
	return d.flag
}

// isReplaceable reports whether nothing of value is lost when a report takes the name.
// The shell makes `--sarif *.py` name a source file, which may be an empty __init__.py.
func isReplaceable(name string) bool {
	info, err := os.Stat(name)
	extension := strings.ToLower(filepath.Ext(name))
	switch {
	case err != nil, !info.Mode().IsRegular():
		return true // Writing says what is wrong, if anything is.
	case extension == ".sarif", name == os.Getenv("GITHUB_STEP_SUMMARY"):
		return true
	case info.Size() == 0:
		// mktemp makes an empty file with any ending.
		isTemporary := filepath.IsAbs(name) || strings.HasPrefix(filepath.Base(name), "tmp")
		return isTemporary || slices.Contains([]string{"", ".json", ".md", ".txt", ".log", ".out", ".tmp"}, extension)
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	head, tail := make([]byte, min(info.Size(), report.EdgeSize)), make([]byte, min(info.Size(), report.EdgeSize))
	_, headErr := file.ReadAt(head, 0)
	_, tailErr := file.ReadAt(tail, info.Size()-int64(len(tail)))
	return headErr == nil && tailErr == nil && report.IsReport(head, tail)
}

// overwrites reports whether two destinations are one regular file, however each is spelled.
func overwrites(a, b string, stdout io.Writer) bool {
	isStream := func(name string) bool { return name == "-" || isDescriptor(name) }
	if isStream(a) && isStream(b) {
		return false // Both are appended.
	}
	stat := func(name string) (os.FileInfo, error) {
		if file, ok := stdout.(*os.File); ok && name == "-" {
			return file.Stat()
		}
		return os.Stat(name)
	}
	infoA, errA := stat(a)
	infoB, errB := stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	a, b = canonical(a), canonical(b)
	return a == b || (runtime.GOOS == "darwin" || runtime.GOOS == "windows") && strings.EqualFold(a, b)
}

// canonical returns the absolute name, free of symlinks, of a file that does not exist yet.
func canonical(name string) string {
	const mostHops = 40
	for range mostHops {
		dir, base := filepath.Split(name)
		if working, err := os.Getwd(); err == nil && !filepath.IsAbs(dir) {
			dir = working + string(filepath.Separator) + dir
		}
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		name = filepath.Join(dir, base)
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		if name = target; !filepath.IsAbs(target) {
			name = dir + string(filepath.Separator) + target
		}
	}
	return name
}
