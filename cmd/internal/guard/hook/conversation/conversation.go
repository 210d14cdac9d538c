// Package conversation keeps what the hooks know about one conversation from call to call, in $PAWL_HOME.
// Of the hook packages it may import only wiring.
package conversation

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/cmd/internal/guard/state"
	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/internal/parse/shell"
)

const (
	folder  = "conversations"
	version = 1
	// keptFor is how long a record outlives its last change.
	keptFor = 30 * 24 * time.Hour
	// maxEntries bounds each list and table of a record, which every call reads.
	maxEntries = 1000
)

// Record is what is stored. It holds paths, and no text of a prompt, a result or a file.
type Record struct {
	// Tainted is set once the model has been given a prompt injection.
	Tainted bool `json:"tainted,omitempty"`
	// WarnedOfEdit is set once the workflow guard has advised against direct edits.
	WarnedOfEdit bool `json:"warned_of_edit,omitempty"`
	// Injected holds digests of the hosts next to an injection.
	Injected []string `json:"injected,omitempty"`
	// Origins marks the files that commands downloaded, decoded or copied credentials into.
	Origins map[string]shell.Kind `json:"origins,omitempty"`
	// Scripts marks the scripts that the agent wrote with a hazard in them.
	Scripts map[string]shell.Kind `json:"scripts,omitempty"`
	// Snapshotted is set once the files that agents load have snapshots, so that one without is new.
	Snapshotted bool `json:"snapshotted,omitempty"`
	// Snapshots are of files as they were before a call that may change them.
	Snapshots map[string]Snapshot `json:"snapshots,omitempty"`
}

// Snapshot is enough of a file to tell later whether it changed, and what is new in it.
type Snapshot struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
	// Findings counts those that the file had, by short digests. It is nil if the file was not scanned.
	Findings map[string]int  `json:"findings"`
	Strength wiring.Strength `json:"strength,omitempty"`
}

// Conversation is a Record with the changes that one call makes to it.
type Conversation struct {
	Record

	id      string
	file    state.File[Record]
	changes []func(*Record)
}

// Open reads the conversation's record. Without a home or an id, nothing is read or saved.
// After an error the record is empty and usable.
func Open(home, id string) (*Conversation, error) {
	c := &Conversation{id: id}
	if home == "" || id == "" {
		return c, nil
	}
	c.file = state.File[Record]{Path: filepath.Join(home, folder, digest.Of(id)+".json"), Version: version}
	record, err := c.file.Load()
	if _, unreadable := errors.AsType[*fs.PathError](err); err != nil && !unreadable {
		// A damaged record may have been a tainted one.
		os.Remove(c.file.Path)
		c.Change(func(r *Record) { r.Tainted = true })
	} else {
		c.Record = record
	}
	return c, err
}

// Digest stands for text in the record. It is keyed with the conversation's id, which is not stored.
func (c *Conversation) Digest(text string) string { return digest.Of(c.id, text) }

// Change applies a change now, and again in Save to what parallel calls have stored meanwhile.
func (c *Conversation) Change(change func(*Record)) {
	change(&c.Record)
	c.changes = append(c.changes, change)
}

// Save stores the changes, if there are any.
func (c *Conversation) Save() error {
	if len(c.changes) == 0 || c.file.Path == "" {
		return nil
	}
	if _, err := os.Stat(c.file.Path); err != nil {
		removeExpired(filepath.Dir(c.file.Path))
	}
	return c.file.Update(func(r *Record) bool {
		for _, change := range c.changes {
			change(r)
		}
		return true
	})
}

func removeExpired(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := entry.Info(); err == nil && filepath.Ext(path) == ".json" && time.Since(info.ModTime()) > keptFor {
			os.Remove(path)
			os.Remove(path + ".lock")
		}
	}
}

// Add appends the digests that a list lacks. A full list loses its oldest.
func Add(list *[]string, digests []string) {
	for _, d := range digests[:min(len(digests), maxEntries)] {
		if !slices.Contains(*list, d) {
			*list = append(*list, d)
		}
	}
	*list = (*list)[max(0, len(*list)-maxEntries):]
}

// Put sets a table's entry. A full table loses any other.
func Put[T any](table *map[string]T, path string, value T) {
	if *table == nil {
		*table = map[string]T{}
	}
	for other := range *table {
		if len(*table) < maxEntries {
			break
		}
		delete(*table, other)
	}
	(*table)[path] = value
}
