package ledger

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func appendCalls(t testing.TB, path string, n int) {
	t.Helper()
	w := NewWriter(path)
	defer w.Close()
	for range n {
		if _, err := w.Append(Entry{Kind: Call, Server: "fs", Tool: "fs__r\u00e9ad", Decision: Allow}); err != nil {
			t.Error(err)
		}
	}
}

// extend returns the ledger that a Writer makes of data by adding n calls.
func extend(t testing.TB, data []byte, n int) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	appendCalls(t, path, n)
	return read(t, path)
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func verify(t testing.TB, data []byte) Report {
	t.Helper()
	report, err := Verify(bytes.NewReader(data), "")
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func numbers(remarks []Remark) (lines []int) {
	for _, remark := range remarks {
		lines = append(lines, remark.Line)
	}
	return lines
}

func TestWritersShareOneChain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", FileName)
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() { appendCalls(t, path, 200) })
	}
	writers.Wait()
	data := read(t, path)
	if report := verify(t, data); report.Entries != 800 || report.Faults != nil || report.Torn != nil {
		t.Errorf("%+v", report)
	}
	if !bytes.HasPrefix(data, []byte(`{"v":2,"kind":"call","id":0,`)) {
		t.Errorf("the ledger starts with %.40s", data)
	}
}

// A crash can stop a write after any byte, the write of a recovery entry included.
func TestEveryCutVerifiesAndRecovers(t *testing.T) {
	whole := extend(t, nil, 2)
	torn := whole[:len(whole)-30]
	for _, data := range [][]byte{whole, extend(t, torn, 1)} {
		for cut := range data {
			before, after := verify(t, data[:cut]), extend(t, data[:cut], 1)
			if before.Faults != nil || verify(t, after).Faults != nil || !bytes.HasPrefix(after, data[:cut]) {
				t.Fatalf("cut at %d: %+v, then %+v in\n%s", cut, before, verify(t, after), after)
			}
			if got := numbers(verify(t, after).Torn); !slices.Equal(got, numbers(before.Torn)) {
				t.Fatalf("cut at %d: torn lines %v became %v", cut, numbers(before.Torn), got)
			}
		}
	}
	if got := verify(t, torn).Torn; len(got) != 1 || got[0].Line != 2 || !strings.Contains(got[0].Text, "torn last line") {
		t.Errorf("torn = %v", got)
	}
}

func TestVerifyNamesEveryFault(t *testing.T) {
	lines := strings.SplitAfter(string(extend(t, nil, 9)), "\n")
	edit := func(i int, old, replacement string) string { return strings.Replace(lines[i], old, replacement, 1) }
	join := func(from, to int) string { return strings.Join(lines[from:to], "") }
	recovered := string(extend(t, []byte(join(0, 2)+`{"v":2,"ki`), 1))
	for name, c := range map[string]struct {
		text string
		want []int
	}{
		"two edits":           {lines[0] + edit(1, "allow", "deny") + join(2, 5) + edit(5, "fs", "db") + join(6, 9), []int{3, 7}},
		"deletion":            {join(0, 3) + join(4, 9), []int{4}},
		"lost start":          {join(1, 9), []int{1}},
		"swap":                {lines[0] + lines[2] + lines[1] + lines[3], []int{2, 3, 4}},
		"cut in the middle":   {lines[0] + lines[1][:50] + "\n" + lines[2], []int{2, 3}},
		"garbage at the end":  {lines[0] + "hello\n{}\n", []int{2, 3}},
		"garbage, then calls": {string(extend(t, []byte(lines[0]+"hello\n"), 1)), []int{2}},
		"unchained":           {lines[0] + edit(1, "prev_hash", "other"), []int{2}},
		"wrong id":            {lines[0] + edit(1, `"id":1`, `"id":5`), []int{2}},
		"newer format":        {edit(0, `"v":2`, `"v":3`), []int{1}},
		"edit before a tear":  {strings.Replace(recovered, lines[1], edit(1, "allow", "deny"), 1), []int{4}},
	} {
		if report := verify(t, []byte(c.text)); !slices.Equal(numbers(report.Faults), c.want) {
			t.Errorf("%s: %v, want faults on lines %v", name, report.Faults, c.want)
		}
	}
}

func TestKnownHeadShowsTruncation(t *testing.T) {
	short := extend(t, nil, 2)
	long := extend(t, short, 2)
	if report, _ := Verify(bytes.NewReader(long), "", verify(t, short).Head); len(report.Missing) > 0 {
		t.Error("a ledger that only grew lost its earlier head")
	}
	if report, _ := Verify(bytes.NewReader(short), "", verify(t, long).Head); len(report.Missing) == 0 {
		t.Error("a truncated ledger still has its head")
	}
}

func TestLongTornLine(t *testing.T) {
	data := extend(t, append(extend(t, nil, 3), make([]byte, 50_000)...), 1)
	if report := verify(t, data); report.Entries != 5 || report.Faults != nil || len(report.Torn) != 1 {
		t.Errorf("%+v", report)
	}
}

func TestFailedAppendsStillNameCalls(t *testing.T) {
	w := NewWriter(t.TempDir())
	first, err := w.Append(Entry{Kind: Call})
	if second, _ := w.Append(Entry{Kind: Call}); err == nil || first == second {
		t.Errorf("ids %d and %d, error %v", first, second, err)
	}
}

func TestVersion1Sample(t *testing.T) {
	data := read(t, "testdata/v1.jsonl")
	if report := verify(t, data); report.Faults != nil || len(report.Torn) != 1 {
		t.Errorf("%+v", report)
	}
	var got []string
	for line := range Lines(bytes.NewReader(data)) {
		if line.Malformed == nil {
			got = append(got, line.Entry.Describe())
		}
	}
	want := []string{
		"pinned read_ticket of desk",
		"desk__read_ticket",
		"untrusted data from desk, call 1",
		"mail__send_email",
		"mail__send_email (external_send) ESCALATED after desk:1: foreign_recipient",
		"grant spent on external_send, call 3",
		"the line before was torn",
		"withheld every tool of desk: version_changed: 1.0 is now 2.0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// Whatever a ledger holds, a Writer keeps it and adds no fault on its own lines.
func FuzzAppend(f *testing.F) {
	f.Add([]byte(`{"v":2,"kind":"call","id":0,"ts_ms":1}` + "\n\n{"))
	f.Fuzz(func(t *testing.T, data []byte) {
		after := extend(t, data, 1)
		last := bytes.Count(after, []byte("\n"))
		if !bytes.HasPrefix(after, data) || slices.Contains(numbers(verify(t, after).Faults), last) {
			t.Fatalf("%q became %q: %v", data, after, verify(t, after).Faults)
		}
	})
}

func TestVersion2Verifies(t *testing.T) {
	head, err := LoadHead("testdata/v2.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	report, err := Verify(bytes.NewReader(read(t, "testdata/v2.jsonl")), head.Key, head.Hash)
	if err != nil || report.Faults != nil || len(report.Missing) > 0 || report.Signed != report.Entries || !head.SignedBy(report.Key) {
		t.Errorf("%+v, %v", report, err)
	}
}
