package behavior

import (
	"math/bits"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/scanners/internal/literal"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// signs is a set of kinds of word. They spare the flow engine the scripts that cannot do harm, which is most.
type signs uint16

const (
	connects signs = 1 << iota
	namesAddress
	namesSecret
	readsFile
	writesFile
	evaluates
	spawns
	decodes
	namesRiskyProgram
	removes
	namesOutside
	namesStartup
	ciphers
	walks
	suffices
)

// signWords has the words of each sign, with "|" between them.
var signWords = [...]struct {
	signs
	words string
}{
	{connects, "requests.|import requests|httpx|urlopen|urlretrieve|urllib.request|aiohttp|http.client|smtplib|ftplib|socket|fetch(|axios|undici|got(|got.post|" +
		"http.get|https.get|.request(|net.connect|createconnection|tls.connect|dns.lookup|dns.resolve"},
	{namesAddress, "://|hostname|connect(|sendmail(|.argv|add_argument("}, // An address may be given as an argument.
	{namesSecret, `.ssh|.aws|.gnupg|.netrc|.npmrc|/.env|'.env|".env|credentials|wallet|login data|etc/passwd|environ)|environ.|environ[|getenv|process.env|` +
		"clipboard|pbpaste|pyperclip|screenshot|imagegrab|cookie"},
	{readsFile, "open(|read_text|read_bytes|readfile|readstream|bun.file"},
	{writesFile, "write|appendfile|copy|>>|tee "},
	{evaluates, "eval(| exec(|\nexec(|\texec(|(exec(|;exec(|function(\"|new function|vm.run|vm.script|pickle.loads"},
	{spawns, "subprocess|os.system|popen|pty.spawn|dup2|execsync|execfile|spawn(|spawnsync|execa|$`|exec('|exec(\"|exec(`|exec(cmd|exec(command"},
	{decodes, "b64decode|b32decode|b85decode|fromhex|unhexlify|decompress|marshal.loads|atob(|'base64')|\"base64\")|'hex')|\"hex\")"},
	{namesRiskyProgram, `curl |curl"|curl'|wget|/dev/tcp|nc -|ncat|socat|scp |"scp"|base64 -|rm -r|rm -f|"rm"|'rm'|shred|crontab|openssl|powershell|spctl|` +
		`npx |uvx |bunx |"npx"|'npx'|--dangerously|bash -|sh -c|"bash"|'bash'|"sh"|'sh'|"bash |'bash |"sh |'sh `},
	{removes, "rmtree|unlink|os.remove|rmsync|.rm(|rmdir|rimraf"},
	{namesOutside, `home()|cwd()|homedir|expanduser|home"|home'|env.home|"~|'~|("..|("/"|sync('..|sync('/'|"/etc|'/etc|"/usr"|"/var"|/home|/users`},
	{namesStartup, ".bashrc|.bash_profile|/.profile|'.profile|\".profile|.zshrc|.zshenv|.zprofile|config.fish|/cron|launchagents|launchdaemons|systemd|autostart|authorized_keys|sudoers|" +
		"sitecustomize|.git/hooks"},
	{ciphers, "encrypt(|createcipher"},
	{walks, "walk(|glob(|listdir|iterdir|scandir|readdir"},
	{suffices, "os.fork(|.upload_file("},
}

// harmfulSets are the signs that each kind of harm, or an upload, needs together. The first of each is where it is done.
var harmfulSets = [...][]signs{
	{connects, namesAddress}, {connects, namesSecret, readsFile}, {connects, decodes},
	{connects, evaluates}, {connects, spawns}, {decodes, evaluates}, {decodes, spawns}, {namesRiskyProgram, spawns},
	{removes, namesOutside}, {namesStartup, writesFile}, {ciphers, walks}, {suffices},
}

// worthFinding returns the signs at which harm can be done, by code that has all of s.
func (s signs) worthFinding() (worth signs) {
	for _, set := range harmfulSets {
		if !slices.ContainsFunc(set, func(needed signs) bool { return s&needed == 0 }) {
			worth |= set[0]
		}
	}
	return worth
}

var signMatcher = sync.OnceValues(func() (*literal.Matcher, []signs) {
	var words []string
	var kinds []signs
	for _, row := range signWords {
		for word := range strings.SplitSeq(row.words, "|") {
			words, kinds = append(words, word), append(kinds, row.signs)
		}
	}
	return literal.New(words), kinds
})

// survey is what a glance at a module shows.
type survey struct {
	signs
	size    int
	hits    []literal.Hit
	imports []string
}

func surveyOf(tree *scan.Tree, file *scan.File) survey {
	matcher, kinds := signMatcher()
	s := survey{size: len(file.Text), hits: matcher.Append(nil, file.Text), imports: localImports(tree, file)}
	s.hits = slices.DeleteFunc(s.hits, func(hit literal.Hit) bool { return isInCommentLine(file.Text, hit.End-1) })
	for _, hit := range s.hits {
		s.signs |= kinds[hit.Literal]
	}
	return s
}

func isInCommentLine(text string, offset int) bool {
	const longestComment = 200
	before := text[max(0, offset-longestComment):offset]
	i := strings.LastIndexByte(before, '\n')
	line := strings.TrimLeft(before[i+1:], " \t")
	return i >= 0 && (strings.HasPrefix(line, "// ") || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "* ") && !strings.Contains(line, "*/"))
}

// suspectSpans returns, in order, the places where harm can be done by a large module. Its signs must stand
// near each other, except for an address, which is usually a constant at the top.
func (s survey) suspectSpans() (spans []ir.Span) {
	const near = 2 << 10
	_, kinds := signMatcher()
	var counts [16]int
	count := func(hit literal.Hit, by int) { counts[bits.TrailingZeros16(uint16(kinds[hit.Literal]))] += by }
	first, next := 0, 0
	for _, hit := range s.hits {
		for ; next < len(s.hits) && s.hits[next].End < hit.End+near; next++ {
			count(s.hits[next], 1)
		}
		for ; s.hits[first].End < hit.End-near; first++ {
			count(s.hits[first], -1)
		}
		around := s.signs & namesAddress
		for bit, n := range counts {
			around |= signs(min(n, 1)) << bit
		}
		if kinds[hit.Literal]&around.worthFinding() != 0 {
			spans = append(spans, ir.At(hit.End-1, hit.End))
		}
	}
	return spans
}

// localImports returns the files of the tree that a module's text seems to import.
func localImports(tree *scan.Tree, file *scan.File) (names []string) {
	try := func(module string, endings ...string) {
		for _, ending := range endings {
			if name := path.Join(file.Dir(), module+ending); engineFor(&scan.File{Path: name}) != nil && tree.IsFile(name) {
				names = append(names, name)
				return
			}
		}
	}
	for line := range strings.Lines(file.Text) {
		if !strings.Contains(line, "import") && !strings.Contains(line, "require(") && !strings.Contains(line, "from ") {
			continue
		}
		for _, module := range pythonModules(strings.Fields(strings.ReplaceAll(line, ",", " "))) {
			try(module, ".py", "/__init__.py")
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '"' || r == '\'' }) {
			if strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") {
				try(word, "", ".js", ".ts", ".cjs", ".mjs", "/index.js", "/index.ts")
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// pythonModules returns the paths, without an ending, that the words of an import statement may name.
func pythonModules(words []string) (modules []string) {
	folder := ""
	if len(words) > 3 && words[0] == "from" {
		name := strings.TrimLeft(words[1], ".")
		folder = strings.Repeat("../", max(0, len(words[1])-len(name)-1)) + strings.ReplaceAll(name, ".", "/")
		modules, words = append(modules, folder), words[2:]
	}
	if len(words) == 0 || words[0] != "import" || strings.ContainsAny(words[len(words)-1], `"';`) {
		return nil
	}
	for _, name := range words[1:] {
		modules = append(modules, path.Join(folder, strings.ReplaceAll(name, ".", "/")))
	}
	return modules
}
