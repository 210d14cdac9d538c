package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strconv"
	"sync"
)

const (
	// maxRecent is how many bytes of content are kept.
	maxRecent = 4 << 20
	// maxCheckedOut is the largest file of the work tree that is hashed in the hope of sparing git.
	maxCheckedOut = 1 << 20
)

// recentBlobs spares a request: a file is read just after its size is asked, and on both sides of a change.
type recentBlobs struct {
	mu       sync.Mutex
	sizes    map[ID]int64
	contents map[ID][]byte
	held     int
}

func (b *recentBlobs) add(blob object) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sizes[blob.id] = blob.size
	if blob.content == nil {
		return
	}
	if b.held += len(blob.content); b.held > maxRecent {
		clear(b.contents)
		b.held = len(blob.content)
	}
	b.contents[blob.id] = blob.content
}

// blob loads a file. The name, which may be "", is where the work tree is likely to have a copy.
func (r *Repo) blob(id ID, name string) (found object, err error) {
	r.recent.mu.Lock()
	content, known := r.recent.contents[id]
	r.recent.mu.Unlock()
	if !known {
		content = r.checkedOut(id, name)
	}
	if found = (object{id, int64(len(content)), content}); content == nil {
		found, err = r.contents.load(id)
	}
	if !known && found.id != "" {
		r.recent.add(found)
	}
	return found, err
}

// checkedOut returns a file of the work tree if its hash is the id, and else nil.
// That takes a fraction of the time of asking git.
func (r *Repo) checkedOut(id ID, name string) []byte {
	if r.WorkTree == nil || name == "" {
		return nil
	}
	stat, err := r.WorkTree.Stat(name)
	if err != nil || !stat.Type.IsRegular() || stat.Size > maxCheckedOut {
		return nil
	}
	file, err := r.WorkTree.Read(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	content := make([]byte, stat.Size)
	if _, err := io.ReadFull(file, content); err != nil || blobID(content, len(id)) != id {
		return nil
	}
	return content
}

// blobID returns the id that git gives a content, where ids have so many digits.
func blobID(content []byte, digits int) ID {
	hash := sha1.New()
	if digits == 2*sha256.Size {
		hash = sha256.New()
	}
	hash.Write([]byte("blob " + strconv.Itoa(len(content)) + "\x00"))
	hash.Write(content)
	return ID(hex.EncodeToString(hash.Sum(nil)))
}

func (r *Repo) sizeOf(e Entry, name string) (int64, error) {
	if !e.IsRegular() {
		return 0, nil
	}
	r.recent.mu.Lock()
	size, known := r.recent.sizes[e.ID]
	r.recent.mu.Unlock()
	if known {
		return size, nil
	}
	found, err := r.blob(e.ID, name)
	if errors.Is(err, ErrTooLarge) {
		err = nil
	}
	return found.size, err
}

// read returns a blob's content, at any size.
func (r *Repo) read(id ID, name string) (io.ReadCloser, error) {
	found, err := r.blob(id, name)
	if errors.Is(err, ErrTooLarge) {
		return r.stream(id)
	}
	return io.NopCloser(bytes.NewReader(found.content)), err
}
