package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// A Line is one line of a ledger.
type Line struct {
	// Number counts from 1.
	Number int
	Entry  Entry
	// Malformed says why the line is no entry, or is nil.
	Malformed error

	text       []byte
	terminated bool
}

// Lines yields the lines of a ledger, and ends early with an error if reading fails.
func Lines(r io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		reader := bufio.NewReader(r)
		for number := 1; ; number++ {
			text, err := reader.ReadBytes('\n')
			if err != nil && !errors.Is(err, io.EOF) {
				yield(Line{}, err)
				return
			}
			if len(text) == 0 {
				return
			}
			line := Line{Number: number}
			line.text, line.terminated = bytes.CutSuffix(text, []byte("\n"))
			line.Entry, line.Malformed = parseEntry(line.text)
			if !yield(line, nil) {
				return
			}
		}
	}
}

// A Remark is something to say about one line.
type Remark struct {
	Line int
	Text string
}

// A Report is the result of Verify. The ledger is sound if it has no Faults.
type Report struct {
	Entries int
	// Head is the hash of the last whole entry.
	Head string
	// Missing holds the known heads that no line has.
	Missing []string
	// Key signed the checkpoints, and Signed counts the entries up to the last of them.
	Key    string
	Signed int
	// Continues is the head of the ledger that this one replaced, if any.
	Continues string
	// Torn names the lines that a crash cut short.
	Torn   []Remark
	Faults []Remark
}

// Verify checks every line of a ledger, and looks for heads that it was known to have.
// Every checkpoint must be signed by the key, in hex, or if that is "" by one and the same.
func Verify(r io.Reader, key string, knownHeads ...string) (Report, error) {
	v := verifier{previous: genesis, checkpoints: map[string]bool{"": true}, Report: Report{Head: genesis, Key: key}}
	v.Missing = slices.DeleteFunc(slices.Clone(knownHeads), func(head string) bool { return head == genesis || head == "" })
	for line, err := range Lines(r) {
		if err != nil {
			return Report{}, err
		}
		lineHash := hash(line.text)
		if line.Malformed != nil {
			v.malformed = append(v.malformed, line)
		} else {
			v.checkEntry(line)
			v.Head = lineHash
		}
		v.previous = lineHash
		v.Missing = slices.DeleteFunc(v.Missing, func(head string) bool { return head == lineHash })
	}
	v.settle("torn last line, left by an interrupted write", func(line Line) bool { return !line.terminated || isCutOff(line.text) })
	slices.SortStableFunc(v.Faults, func(a, b Remark) int { return cmp.Compare(a.Line, b.Line) })
	return v.Report, nil
}

type verifier struct {
	Report
	previous    string // the hash of the line before
	nextID      uint64
	checkpoints map[string]bool // by hash
	// malformed holds the lines since the last entry. What follows shows whether they are torn.
	malformed []Line
}

func (v *verifier) checkEntry(line Line) {
	entry := line.Entry
	fault := func(format string, args ...any) {
		v.Faults = append(v.Faults, Remark{line.Number, fmt.Sprintf(format, args...)})
	}
	recovers := entry.Kind == Recovery && entry.PrevHash == v.previous
	idIsKnown := recovers || len(v.malformed) == 0
	v.settle("torn line, recovered", func(torn Line) bool {
		return recovers && (torn.Number == line.Number-1 || isCutOff(torn.text))
	})
	switch {
	case entry.Version > formatVersion:
		fault("format version %d needs a newer pawl", entry.Version)
	case entry.PrevHash == "":
		fault("unchained: it has no prev_hash")
	case entry.PrevHash != v.previous && line.Number == 1:
		fault("mismatched: the first prev_hash is not all zeros, so earlier lines are missing")
	case entry.PrevHash != v.previous:
		fault("mismatched: prev_hash is not the hash of line %d", line.Number-1)
	case recovers && entry.ResumesHash != "" && entry.ResumesHash != v.Head:
		fault("mismatched: resumes_hash is not the hash of the last whole entry")
	case idIsKnown && entry.ID != v.nextID:
		fault("mismatched: its id is %d, not %d", entry.ID, v.nextID)
	}
	v.Entries++
	v.nextID = entry.ID + 1
	if entry.Kind == Checkpoint {
		v.checkCheckpoint(line)
	}
}

func (v *verifier) checkCheckpoint(line Line) {
	entry := line.Entry
	if v.Key = cmp.Or(v.Key, entry.Key); line.Number == 1 {
		v.Continues, v.checkpoints[entry.Follows] = entry.Follows, true
	}
	switch {
	case !isSignature(entry.Signature, entry.message(), v.Key):
		v.Faults = append(v.Faults, Remark{line.Number, "forged: the checkpoint is not signed by the key"})
	case !v.checkpoints[entry.Follows]:
		v.Faults = append(v.Faults, Remark{line.Number, "cut short: the checkpoint follows one that is not in the ledger"})
	default:
		v.Signed = v.Entries
	}
	v.checkpoints[hash(line.text)] = true
}

// settle files each waiting malformed line as torn or as a fault.
func (v *verifier) settle(remark string, isTorn func(Line) bool) {
	for _, line := range v.malformed {
		if isTorn(line) {
			v.Torn = append(v.Torn, Remark{line.Number, remark})
		} else {
			v.Faults = append(v.Faults, Remark{line.Number, line.Malformed.Error()})
		}
	}
	v.malformed = nil
}
