//go:build (amd64 || arm64) && !purego

package literal

import (
	"math/bits"
	"runtime"
	"unsafe"

	"golang.org/x/sys/cpu"
)

const (
	// lane is how many bytes the kernel takes in one step, and stripe in one call.
	lane   = 32
	stripe = 1024
)

// scratch is the kernel's memory. The assembly knows its layout through go_asm.h.
type scratch struct {
	// offsets are into the filter, one for each byte of the stripe.
	offsets [stripe]uint16 //nolint:unused // only the assembly uses it
	// rejected has the buckets that cannot end at each byte, and candidates a bit for each byte where one can.
	rejected   [stripe]uint8
	candidates [stripe / lane]uint32
	// carry is what the last bytes of one stripe say about the first of the next.
	carry [2]uint64 //nolint:unused // only the assembly uses it
}

// filterLanes runs the filter on lanes*32 bytes at text. It also reads the byte before them.
//
//go:noescape
func filterLanes(table *filter, text *byte, lanes int, out *scratch)

// hasVectors reports whether the kernel can run. Every arm64 processor has NEON.
func hasVectors() bool { return runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 }

// appendVectorised finds the literals that end within the first done bytes of text.
func (m *Matcher) appendVectorised(hits []Hit, text string) (_ []Hit, done int) {
	if !hasVectors() || len(text) < 2*lane {
		return hits, 0
	}
	// The first byte has none before it. Starting with nothing rejected only lets more through.
	hits, done = m.appendFrom(hits, text[:1], 0), 1
	var s scratch
	for len(text)-done >= lane {
		lanes := min(len(text)-done, stripe) / lane
		filterLanes(&m.filter, unsafe.StringData(text[done:]), lanes, &s)
		for i, candidates := range s.candidates[:lanes] {
			for ; candidates != 0; candidates &= candidates - 1 {
				at := i*lane + bits.TrailingZeros32(candidates)
				hits = m.confirm(hits, text, done+at+1, ^s.rejected[at%stripe])
			}
		}
		done += lanes * lane
	}
	return hits, done
}
