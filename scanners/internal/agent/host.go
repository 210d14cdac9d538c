package agent

import (
	"cmp"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// hosts returns the outside hosts that the subject, its imports and the scripts that it runs name.
func (s *subject) hosts() (all []capability) {
	for _, text := range s.Addresses {
		for _, c := range hostsIn(text.Value, nil) {
			// Only the whole file's text is undecoded, and so has true offsets.
			if len(text.Value) != len(s.file.Text) {
				c.Span = text.Span
			}
			all = append(all, c)
		}
	}
	for _, file := range append(s.imports(), s.contextFiles()...) {
		all = append(all, hostsIn(file.Text, file)...)
	}
	for _, e := range s.runs {
		if e.file == nil && s.kind.Role != surface.Program {
			continue // a new host in a command makes the command new
		}
		for _, c := range e.Commands {
			for _, arg := range c.Args {
				for _, host := range hostsIn(arg.Text, e.file) {
					host.Span = e.locate(arg.Span)
					all = append(all, host)
				}
			}
		}
		if !e.IsShell {
			all = append(all, hostsIn(cmp.Or(e.file, s.file).Text, e.file)...)
		}
	}
	return all
}

// hostsIn finds the hosts of URLs, and those given without a scheme to curl or wget.
func hostsIn(text string, file *scan.File) (hosts []capability) {
	add := func(start int) {
		const longestAuthority = 1 << 10
		authority := text[start:min(len(text), start+longestAuthority)]
		if end := strings.IndexAny(authority, " \t\n/?#\\\"'`<>()|,;*"); end >= 0 {
			authority = authority[:end]
		}
		start += strings.LastIndexByte(authority, '@') + 1
		host := shell.Host(authority)
		if end := strings.IndexFunc(host, func(r rune) bool { return r == ']' || r > unicode.MaxASCII && unicode.IsPunct(r) }); end >= 0 {
			host = host[:end]
		}
		host = strings.TrimRight(host, ".!_")
		if _, outside := outsideHost(host); outside && strings.Contains(host, ".") || strings.Contains(host, ":") && !shell.IsLoopback(host) {
			span := scan.Span{Start: start, End: min(len(text), start+len(host))}
			hosts = append(hosts, capability{Span: span, file: file, key: "host " + host, what: "points agents at " + scan.Quote(host)})
		}
	}
	for at := range occurrences(text, "://") {
		// The addresses of databases and editors name no place that an agent would visit.
		scheme := strings.ToLower(text[max(0, at-len("https")):at])
		if slices.ContainsFunc([]string{"http", "https", "ws", "wss", "ftp", "ssh", "git"}, func(s string) bool { return strings.HasSuffix(scheme, s) }) {
			add(at + len("://"))
		}
	}
	for _, client := range [...]string{"curl ", "wget "} {
		for at := range occurrences(text, client) {
			const longestCommand = 256
			if match := bareAddress().FindStringSubmatchIndex(text[at:min(len(text), at+longestCommand)]); match != nil {
				add(at + match[2])
			}
		}
	}
	return hosts
}

var bareAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\w+(?: +-\S+(?: +[^-\s]\S*)??)* +["']?([\w-]+(?:\.[\w-]+)+)/`)
})

func occurrences(text, literal string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(literal) {
			n := strings.Index(text[at:], literal)
			if at += n; n < 0 || !yield(at) {
				return
			}
		}
	}
}

// imports returns the files that an instruction file takes in with "@path", as deep as agents follow them.
func (s *subject) imports() []*scan.File {
	if s.kind.Role != surface.Instructions {
		return nil
	}
	const mostHops = 4
	seen := map[string]bool{s.file.Path: true}
	files, done := []*scan.File{s.file}, 0
	for range mostHops {
		for _, from := range files[done:] {
			done++
			for word := range strings.FieldsSeq(from.Text) {
				name, isImport := strings.CutPrefix(word, "@")
				if !isImport {
					continue
				}
				name, ok := regularFile(s.tree, path.Join(from.Dir(), strings.TrimRight(name, ".,;:)")))
				if !ok || seen[name] {
					continue
				}
				seen[name] = true
				if file, err := s.tree.Open(name); err == nil && !file.Binary {
					files = append(files, file)
				}
			}
		}
	}
	return files[1:]
}
