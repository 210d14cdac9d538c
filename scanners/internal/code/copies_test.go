package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestChecksOfACleanedCopy(t *testing.T) {
	const letters = `const b = a.replace(/[^a-z]/g, ''); `
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("matched", letters+`if (!/^\w+$/.test(b)) return; `+nodeReadFails),
		nodeRoute("listed", letters+`if (!['x', 'y'].includes(b)) return; `+nodeReadFails),
		nodeRoute("equal to the original", letters+`if (a !== b) return; `+nodeRead),
		nodeRoute("without its parents", `if (a.replace(/\.\./g, '').includes('..')) return; `+nodeReadFails),
		nodeRoute("without its parents, and used", `a = a.replace(/\.\./g, ''); if (a.includes('..')) return; `+nodeRead),
		goRoute("in Go", `if strings.Contains(strings.ReplaceAll(a, "..", ""), "..") { return }; `+goOpenFails),
		pythonRoute("by a class", `if not re.sub(r'\W', '', a).isalnum(): return`, pythonOpenFails),
		pythonRoute("by a class, and used", `a = re.sub(r'\W', '', a)`, pythonOpen),
		pythonRoute("a text that looks like a class", `a = a.replace('[^a-z]', '')`, pythonOpenFails),
		pythonRoute("without its slashes, so dots are seen", "if not a.replace('/', '').isalnum(): return", pythonOpen),
		pythonRoute("without its dashes, as an option", "import subprocess", "if not a.replace('-', '').isalnum(): return", "«subprocess.run(['git', 'log', a])»"),
	})
}

func TestChecksOfAFilteredCopy(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("characters", `if (!/^\w+$/.test(a.split('').filter((c) => /\w/.test(c)).join(''))) return; `+nodeReadFails),
		nodeRoute("the pieces that are sought", `if (a.split('/').filter((s) => s !== '..').includes('..')) return; `+nodeReadFails),
		nodeRoute("empty pieces", `if (a.split('/').filter(Boolean).includes('..')) return; `+nodeRead),
		nodeRoute("dots", `if (a.split('/').filter((s) => s !== '' && s !== '.').includes('..')) return; `+nodeRead),
		pythonRoute("a comprehension", "if not ''.join(c for c in a if c.isalnum()).isalnum(): return", pythonOpenFails),
		pythonRoute("a comprehension of pieces", "if '..' in [s for s in a.split('/') if s]: return", pythonOpen),
	})
}

func TestSlashesThatAreMadeLater(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("of a base name", "a = os.path.basename(a).replace('__', '/')", pythonOpenFails),
		pythonRoute("of a text without parents", "if '..' in a: return", "a = a.replace('__', '/')", pythonOpen),
		pythonRoute("of dots", "a = os.path.basename(a).replace('.', '/')", pythonOpen),
		nodeRoute("of backslashes", `if (!/^[\w.]+$/.test(a)) return; a = a.replace(/\\/g, '/'); `+nodeRead),
	})
}

func TestRangesOfCharacters(t *testing.T) {
	each := func(body string) string { return "for _, c := range a { " + body + " }; " }
	scantest.Run(t, Scanners, []scantest.Case{
		goRoute("allowed", each("if !(c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '-') { return }")+goOpen),
		goRoute("refused outside", each("if (c < 'a' || c > 'z') && (c < '0' || c > '9') { return }")+goOpen),
		goRoute("refused inside", each("if c >= 'A' && c <= 'Z' { return }")+goOpenFails),
		goRoute("all that print", each("if c < '!' || c > '~' { return }")+goOpenFails),
		goRoute("no control characters", each("if c < ' ' { return }")+goOpenFails),
		pythonRoute("chained", "if not all('a' <= c <= 'z' or '0' <= c <= '9' for c in a): return", pythonOpen),
		pythonRoute("chained and wide", "if not all('-' <= c <= 'z' for c in a): return", pythonOpenFails),
	})
}

func TestWhatIsWritten(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		goRoute("to a file", `t, _ := os.CreateTemp("", "x"); t.WriteString(a); os.Remove(t.Name())`),
		goRoute("to a buffer", `var b strings.Builder; b.WriteString(a); «os.Remove(b.String())»`),
	})
}
