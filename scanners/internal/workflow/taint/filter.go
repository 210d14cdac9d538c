package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// filter returns what a command makes of its arguments and input.
func (sh *bash) filter(c command) value {
	operands := c.operands()
	switch c.name() {
	case "head", "tail", "sort", "uniq", "tac", "nl", "fold", "fmt", "iconv", "diff":
		files := slices.DeleteFunc(operands, func(v value) bool { return strings.Trim(v.text, "+0123456789") == "" })
		return sh.edited(c, files)
	case "grep", "egrep", "rg", "sed":
		if len(operands) == 0 {
			return opaque()
		}
		return sh.edited(c, operands[1:])
	case "tr", "cut", "rev", "paste", "xargs", "base64":
		return sh.edited(c, nil)
	case "envsubst":
		return sh.envsubst(c)
	case "pwd":
		return literal(sh.cwd)
	case "basename", "dirname", "realpath":
		// A script finds its neighbours from its own name.
		if len(operands) == 1 && operands[0].known() && len(operands[0].taints) == 0 {
			switch c.name() {
			case "dirname":
				return literal(path.Dir(operands[0].text))
			case "realpath":
				return literal(sh.resolve(operands[0].text))
			}
		}
		return concat(operands...).withoutText()
	case "ls", "find":
		dir := "."
		if len(operands) > 0 {
			dir = operands[0].text
		}
		if tree := sh.treeAt(sh.resolve(dir)); tree != nil && !tree.dataOnly {
			return tree.contents().with(listed).via(c.at, "the names of its files are listed")
		}
		return opaque()
	case "wc", "date", "test", "[", "expr", "uuidgen", "openssl", "md5sum", "sha1sum", "sha256sum", "shasum", "cksum", "stat":
		return opaque()
	default:
		return concat(append(operands, c.stdin...)...).withoutText().with(maybeSanitized)
	}
}

// edited returns the output of a text tool, which is as tainted as its input unless the
// command is one of the usual ways to clean it.
func (sh *bash) edited(c command, files []value) value {
	text := concat(sh.inputOf(c, files)...).withoutText()
	operands := append(c.operands(), value{})
	program := operands[0].text
	switch c.name() {
	case "grep", "egrep", "rg":
		if c.hasLetter("qc") || c.hasLetter("ox") && isStrictPattern(program) ||
			isAnchored(program) && isStrictPattern(program) && !c.hasLetter("v") {
			return text.with(sanitized)
		}
	case "tr":
		if c.hasLetter("cC") && isStrictPattern("["+strings.ReplaceAll(program, `\n`, "")+"]") {
			return text.with(sanitized)
		}
		if !c.hasLetter("cC") && ascii.ContainsAny(program, `\n`, "\n", "[:space:]", "[:cntrl:]") && (c.hasLetter("d") || len(operands) > 2) {
			return text.with(flattened)
		}
	case "sed":
		if slices.ContainsFunc(operands, isCleaningSed) || c.hasLetter("n") && extractsStrictGroup(program) {
			return text.with(sanitized)
		}
		if strings.HasPrefix(program, `s/'/'\`) {
			return text.with(maybeSanitized) // It quotes the text for a shell.
		}
		if c.hasLetter("i") && len(operands) > 2 {
			sh.write(operands[len(operands)-2].text, []value{operands[0].withoutText()}, true, c.at)
		}
		return concat(text, operands[0]).withoutText()
	case "head", "tail":
		if count, _ := c.option("-n"); count.text == "1" || c.arg(1) == "-1" || c.arg(1) == "-n1" {
			return text.with(flattened)
		}
	case "xargs", "paste":
		return text.with(flattened)
	case "base64":
		if _, decodes := c.option("-d", "--decode"); !decodes {
			return text.with(sanitized)
		}
	}
	return text
}

// isCleaningSed reports whether a sed program replaces every unsafe character, as s/[^a-z]/-/g does.
func isCleaningSed(program value) bool {
	for edit := range strings.SplitSeq(program.text, ";") {
		if edit = strings.TrimSpace(edit); len(edit) > 2 && edit[0] == 's' && strings.HasSuffix(edit, "g") {
			if class, _, ok := strings.Cut(edit[2:], "]"+edit[1:2]); ok && removesUnsafe(class+"]") {
				return true
			}
			if pattern, _, _ := strings.Cut(edit[2:], edit[1:2]); removesUnsafe(pattern) {
				return true
			}
		}
	}
	return false
}

// extractsStrictGroup reports whether a sed program prints only a group of safe characters, as s/.*#\([0-9]*\).*/\1/p does.
func extractsStrictGroup(program string) bool {
	pattern, starts := strings.CutPrefix(strings.Replace(program, "s/^", "s/", 1), "s/.*")
	pattern, ends := strings.CutSuffix(strings.Replace(pattern, ".*$/", ".*/", 1), `.*/\1/p`)
	_, group, _ := strings.Cut(pattern, "(")
	group, _, closed := strings.Cut(group, ")")
	return starts && ends && closed && !strings.Contains(pattern, ";") && isStrictPattern(strings.TrimSuffix(group, `\`))
}

// envsubst can put any variable in its output.
func (sh *bash) envsubst(c command) value {
	all := evaluator{sh.scope, c.at}.flatten(object(sh.environment()))
	return concat(append(slices.Clone(c.stdin), all)...).withoutText()
}

func (sh *bash) jq(c command) value {
	var program string
	var inputs, passed []value
	for i := 1; i < len(c.args); i++ {
		switch arg := c.arg(i); {
		case (arg == "--arg" || arg == "--argjson") && i+2 < len(c.args):
			passed, i = append(passed, c.args[i+2]), i+2
		case (arg == "--rawfile" || arg == "--slurpfile") && i+2 < len(c.args):
			passed, i = append(passed, sh.read(c.arg(i+2), c.at)), i+2
		case strings.HasPrefix(arg, "-"):
		case program == "":
			program = arg
		case arg == eventFile:
			inputs = append(inputs, value{text: unknown, context: "github.event"})
		default:
			inputs = append(inputs, sh.read(arg, c.at))
		}
	}
	out := concat(passed...)
	for _, input := range append(inputs, concat(c.stdin...)) {
		out = concat(out, evaluator{sh.scope, c.at}.query(input, program))
	}
	_, raw := c.option("--raw-output")
	if raw = raw || c.hasLetter("rj") || c.name() == "yq"; raw && !ascii.ContainsAny(program, "@json", "tojson") {
		return out.withoutText().with(decoded)
	}
	return out.withoutText().with(encoded)
}

// query returns what a jq program can select from the data: whatever is at one of its paths.
func (e evaluator) query(data value, program string) value {
	if ascii.ContainsAny(program, "@uri", "@base64 ", "@sh") || strings.HasSuffix(program, "length") || strings.HasSuffix(program, "tonumber") {
		return e.flatten(data).with(sanitized)
	}
	// What comes before the last pipe only narrows the choice.
	if last := program[strings.LastIndexByte(program, '|')+1:]; strings.Contains(last, ".") && data.context == "" {
		program = last
	}
	result, selects := opaque(), false
	for word := range strings.FieldsFuncSeq(strings.ToLower(program), func(r rune) bool { return !isNameChar(r) && !strings.ContainsRune(".[]?", r) }) {
		if !strings.HasPrefix(word, ".") || !e.work.Spend(len(word)) {
			continue
		}
		v := data
		for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return !isNameChar(r) }) {
			if name[0] >= '0' && name[0] <= '9' {
				name = "*"
			}
			v = e.member(v, name)
		}
		result, selects = either(result, e.flatten(v)), true
	}
	if !selects {
		return e.flatten(data)
	}
	return result
}

func isNameChar(r rune) bool {
	return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}
