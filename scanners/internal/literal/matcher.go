// Package literal finds many short strings in one pass, ignoring ASCII case.
// It imports nothing else of pawl.
//
// A shift-or filter over pairs of bytes proposes the places where a literal of one of
// eight buckets may end, and a hash of the last bytes confirms them.
package literal

import (
	"math/bits"
	"slices"
	"sync"
)

// Hit is one occurrence of a literal.
type Hit struct {
	// Literal is an index into the list of literals.
	Literal    int
	Start, End int
}

const (
	buckets = 8
	// window is how many of a literal's last bytes the filter sees.
	window    = 8
	classBits = 6
	classes   = 1 << classBits
	chainBits = 12
)

// filter has an entry for each pair of classes, and one more as padding.
type filter [classes*classes + 1]struct {
	// Zeros on both sides let a 16-byte load at an offset do the work of a shift.
	_ uint64
	// rejected has one byte for each distance from a literal's end, and in it one bit for each
	// bucket. A bit is clear if a literal of the bucket has this pair at that distance.
	rejected uint64
}

// Matcher is safe for concurrent use.
type Matcher struct {
	filter   filter
	literals []string
	// keyMask keeps the last bytes that every literal of a bucket has.
	keyMask [buckets]uint64
	// heads and next chain the literals of one hash. They hold an index plus one.
	heads [1 << chainBits]int32
	next  []int32
	// bucket and tail are each literal's bucket and masked last bytes.
	bucket []uint8
	tail   []uint64
}

// class folds a byte to six bits that are the same for both cases of a letter.
func class(b byte) uint { return uint(b&0x1f | b&0x40>>1) }

// recent holds the last matchers built. A scan of history asks for the same few many thousand times.
var recent struct {
	sync.Mutex
	matchers [32]*Matcher
	next     int
}

// New returns a matcher for the literals, none of which may be empty or change afterwards.
func New(literals []string) *Matcher {
	recent.Lock()
	defer recent.Unlock()
	for _, m := range recent.matchers {
		if m != nil && slices.Equal(m.literals, literals) {
			return m
		}
	}
	m := build(literals)
	recent.matchers[recent.next], recent.next = m, (recent.next+1)%len(recent.matchers)
	return m
}

func build(literals []string) *Matcher {
	m := &Matcher{
		literals: literals,
		next:     make([]int32, len(literals)),
		bucket:   make([]uint8, len(literals)),
		tail:     make([]uint64, len(literals)),
	}
	var shortest [buckets]int
	for i, literal := range literals {
		b := bucketFor(literal)
		m.bucket[i] = b
		if n := min(len(literal), window); shortest[b] == 0 || n < shortest[b] {
			shortest[b] = n
		}
	}
	rejected := ^uint64(0)
	for b, n := range shortest {
		m.keyMask[b] = ^uint64(0) << (8 * (window - n))
		for distance := n; n > 0 && distance < window; distance++ {
			rejected &^= filterBit(distance, uint8(b))
		}
	}
	for i := range classes * classes {
		m.filter[i].rejected = rejected
	}
	for i, literal := range literals {
		b := m.bucket[i]
		m.addToFilter(literal, b, shortest[b])
		m.tail[i] = lastBytes(literal, len(literal)) & m.keyMask[b]
		slot := chainOf(m.tail[i])
		m.next[i], m.heads[slot] = m.heads[slot], int32(i+1)
	}
	return m
}

// bucketFor keeps short literals apart, since the shortest sets how well its bucket filters.
func bucketFor(literal string) uint8 {
	switch n := len(literal); {
	case n <= 3:
		return uint8(max(n, 2) - 2)
	case n <= 5:
		return uint8(n - 2)
	case n < window:
		return 4
	default:
		return 5 + uint8(class(literal[n-1])%3)
	}
}

func filterBit(distance int, bucket uint8) uint64 {
	return 1 << (8*distance + int(bucket))
}

func (m *Matcher) addToFilter(literal string, bucket uint8, length int) {
	for distance := range length {
		at := len(literal) - 1 - distance
		bit, second := filterBit(distance, bucket), class(literal[at])<<classBits
		if at > 0 {
			m.filter[second|class(literal[at-1])].rejected &^= bit
			continue
		}
		for first := range uint(classes) {
			m.filter[second|first].rejected &^= bit
		}
	}
}

// lastBytes returns the eight bytes before end, last byte highest, with the case bit set.
func lastBytes(text string, end int) uint64 {
	const caseBits = 0x2020202020202020
	if end >= window {
		s := text[end-window : end]
		return caseBits | uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	}
	var word uint64
	for i := range end {
		word = word>>8 | uint64(text[i])<<56
	}
	return caseBits | word
}

func chainOf(tail uint64) uint64 {
	return (tail ^ tail>>32) * 0x9e3779b97f4a7c15 >> (64 - chainBits)
}

// Append appends every occurrence in text, overlapping ones too, ordered by End.
func (m *Matcher) Append(hits []Hit, text string) []Hit {
	if len(m.literals) == 0 {
		return hits
	}
	hits, done := m.appendVectorised(hits, text)
	return m.appendFrom(hits, text, done)
}

// appendFrom is the portable filter. It finds the literals that end after offset from.
func (m *Matcher) appendFrom(hits []Hit, text string, from int) []Hit {
	var state uint64
	var pair uint
	for i := max(from-window, 0); i < len(text); i++ {
		pair = pair>>classBits | class(text[i])<<classBits
		state = state>>8 | m.filter[pair%(classes*classes)].rejected
		if candidates := ^uint8(state); candidates != 0 && i >= from {
			hits = m.confirm(hits, text, i+1, candidates)
		}
	}
	return hits
}

func (m *Matcher) confirm(hits []Hit, text string, end int, candidates uint8) []Hit {
	last := lastBytes(text, end)
	for ; candidates != 0; candidates &= candidates - 1 {
		b := uint8(bits.TrailingZeros8(candidates))
		tail := last & m.keyMask[b%buckets]
		for link := m.heads[chainOf(tail)]; link != 0; link = m.next[link-1] {
			i := int(link - 1)
			if m.tail[i] != tail || m.bucket[i] != b {
				continue
			}
			if start := end - len(m.literals[i]); start >= 0 && equalFold(text[start:end], m.literals[i]) {
				hits = append(hits, Hit{Literal: i, Start: start, End: end})
			}
		}
	}
	return hits
}

func equalFold(a, b string) bool {
	for i := range len(a) {
		if x, y := a[i], b[i]; x != y && (x|0x20 != y|0x20 || (x|0x20)-'a' > 'z'-'a') {
			return false
		}
	}
	return true
}

// AppendSlowly is Append without the filter, as a reference for it.
func (m *Matcher) AppendSlowly(hits []Hit, text string) []Hit {
	var endingIn [256][]int
	for i, literal := range m.literals {
		last := literal[len(literal)-1] | 0x20
		endingIn[last] = append(endingIn[last], i)
	}
	for end := 1; end <= len(text); end++ {
		for _, i := range endingIn[text[end-1]|0x20] {
			if start := end - len(m.literals[i]); start >= 0 && equalFold(text[start:end], m.literals[i]) {
				hits = append(hits, Hit{Literal: i, Start: start, End: end})
			}
		}
	}
	return hits
}

// SortByStart orders hits by where they start, and then by literal.
func SortByStart(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return a.Literal - b.Literal
	})
}
