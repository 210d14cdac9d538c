// Package ledger keeps the hash-chained, signed record of what the proxy decided, which holds no
// arguments and no results. It imports the state files, and packages effect and policy for their names.
package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const (
	// FileName is the ledger's name in the state folder.
	FileName = "ledger.jsonl"

	formatVersion = 2
	// lineStart begins every line that a Writer writes.
	lineStart = `{"v":`
	// genesis stands for the hash of the line before the first.
	genesis = "0000000000000000000000000000000000000000000000000000000000000000"
	maxLine = 1 << 20
)

// A Kind says what an entry records.
type Kind string

// The kinds of entry.
const (
	Call       Kind = "call"
	Taint      Kind = "taint"
	Flow       Kind = "flow"
	Approval   Kind = "approval"
	Metadata   Kind = "metadata"
	Recovery   Kind = "recovery"
	Profile    Kind = "profile"
	Checkpoint Kind = "checkpoint"
)

// A Decision is what self-protection or a profile made of a call.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Deny  Decision = "deny"
)

// An Event is what happened to a definition.
type Event string

// The events.
const (
	Pinned   Event = "pinned"
	Withheld Event = "withheld"
)

// An Entry is one line. The Writer fills Version, ID, Time and PrevHash; which other
// fields are set depends on the kind.
type Entry struct {
	Version int    `json:"v"`
	Kind    Kind   `json:"kind"`
	ID      uint64 `json:"id"`
	// Time is in milliseconds since the epoch.
	Time     int64  `json:"ts_ms"`
	PrevHash string `json:"prev_hash"`

	Server       string   `json:"server,omitempty"`
	Tool         string   `json:"tool,omitempty"`
	Decision     Decision `json:"decision,omitempty"`
	CausedByCall *uint64  `json:"caused_by_call,omitempty"`

	SinkClass effect.Class   `json:"sink_class,omitempty"`
	Outcome   policy.Outcome `json:"outcome,omitempty"`
	// TaintedBy names the first sources from each server, and TaintCount counts them all.
	TaintedBy       []string `json:"tainted_by,omitzero"`
	TaintCount      int      `json:"taint_count,omitempty"`
	MatchedAuthor   string   `json:"matched_author,omitempty"`
	AgreeingSources int      `json:"agreeing_sources,omitempty"`
	Granted         *bool    `json:"granted,omitempty"`
	// Carries names the earlier results whose text is in the arguments.
	Carries []string `json:"carries,omitempty"`

	Event  Event  `json:"event,omitempty"`
	Reason string `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`

	// ResumesHash, in a recovery entry, is the hash of the last whole entry. The torn
	// line may have lost its own prev_hash, which would leave a gap in the chain.
	ResumesHash string `json:"resumes_hash,omitempty"`

	// Follows, in a checkpoint, is the hash of the checkpoint before it. Key and Signature are in hex.
	Follows   string `json:"follows,omitempty"`
	Key       string `json:"key,omitempty"`
	Signature string `json:"signature,omitempty"`
}

func hash(line []byte) string {
	sum := sha256.Sum256(line)
	return hex.EncodeToString(sum[:])
}

func parseEntry(line []byte) (Entry, error) {
	var entry Entry
	doc, err := safejson.Parse("malformed", line, maxLine)
	if err != nil {
		return entry, err
	}
	if doc.Decode(&entry) != nil || entry.Kind == "" || doc.Get("id").Kind() != safejson.Number || doc.Get("ts_ms") == nil {
		return entry, errors.New("malformed: not a ledger entry")
	}
	return entry, nil
}

// isCutOff reports whether line is the start of an entry whose end is missing.
func isCutOff(line []byte) bool {
	if len(line) == 0 || !bytes.HasPrefix([]byte(lineStart), line[:min(len(line), len(lineStart))]) {
		return false
	}
	return errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}
