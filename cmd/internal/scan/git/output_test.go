package git

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// FuzzParseEdits requires a path to come back as it is, even one that looks like git's own output.
func FuzzParseEdits(f *testing.F) {
	f.Add("a b\n", "::100644 100644 100644 aa bb cc MM\x00c\x00")
	f.Add(":100644 100644 aa bb M", "dd\x00:100644 120000 aa 00 R100\x00c\x00d\x00")
	f.Fuzz(func(t *testing.T, name, rest string) {
		if strings.Contains(name, "\x00") {
			t.Skip()
		}
		edits, err := parseEdits("c1\x00:100644 100644 a1 b1 M\x00" + name + "\x00" + rest)
		if err != nil && rest == "" || err == nil && (edits[0].Commit != "c1" || edits[0].Path != name || edits[0].New.ID != "b1") {
			t.Errorf("got %+v, %v", edits, err)
		}
	})
}

// FuzzSequence requires a content to come back as it is, and what follows it to be read or refused.
func FuzzSequence(f *testing.F) {
	f.Add([]byte("b blob 1\n"), "b missing\n")
	f.Add([]byte{}, "b blob 3\none\nc blob 99999999\n")
	f.Add([]byte{0}, "b blob -2\n")
	f.Fuzz(func(t *testing.T, content []byte, rest string) {
		output := fmt.Sprintf("a blob %d\n%s\n%s", len(content), content, rest)
		s := Sequence{batch{responses: bufio.NewReader(strings.NewReader(output))}, []ID{"a", "b", "c"}}
		got, err := s.Next(nil)
		if err != nil || !slices.Equal(got, content) {
			t.Fatalf("got %q, %v", got, err)
		}
		for range 2 {
			if got, err = s.Next(got); err == nil && !strings.Contains(rest, string(got)) {
				t.Fatalf("git did not write %q", got)
			}
		}
	})
}

// FuzzParseTree requires an entry to come back as it is, whatever bytes its id has.
func FuzzParseTree(f *testing.F) {
	f.Add("a b", "\x00 1", "40000 c\x00abc")
	f.Fuzz(func(t *testing.T, name, id, others string) {
		if strings.Contains(name, "\x00") || id == "" {
			t.Skip()
		}
		if _, ok := parseTree(others, len(id)); !ok {
			others = ""
		}
		if entries, ok := parseTree(others+"100644 "+name+"\x00"+id, len(id)); !ok || entries[name] != (Entry{ID: ID(id)}) {
			t.Errorf("got %q, %v", entries, ok)
		}
	})
}
