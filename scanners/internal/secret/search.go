package secret

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/credfile"
)

// search is the state of the checks on one text: a file's, or what a part of it decodes to.
type search struct {
	file *scan.File
	text string
	// tree gives the file's companions. It is nil for decoded text.
	tree *scan.Tree
	// depth is how many layers of base64 or escapes were taken off the text.
	depth      int
	unescaped  bool
	exhaustive bool
	kind       credfile.Kind
	tokens     []providerSearch
	// done holds, for the checks that read on past their literal, where they last stopped.
	// Skipping the literals before there keeps the work linear.
	done       struct{ name, key, manifest, wrapped, webKey, command, table, resource, usage int }
	outline    outline
	lastClient client
	escapes    []int
	usages     []usage
	matches    []match
	err        error

	// These are worked out on first use.
	purpose             purpose.Set
	knowsPurpose        bool
	testModules         purpose.TestModules
	keyFile             keyFile
	lowered             string
	mentioned, expiring map[string]bool
}

// inner returns a search of what a part of the text decodes to.
func (s *search) inner(text string) *search {
	return &search{file: s.file, text: text, depth: s.depth + 1, exhaustive: s.exhaustive, purpose: s.purposes(), knowsPurpose: true}
}

func (s *search) run(hits []scan.Hit) {
	binary := s.file.Binary
	if s.depth == 0 {
		s.kind = credfile.Of(s.file.Path).Confirm(s.text)
		s.checkKeyStore()
	}
	triggers := builtIn().triggers
	for _, hit := range hits {
		if hit.Literal < len(triggers) && (!binary || triggers[hit.Literal].binary) {
			triggers[hit.Literal].check(s, hit)
		}
	}
	s.checkProviders()
	if !binary {
		s.checkCredentialFile()
		s.checkEscaped()
	}
}

func (s *search) slice(span scan.Span) string { return s.text[span.Start:span.End] }

// before returns up to n bytes that end at the offset.
func (s *search) before(offset, n int) string { return s.text[max(0, offset-n):offset] }

// lineBefore returns up to n bytes of the line that goes on at the offset.
func (s *search) lineBefore(offset, n int) string {
	head := s.before(offset, n)
	return head[strings.LastIndexByte(head, '\n')+1:]
}

// after returns up to n bytes that start at the offset.
func (s *search) after(offset, n int) string { return s.text[offset:min(len(s.text), offset+n)] }
