package credfile

import (
	"iter"
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// Secret is a credential in a file.
type Secret struct {
	scan.Span
	// What is "password", "secret" or Hash.
	What string
}

// Hash is what a hashed password is called.
const Hash = "password hash"

// entries yields each line that is not blank or a comment, trimmed, with its offset.
func entries(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for line := range strings.Lines(text) {
			offset += len(line)
			line = strings.TrimLeft(line, " \t")
			if entry := strings.TrimRight(line, " \t\n"); entry != "" && entry[0] != '#' && !yield(offset-len(line), entry) {
				return
			}
		}
	}
}

func add(secrets []Secret, what string, start int, s string) []Secret {
	if value.Placeholder(s) {
		return secrets
	}
	return append(secrets, Secret{scan.Span{Start: start, End: start + len(s)}, what})
}

// netrc reads pairs of a keyword and a value, which line ends may part.
func netrc(text string) []Secret {
	var secrets []Secret
	keyword, login := "", ""
	for offset, line := range entries(text) {
		for at := 0; at < len(line); {
			word, start, next := netrcWord(line, at)
			at = next
			switch keyword {
			case "":
				if word == "machine" || word == "login" || word == "password" || word == "account" {
					keyword = word
				}
				continue
			case "machine", "login":
				login = word
			case "password":
				// Anonymous FTP takes an address for a password.
				if login != "anonymous" {
					secrets = add(secrets, "password", offset+start, word)
				}
			}
			keyword = ""
		}
	}
	return secrets
}

// netrcWord returns the word at line[at] without its quotes, its offset, and the offset of the next word.
func netrcWord(line string, at int) (word string, start, next int) {
	isBlank := func(c byte) bool { return c == ' ' || c == '\t' }
	start, end := at, 0
	if line[at] != '"' {
		end = value.Span(line, at, func(c byte) bool { return !isBlank(c) })
		next = end
	} else {
		for start, end = at+1, at+1; end < len(line) && line[end] != '"'; end++ {
			if line[end] == '\\' && end+1 < len(line) {
				end++
			}
		}
		next = min(end+1, len(line))
	}
	return line[start:end], start, value.Span(line, next, isBlank)
}

// pgpass reads host:port:database:user:password, where a backslash escapes a colon.
func pgpass(text string) []Secret {
	var secrets []Secret
	for offset, line := range entries(text) {
		at, colons := 0, 0
		for ; at < len(line) && colons < 4; at++ {
			switch line[at] {
			case '\\':
				at++
			case ':':
				colons++
			}
		}
		if colons == 4 && !strings.HasPrefix(line, "hostname:port:") {
			secrets = add(secrets, "password", offset+at, line[at:])
		}
	}
	return secrets
}

// passwordHashes reads user:hash, and the user:realm:hash of htdigest and its like.
func passwordHashes(text string) []Secret {
	var secrets []Secret
	for offset, line := range entries(text) {
		user, rest, _ := strings.Cut(line, ":")
		if strings.ContainsAny(user, " \t") {
			continue
		}
		at, index := offset+len(user)+1, 0
		for field := range strings.SplitSeq(rest, ":") {
			// A locked account keeps its hash after the mark.
			hash := strings.TrimLeft(field, "!*")
			const desLength, md5Length = 13, 32
			unmarked := index == 0 && len(hash) == desLength || len(hash) == md5Length && value.Hex(hash)
			if HashLength(hash) > 0 || unmarked && !value.Wordy(hash) && !value.Placeholder(hash) && !value.Filler(hash) {
				secrets = append(secrets, Secret{scan.Span{Start: at + len(field) - len(hash), End: at + len(field)}, Hash})
			}
			at, index = at+len(field)+1, index+1
		}
	}
	return secrets
}

// HashPrefixes returns the marks with which password hashes begin.
func HashPrefixes() []string {
	return []string{"$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$7$", "$y$", "$gy$", "$apr1$", "$argon2", "$P$", "{SHA}", "{SSHA}"}
}

// HashLength returns the length of the password hash with which s begins, or 0.
func HashLength(s string) int {
	const shortestDigest, longest = 20, 200
	for _, prefix := range HashPrefixes() {
		if !strings.HasPrefix(s, prefix) {
			continue
		}
		end := value.Span(s[:min(len(s), longest)], len(prefix), func(c byte) bool { return value.IsBase64(c) || strings.IndexByte("$.=,", c) >= 0 })
		hash := strings.TrimRight(s[:end], ",")
		if digest := hash[strings.LastIndexAny(hash, "$}")+1:]; len(digest) >= shortestDigest && !value.Sample(digest) && !value.Wordy(digest) {
			return len(hash)
		}
	}
	return 0
}

// soleValue reads a file that is one secret and nothing else.
func soleValue(text string) []Secret {
	secret := strings.TrimSpace(text)
	if strings.ContainsAny(secret, "\n") || strings.HasPrefix(secret, "#") {
		return nil
	}
	return add(nil, "secret", strings.Index(text, secret), secret)
}
