package taint

import (
	"hash/maphash"

	"github.com/pawl/pawl/internal/text/ascii"
)

// wordSet says quickly that a file lacks a word. The callers of hundreds of functions may be sought in the same files.
type wordSet struct {
	searches int
	// bits has one set for each word's hash, once searching has cost more than making it does.
	bits []uint64
}

// mayMention reports whether a file's text can have a name as a whole word.
func (a *analysis) mayMention(file, text, name string) bool {
	const searchesPerSet, bytesPerBlock = 16, 64
	if a.wordSets == nil {
		a.wordSets = map[string]*wordSet{}
	}
	set := a.wordSets[file]
	if set == nil {
		set = &wordSet{}
		a.wordSets[file] = set
	}
	if set.searches++; set.searches < searchesPerSet || ascii.WordEnd(name, 0) != len(name) {
		return true
	}
	place := func(word string) (*uint64, uint64) {
		hash := maphash.String(a.seed, word)
		return &set.bits[hash/64%uint64(len(set.bits))], 1 << (hash % 64)
	}
	if set.bits == nil {
		set.bits = make([]uint64, 1+len(text)/bytesPerBlock)
		for start := 0; start < len(text); start++ {
			if end := ascii.WordEnd(text, start); end > start {
				block, bit := place(text[start:end])
				*block, start = *block|bit, end
			}
		}
	}
	block, bit := place(name)
	return *block&bit != 0
}
