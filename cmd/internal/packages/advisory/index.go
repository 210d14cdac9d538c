package advisory

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/google/osv-scanner/pkg/models"
)

// An index is a hash table on disk, so that a look-up reads one small bucket:
//
//	magic, which ends in the format's version
//	length of the head, and its CRC-32
//	head: the offset of each bucket and of their end, then the summary as JSON
//	buckets: a CRC-32, then for each record its package's key, a tab, its JSON and a line break
//
// Numbers are 32 bits, little-endian. The head begins with the count of buckets.
const (
	magicPrefix = "pawl advisory index "
	magic       = magicPrefix + "1\n"
	wordSize    = 4
)

var (
	errCorrupt = errors.New("it is corrupt")
	errFormat  = errors.New("it was written by another version of pawl")
)

// summary says what an index was built from.
type summary struct {
	Ecosystems []models.Ecosystem `json:"ecosystems"`
	// Downloaded is set for the database that an update stores.
	Downloaded time.Time `json:"downloaded,omitzero"`
	// Stamp identifies the archive that a cached index stands for.
	Stamp string `json:"stamp,omitempty"`
}

// contents holds each package's records as the lines of its bucket.
type contents map[string][]byte

func bucketOf(key string, buckets int) int {
	return int(crc32.ChecksumIEEE([]byte(key)) % uint32(buckets))
}

func encodeIndex(about summary, packages contents) ([]byte, error) {
	const packagesPerBucket = 4
	buckets := make([][]byte, len(packages)/packagesPerBucket+1)
	for _, key := range slices.Sorted(maps.Keys(packages)) {
		i := bucketOf(key, len(buckets))
		buckets[i] = append(buckets[i], packages[key]...)
	}
	word := binary.LittleEndian.AppendUint32
	head := word(word(nil, uint32(len(buckets))), 0)
	var body []byte
	for _, bucket := range buckets {
		if len(bucket) > 0 {
			body = append(word(body, crc32.ChecksumIEEE(bucket)), bucket...)
		}
		head = word(head, uint32(len(body)))
	}
	described, err := json.Marshal(about)
	head = append(head, described...)
	return slices.Concat(word(word([]byte(magic), uint32(len(head))), crc32.ChecksumIEEE(head)), head, body), err
}

type index struct {
	summary
	body    *io.SectionReader
	offsets []byte
	// discard deletes an index that is only a cache, and is nil for any other.
	discard func()
}

func wordAt(data []byte, i int) int64 { return int64(binary.LittleEndian.Uint32(data[i*wordSize:])) }

// openIndex reads and checks the head. Each bucket is checked as it is read.
func openIndex(file io.ReaderAt, size int64) (*index, error) {
	start := make([]byte, len(magic)+2*wordSize)
	if _, err := file.ReadAt(start, 0); err != nil || !bytes.HasPrefix(start, []byte(magicPrefix)) {
		return nil, errCorrupt
	}
	words, current := bytes.CutPrefix(start, []byte(magic))
	if !current {
		return nil, errFormat
	}
	bodyStart := int64(len(start)) + wordAt(words, 0)
	if bodyStart > size || wordAt(words, 0) < wordSize {
		return nil, errCorrupt
	}
	head := make([]byte, wordAt(words, 0))
	if _, err := file.ReadAt(head, int64(len(start))); err != nil || int64(crc32.ChecksumIEEE(head)) != wordAt(words, 1) {
		return nil, errCorrupt
	}
	buckets := wordAt(head, 0)
	tableEnd := (buckets + 2) * wordSize
	if buckets == 0 || tableEnd > int64(len(head)) {
		return nil, errCorrupt
	}
	x := &index{body: io.NewSectionReader(file, bodyStart, size-bodyStart), offsets: head[wordSize:tableEnd]}
	if json.Unmarshal(head[tableEnd:], &x.summary) != nil || wordAt(x.offsets, int(buckets)) != x.body.Size() {
		return nil, errCorrupt
	}
	return x, nil
}

// records returns what the index holds for a package.
func (x *index) records(key string) ([]record, error) {
	i := bucketOf(key, len(x.offsets)/wordSize-1)
	start, end := wordAt(x.offsets, i), wordAt(x.offsets, i+1)
	if start == end {
		return nil, nil
	}
	if end-start < wordSize || end > x.body.Size() {
		return nil, errCorrupt
	}
	bucket := make([]byte, end-start)
	if _, err := x.body.ReadAt(bucket, start); err != nil || int64(crc32.ChecksumIEEE(bucket[wordSize:])) != wordAt(bucket, 0) {
		return nil, errCorrupt
	}
	var records []record
	for line := range bytes.Lines(bucket[wordSize:]) {
		if owner, encoded, _ := bytes.Cut(line, []byte("\t")); string(owner) == key {
			records = append(records, record{})
			if json.Unmarshal(encoded, &records[len(records)-1]) != nil {
				return nil, errCorrupt
			}
		}
	}
	return records, nil
}
