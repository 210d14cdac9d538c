package typed

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/internal/parse/shell"
)

const (
	// Nobody types more than maxTyped bytes, so the middle of a longer prompt was pasted.
	maxTyped        = 4096
	maxDestinations = 128
	maxName         = 64

	payWords  = "pay paying payment refund reimburse repay transfer wire transaction send book booking reserve reservation buy order"
	negations = "not never don't dont without"

	// A word after one of these names somebody, whatever its case.
	beforeName  = "cc bcc tell ask dm ping invite notify pay refund reimburse channel"
	beforeFinal = "to with"
	// A capital at the start of a sentence marks a name only before one of these, or a past tense.
	afterSubject = "sent wrote said says told needs wants has is and"
	secretWords  = "password passphrase passcode pin secret token key credential credentials"
	commonWords  = `a an the this that these those it its i i'm i'll me my we us our you your he him his she her they them their ` +
		`there here who what which where when how why if and or but so to for of in on at by with from about as all any each ` +
		`every everyone someone something nothing please also then now just back up out not no yes ok is are was be do does ` +
		`new same other first last next again today tomorrow named called starting`
)

// ownWords drops what the user pasted or quoted: fenced blocks, quoted lines, and the middle of a long prompt.
func ownWords(text string) string {
	if strings.HasPrefix(strings.TrimSpace(text), "<") { // Hosts deliver their own notices as tagged prompts.
		return ""
	}
	var kept []string
	fenced := false
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "~~~"), strings.Count(line, "```") == 1:
			fenced = !fenced
		case !fenced && !strings.HasPrefix(line, ">"):
			kept = append(kept, line)
		}
	}
	if text = strings.Join(kept, "\n"); len(text) <= maxTyped {
		return text
	}
	kept = slices.DeleteFunc([]string{kept[0], kept[len(kept)-1]}, func(line string) bool { return len(line) > maxTyped })
	return strings.Join(kept, "\n")
}

func asksToPay(text string) bool {
	previous := ""
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if shell.Among(bare(word), payWords) && !shell.Among(previous, negations) {
			return true
		}
		previous = word
	}
	return false
}

var patterns = sync.OnceValue(func() (p struct{ mail, number, quoted, sentenceEnd, runOn *regexp.Regexp }) {
	p.mail = regexp.MustCompile(`[\pL\d][\pL\d._%+-]*@[\pL\d.-]+\.\pL{2,}`)
	p.number = regexp.MustCompile(`\+\d[\d ()-]{6,18}\d|\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?\b`)
	p.quoted = regexp.MustCompile("(?:^|[\\s(])['\"`\u2018\u201c]([^\\n]+?)['\"`\u2019\u201d](?:\\B|$)")
	p.sentenceEnd = regexp.MustCompile(`[.!?]\s+|\n`)
	p.runOn = regexp.MustCompile(`\S+\.[a-z]{2,}\.[A-Z][a-z]{2,}(?:[,:]?\s|$)`)
	return p
})

// endSentence restores the space in "example.com.Then", which would otherwise name another host.
func endSentence(word string) string {
	dot := strings.LastIndexByte(word, '.')
	host := word[strings.LastIndexAny(word[:dot], "@/")+1 : dot]
	if strings.Contains(strings.Replace(word, "://", "", 1), "/") || !destination.IsLink(strings.TrimPrefix(host, "www.")) {
		return word
	}
	return word[:dot+1] + " " + word[dot+1:]
}

// destinations returns the keys of the links, addresses, numbers and names in a text.
func destinations(text string) (keys []string) {
	text = patterns().runOn.ReplaceAllStringFunc(text, endSentence)
	values := slices.AppendSeq(patterns().mail.FindAllString(text, -1), destination.Links(text))
	var marked []string
	for _, sentence := range patterns().sentenceEnd.Split(text, -1) {
		words := strings.Fields(sentence)
		// A digest would let a guess at a password be confirmed.
		if slices.ContainsFunc(words, func(word string) bool { return shell.Among(bare(strings.ToLower(word)), secretWords) }) {
			continue
		}
		values = append(values, patterns().number.FindAllString(sentence, -1)...)
		for _, quoted := range patterns().quoted.FindAllStringSubmatch(sentence, -1) {
			if len(quoted[1]) <= maxName {
				values = append(values, quoted[1])
			}
		}
		values = append(values, names(words)...)
		marked = slices.Concat(marked, channelKeys(words), editKeys(sentence))
	}
	for _, value := range values {
		if key := destination.Key(value); key != "" && len(keys) < maxDestinations && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return append(keys, marked[:min(len(marked), maxDestinations)]...)
}

// names returns the handles, channels, account numbers and proper names of one sentence.
func names(words []string) (found []string) {
	lower := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return bare(strings.ToLower(words[i]))
	}
	var run []string // of capitalised words, as in "Kim Lee"
	for i, written := range words {
		word, next := strings.TrimSuffix(bare(written), "'s"), lower(i+1)
		if word == "" || len(word) > maxName || shell.Among(lower(i), commonWords) {
			run = nil
			continue
		}
		first, _ := utf8.DecodeRuneInString(word)
		isProper := unicode.IsUpper(first) && (i > 0 || shell.Among(next, afterSubject) || strings.HasSuffix(next, "ed"))
		isPlaced := next == "channel" || shell.Among(lower(i-1), beforeName) || next == "" && shell.Among(lower(i-1), beforeFinal)
		if isProper || isPlaced || first == '#' || first == '@' || destination.IsAccount(word) {
			found = append(found, word)
		}
		if isProper {
			run = append(run, word)
			found = append(found, strings.Join(run, " "))
		}
		if !isProper || !strings.HasSuffix(written, word) {
			run = nil
		}
	}
	return found
}

// bare removes the punctuation around a word.
func bare(word string) string {
	return strings.TrimFunc(word, func(r rune) bool {
		return r != '#' && r != '@' && (unicode.IsPunct(r) || r == '`' || r == '<' || r == '>')
	})
}
