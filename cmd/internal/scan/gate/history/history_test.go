package history

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/safeexec"
	"github.com/pawl/pawl/scanners"
)

func prose(random *rand.Rand, n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d says %s", random.Int(), strings.Repeat("more ", random.IntN(12)))
	}
	return lines
}

// repository commits each of the texts in turn as one file.
func repository(t *testing.T, texts []string) *git.Repo {
	t.Helper()
	var stream strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter T <t@example.com> %d +0000\ndata 0\nM 100644 inline notes.yml\ndata %d\n%s\n", i, len(text), text)
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	for _, args := range [][]string{{"init", "--quiet"}, {"fast-import", "--quiet"}} {
		if err == nil {
			_, err = safeexec.Run(t.Context(), safeexec.Program{Name: "git", Args: args, Dir: dir, Stdin: strings.NewReader(stream.String())})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

func TestSkippingUnchangedTextLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	lines := prose(random, 2000)
	var texts []string
	planted := 0
	for i := range 150 {
		at := random.IntN(len(lines) - 40)
		switch random.IntN(6) {
		case 0:
			lines[at] += " " + fixture.Token(i)
			planted++
		case 1:
			key, _ := strings.CutSuffix(fixture.Expand(fmt.Sprint("<pem>", i)), fmt.Sprint(i))
			lines = slices.Insert(lines, at, key)
			planted++
		case 2:
			lines = slices.Delete(lines, at, at+random.IntN(40))
		case 3:
			// Taking text out can complete a token too.
			token := fixture.Token(i)
			lines[at] = token[:20] + " " + token[20:]
			texts = append(texts, strings.Join(lines, "\n"))
			lines[at] = token
			planted++
		default:
			lines = slices.Insert(lines, at, prose(random, random.IntN(30))...)
		}
		texts = append(texts, strings.Join(lines, "\n"))
	}
	repo := repository(t, texts)
	var found [2][]string
	for i, exhaustive := range []bool{false, true} {
		result, err := Scan(t.Context(), repo, Options{Exhaustive: exhaustive, Scan: scanners.Options{Enabled: func(*finding.Rule) bool { return true }}})
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range result.Findings {
			found[i] = append(found[i], fmt.Sprint(f.Commit, f.Location, f.Identity))
		}
	}
	if len(found[1]) != planted || !slices.Equal(found[0], found[1]) {
		t.Fatalf("planted %d secrets; found %d by differences and %d in whole files", planted, len(found[0]), len(found[1]))
	}
}

func TestOnlyTheEditIsScanned(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	lines := prose(random, 5000)
	previous := strings.Join(lines, "\n")
	current := strings.Join(slices.Insert(lines, 3000, "the new line"), "\n")
	news, partial := appendNews(nil, []byte(previous), []byte(current))
	if !partial || len(news) > 6*blockSize || !strings.Contains(string(news), lines[2999]+"\nthe new line\n") {
		t.Fatalf("partial = %v, with %d of %d bytes", partial, len(news), len(current))
	}
}

func FuzzAppendNews(f *testing.F) {
	f.Add("one\ntwo\n", uint16(9000), "three")
	f.Fuzz(func(t *testing.T, unit string, at uint16, added string) {
		previous := strings.Repeat(unit+"\n", 1+40*blockSize/(len(unit)+1))
		cut := int(at) % len(previous)
		current := previous[:cut] + "<" + added + ">" + previous[cut:]
		news, partial := appendNews(nil, []byte(previous), []byte(current))
		if mark := "<" + added + ">"; partial && !strings.Contains(previous, mark) && !strings.Contains(string(news), mark) {
			t.Fatalf("lost %q", added)
		}
	})
}
