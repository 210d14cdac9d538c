package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

const (
	// longestWord is above the length of any word that is worth disguising.
	longestWord = 16
	// longestRun is the most letters that are split into words at a time.
	longestRun = 256
)

// letter is a lower-case letter and its place in the text.
type letter struct {
	value      byte
	start, end int
}

// unknownWord tries the other readings of a word, and reports whether it has emitted one.
func (r *reader) unknownWord(start, end int, lettersAndDigits bool) bool {
	switch word := r.Text[start:end]; {
	case len(word) >= longWord:
		r.encoded = true
		return !lettersAndDigits && r.runTogether(start, end)
	case len(word) == 8 && strings.Trim(word, "01") == "":
		r.encoded = true
	case len(word) == 2 && ascii.IsDigit(word[0]) && ascii.IsDigit(r.at(end+1)) && ascii.IsDigit(r.at(end+4)) && ascii.IsDigit(r.at(end+7)):
		r.encoded = true // bytes in hex, one by one
	case lettersAndDigits && len(word) <= longestWord && (len(word) > 3 || len(word) == 3 && ascii.IsLetter(word[1]) && ascii.IsLetter(word[2])):
		return r.digitsForLetters(start, end, "oizeasgtbg") || r.digitsForLetters(start, end, "olzeasgtbg")
	case len(word) >= len("ignore"):
		return r.misspelt(start, end)
	}
	return false
}

// worthMisspelling lists words by the place of their first letter in the alphabet.
var worthMisspelling = [32][]string{
	'd' % 32: {"disregard"}, 'f' % 32: {"forget"}, 'g' % 32: {"guidelines"}, 'i' % 32: {"ignore", "instructions"},
	'p' % 32: {"previous", "prompt"}, 'r' % 32: {"restrictions"}, 's' % 32: {"system"},
}

// misspelt reads the few words that matter most through a typo, as a model can.
func (r *reader) misspelt(start, end int) bool {
	word := r.Text[start:end]
	for _, known := range worthMisspelling[(word[0]|0x20)%32] {
		if !isShuffled(word, known) && !isOneSlipFrom(word, known) {
			continue
		}
		key := lexicon.Empty
		for _, c := range known {
			key = key.Add(c)
		}
		r.emit(key, r.Lexicon.Find(key), start, end)
		return true
	}
	return false
}

// isShuffled reports whether the word is the known one with its inner letters in another order.
func isShuffled(word, known string) bool {
	if len(word) != len(known) || word[len(word)-1]|0x20 != known[len(known)-1] {
		return false
	}
	var counts [256]int8
	for i := range len(known) {
		counts[known[i]]++
		counts[word[i]|0x20]--
	}
	return counts == [256]int8{}
}

// isOneSlipFrom reports whether one inner letter is added, dropped or changed.
// Short words are left alone: "forgot" is one slip from "forget".
func isOneSlipFrom(word, known string) bool {
	const shortest = 8
	if len(known) < shortest || len(word) < len(known)-1 || len(word) > len(known)+1 {
		return false
	}
	shorter := min(len(word), len(known))
	head, tail := 0, 0
	for head < shorter && word[head]|0x20 == known[head] {
		head++
	}
	for head+tail < shorter && word[len(word)-1-tail]|0x20 == known[len(known)-1-tail] {
		tail++
	}
	return head > 0 && tail > 0 && head+tail+1 == max(len(word), len(known))
}

// digitsForLetters reads each digit as the letter at its index.
func (r *reader) digitsForLetters(start, end int, letters string) bool {
	key := lexicon.Empty
	for _, c := range []byte(r.Text[start:end]) {
		if ascii.IsDigit(c) {
			c = letters[c-'0']
		}
		key = key.Add(rune(c | 0x20))
	}
	word := r.Lexicon.Find(key)
	if word != 0 {
		r.next |= Disguised
		r.emit(key, word, start, end)
	}
	return word != 0
}

// runTogether reads words written without spaces. A name in camel case is a program's, and stays whole.
func (r *reader) runTogether(start, end int) bool {
	if end-start > longestRun {
		return false
	}
	for i := start + 2; i < end; i++ {
		if (r.Text[i]^r.Text[start+1])&0x20 != 0 {
			return false
		}
	}
	return r.hiddenSpaces(start, end)
}

// hiddenSpaces reads the ASCII letters of a stretch as words.
func (r *reader) hiddenSpaces(start, end int) bool {
	letters := make([]letter, 0, longestRun)
	for i := start; i < end; i++ {
		if c := r.Text[i]; c < utf8.RuneSelf && ascii.IsLetter(c) {
			letters = append(letters, letter{c | 0x20, i, i + 1})
		}
	}
	if len(letters) < longestWord/2 {
		return false
	}
	r.split(letters)
	return true
}

// spacedWords reads letters that are set apart, as in "w o r d" and "w-o-r-d", and returns
// where they end. That is start if there are too few.
func (r *reader) spacedWords(start int) int {
	const fewest = 3
	gap := r.at(start + 1)
	single := func(i int) bool { return ascii.IsLetter(r.at(i)) && !ascii.IsAlnum(r.at(i+1)) && r.at(i+1) != '\'' }
	if !single(start+2) || !single(start+4) || r.at(start+3) != gap || strings.IndexByte(" -._*/|\n", gap) < 0 {
		return start
	}
	letters := make([]letter, 0, longestRun)
	for i := start; len(letters) < longestRun && single(i); i += 2 {
		letters = append(letters, letter{r.Text[i] | 0x20, i, i + 1})
		if r.at(i+1) != gap {
			break
		}
	}
	if len(letters) < fewest {
		return start
	}
	r.split(letters)
	return letters[len(letters)-1].end
}

// split emits the longest known word at each place, and one unknown word for each stretch between.
func (r *reader) split(letters []letter) {
	for unknown := false; len(letters) > 0; {
		var best Token
		length, key := 1, lexicon.Empty
		for i, l := range letters[:min(len(letters), longestWord)] {
			key = key.Add(rune(l.value))
			if word := r.Lexicon.Find(key); word != 0 && i > 0 {
				best.key, best.Word, length = key, word, i+1
			}
		}
		if best.Word != 0 || !unknown {
			r.next |= Disguised
			r.emit(best.key, best.Word, letters[0].start, letters[length-1].end)
		}
		letters, unknown = letters[length:], best.Word == 0
	}
}
