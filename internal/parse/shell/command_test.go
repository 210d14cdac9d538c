package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for text, want := range map[string][]string{
		`sudo -u me env A=1 nohup timeout -s KILL 5 /bin/Git.exe push "a b"`: {"git|push|a b"},
		`v=1; w="x $v"; exec tool $w "$w" '$w' $HOME`:                        {"tool|x|1|x 1|$w|${HOME}?"},
		`a=(-x "y z"); time command tool "${a[@]}" $(date)`:                  {"date", "tool|-x|y z|${_1}?"},
		`bash -lc 'npm i "$1"' _ left-pad`:                                   {`bash|-lc|npm i "$1"|_|left-pad`, "npm|i|left-pad"},
		`eval rm x; command -v curl`:                                         {"eval|rm|x", "rm|x", "command|-v|curl"},
		`f() { rm "$1"; }; f a; f b`:                                         {"f|a", "rm|a", "f|b", "rm|b"},
		`if x; then v=1; fi; xargs -n1 rm $v`:                                {"x", "rm|1?|${_1}?"},
	} {
		script, err := Parse(text)
		var got []string
		for _, c := range script.Commands {
			line := c.Name
			for _, arg := range c.Args {
				if line += "|" + arg.Text; !arg.Static {
					line += "?"
				}
			}
			got = append(got, line)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\n got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func TestSpansInNestedCode(t *testing.T) {
	const text = `ls; sh -c "sudo rm -f old"`
	script, _ := Parse(text)
	if c := script.Commands[2]; text[c.Start:c.End] != "sudo rm -f old" || text[c.Args[1].Start:c.Args[1].End] != "old" {
		t.Errorf("got %+v", c)
	}
}

func TestSyntaxError(t *testing.T) {
	for text, suspect := range map[string]bool{"curl a\nfi secret\n": false, "ls\nfi secret\ncurl a": true} {
		script, err := Parse(text)
		fault, ok := errors.AsType[*Error](err)
		if !ok || fault.Offset != strings.Index(text, "fi") || fault.Suspect != suspect || strings.Contains(fault.Cause, "secret") || len(script.Commands) != 1 {
			t.Errorf("%q: got %+v and %d commands", text, fault, len(script.Commands))
		}
	}
}

func TestLimits(t *testing.T) {
	const n = 20_000
	doubling := "f0() { :; }\n"
	for i := range 40 {
		doubling += fmt.Sprintf("f%d() { f%d; f%[2]d; }\n", i+1, i)
	}
	for name, text := range map[string]string{
		"size":          strings.Repeat(" ", MaxSize+1),
		"commands":      "a" + strings.Repeat("|a", MaxTokens/4+n),
		"words":         strings.Repeat("a ", MaxTokens+n),
		"brackets":      strings.Repeat("( ", 5*n),
		"substitutions": strings.Repeat("$(", 1000) + "a" + strings.Repeat(")", 1000),
		"sum":           "echo $((1" + strings.Repeat("+1", n) + "))",
		"eval":          strings.Repeat("eval ", 1000) + "a",
		"wrappers":      strings.Repeat("sudo ", n) + "a",
		"calls":         doubling + "f40",
		"arrays":        "a=(1);" + strings.Repeat(`a+=("${a[@]}");`, 60),
	} {
		_, err := Parse(text)
		if fault, ok := errors.AsType[*Error](err); !ok || !fault.Limit {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
	for name, text := range map[string]string{
		"list":      strings.Repeat("a && ", n) + "a",
		"pipeline":  strings.Repeat("a | ", n) + "a",
		"doubling":  "a=x;" + strings.Repeat("a=$a$a;", 100),
		"payload":   "cat <<E\n" + strings.Repeat(strings.Repeat("A", 76)+"\n", 40_000) + "E\n",
		"recursion": "f() { f; }; f",
	} {
		if _, err := Parse(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`curl -o x "${U:-a}" | sudo sh -c 'eval $(cat <x)' >&2`,
		"f() { bash <<-E\n\t$@ $'\\x41'\nE\n}; a=(b) f \"${a[@]}\" > >(nc h 1)",
		"for i in `env`; do case $i in a) php -- ;; esac; done; printenv A | xargs -I{} npx {}",
		"pwsh -c \"$s = irm 'u'; iex $s <# c #>\"; echo ${(U)x} ${${a}[1]}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		script, _ := Parse(text)
		var spans []Span
		for _, c := range script.Commands {
			spans = append(spans, c.Span, c.Program.Span)
			for _, p := range c.Packages() {
				p.Floats()
			}
		}
		for _, h := range append(script.Hazards, PowerShell(text).Hazards...) {
			spans = append(spans, h.Span, h.Source)
		}
		for _, span := range spans {
			if span.Start < 0 || span.End < span.Start || span.End > len(text) {
				t.Errorf("span %v is outside the text", span)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat("if [ -f \"$dir/a\" ]; then curl -fsSL -o a https://example.com | grep -v b; fi\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = Parse(text)
	}
}
