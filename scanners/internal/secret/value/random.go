// Package value judges whether a string could be a secret, or is a word,
// a placeholder or a reference to a secret that is kept elsewhere. It imports nothing of pawl's.
package value

import (
	"math"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

//go:generate go run gen.go $GOROOT/src

// IsBase64 reports whether c is a digit of standard base64.
func IsBase64(c byte) bool { return ascii.IsAlnum(c) || c == '+' || c == '/' }

// Span returns the end of the run of bytes from s[start] that pass the test.
func Span(s string, start int, test func(byte) bool) int {
	for start < len(s) && test(s[start]) {
		start++
	}
	return start
}

// Hex reports whether s is hexadecimal digits, with or without "0x".
func Hex(s string) bool {
	s = strings.TrimPrefix(s, "0x")
	return s != "" && Span(s, 0, ascii.IsHexDigit) == len(s)
}

// UUID reports whether s is a UUID in its usual form.
func UUID(s string) bool {
	return len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' && Hex(strings.ReplaceAll(s, "-", ""))
}

// Random reports whether s looks drawn by a machine, and not put together from words and numbers.
func Random(s string) bool {
	const shortest, shortestHex = 8, 12
	if len(s) < shortest || Filler(s) || Span(s, 0, func(c byte) bool { return c > ' ' && c <= '~' }) < len(s) {
		return false
	}
	if digits := strings.ReplaceAll(s, "-", ""); Hex(digits) {
		return len(digits) >= shortestHex && has(digits, ascii.IsLetter) && has(digits, ascii.IsDigit)
	}
	return wordBits(s) > randomBits(s)+doubt(s) || interleaved(s) || hasRandomPart(s)
}

// doubt is the evidence, in bits, that s must show before it is called random. Identifiers seldom mix
// both cases with digits; what does not may be abbreviations, each of which looks a little random.
func doubt(s string) float64 {
	const least, perWord = 4, 8
	digits := has(s, ascii.IsDigit)
	if digits && has(s, ascii.IsLower) && has(s, ascii.IsUpper) {
		return least
	}
	words := strings.Count(s, "_") + strings.Count(s, "-") + strings.Count(s, ".")
	if !digits {
		words++
	}
	return float64(least + perWord*words)
}

func has(s string, test func(byte) bool) bool {
	return Span(s, 0, func(c byte) bool { return !test(c) }) < len(s)
}

// interleaved reports whether letters and digits take turns as they do in hexadecimal,
// which the code for identifiers would take for short words and numbers.
func interleaved(s string) bool {
	const shortestRun, fewestTurns = 8, 6
	turns := 0
	for start := 0; start < len(s); start++ {
		end := Span(s, start, ascii.IsAlnum)
		for i := start + 1; i < end && end-start >= shortestRun; i++ {
			if ascii.IsDigit(s[i]) != ascii.IsDigit(s[i-1]) {
				turns++
			}
		}
		start = end
	}
	return turns >= max(fewestTurns, len(s)/8)
}

// hasRandomPart finds the random part of a value such as "acme_live_" and 32 hexadecimal digits.
func hasRandomPart(s string) bool {
	const shortestPart = 20
	for start := 0; start < len(s); start++ {
		end := Span(s, start, ascii.IsAlnum)
		if n := end - start; n >= shortestPart && n < len(s) && 2*n >= len(s) && Random(s[start:end]) {
			return true
		}
		start = end
	}
	return false
}

// Wordy reports whether s is clearly made of words. A string can be neither wordy nor random.
func Wordy(s string) bool {
	const margin = 6
	spelled := 0
	for i := 0; i < len(s); i++ {
		if ascii.IsLetter(s[i]) {
			end := WordEnd(s, i)
			if end-i > 1 && !Hex(s[i:end]) {
				spelled += end - i
			}
			i = end - 1
		}
	}
	return 2*spelled > len(s) && wordBits(s) < randomBits(s)-margin && !hasRandomPart(s)
}

// randomBits is the length of s in a code for uniform draws from the kinds of character that it has.
func randomBits(s string) float64 {
	var lower, upper, digits, marks float64
	for i := range len(s) {
		switch c := s[i]; {
		case ascii.IsLower(c):
			lower = 26
		case ascii.IsUpper(c):
			upper = 26
		case ascii.IsDigit(c):
			digits = 10
		case strings.IndexByte("-_+/=.", c) >= 0:
			marks = max(marks, 2)
		default:
			marks = 16
		}
	}
	return float64(len(s)) * math.Log2(max(2, lower+upper+digits+marks))
}

// wordBits is the length of s in a code for identifiers: words, numbers and separators.
func wordBits(s string) float64 {
	const wordStart, numberStart, digit, separator, mark = 1.5, 3.5, 3.4, 2, 8
	var bits float64
	for i := 0; i < len(s); {
		end := i + 1
		switch c := s[i]; {
		case ascii.IsLetter(c):
			end = WordEnd(s, i)
			bits += wordStart + spellingBits(s[i:end])
		case ascii.IsDigit(c):
			end = Span(s, i, ascii.IsDigit)
			bits += numberStart + digit*float64(end-i)
		case strings.IndexByte("-_./: ", c) >= 0:
			bits += separator
		default:
			bits += mark
		}
		i = end
	}
	return bits
}

// WordEnd returns the end of the word that starts with the letter s[start].
// The words of "myAPIKey" are "my", "API" and "Key".
func WordEnd(s string, start int) int {
	capitals := Span(s, start, ascii.IsUpper)
	end := Span(s, capitals, ascii.IsLower)
	if capitals-start > 1 && end > capitals {
		return capitals - 1
	}
	return end
}

// isJargon knows the short words of this trade whose spelling is unlike English.
func isJargon(word string) bool {
	const longest = 5
	if len(word) > longest {
		return false
	}
	switch strings.ToLower(word) {
	case "api", "key", "keys", "my", "jwt", "aws", "gcp", "db", "sql", "mysql", "kafka", "dev", "env", "ssh", "ssl", "tls", "http", "https", "url", "pwd", "pw",
		"cfg", "ctx", "json", "yaml", "xml", "oauth", "auth", "mock", "llm", "mcp", "sdk", "svc", "grpc", "smtp", "ldap", "csrf", "hmac", "xyz", "abc":
		return true
	}
	return false
}

func spellingBits(word string) float64 {
	const edge, jargonBits = 26, 8
	if isJargon(word) {
		return jargonBits
	}
	halfBits, last := 0, byte(edge)
	for i := range len(word) {
		letter := word[i] | 0x20 - 'a'
		halfBits += int(pairCost[last][letter] - 'a')
		last = letter
	}
	return float64(halfBits+int(pairCost[last][edge]-'a')) / 2
}

// Chosen reports whether s looks like a password that a person made to satisfy a policy.
func Chosen(s string) bool { return meetsPolicy(s) && !Stock(s) }

// ShortestPersonal is the length of the shortest password that Personal accepts.
const ShortestPersonal = 7

// Personal reports whether s looks like a password that a person made up for use: letters with a digit or
// an exclamation mark, and nothing of a name, a sample or a format.
func Personal(s string) bool {
	const longest = 40
	return len(s) >= ShortestPersonal && len(s) <= longest && ascii.IsLetter(s[0]) && strings.ContainsAny(s, "0123456789!") && has(s, ascii.IsLower) &&
		Span(s, 0, func(c byte) bool { return ascii.IsAlnum(c) || strings.IndexByte("!@#*", c) >= 0 }) == len(s) && !Placeholder(s) && !Sample(s) &&
		!ascii.ContainsAny(strings.ToLower(s), "123", "pass", "secret", "test", "change", "demo", "hunter2", "base64", "sha256", "sha512", "argon2", "pbkdf2", "oauth2")
}

// Embellished reports whether s is the word "password" in disguise, with more around it than a sample has.
func Embellished(s string) bool {
	const shortest = 12
	lower := strings.ToLower(s)
	return len(s) >= shortest && meetsPolicy(s) && ascii.ContainsAny(lower, "p@ss", "p4ss", "pa$$", "w0rd") && !Placeholder(s) && !Sample(s) &&
		!ascii.ContainsAny(lower, "123", "test", "change", "fake", "demo", "strong")
}

func meetsPolicy(s string) bool {
	const shortest, longest = 8, 64
	return len(s) >= shortest && len(s) <= longest && has(s, ascii.IsLower) && has(s, ascii.IsUpper) && has(s, ascii.IsDigit) &&
		strings.ContainsAny(s, "!@#$%^&*?") && !strings.ContainsAny(s, " \t()[]{}<>\\")
}

// Entropy returns the Shannon entropy of s in bits a character, as gitleaks' rules mean it.
func Entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	var bits float64
	for _, count := range &counts {
		if count > 0 {
			share := float64(count) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
