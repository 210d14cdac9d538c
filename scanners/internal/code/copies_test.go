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
		nodeRoute("by a class that may be empty, and used", `a = a.replace(/[^a-z]*/g, ''); `+nodeRead),
		pythonRoute("a text that looks like a class", `a = a.replace('[^a-z]', '')`, pythonOpenFails),
		pythonRoute("without its slashes, so dots are seen", "if not a.replace('/', '').isalnum(): return", pythonOpen),
		pythonRoute("without its dashes, as an option", "import subprocess", "if not a.replace('-', '').isalnum(): return", "«subprocess.run(['git', 'log', a])»"),
	})
}

func TestChecksOfAFilteredCopy(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("characters", `if (!/^\w+$/.test(a.split('').filter((c) => /\w/.test(c)).join(''))) return; `+nodeReadFails),
		nodeRoute("characters, and used", `a = a.split('').filter((c) => /\w/.test(c)).join(''); `+nodeRead),
		nodeRoute("words, and used", `a = a.split(',').filter((c) => /\w/.test(c)).join(''); `+nodeReadFails),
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
		goRoute("of backslashes, after normalising", `a = strings.ReplaceAll(filepath.Clean("/"+a), "\\", "/"); `+goOpenFails),
		goRoute("of backslashes, before it", `a = filepath.Clean("/" + strings.ReplaceAll(a, "\\", "/")); `+goOpen),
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

func TestPiecesWithARemainder(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("the last of two", "a = a.split('/', 1)[-1]", pythonOpenFails),
		pythonRoute("by keyword", "a = a.split('/', maxsplit=1)[-1]", pythonOpenFails),
		pythonRoute("after the first slash", "a = a.partition('/')[-1]", pythonOpenFails),
		pythonRoute("after the last slash", "a = a.rpartition('/')[-1]", pythonOpen),
		pythonRoute("before the last slash", "a = a.rpartition('/')[0]", pythonOpenFails),
		pythonRoute("before the first dot", "a = a.split('.')[0]", pythonOpen),
		pythonRoute("joined by something else", "a = '_'.join(a.split('/'))", pythonOpen),
		pythonRoute("joined again", "a = '/'.join(a.split('/'))", pythonOpenFails),
		goRoute("SplitN", `all := strings.SplitN(a, "/", 2); a = all[len(all)-1]; `+goOpenFails),
		warns("one of all pieces", "a.js", nodeHandler("a = a.split('/')[2]; "+nodeReadFails), nodeApp),
		nodeRoute("one piece, decoded", "a = decodeURIComponent(a.split('/')[2]); "+nodeReadFails),
	})
}

func TestPathsFromTheTop(t *testing.T) {
	const rooted = `if !strings.HasPrefix(a, "/") { a = "/" + a }; `
	scantest.Run(t, Scanners, []scantest.Case{
		goRoute("unless it is one", rooted+"a = filepath.Clean(a); "+goOpen),
		goRoute("not cleaned", rooted+goOpenFails),
		goRoute("cut before it is cleaned", rooted+"a = filepath.Clean(a[1:]); "+goOpenFails),
		goRoute("for another reason", `if len(a) > 4 { a = "/" + a }; a = filepath.Clean(a); `+goOpenFails),
		goRoute("a root in pieces", `os.Open(«filepath.Join("/", "srv", a)»)`),
		nodeRoute("used whole", "«fs.rmSync(path.normalize('/' + a))»"),
		nodeRoute("in a join that starts again", "fs.rmSync(«path.resolve('/srv', path.normalize('/' + a))»)"),
		nodeRoute("without its slash", "fs.rmSync(path.resolve('/srv', path.normalize('/' + a).slice(1)))"),
		pythonRoute("stripped", "open(os.path.join('/srv', os.path.normpath('/' + a).lstrip('/')))"),
	})
}

func TestParentsThatAreTakenOut(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		pythonRoute("for something else", "a = a.replace('..', '_')", pythonOpen),
		pythonRoute("for a dot", "a = a.replace('..', '.')", pythonOpenFails),
		pythonRoute("until none is left", "while '..' in a: a = a.replace('..', '')", pythonOpen),
		pythonRoute("until the loop gives up", "while '..' in a:", "    a = a.replace('..', '')", "    if len(a) > 9: break", pythonOpenFails),
		pythonRoute("from a copy", "b = a", "while '..' in b: b = b.replace('..', '')", pythonOpenFails),
		nodeRoute("only the first", "a = a.replace('..', '_'); "+nodeReadFails),
		nodeRoute("and put back", `a = a.replace(/\.\./g, '$&'); `+nodeReadFails),
	})
}

func TestResultsOfStatements(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("SQL", "a = ask(`SELECT name FROM t WHERE id = ${a}`); "+nodeRead),
		nodeRoute("a sentence", "a = ask(`Update ${a}`); "+nodeReadFails),
		nodeRoute("another text", "a = ask(`selected ${a}`); "+nodeReadFails),
	})
}
