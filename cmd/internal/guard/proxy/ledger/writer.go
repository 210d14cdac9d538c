package ledger

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/state"
)

// maxField bounds each text that a client or server chose.
const maxField = 1024

// A Writer appends to a ledger that other goroutines and processes may append to as well.
type Writer struct {
	path string
	// unsigned is set while an entry of this Writer awaits a checkpoint.
	unsigned atomic.Bool

	mu     sync.Mutex
	file   *os.File
	opened os.FileInfo
	// The end of the chain, valid while the file has this size.
	size   int64
	head   string
	nextID uint64
}

// NewWriter returns a Writer that opens the file when it first needs it.
func NewWriter(path string) *Writer { return &Writer{path: path} }

// Append writes one entry and returns its id. After an error the id is in no
// ledger, but differs from the one before, so it can still name a call.
func (w *Writer) Append(entry Entry) (id uint64, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if id, err = w.append(entry); err == nil {
		w.unsigned.Store(true)
	}
	return id, err
}

func (w *Writer) append(entry Entry) (id uint64, err error) {
	if err = w.appendLocked(entry); err != nil {
		w.nextID++
		w.closeFile()
	}
	return w.nextID - 1, err
}

// Close releases the file.
func (w *Writer) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closeFile()
}

func (w *Writer) closeFile() {
	if w.file != nil {
		w.file.Close()
		w.file = nil
	}
}

func (w *Writer) appendLocked(entry Entry) error {
	size, err := w.lock()
	if err != nil {
		return err
	}
	defer state.Unlock(w.file)
	if size != w.size {
		if err := w.catchUp(size); err != nil {
			return err
		}
	}
	return w.write("", entry)
}

// lock locks the file that is at the path now, since the operator may have moved
// the old one away, and returns its size.
func (w *Writer) lock() (size int64, err error) {
	for {
		fresh := w.file == nil
		if fresh {
			if err := w.open(); err != nil {
				return 0, err
			}
		}
		if err := state.Lock(w.file); err != nil {
			return 0, err
		}
		info, err := os.Stat(w.path)
		if err == nil && (fresh || os.SameFile(info, w.opened)) {
			return info.Size(), nil
		}
		w.closeFile()
		if fresh {
			return 0, err
		}
	}
}

func (w *Writer) open() (err error) {
	if w.file, err = state.OpenPrivate(w.path, os.O_RDWR|os.O_APPEND); err != nil {
		return err
	}
	w.size = -1
	w.opened, err = w.file.Stat()
	return err
}

func (w *Writer) write(prefix string, entry Entry) error {
	entry.Version, entry.ID, entry.Time, entry.PrevHash = formatVersion, w.nextID, time.Now().UnixMilli(), w.head
	entry.Tool, entry.Detail = clip(entry.Tool), clip(entry.Detail)
	if entry.Kind == Checkpoint {
		s, err := loadSigner(filepath.Dir(w.path))
		if err != nil {
			return err
		}
		entry.Key, entry.Signature = s.sign(entry.message())
	}
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	n, err := w.file.WriteString(prefix + string(line) + "\n")
	if err != nil {
		return err
	}
	w.size, w.head, w.nextID = w.size+int64(n), hash(line), w.nextID+1
	return nil
}

func clip(text string) string {
	if len(text) <= maxField {
		return text
	}
	return strings.ToValidUTF8(text[:maxField], "") + "..."
}

// catchUp finds the end of the chain after someone else wrote, and recovers from a torn line.
func (w *Writer) catchUp(size int64) error {
	end, err := readEnd(w.file, size)
	if err != nil {
		return err
	}
	w.size, w.head, w.nextID = size, hash(end.lastLine), end.nextID
	recovery := Entry{Kind: Recovery, ResumesHash: end.entryHash, Detail: "the line before was torn"}
	switch {
	case size == 0:
		w.head = genesis
		return w.continueEarlier()
	case !end.terminated:
		return w.write("\n", recovery)
	case isCutOff(end.lastLine): // An earlier recovery got no further than the newline.
		return w.write("", recovery)
	}
	return nil
}

// An ending describes the last line of a ledger, and its last whole entry.
type ending struct {
	lastLine   []byte
	terminated bool
	entryHash  string
	nextID     uint64
}

// readEnd reads ever more of the file's end until it holds a whole entry.
func readEnd(file *os.File, size int64) (ending, error) {
	for window := int64(4096); ; window *= 8 {
		data := make([]byte, min(window, size))
		if _, err := file.ReadAt(data, size-int64(len(data))); err != nil {
			return ending{}, err
		}
		data, terminated := bytes.CutSuffix(data, []byte("\n"))
		lines := bytes.Split(data, []byte("\n"))
		end := ending{lastLine: lines[len(lines)-1], terminated: terminated, entryHash: genesis}
		if window < size {
			lines = lines[1:] // Its start lies outside the window.
		}
		for i := len(lines) - 1; i >= 0; i-- {
			if entry, err := parseEntry(lines[i]); err == nil {
				end.entryHash, end.nextID = hash(lines[i]), entry.ID+1
				return end, nil
			}
		}
		if window >= size {
			return end, nil
		}
	}
}
