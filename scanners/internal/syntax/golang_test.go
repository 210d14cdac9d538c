package syntax

import (
	"go/scanner"
	gotoken "go/token"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scan"
)

func TestGoRegionsAreThoseOfGosScanner(t *testing.T) {
	pieces := []string{"/", "*", `"`, "'", "`", `\`, "\n", " ", "x", "1", "é"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range 12 {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		file := gotoken.NewFileSet().AddFile("", -1, text.Len())
		var lexer scanner.Scanner
		lexer.Init(file, []byte(text.String()), nil, scanner.ScanComments)
		var got, want [][2]int
		for pos, token, literal := lexer.Scan(); token != gotoken.EOF; pos, token, literal = lexer.Scan() {
			if token == gotoken.COMMENT || token == gotoken.STRING || token == gotoken.CHAR {
				want = append(want, [2]int{file.Offset(pos), file.Offset(pos) + len(literal)})
			}
		}
		for _, region := range Regions(&scan.File{Path: "a.go", Text: text.String()}) {
			got = append(got, [2]int{region.Start, region.End})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text.String(), got, want)
		}
	}
}
