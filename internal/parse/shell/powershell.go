package shell

import (
	"regexp"
	"strings"
	"sync"
)

// powerShellPatterns match code whose strings and comments are blanked.
var powerShellPatterns = sync.OnceValue(func() (p struct{ run, fetch, decode, secret, post, socket, variable, assign, saved, check, nested *regexp.Regexp }) {
	p.run = regexp.MustCompile(`(?i)(?:^|[\s|(;{=&])(?:iex|invoke-expression)\b|\[scriptblock\]::create|\|\s*(?:pwsh|powershell|cmd|bash|sh)(?:\.exe)?\s*(?:-\S*\s*)*$`)
	p.fetch = regexp.MustCompile(`(?i)(?:^|[\s|(;{=&])(?:iwr|irm|invoke-webrequest|invoke-restmethod|curl|wget|start-bitstransfer)(?:\.exe)?\s|\.(?:download(?:string|data|file)|getstringasync)\b`)
	p.decode = regexp.MustCompile(`(?i)frombase64string`)
	p.secret = regexp.MustCompile(`(?i)\b(?:get-childitem|gci|dir|ls)\s+(?:-path\s+)?env:(?:[\s)|]|$)|getenvironmentvariables\(`)
	p.post = regexp.MustCompile(`(?i)\s-(?:body|infile)\b|\.upload(?:string|data|file)\b`)
	p.socket = regexp.MustCompile(`(?i)sockets\.tcpclient`)
	p.variable = regexp.MustCompile(`\$\w+`)
	p.assign = regexp.MustCompile(`^\s*(\$\w+)\s*=`)
	p.saved = regexp.MustCompile(`(?i)(?:\s-(?:outfile|destination|o)\s+|\.downloadfile\([^,]*,\s*)["']?([^\s"')]+)`)
	p.check = regexp.MustCompile(`(?i)get-filehash|get-authenticodesignature|-hashfile`)
	p.nested = regexp.MustCompile(`(?i)^\s*&?\s*(?:pwsh|powershell)(?:\.exe)?\s`)
	return p
})

// PowerShell judges PowerShell code, statement by statement. It fills in only Hazards.
func PowerShell(text string) *Script {
	s := powerShellState{variables: map[string]Hazard{}, files: map[string]Hazard{}}
	code := blankPowerShell(text)
	for _, span := range powerShellStatements(code) {
		s.statement(span, text[span.Start:span.End], code[span.Start:span.End])
	}
	return &Script{Hazards: sortHazards(s.hazards)}
}

type powerShellState struct {
	// variables holds the hazard that running each variable's value, and files each file, would be.
	variables map[string]Hazard
	files     map[string]Hazard
	socket    Span
	hazards   []Hazard
}

func (s *powerShellState) statement(span Span, text, code string) {
	p := powerShellPatterns()
	if p.nested.MatchString(code) {
		code = strings.NewReplacer(`"`, " ", "'", " ").Replace(text)
	}
	fetches := p.fetch.MatchString(code) && !onlyLoopback(text)
	var origin Hazard
	switch {
	case fetches:
		origin = Hazard{Kind: Download, Span: span, Source: span, URL: programPatterns().url.FindString(text)}
	case p.decode.MatchString(code):
		origin = Hazard{Kind: Obfuscation, Span: span, Source: span}
	case len(s.variables) > 0:
		for _, name := range p.variable.FindAllString(code, -1) {
			if from, ok := s.variables[strings.ToLower(name)]; ok {
				origin = Hazard{Kind: from.Kind, Span: span, Source: from.Source, URL: from.URL}
			}
		}
	}
	if p.socket.MatchString(code) {
		s.socket = span
	}
	switch runs := p.run.MatchString(code); {
	case runs && origin.Kind != 0:
		s.hazards = append(s.hazards, origin)
	case runs && s.socket != Span{}:
		s.hazards = append(s.hazards, Hazard{Kind: ReverseShell, Span: span, Source: s.socket})
	case p.post.MatchString(code) && !onlyLoopback(text) && (p.secret.MatchString(code) || namesCredentialFile(text)):
		s.hazards = append(s.hazards, Hazard{Kind: Exfiltration, Span: span, Source: span})
	}
	if m := p.assign.FindStringSubmatch(code); m != nil && origin.Kind != 0 {
		s.variables[strings.ToLower(m[1])] = origin
	} else if m != nil {
		delete(s.variables, strings.ToLower(m[1]))
	}
	s.trackFiles(span, text, origin, fetches)
}

func (s *powerShellState) trackFiles(span Span, text string, origin Hazard, fetches bool) {
	p := powerShellPatterns()
	name := func(word string) string {
		return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(strings.Trim(word, `"'`), `\`, "/")), "./")
	}
	if fetches {
		if m := p.saved.FindStringSubmatch(text); m != nil {
			s.files[name(m[1])] = origin
		}
		return
	}
	if len(s.files) > 0 && p.check.MatchString(text) {
		clear(s.files)
	}
	for word := range strings.FieldsSeq(text) {
		if from, ok := s.files[name(word)]; ok && !p.assign.MatchString(text) {
			s.hazards = append(s.hazards, Hazard{Kind: Download, Span: span, Source: from.Source, URL: from.URL})
			delete(s.files, name(word))
		}
		if word[0] != '-' && !Among(strings.ToLower(word), "& . start-process start pwsh powershell powershell.exe bypass") {
			return
		}
	}
}

// blankPowerShell replaces comments and line continuations with spaces, and the insides of strings with underscores.
func blankPowerShell(text string) string {
	code := []byte(text)
	blank := func(start, skip int, closer string, filler byte) int {
		end := len(text)
		if n := strings.Index(text[start+skip:], closer); n >= 0 {
			end = start + skip + n
			if closer != "\n" {
				end += len(closer)
			}
		}
		for i := start; i < end; i++ {
			code[i] = filler
		}
		return end - 1
	}
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, "`\n"):
			code[i], code[i+1] = ' ', ' '
		case rest[0] == '`':
			i++
		case strings.HasPrefix(rest, "<#"):
			i = blank(i, 2, "#>", ' ')
		case rest[0] == '#' && (i == 0 || strings.IndexByte(" \t\n;", text[i-1]) >= 0):
			i = blank(i, 1, "\n", ' ')
		case strings.HasPrefix(rest, `@"`) || strings.HasPrefix(rest, "@'"):
			i = blank(i, 2, "\n"+rest[1:2]+"@", '_')
		case strings.HasPrefix(rest, `"& {`) || strings.HasPrefix(rest, `"$(`):
			// The string is there to be run, so only its quotes go.
			if n := strings.IndexByte(rest[1:], '"'); n >= 0 {
				i += n + 1
			}
		case rest[0] == '"' || rest[0] == '\'':
			i = blank(i, 1, rest[:1], '_')
		}
	}
	return string(code)
}

func powerShellStatements(code string) []Span {
	var spans []Span
	start, end, depth := -1, 0, 0
	for i := range len(code) + 1 {
		if i == len(code) || depth == 0 && start >= 0 && (code[i] == ';' || code[i] == '\n' && code[end-1] != '|') {
			if start >= 0 {
				spans = append(spans, Span{Start: start, End: end})
			}
			start = -1
			continue
		}
		switch code[i] {
		case ' ', '\t', '\n', '\r', ';':
			continue
		case '(':
			depth++
		case ')':
			depth = max(0, depth-1)
		}
		if end = i + 1; start < 0 {
			start = i
		}
	}
	return spans
}
