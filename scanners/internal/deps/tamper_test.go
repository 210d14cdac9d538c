package deps

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestEveryTamperingIsCaught(t *testing.T) {
	tamperings := []struct {
		name  string
		rule  *finding.Rule
		apply func(*generated)
	}{
		{"host", untrustedSource, func(p *generated) { p.host = "cdn.invalid" }},
		{"scheme", untrustedSource, func(p *generated) { p.scheme = "http" }},
		{"archive name", swappedPackage, func(p *generated) { p.archiveName += "x" }},
		{"archive version", swappedPackage, func(p *generated) { p.archiveVersion += "1" }},
		{"hash removed", weakIntegrity, func(p *generated) { p.seed = "" }},
		{"hash weakened", weakIntegrity, func(p *generated) { p.weak = true }},
		{"hash replaced", integrityChanged, func(p *generated) { p.seed += "x" }},
		{"entry dropped", missing, func(p *generated) { p.dropped = true }},
		{"entry added", extraneous, nil},
	}
	for _, format := range []struct {
		name  string
		write func(all, direct []*generated) files
		// cannot lists the tamperings that the format has no way to express.
		cannot []string
	}{
		{"npm", writeNPM, nil},
		{"pnpm", writePNPM, nil},
		{"Yarn 1", writeYarn, nil},
		{"Yarn 4", writeBerry, nil},
		{"uv", writeUV, nil},
		{"Poetry", writePoetry, nil},
		{"Cargo", writeCargo, []string{"archive name", "archive version"}},
		{"Go", writeGo, []string{"host", "scheme", "archive name", "archive version", "entry added"}},
	} {
		for seed := range uint64(8) {
			for i, tampering := range tamperings {
				if slices.Contains(format.cannot, tampering.name) {
					continue
				}
				random := rand.New(rand.NewPCG(seed, uint64(i)))
				all, direct := randomGraph(random)
				healthy := format.write(all, direct)
				if findings := scantest.Scan(t, Scanners, scantest.Case{Files: healthy}); len(findings) > 0 {
					t.Fatalf("%s, seed %d: untouched, got %s", format.name, seed, findings[0].Message)
				}
				victim := all[random.IntN(len(all))]
				if tampering.apply == nil {
					victim = newGenerated(random, len(all))
					all = append(all, victim)
				} else {
					tampering.apply(victim)
				}
				c := scantest.Case{Files: format.write(slices.DeleteFunc(all, func(p *generated) bool { return p.dropped }), direct)}
				if tampering.rule == integrityChanged {
					c.Base = healthy
				}
				caught := func(f finding.Finding) bool {
					return f.Rule == tampering.rule && strings.Contains(f.Message, victim.name)
				}
				if !slices.ContainsFunc(scantest.Scan(t, Scanners, c), caught) {
					t.Errorf("%s, seed %d: %s of %s raised no %s", format.name, seed, tampering.name, victim.name, tampering.rule.ID)
				}
			}
		}
	}
}
