package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// builtin handles the commands that change the shell or the disk and print nothing.
func (sh *bash) builtin(c command) bool {
	operands := c.operands()
	switch c.name() {
	case "cd", "pushd":
		if len(operands) > 0 {
			sh.vars["OLDPWD"], sh.cwd = literal(sh.cwd), sh.resolve(operands[0].text)
			break
		}
		fallthrough
	case "popd":
		if old, ok := sh.vars["OLDPWD"]; ok {
			sh.cwd = old.text
		}
	case "shift":
		sh.shift(c)
	case "unset":
		for _, name := range operands {
			if !c.hasLetter("f") {
				sh.forget(sh.key(name.text))
				sh.learn(name.text, value{}, "")
			}
		}
	case "set":
		sh.errexit = errexitAfter(c.texts()[1:], sh.errexit, sh.branches == 0)
		if c.arg(1) == "--" && sh.branches == sh.branchesAtCall {
			sh.setArguments(c.args[2:])
		} else if c.arg(1) == "--" {
			sh.setArguments(shiftedAnyTimes(slices.Concat(sh.arguments(), c.args[2:])))
		}
	case "getopts":
		sh.optionVariable = c.arg(2)
	case "exit":
		sh.fails = sh.fails || sh.branches == 0 && !sh.mayHaveExited && c.args[len(c.args)-1].known() && c.arg(1) != "" && c.arg(1) != "0"
		sh.mayHaveExited, sh.mayHaveRefused = true, sh.askedPermission
	case "read", "mapfile", "readarray":
		line := concat(c.stdin...).withoutText()
		if c.name() == "read" && !c.hasLetter("d") {
			line = line.with(flattened)
		}
		for _, name := range operands {
			sh.assign(name.text, line, c.at)
			sh.arrays[name.text] = c.name() != "read" || c.hasLetter("a")
		}
	case "cp", "mv":
		if len(operands) >= 2 {
			sh.copy(operands[len(operands)-2].text, operands[len(operands)-1].text, c.at)
		}
	case "patch":
		dir, _ := c.option("-d", "--directory")
		if patch, ok := concat(sh.inputOf(c, operands)...).taints.worst(isFreeText); ok {
			sh.checkOut(sh.resolve(dir.text), patch, c.at)
		}
	case "unzip", "tar":
		sh.unpack(c)
	default:
		return false
	}
	return true
}

// errexitAfter says whether a failed command ends a shell that is given the options, perhaps in a branch.
func errexitAfter(options []string, errexit, certain bool) bool {
	for i, option := range options {
		if option == "--" {
			break
		}
		if option == "errexit" && i > 0 {
			option = strings.ReplaceAll(options[i-1], "o", "e")
		}
		if strings.Contains(option, "e") && !strings.HasPrefix(option, "--") {
			errexit = option[0] != '+' && (errexit || option[0] == '-' && certain)
		}
	}
	return errexit
}

func (sh *bash) copy(from, to string, at model.Place) {
	from, target := sh.resolve(from), sh.resolve(to)
	if name := path.Base(from); (target == sh.cwd || strings.HasSuffix(to, "/")) && !strings.Contains(name, "*") {
		target = path.Join(target, name)
	}
	if v, ok := sh.files[from]; ok {
		sh.write(target, []value{v}, false, at)
	} else if tree := sh.treeAt(from); tree != nil {
		sh.trees[target] = tree
	} else if target != sh.cwd && sh.treeAt(target) != nil {
		sh.trees[target] = nil // A trusted copy replaces the outsider's.
	}
}

func (sh *bash) unpack(c command) {
	dir, _ := c.option("-d", "-C", "--directory")
	tree := sh.archive
	for _, operand := range c.operands() {
		if found := sh.treeAt(sh.resolve(operand.text)); found != nil && ascii.ContainsAny(operand.text, ".zip", ".tar", ".tgz") {
			tree = found
		}
	}
	if tree == nil || c.name() != "unzip" && !strings.Contains(c.arg(1), "x") {
		return
	}
	target := sh.resolve(dir.text)
	if tree == sh.archive && tree.kind == ForkCode {
		sh.archive = nil
		// GitHub's archives unpack into a folder of their own, which replaces nothing of a checkout.
		_, strips := c.option("--strip-components", "--strip")
		if _, filled := sh.trees[target]; filled && !strips && !sh.archiveIsFlat {
			return
		}
	}
	sh.trees[target] = tree
}

func (sh *bash) echo(c command) []value {
	var out []value
	first := 1
	for first < len(c.args) && slices.Contains([]string{"-n", "-e", "-ne", "-en"}, c.arg(first)) {
		first++
	}
	for i, parts := range c.parts[first:] {
		if i > 0 {
			out = append(out, literal(" "))
		}
		out = append(out, parts...)
	}
	if first > 1 && strings.Contains(c.arg(1), "e") {
		out = unescape(out)
	}
	whole := concat(out...)
	if rest, ok := strings.CutPrefix(whole.text, "::set-output name="); ok {
		name, _, _ := strings.Cut(rest, "::")
		sh.set("output", name, whole.withoutText(), false, c.at)
	}
	return append(out, literal("\n"))
}

func (sh *bash) printf(c command) []value {
	if c.arg(1) == "-v" && len(c.args) > 3 {
		sh.assign(c.arg(2), concat(sh.printf(c.from(2))...), c.at)
		return nil
	}
	if c.arg(1) == "--" {
		c = c.from(1)
	}
	if len(c.args) < 2 {
		return nil
	}
	if len(c.args[1].taints) > 0 || !strings.Contains(c.arg(1), "%") {
		return append(unescape(c.parts[1]), c.args[2:]...)
	}
	var out []value
	pattern, args := strings.ReplaceAll(c.arg(1), `\n`, "\n"), c.parts[2:]
	// The pattern is used again while arguments remain.
	for rest := pattern; sh.work.Spend(1); {
		before, after, found := strings.Cut(rest, "%")
		out = append(out, literal(before))
		if rest = strings.TrimLeft(after, "-.0123456789"); !found || rest == "" {
			if len(args) == 0 || len(args) == len(c.parts)-2 {
				break
			}
			rest = pattern
			continue
		}
		verb := rest[0]
		if rest = rest[1:]; verb == '%' || len(args) == 0 {
			continue
		}
		if verb == 's' || verb == 'b' {
			out = append(out, args[0]...)
		} else {
			out = append(out, concat(args[0]...).withoutText().with(sanitized))
		}
		args = args[1:]
	}
	return out
}

// inputOf returns the command's standard input, and what the named files hold.
func (sh *bash) inputOf(c command, files []value) []value {
	input := slices.Clone(c.stdin)
	for _, file := range files {
		input = append(input, sh.read(file.text, c.at))
	}
	return input
}
