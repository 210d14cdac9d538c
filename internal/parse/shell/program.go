package shell

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/text/ascii"
)

var programPatterns = sync.OnceValue(func() (p struct{ evaluate, fetch, decode, input, environment, socket, handOver, url *regexp.Regexp }) {
	p.evaluate = regexp.MustCompile(`(?:^|[^\w.])(?:eval|exec|execSync|Function)\s*[( ]|\b(?:os\.system|runInThisContext|runInNewContext|\)\.exec(?:Sync)?)\s*\(|\(eval\)`)
	p.fetch = regexp.MustCompile(`\burlopen\b|\b(?:requests|httpx|axios|https?)(?:['"]\))?\.(?:get|post|put|request)\b|\bfetch\s*\(|Net::HTTP|URI\.open|LWP::|file_get_contents\(\s*['"]http`)
	p.decode = regexp.MustCompile(`b(?:64|32|85)decode|\batob\b|['"](?:base64|hex|rot_?13)['"]|fromhex|unhexlify|decode64|decode_base64|base64_decode|fromCharCode|zlib\.decompress|marshal\.loads`)
	p.input = regexp.MustCompile(`(?i)stdin|readFileSync\(0|<>`)
	p.environment = regexp.MustCompile(`(?:stringify|dumps|dict|str|urlencode|URLSearchParams)\(\s*(?:process\.env|os\.environ)\s*[,)]|(?:data|json|body)\s*[=:]\s*(?:process\.env|os\.environ)\s*[,)}]`)
	p.socket = regexp.MustCompile(`socket\.socket|create_connection|TCPSocket|fsockopen|\bsocket\s*\(|IO::Socket|net['"]?\)?\.(?:connect|Socket|createConnection)`)
	p.handOver = regexp.MustCompile(`\bdup2\b|pty\.spawn|/bin/(?:ba|z)?sh\b|['"](?:ba)?sh -i`)
	p.url = regexp.MustCompile(`https?://[^\s'"),;]+`)
	return p
})

// Program judges a one-line program in Python, JavaScript, Ruby, Perl or PHP by the calls that
// occur together in it. It fills in only Hazards, whose spans are the whole text.
func Program(text string) *Script {
	if !MayAct(text) {
		return &Script{}
	}
	p := programPatterns()
	fetches := p.fetch.MatchString(text) && !onlyLoopback(text)
	var kind Kind
	switch evaluates := p.evaluate.MatchString(text); {
	case p.socket.MatchString(text) && p.handOver.MatchString(text):
		kind = ReverseShell
	case fetches && evaluates:
		kind = Download
	case evaluates && p.decode.MatchString(text):
		kind = Obfuscation
	case fetches && (p.environment.MatchString(text) || namesCredentialFile(text)):
		kind = Exfiltration
	default:
		return &Script{}
	}
	hazard := Hazard{Kind: kind, Span: Span{End: len(text)}, Source: Span{End: len(text)}}
	if kind == Download {
		hazard.URL = p.url.FindString(text)
	}
	return &Script{Hazards: []Hazard{hazard}}
}

// MayAct reports whether a program has a word that runs code or sends data. Program finds no hazard without one.
func MayAct(text string) bool {
	return ascii.ContainsAny(text, "eval", "exec", "Function", "os.system", "runIn", "dup2", "pty.", "/bin/", "sh -i",
		"urlopen", "requests", "http", "axios", "fetch", "HTTP", "URI.", "LWP")
}

// MayReachOut reports whether a program, or a command inside it, names a way to connect or to decode.
// It is a quick test of a whole file, since every hazard needs one of the two.
func MayReachOut(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }) {
		switch word {
		case "curl", "wget", "aria2c", "iwr", "irm", "nc", "ncat", "netcat", "socat", "tcp", "scp", "xxd", "openssl", "powershell",
			"urlopen", "httpx", "axios", "LWP", "Net", "socket", "Socket", "TCPSocket", "fsockopen", "createConnection",
			"base64", "b64decode", "b32decode", "b85decode", "decode64", "atob", "fromhex", "unhexlify", "fromCharCode", "rot13",
			"decompress", "marshal":
			return true
		}
	}
	return ascii.ContainsAny(text, "requests.", "fetch(", "fetch (", "URI.open", "file_get_contents", "net.connect", `'hex'`, `"hex"`,
		"http.", "https.", `http')`, `https')`, `http")`, `https")`, `net')`, `net")`)
}

func evaluatesInput(program string) bool {
	p := programPatterns()
	return p.evaluate.MatchString(program) && p.input.MatchString(program)
}

// onlyLoopback reports whether the text has URLs, and all are on this machine.
func onlyLoopback(text string) bool {
	urls := programPatterns().url.FindAllString(text, -1)
	for _, url := range urls {
		if isRemote(url) {
			return false
		}
	}
	return len(urls) > 0
}

func namesCredentialFile(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\n'\"`(),;", r) }) {
		if IsCredentialFile(word) && !strings.Contains(word, "://") {
			return true
		}
	}
	return false
}
