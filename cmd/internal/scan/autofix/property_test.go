package autofix

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/fixture"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// saving is a way to save a text, written apart from the product's own.
type saving struct {
	bom, crlf, mixed, wide, bigEndian, cutEnd bool
}

func newSaving(random *rand.Rand) saving {
	sometimes := func() bool { return random.IntN(3) == 0 }
	return saving{sometimes(), sometimes(), sometimes(), sometimes(), sometimes(), sometimes()}
}

func (s saving) bytes(text string) string {
	if s.cutEnd {
		text = strings.TrimSuffix(text, "\n")
	}
	if s.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if s.mixed {
		text = strings.Replace(text, "\r\n", "\n", 1)
	}
	if s.bom || s.wide {
		text = "\ufeff" + text
	}
	if !s.wide {
		return text
	}
	var raw []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		pair := []byte{byte(unit), byte(unit >> 8)}
		if s.bigEndian {
			slices.Reverse(pair)
		}
		raw = append(raw, pair...)
	}
	return string(raw)
}

// fixTwice returns a project after --fix, and checks that a second run finds nothing to do.
func fixTwice(t *testing.T, files map[string]string) *project {
	t.Helper()
	p := newProject(t, files)
	if notes := p.fix().Notes(); notes != nil {
		t.Errorf("some fixes failed: %q", notes)
	}
	if again, _ := p.plan().Count(); again > 0 {
		t.Errorf("a second run fixes %d more", again)
	}
	return p
}

// stringFormat is a language, and another reader of it than pawl's.
type stringFormat struct {
	extension, opening, entry, closing, astral string
	read                                       func(text string) (map[string]string, error)
}

func unmarshalWith(unmarshal func([]byte, any) error) func(string) (map[string]string, error) {
	return func(text string) (values map[string]string, err error) {
		err = unmarshal([]byte(text), &values)
		return values, err
	}
}

func readGo(text string) (values map[string]string, err error) {
	values = map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(text), "\n")[1:] {
		name, literal, _ := strings.Cut(line, " = ")
		if values[name], err = strconv.Unquote(literal); err != nil {
			break
		}
	}
	return values, err
}

func TestEscapesKeepValuesAndEveryOtherByte(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 1))
	files, want := map[string]string{}, map[string]string{}
	for i := range 200 {
		format := pick(random,
			stringFormat{".json", "{\n", "\t\"k%d\": \"%s\",\n", "\"z\": \"\"}\n", `\ud834\udd73`, unmarshalWith(json.Unmarshal)},
			stringFormat{".toml", "# é\n", "k%d  = \"%s\" # why\n", "", `\U0001d173`, unmarshalWith(toml.Unmarshal)},
			stringFormat{".yml", "# é\n", "k%d: \"%s\"\n\n", "", `\U0001d173`, unmarshalWith(yaml.Unmarshal)},
			stringFormat{".go", "package a\n", "var k%d = \"%s\"\n", "", `\U0001d173`, readGo})
		text := format.opening
		for key := range 1 + random.IntN(4) {
			value := ""
			for range random.IntN(6) {
				value += pick(random, "é", "<U+1F600>", " ", `\\`, `\"`, `\n`, "#", "'", "a<U+200B>b", "a<U+2060><U+200B>b", "a<U+202E>b", "a<U+1D173>b")
			}
			text += fmt.Sprintf(format.entry, key, value)
		}
		text += format.closing
		fixed := fixture.Expand(strings.NewReplacer("<U+200B>", `\u200b`, "<U+2060>", `\u2060`, "<U+202E>", `\u202e`, "<U+1D173>", format.astral).Replace(text))
		text = fixture.Expand(text)
		was, err := format.read(text)
		if is, _ := format.read(fixed); err != nil || !reflect.DeepEqual(was, is) {
			t.Fatalf("%+q does not mean %+q: %v", fixed, text, err)
		}
		name, saved := fmt.Sprint("f", i, format.extension), newSaving(random)
		files[name], want[name] = saved.bytes(text), saved.bytes(fixed)
	}
	p := fixTwice(t, files)
	for name := range files {
		if got := p.read(name); got != want[name] {
			t.Errorf("%s:\ngot  %+q\nwant %+q", name, got, want[name])
		}
	}
}

const title, body = "${{ github.event.issue.title }}", "${{github.event.issue.body}}"

func randomScript(random *rand.Rand) (script string) {
	word := func() (word string) {
		for range 1 + random.IntN(2) {
			word += fmt.Sprintf(pick(random, `%s`, `"%s"`, `'%s'`, `"$A %s\""`, `'$A %s b'`, `--é=%s`, `"$(echo "%s")"`), pick(random, title, body))
		}
		return word
	}
	for range 1 + random.IntN(3) {
		script += strings.NewReplacer("WORD", word(), "OTHER", word()).Replace(pick(random,
			"tool WORD OTHER\n", "v=WORD; tool \"$v\"\n", "tool a \\\n  WORD\n", "if true; then\n  tool WORD\nfi\n", "read -r v <<E\n'"+title+"' $A\nE\ntool \"$v\"\n"))
	}
	return script
}

func randomStep(random *rand.Rand) string {
	script := randomScript(random)
	quoted := strconv.Quote(script)
	run := "run: " + pick(random, quoted+" # why\n", "|\n"+indented(script, "    "), "|- # why\n"+indented(script, "  "))
	env := pick(random, "", "env:\n    A: x\n", "env: {A: x}\n", "env:\n  # why\n  ISSUE_TITLE: x\n")
	block := "- " + indented(pick(random, "name: é\n"+env+run, run+env, env+run+"shell: bash\n"), "  ")[2:]
	return pick(random, block, block, block, "- {run: "+quoted+"}\n")
}

func indented(text, indent string) string {
	return indent + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+indent) + "\n"
}

// commandsOf runs a workflow's steps as GitHub would, and returns the commands that they start.
func commandsOf(t *testing.T, workflow, value string) (commands [][]string) {
	t.Helper()
	var parsed struct {
		Jobs map[string]struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(workflow), &parsed); err != nil {
		t.Fatalf("%v in:\n%s", err, workflow)
	}
	paste := strings.NewReplacer(title, "title"+value, body, "body"+value).Replace
	record := func(interp.ExecHandlerFunc) interp.ExecHandlerFunc {
		return func(_ context.Context, args []string) error {
			commands = append(commands, args)
			return nil
		}
	}
	for _, step := range parsed.Jobs["a"].Steps {
		var env []string
		for name, value := range step.Env {
			env = append(env, name+"="+paste(value))
		}
		// Unlike real shells, this interpreter splits a quoted alternative. The value is never empty here.
		run := strings.ReplaceAll(step.Run, `${ISSUE_BODY:+"${ISSUE_BODY}"}`, `"${ISSUE_BODY}"`)
		script, err := syntax.NewParser().Parse(strings.NewReader(paste(run)), "")
		if err != nil {
			t.Fatalf("%v in:\n%s", err, workflow)
		}
		runner, _ := interp.New(interp.Env(expand.ListEnviron(env...)), interp.ExecHandlers(record))
		if err := runner.Run(t.Context(), script); err != nil {
			t.Fatalf("%v in:\n%s", err, workflow)
		}
	}
	return commands
}

func TestMovingToEnvKeepsCommandsAndEveryOtherLine(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 2))
	files, savings := map[string]string{}, map[string]saving{}
	for i := range 60 {
		name := fmt.Sprintf(".github/workflows/%d.yml", i)
		files[name] = "on: issues\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n" +
			indented(randomStep(random)+"# Next.\n"+randomStep(random), pick(random, "    ", "      "))
		savings[name] = newSaving(random)
	}
	resaved := map[string]string{}
	for name, text := range files {
		resaved[name] = savings[name].bytes(text)
	}
	p, q := fixTwice(t, files), fixTwice(t, resaved)
	for name, text := range files {
		// Whatever the value holds, it must arrive as a harmless one did.
		const hostile = ` '"$(tool injected); * \ x`
		fixed, want := p.read(name), commandsOf(t, text, "VALUE")
		for _, command := range want {
			for i := range command {
				command[i] = strings.ReplaceAll(command[i], "VALUE", hostile)
			}
		}
		if got := commandsOf(t, fixed, hostile); len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("got  %q\nwant %q\nfrom:\n%s", got, want, fixed)
		}
		rest := fixed
		for line := range strings.Lines(text) {
			if !strings.Contains(line, "${{") && !strings.Contains(line, "env: {") {
				var kept bool
				if _, rest, kept = strings.Cut(rest, line); !kept {
					t.Errorf("%q is gone from:\n%s", line, fixed)
				}
			}
		}
		if got := q.read(name); got != savings[name].bytes(fixed) {
			t.Errorf("saved as %+v:\ngot %+q\nfor %+q", savings[name], got, fixed)
		}
	}
}
