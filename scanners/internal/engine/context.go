package engine

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// contextBytes bounds the text that is read on either side of a finding's start.
const contextBytes = 600

// contextOf sketches the words that lead up to a finding, from the head of its function
// or a few lines above. Baselines store the result, so how it is made cannot change.
func contextOf(span scan.Span, text masked) finding.Sketch {
	const fewestLines, mostLines = 3, 7
	start, end := max(span.Start-contextBytes, 0), min(span.End, span.Start+contextBytes)
	// Values near a secret may be secrets that no rule knows, so only the names that start lines count.
	namesOnly := len(text.within(start-contextBytes, end+contextBytes)) > 0
	var words []string
	lines := 0
	for _, line := range slices.Backward(strings.Split(text.slice(start, end), "\n")) {
		found := unquotedWords(line)
		if len(found) == 0 {
			continue
		}
		if namesOnly {
			found = found[:1]
		}
		words = append(found, words...)
		if lines++; lines == mostLines || lines >= fewestLines && line[0] != ' ' && line[0] != '\t' {
			break
		}
	}
	return sketch(words)
}

// unquotedWords leaves out strings, which may be passwords, unless they are an object's keys.
func unquotedWords(line string) (words []string) {
	for line != "" {
		n := 0
		for n < len(line) && ascii.IsWord(line[n]) {
			n++
		}
		switch {
		case n > 0:
			words, line = append(words, line[:n]), line[n:]
		case line[0] == '"' || line[0] == '\'' || line[0] == '`':
			quoted, rest, _ := strings.Cut(line[1:], line[:1])
			if line = rest; strings.HasPrefix(rest, ":") && len(words) == 0 {
				words = append(words, quoted)
			}
		default:
			line = line[1:]
		}
	}
	return words
}

// sketch takes a MinHash of each run of three words.
func sketch(words []string) finding.Sketch {
	const run = 3
	var least [finding.SketchDigits]uint64
	for i := range least {
		least[i] = math.MaxUint64
	}
	for start := range max(len(words)-run+1, 1) {
		hash := fnv.New64a()
		hash.Write([]byte(strings.Join(words[start:min(start+run, len(words))], " ")))
		hashes := rand.NewPCG(hash.Sum64(), 0)
		for i := range least {
			least[i] = min(least[i], hashes.Uint64())
		}
	}
	var digits finding.Sketch
	for _, hash := range least {
		digits = digits<<4 | finding.Sketch(hash&0xf)
	}
	return max(digits, 1)
}

// nameBefore returns the word that a secret is given to, such as DB_PASSWORD, or "".
func nameBefore(offset int, text masked) string {
	before := text.slice(max(offset-contextBytes, 0), offset)
	end := len(before)
	for ; end > 0 && !ascii.IsWord(before[end-1]); end-- {
		// A formatter may put a value on a line of its own.
		if before[end-1] == '\n' {
			above := strings.TrimRight(before[:end], space)
			if above == "" || !strings.ContainsAny(above[len(above)-1:], "=:(,[>|") {
				return ""
			}
		}
	}
	start := end
	for start > 0 && ascii.IsWord(before[start-1]) {
		start--
	}
	return before[start:end]
}
