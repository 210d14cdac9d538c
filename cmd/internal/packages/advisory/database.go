// Package advisory matches package versions against OSV advisories, offline.
// It may import internal/ and the small helpers of cmd/internal, but no scanner.
package advisory

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/osv-scanner/pkg/models"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
)

const (
	storedName  = "advisories.index"
	archiveName = "all.zip"
)

// Ecosystems lists those whose lockfiles pawl reads.
func Ecosystems() []models.Ecosystem {
	return []models.Ecosystem{
		models.EcosystemConanCenter, models.EcosystemCRAN, models.EcosystemCratesIO, models.EcosystemGo,
		models.EcosystemHex, models.EcosystemMaven, models.EcosystemNPM, models.EcosystemNuGet,
		models.EcosystemPackagist, models.EcosystemPub, models.EcosystemPyPI, models.EcosystemRubyGems,
	}
}

// Database answers look-ups, from many goroutines at once.
type Database struct {
	// Downloaded is when the stored database was, and zero for a folder of archives.
	Downloaded time.Time
	indexes    map[models.Ecosystem]func() (*index, error)
	// blame turns a fault of an index into an error that says what to do.
	blame func(models.Ecosystem, error) error

	mu      sync.Mutex
	files   []*os.File
	failure error
	lacking map[string]bool
}

func newDatabase(blame func(models.Ecosystem, error) error) *Database {
	return &Database{indexes: map[models.Ecosystem]func() (*index, error){}, blame: blame, lacking: map[string]bool{}}
}

// OpenStored opens the database that Update keeps in pawl's home folder.
// The error is fs.ErrNotExist if there is none.
func OpenStored(home string) (*Database, error) {
	name := filepath.Join(home, storedName)
	db := newDatabase(func(_ models.Ecosystem, err error) error {
		return fmt.Errorf("cannot use the advisory database %s: %w; run `pawl db update`", name, err)
	})
	open := sync.OnceValues(func() (*index, error) { return db.openFile(name) })
	x, err := open()
	if err != nil {
		return nil, db.blame("", err)
	}
	db.Downloaded = x.Downloaded
	for _, ecosystem := range x.Ecosystems {
		db.indexes[ecosystem] = open
	}
	return db, nil
}

// OpenArchives opens a folder of ECOSYSTEM/all.zip files. Each is indexed when it is first
// needed, and the index is kept under home, if that is not "", until the archive changes.
func OpenArchives(ctx context.Context, dir, home string) (*Database, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	archiveOf := func(ecosystem models.Ecosystem) string { return filepath.Join(dir, string(ecosystem), archiveName) }
	db := newDatabase(func(ecosystem models.Ecosystem, err error) error {
		return fmt.Errorf("cannot use the advisories in %s: %w", archiveOf(ecosystem), err)
	})
	for _, ecosystem := range Ecosystems() {
		stamp, err := stampOf(archiveOf(ecosystem))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, db.blame(ecosystem, err)
		}
		db.indexes[ecosystem] = sync.OnceValues(func() (*index, error) {
			return db.indexArchive(ctx, archiveOf(ecosystem), home, summary{Ecosystems: []models.Ecosystem{ecosystem}, Stamp: stamp})
		})
	}
	if len(db.indexes) == 0 {
		return nil, fmt.Errorf("%s is not a folder of ECOSYSTEM/%s files, such as npm/%[2]s", dir, archiveName)
	}
	return db, nil
}

// stampOf identifies an archive by its size, its time and the end of its directory,
// and refuses one that has no such end.
func stampOf(name string) (string, error) {
	info, err := os.Stat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it is not a file")
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	const longestEnd, endSignature = 66 << 10, "PK\x05\x06"
	end, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-longestEnd), longestEnd))
	if err == nil && !bytes.Contains(end, []byte(endSignature)) {
		err = errors.New("it is not a whole zip archive")
	}
	// The revision rises when records gain a field, so that older indexes are built again.
	const revision = 2
	return fmt.Sprintf("%d %d %d %x", revision, info.Size(), info.ModTime().UnixNano(), sha256.Sum256(end)), err
}

func (db *Database) indexArchive(ctx context.Context, archive, home string, about summary) (*index, error) {
	cached := filepath.Join(home, "cache", fmt.Sprintf("advisories-%.8x.index", sha256.Sum256([]byte(archive))))
	if home != "" {
		if x, err := db.openFile(cached); err == nil && x.Stamp == about.Stamp {
			x.discard = func() { _ = os.Remove(cached) } // If it stays, the next scan fails in the same way.
			return x, nil
		}
	}
	packages := contents{}
	if _, err := readArchive(ctx, archive, about.Ecosystems[0], packages); err != nil {
		return nil, err
	}
	encoded, err := encodeIndex(about, packages)
	if err != nil {
		return nil, err
	}
	if home != "" && os.MkdirAll(filepath.Dir(cached), 0o700) == nil {
		// The copy only saves time, so a home that cannot be written is no fault.
		_ = atomicfile.Write(cached, encoded, 0o600)
	}
	return openIndex(bytes.NewReader(encoded), int64(len(encoded)))
}

func (db *Database) openFile(name string) (*index, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	var x *index
	info, err := file.Stat()
	if err == nil {
		x, err = openIndex(file, info.Size())
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.files = append(db.files, file)
	return x, nil
}

// Affecting returns the advisories for a version of a package, sorted by id. The ecosystem
// is spelled as OSV does, and it is an error if the database does not cover it.
func (db *Database) Affecting(ecosystem, name, version string) ([]Match, error) {
	system := models.Ecosystem(ecosystem)
	open, covered := db.indexes[system]
	if !covered {
		db.mu.Lock()
		defer db.mu.Unlock()
		db.lacking[ecosystem] = true
		return nil, fmt.Errorf("the advisory database does not cover %s", ecosystem)
	}
	x, err := open()
	if err != nil {
		return nil, db.fail(system, err)
	}
	records, err := x.records(packageKey(system, name))
	if err != nil && x.discard != nil {
		x.discard()
		err = errors.New("the index kept for it was corrupt, and the next scan will build a new one")
	}
	if err != nil {
		return nil, db.fail(system, err)
	}
	return match(records, orderOf(system), version), nil
}

func (db *Database) fail(ecosystem models.Ecosystem, cause error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.failure = db.blame(ecosystem, cause)
	return db.failure
}

// Lacking lists the ecosystems that were asked about and are not covered.
func (db *Database) Lacking() []string {
	db.mu.Lock()
	defer db.mu.Unlock()
	return slices.Sorted(maps.Keys(db.lacking))
}

// Close releases the files. Its error says if a look-up found the database corrupt.
func (db *Database) Close() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	err := db.failure
	for _, file := range db.files {
		err = errors.Join(err, file.Close())
	}
	db.files = nil
	return err
}
