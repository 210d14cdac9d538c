package advisory

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/google/osv-scanner/pkg/models"
)

// maxAdvisorySize is the largest advisory, in bytes once unpacked.
const maxAdvisorySize = 64 << 20

// published is the part of a models.Vulnerability that matching needs.
// Decoding the rest would take most of the time.
type published struct {
	ID        string
	Aliases   []string
	Withdrawn string
	Affected  []struct {
		Package models.Package
		Ranges  []struct {
			Type   models.RangeType
			Events []models.Event
		}
		Versions []string
		Specific json.RawMessage `json:"database_specific"`
	}
	// Specific has no schema, so it is only searched.
	Specific json.RawMessage `json:"database_specific"`
}

// readArchive adds the advisories in one ecosystem's all.zip, and returns how many are in force.
func readArchive(ctx context.Context, name string, ecosystem models.Ecosystem, into contents) (int, error) {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return 0, fmt.Errorf("it is not a whole zip archive: %w", err)
	}
	defer archive.Close()
	files := slices.DeleteFunc(slices.Clone(archive.File), func(f *zip.File) bool { return !strings.HasSuffix(f.Name, ".json") })
	if len(files) == 0 && len(archive.File) > 0 {
		return 0, errors.New("it holds no advisories")
	}
	workers := runtime.GOMAXPROCS(0)
	shares := make([]share, workers)
	var group sync.WaitGroup
	for i := range shares {
		group.Go(func() { shares[i].read(ctx, files[i*len(files)/workers:(i+1)*len(files)/workers], ecosystem) })
	}
	group.Wait()
	count := 0
	for _, s := range shares {
		if s.err != nil {
			return 0, s.err
		}
		count += s.count
		for key, lines := range s.packages {
			into[key] = append(into[key], lines...)
		}
	}
	return count, nil
}

// share is one worker's part of an archive.
type share struct {
	packages contents
	count    int
	err      error
	buffer   bytes.Buffer
}

func (s *share) read(ctx context.Context, files []*zip.File, ecosystem models.Ecosystem) {
	s.packages = contents{}
	for _, file := range files {
		if s.err = ctx.Err(); s.err != nil {
			return
		}
		advisory, err := s.decode(file)
		if err == nil && advisory.Withdrawn == "" {
			s.count++
			err = s.packages.add(advisory, ecosystem)
		}
		if err != nil {
			s.err = fmt.Errorf("its entry %q is corrupt: %w", file.Name, err)
			return
		}
	}
}

func (s *share) decode(file *zip.File) (*published, error) {
	if file.UncompressedSize64 > maxAdvisorySize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxAdvisorySize>>20)
	}
	reader, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	s.buffer.Reset()
	if _, err := io.Copy(&s.buffer, reader); err != nil {
		return nil, err
	}
	var advisory published
	if json.Unmarshal(s.buffer.Bytes(), &advisory) != nil || advisory.ID == "" {
		return nil, errors.New("it is not an OSV advisory")
	}
	return &advisory, nil
}

func (c contents) add(advisory *published, ecosystem models.Ecosystem) error {
	// GitHub files malware under the weakness "embedded malicious code".
	malicious := strings.HasPrefix(advisory.ID, "MAL-") || bytes.Contains(advisory.Specific, []byte(`"CWE-506"`))
	for _, affected := range advisory.Affected {
		// A suffix names one of the ecosystem's repositories.
		base, _, _ := strings.Cut(string(affected.Package.Ecosystem), ":")
		if base != string(ecosystem) || strings.ContainsAny(affected.Package.Name, "\t\n") {
			continue
		}
		r := record{ID: advisory.ID, Aliases: advisory.Aliases, Malicious: malicious, Notice: noticeIn(affected.Specific), Versions: affected.Versions}
		for _, span := range affected.Ranges {
			if span.Type == models.RangeSemVer || span.Type == models.RangeEcosystem {
				r.Ranges = append(r.Ranges, span.Events)
			}
		}
		encoded, err := json.Marshal(r)
		if err != nil {
			return err
		}
		key := packageKey(ecosystem, affected.Package.Name)
		c[key] = fmt.Appendf(c[key], "%s\t%s\n", key, encoded)
	}
	return nil
}

// noticeIn returns RustSec's mark for an advisory that is not a vulnerability, or "".
func noticeIn(specific json.RawMessage) string {
	var marks struct{ Informational string }
	if !bytes.Contains(specific, []byte(`"informational"`)) || json.Unmarshal(specific, &marks) != nil {
		return ""
	}
	return marks.Informational
}
