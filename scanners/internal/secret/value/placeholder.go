package value

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// Filler reports whether much of s is one character repeated, a count such as "12345" or
// "abcde", or a short group over and over.
func Filler(s string) bool {
	const shortestSecret = 32
	// Runs of three happen by chance, so they must make up nearly all of s.
	filled := inRuns(s, 4)
	return 5*filled >= 2*len(s) && len(s)-filled < shortestSecret || 4*inRuns(s, 3) > 3*len(s) || isPeriodic(s)
}

// inRuns counts the bytes that are in a repeat or a count of at least the given length.
func inRuns(s string, shortest int) int {
	filled := 0
	for start := 0; start < len(s); {
		end := start + 1
		for end < len(s) && follows(s[end-1], s[end]) {
			end++
		}
		// Base64 spells zero bytes as "A", and real keys have runs of those.
		if end-start >= shortest && (s[start:start+2] != "AA" || 4*(end-start) > 3*len(s)) {
			filled += end - start
		}
		start = end
	}
	return filled
}

// isPeriodic recognises "abc1abc1abc1", and interleaved counts such as "a1b2c3d4e5".
func isPeriodic(s string) bool {
	const longestPeriod, longestCountPeriod, fewestRepeats = 16, 3, 8
	for period := 2; period <= longestPeriod && 2*period <= len(s); period++ {
		same := 0
		for i := period; i < len(s); i++ {
			if s[i] == s[i-period] || period <= longestCountPeriod && s[i] == s[i-period]+1 {
				same++
			}
		}
		if same >= fewestRepeats && 3*same >= 2*(len(s)-period) {
			return true
		}
	}
	return false
}

func follows(a, b byte) bool {
	step := (b | 0x20) - (a | 0x20)
	return step <= 1 || a == '9' && b == '0' || ascii.IsDigit(b) && a == b+1
}

// Sample reports whether s, which has the form of a token, is marked as not being one.
// Its tests are strict enough that a random token all but never meets them.
func Sample(s string) bool {
	if Filler(s) || isPublished(s) || ascii.ContainsAny(s, "XXXXX", "xxxxx", "*****", "...", "\u2026", "YOUR", "_your", "-your", "your_", "your-", "FAKE", "_fake", "-fake") {
		return true
	}
	return ascii.ContainsAny(strings.ToLower(s), "example", "sample", "placeholder", "redacted", "changeme", "replace", "dummy", "notreal",
		"notareal", "abcdefgh", "abc123", "abc-def", "deadbeef")
}

// isPublished knows, by their starts, the samples that are copied from the OAuth standards, from the manuals of AWS, Stripe,
// Telegram, one-time passwords and Azure's emulators, the search key in every copy of Yarn, and the digests of empty input.
func isPublished(s string) bool {
	return ascii.HasAnyPrefix(strings.TrimPrefix(s, "sk_test_"),
		"2YotnFZFEj", "tGzv3JOkF0", "gX1fBat3", "7Fjfp0ZBr1", "mF_9.B5f", "4eC39HqLyj", "BQokikJOvB", "Eby8vdM02x", "C2y6yDjf5/",
		"wJalrXUtnFEMI", "110201543:AAHdq", "4839574812:AAFD3",
		"dpf43f3p2l", "hh5s93j4hd", "hdhd0244k9", "nnch734d00", "pfkkdhi9sl", "kd94hf93k4", "9djdj82h48", "kkk9d7dh3k", "JBSWY3DPEHPK3PXP", "6fe4476ee5a1",
		"d41d8cd98f", "da39a3ee5e", "e3b0c44298")
}

// Placeholder reports whether s stands where a secret is to go. A weak password is not a placeholder.
func Placeholder(s string) bool {
	if s == "" || Reference(s) || strings.Trim(s, "xX*.#_-?\u2022\u2026 ") == "" {
		return true
	}
	lower := strings.ToLower(s)
	switch lower {
	case "null", "nil", "none", "undefined", "true", "false", "yes", "no", "on", "off", "~", "todo", "tbd", "fixme", "n/a", "unset",
		"empty", "string", "value", "hidden", "masked", "removed", "omitted", "required", "optional":
		return true
	}
	if ascii.ContainsAny(lower, "xxxxx", "****", "...", "\u2026", "placeholder", "redacted", "example") {
		return true
	}
	return !Random(s) && (ascii.ContainsAny(lower, "your", "replace", "insert", "_here", "-here", " here", "goeshere", "fill_", "fill-", "dummy", "sample",
		"change_me", "change-me", "changeme-", "changeme_") || s == "CHANGEME" ||
		variableName(s))
}

// variableName recognises a name such as DB_PASSWORD, written in place of its value.
func variableName(s string) bool {
	return Span(s, 0, func(c byte) bool { return ascii.IsUpper(c) || c == '_' }) == len(s) &&
		ascii.ContainsAny(s, "PASSWORD", "_PASS", "SECRET", "TOKEN", "_KEY")
}

// Stock reports whether s is a password of the kind that tests, tutorials and defaults use.
func Stock(s string) bool {
	plain := strings.Map(func(r rune) rune {
		if i := strings.IndexRune("@40$531", r); i >= 0 {
			return rune("aaossei"[i])
		}
		return r
	}, strings.ToLower(s))
	for _, word := range [...]string{"foo", "bar", "baz", "pwd", "pw", "root", "admin", "user", "guest", "postgres", "mysql", "redis", "key"} {
		if strings.EqualFold(strings.TrimRight(s, "0123456789!"), word) {
			return true
		}
	}
	return Filler(s) || ascii.ContainsAny(plain, "pass", "pssw", "secret", "token", "test", "change", "fake", "mock", "demo", "default", "invalid", "wrong", "sesame", "foobar")
}

// Default reports whether s is a password such as products ship: it is made only of stock words, as "changeme" and
// "example-app-secret" are, or asks to be changed.
func Default(s string) bool {
	lower := strings.ToLower(s)
	if ascii.ContainsAny(strings.NewReplacer("4", "a", "6", "g", "3", "e", "-", "", "_", "", " ", "").Replace(lower),
		"changeme", "changethis", "changeinprod", "notforprod") {
		return true
	}
	return s != "" && (isStockPhrase(lower) || isStockPhrase(kebab(s)))
}

// kebab parts the words of a name in camel case with hyphens, in small letters.
func kebab(s string) string {
	var b strings.Builder
	for _, r := range s {
		if 'A' <= r && r <= 'Z' {
			b.WriteByte('-')
		}
		b.WriteRune(r)
	}
	return strings.ToLower(b.String())
}

func isStockPhrase(lower string) bool {
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return r == '-' || r == '_' }) {
		switch word {
		case "password", "pass", "secret", "changeme", "changeit", "change", "me", "admin", "root", "user", "guest", "postgres", "mysql", "mariadb", "mongo",
			"redis", "rabbitmq", "minio", "minioadmin", "example", "test", "dev", "demo", "local", "default", "app", "db", "my", "key", "api", "token", "mysecretpassword",
			"mypassword", "mysecret", "supersecret", "super", "very", "seriously", "not", "so", "a", "this", "one", "insecure", "unsafe":
		default:
			return false
		}
	}
	return true
}

// Perfunctory reports whether s is the least that a server's rules accept, as "12345" and "P@ssw0rd1!" are.
func Perfunctory(s string) bool {
	const count = "123456789"
	digits := strings.TrimSuffix(strings.TrimPrefix(strings.NewReplacer("@", "a", "w0", "wo").Replace(strings.ToLower(s)), "password"), "!")
	return s != "" && digits == count[:min(len(digits), len(count))]
}

// Reference reports whether s names a secret that is kept elsewhere, is a slot in a
// template, or is encrypted.
func Reference(s string) bool {
	if s == "" {
		return false
	}
	for _, pair := range [...][2]string{{"${", "}"}, {"$(", ")"}, {"{{", "}}"}, {"#{", "}"}, {"<%", "%>"}, {"%(", ")"}, {"%{", "}"}, {"{%", "%}"}} {
		if before, after, ok := strings.Cut(s, pair[0]); ok && (before == "" || strings.Contains(after, pair[1])) {
			return true
		}
	}
	switch first, last := s[0], s[len(s)-1]; {
	case first == '<' && last == '>', first == '{' && last == '}', first == '[' && last == ']', first == '`' && last == '`':
		return true
	case first == last && (first == '%' || first == '@' || first == '_') && len(s) > 2:
		return !Random(s[1 : len(s)-1])
	case first == '$':
		name := strings.TrimPrefix(strings.TrimLeft(s, "$"), "env:")
		// PHP and Perl fill an element or a member into a string too.
		if variable, _, indexed := strings.Cut(name, "["); indexed && last == ']' {
			name = variable
		}
		name, _, _ = strings.Cut(name, "->")
		return Span(name, 0, func(c byte) bool { return ascii.IsAlnum(c) || c == '_' || c == '.' }) == len(name) &&
			(strings.ToUpper(name) == name || !Random(name))
	case first == '%':
		return len(s) <= len("%[1]s")
	}
	return ascii.HasAnyPrefix(s, "ENC[", "ENC(", "{cipher}", "vault:", "op://", "ref+", "arn:", "projects/", "ssm:", "secretref:", "env:", "env(", "env.",
		"file:", "encrypted:", "@Microsoft.KeyVault", "process.env", "os.environ", "ENV[", "var.", "secrets.", "!vault", "!secret", "!Ref", "!Sub", "!env")
}

// Location reports whether s is a path or a URL.
func Location(s string) bool {
	if strings.Contains(s, "://") || ascii.HasAnyPrefix(s, "./", "../", "~/") || len(s) > 3 && s[1:3] == `:\` {
		return true
	}
	if root, _, nested := strings.Cut(strings.TrimPrefix(s, "/"), "/"); nested && s[0] == '/' && len(root) > 2 && Span(root, 0, ascii.IsLower) == len(root) {
		return true
	}
	if dot := strings.LastIndexByte(s, '.'); dot > 0 {
		switch s[dot+1:] {
		case "pem", "key", "crt", "pub", "json", "txt", "yaml", "yml", "p12", "pfx", "jks", "gpg", "png", "jpg", "svg", "js", "html", "com":
			return true
		}
	}
	return false
}

// Public reports whether s announces itself as a digest, a ciphertext, a public key or a public identifier.
func Public(s string) bool {
	const shortestSealed = 600
	if len(s) > shortestSealed && strings.HasPrefix(s, "Ag") { // a Kubernetes SealedSecret
		return true
	}
	const minisignLength = 56
	if len(s) == minisignLength && ascii.HasAnyPrefix(s, "RWQ", "RWR", "RWS", "RWT") { // a public key of minisign or signify
		return true
	}
	return strings.HasSuffix(s, "-NRMA") || ascii.HasAnyPrefix(s, "sha1-", "sha256-", "sha384-", "sha512-", "sha256:", "sha512:", "SHA256:", "md5:", "h1:", "$2a$", "$2b$", "$2y$", "$1$", "$5$",
		"$6$", "$y$", "$apr1$", "$argon2", "$pbkdf2", "$scrypt", "pbkdf2", "{SSHA}", "{SHA}", "{bcrypt}", "pk_live_", "pk_test_", "pk.ey", "phc_", "sb_publishable_",
		"NRJS-", "NRBR-", "dvc_client_", "dvc_mobile_", "pub-c-", "sub-c-", "pk-lf-", "rzp_live_", "rzp_test_", "sq0idp-", "Mid-client-", "configcat-sdk-",
		"AIK_CLIENT_", "ramp_id_", "mdb_sa_id_", "3MVG9", "public-token-", "pubkey-", "age1", "ssh-", "AAAAB3Nza", "AAAAC3Nza", "MIIBIjANBg", "MIICIjANBg", "MIGfMA0GCS", "MFkwEwYHKo", "MCowBQYDK2", "data:")
}
