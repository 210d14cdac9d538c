package advisory

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/osv-scanner/pkg/models"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
	"github.com/pawl/pawl/cmd/internal/version"
)

// DefaultSource is where OSV publishes its exports.
const DefaultSource = "https://osv-vulnerabilities.storage.googleapis.com"

// maxArchiveSize is the largest download, in bytes.
const maxArchiveSize = 4 << 30

const downloadPattern = ".download-*.zip"

// Update is a replacement of the stored database.
type Update struct {
	// Home is pawl's home folder, and From the address under which ECOSYSTEM/all.zip is found.
	Home, From string
	// Only limits the database to these ecosystems, each of which the source must have.
	Only []models.Ecosystem
	// Patience is how long a server may send nothing.
	Patience time.Duration
	// Downloading is told of each part of an archive. The total is -1 if it is not known.
	Downloading func(ecosystem models.Ecosystem, done, total int64)
	// Finished is told how many advisories an ecosystem has, or that the source lacks it.
	Finished func(ecosystem models.Ecosystem, advisories int, found bool)
}

var (
	errNotOffered = errors.New("the server does not have it")
	errEmpty      = errors.New("it holds no advisories")
	errStalled    = errors.New("the server stopped sending")
)

// Run downloads and indexes every archive, and only then replaces the database, in one step.
func (u Update) Run(ctx context.Context) error {
	source, err := url.Parse(u.From)
	if err != nil || source.Scheme != "https" && source.Scheme != "http" || source.Host == "" {
		return errors.New("the source must be an http or https URL")
	}
	if err := os.MkdirAll(u.Home, 0o700); err != nil {
		return err
	}
	u.sweep()
	wanted, required := u.Only, u.Only
	if len(wanted) == 0 {
		wanted, required = Ecosystems(), u.covered()
	}
	about, packages, offered := summary{Downloaded: time.Now().UTC().Truncate(time.Second)}, contents{}, false
	for _, ecosystem := range wanted {
		address := source.JoinPath(string(ecosystem), archiveName)
		count, err := u.fetch(ctx, address, ecosystem, packages)
		// OSV has no export for an ecosystem with no advisories, whereas a mirror may be partial.
		switch absent := errors.Is(err, errNotOffered) || errors.Is(err, errEmpty); {
		case err == nil, absent && u.From == DefaultSource && ecosystem == models.EcosystemConanCenter:
			about.Ecosystems, offered = append(about.Ecosystems, ecosystem), offered || err == nil
		case absent && len(u.Only) == 0 && slices.Contains(required, ecosystem):
			return fmt.Errorf("cannot get %s: %w, though the old database covers it; name the ecosystems to keep with --ecosystem", address.Redacted(), err)
		case !absent || len(u.Only) > 0:
			return fmt.Errorf("cannot get %s: %w", address.Redacted(), err)
		}
		u.Finished(ecosystem, count, err == nil)
	}
	if !offered {
		return fmt.Errorf("%s has no ECOSYSTEM/%s files", source.Redacted(), archiveName)
	}
	encoded, err := encodeIndex(about, packages)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(u.Home, storedName), encoded, 0o644)
}

// covered lists the ecosystems of the present database, which an update must not lose by accident.
func (u Update) covered() (ecosystems []models.Ecosystem) {
	if db, err := OpenStored(u.Home); err == nil {
		defer db.Close()
		for ecosystem := range db.indexes {
			ecosystems = append(ecosystems, ecosystem)
		}
	}
	return ecosystems
}

func (u Update) fetch(ctx context.Context, address *url.URL, ecosystem models.Ecosystem, into contents) (int, error) {
	archive, err := os.CreateTemp(u.Home, downloadPattern)
	if err != nil {
		return 0, err
	}
	defer os.Remove(archive.Name())
	if err := errors.Join(u.download(ctx, address, ecosystem, archive), archive.Close()); err != nil {
		return 0, err
	}
	count, err := readArchive(ctx, archive.Name(), ecosystem, into)
	if err == nil && count == 0 {
		// Stored, it would pass every package as checked.
		err = errEmpty
	}
	return count, err
}

// sweep removes what killed updates left behind. A download under way is never so old.
func (u Update) sweep() {
	const abandonedAfter = 24 * time.Hour
	names, _ := fs.Glob(os.DirFS(u.Home), downloadPattern)
	for _, name := range names {
		name = filepath.Join(u.Home, name)
		if info, err := os.Lstat(name); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(name) // It only takes up room.
		}
	}
}

func (u Update) download(ctx context.Context, address *url.URL, ecosystem models.Ecosystem, to io.Writer) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	watchdog := time.AfterFunc(u.Patience, func() { cancel(errStalled) })
	defer func() {
		if watchdog.Stop(); err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		cancel(nil)
	}()
	response, err := get(ctx, address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	counted := &progressWriter{Writer: to, report: func(done int64) {
		watchdog.Reset(u.Patience)
		u.Downloading(ecosystem, done, response.ContentLength)
	}}
	if _, err := io.Copy(counted, io.LimitReader(response.Body, maxArchiveSize+1)); err != nil {
		if failed, onDisk := errors.AsType[*fs.PathError](err); onDisk {
			return fmt.Errorf("it cannot be stored in %s: %w", u.Home, failed.Err)
		}
		return fmt.Errorf("the download broke off: %w", err)
	}
	if counted.done > maxArchiveSize {
		return fmt.Errorf("it is larger than the limit of %d GiB", maxArchiveSize>>30)
	}
	return nil
}

func get(ctx context.Context, address *url.URL) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "pawl/"+version.String())
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err
	}
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return nil, errNotOffered
	}
	return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const mostRedirects = 10
	switch {
	case len(earlier) >= mostRedirects:
		return errors.New("the server redirects without end")
	case earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("the server redirects to plain http")
	default:
		return nil
	}
}

type progressWriter struct {
	io.Writer
	done   int64
	report func(done int64)
}

func (w *progressWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.done += int64(n)
	w.report(w.done)
	return n, err
}
