package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// block is a NAME<<DELIMITER value that is being written to GITHUB_ENV or GITHUB_OUTPUT.
type block struct {
	name      string
	delimiter value
	lines     int
}

// splitLines cuts output at its known line breaks. A taint stays with the unknown parts.
func splitLines(data []value) [][]value {
	lines := [][]value{nil}
	for _, part := range data {
		first := true
		for text := range strings.SplitSeq(part.text, "\n") {
			if !first {
				lines = append(lines, nil)
			}
			first = false
			piece := literal(text)
			piece.conditional = part.conditional
			if !piece.known() {
				piece = part
				piece.text = text
			}
			if text != "" {
				lines[len(lines)-1] = append(lines[len(lines)-1], piece)
			}
		}
	}
	return slices.DeleteFunc(lines, func(line []value) bool { return line == nil })
}

// cutLine splits a line at the first "=" or "<<".
func cutLine(line []value) (name, rest value, separator string) {
	for i, part := range line {
		at := strings.IndexAny(part.text, "=<")
		if at < 0 {
			continue
		}
		separator = "="
		if strings.HasPrefix(part.text[at:], "<<") {
			separator = "<<"
		}
		after := part
		after.text = part.text[at+len(separator):]
		return concat(append(slices.Clone(line[:i]), literal(part.text[:at]))...),
			concat(append([]value{after}, line[i+1:]...)...), separator
	}
	return concat(line...), value{}, ""
}

// writeLine reads a line of GITHUB_ENV, GITHUB_OUTPUT or GITHUB_PATH as the runner does.
func (t *task) writeLine(file string, line []value, at model.Place) {
	whole := concat(line...)
	if file == "path" {
		t.addPath(whole, at)
		return
	}
	if open := t.blocks[file]; open != nil {
		if len(whole.taints) == 0 && strings.TrimSpace(whole.text) == strings.TrimSpace(open.delimiter.text) && open.lines > 0 {
			delete(t.blocks, file)
			return
		}
		if file == "env" && open.delimiter.known() {
			t.injectEnv(whole, isFreeText, "GITHUB_ENV", at)
		}
		open.lines++
		t.set(file, open.name, concat(whole, opaque()), true, at)
		return
	}
	name, rest, separator := cutLine(line)
	if file == "env" {
		t.injectEnv(name, isText, "GITHUB_ENV", at)
		t.injectEnv(rest, isFreeText, "GITHUB_ENV", at)
	}
	switch {
	case separator == "<<":
		t.blocks[file] = &block{name: name.text, delimiter: rest}
	case name.known():
		t.set(file, name.text, rest, false, at)
	default:
		t.set(file, unknown, whole, true, at)
	}
}

// set gives a variable or an output its value.
func (t *task) set(file, name string, v value, adds bool, at model.Place) {
	fields, noun := t.outputs.fields, "step output"
	name = strings.TrimSpace(name)
	if file == "env" {
		fields, noun = t.env, "variable"
		if loadsCode(name) {
			t.injectEnv(v, isText, "a variable that loads code", at)
		}
	}
	if strings.Contains(name, unknown) {
		if file == "output" {
			t.outputs.taints = t.outputs.taints.union(v.via(at, "it goes into the step's outputs").taints)
		}
		return
	}
	if len(v.taints) > 0 {
		v = v.via(at, "it goes into the "+noun+" "+scan.Quote(name))
	}
	name = strings.ToLower(name)
	old, isSet := fields[name]
	switch certain := t.certain && t.branches == 0 && !t.mayHaveExited; {
	case isSet && adds:
		v = concat(old, v)
	case isSet && !certain:
		v = either(old, v)
	case !certain && v.known():
		v = opaque()
	}
	t.work.Spend(len(v.text) / bytesPerUnit)
	fields[name] = v
}

// loadsCode reports whether later programs run what a variable of this name says.
func loadsCode(name string) bool {
	switch name {
	case "BASH_ENV", "ENV", "PATH", "LD_PRELOAD", "LD_LIBRARY_PATH", "NODE_OPTIONS", "NODE_PATH", "PYTHONPATH",
		"PYTHONSTARTUP", "PERL5OPT", "RUBYOPT", "JAVA_TOOL_OPTIONS", "GIT_SSH_COMMAND":
		return true
	}
	return false
}

func (t *task) addPath(dir value, at model.Place) {
	t.injectEnv(dir, isText, "GITHUB_PATH", at)
	if dir.known() {
		t.execute(dir.text, true, at)
	}
}

func (t *task) injectEnv(v value, harms func(taint) bool, target string, at model.Place) {
	// A program may have cleaned the text, which is worth a warning only where there is something to steal.
	isRisk := func(u taint) bool { return harms(u) && (u.confirmed || u.wasConfirmed && t.privileged()) }
	if u, ok := v.taints.worst(isRisk); ok {
		flow := Flow{Kind: Environment, At: at, Detail: target, Exploitable: t.privileged()}
		t.report(flow, u, Hop{At: at, Note: "it is written to " + target})
	}
}
