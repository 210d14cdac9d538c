package taint

import "regexp/syntax"

// progress is how much of a ".." element a text ends in.
type progress uint8

const (
	atElement progress = iota
	afterDot
	afterDots
	inName
	pastParent
)

func (p progress) after(char rune) progress {
	switch isSeparator := char == '/' || char == '\\'; {
	case p == pastParent, p == afterDots && isSeparator:
		return pastParent
	case isSeparator:
		return atElement
	case char == '.' && p < afterDots:
		return p + 1
	default:
		return inName
	}
}

// admitsParent reports whether the expression matches the whole of some path that has a ".." element.
func (e *expression) admitsParent() bool {
	if e.climbs == either {
		program, err := syntax.Compile(e.tree.Simplify())
		e.climbs = truthOf(err != nil || reachesParent(program))
	}
	return e.climbs == truthy
}

// reachesParent searches the states that a program and a path's progress can be in together.
func reachesParent(program *syntax.Prog) bool {
	type state struct {
		pc uint32
		progress
	}
	seen := map[state]bool{}
	for todo := []state{{pc: uint32(program.Start)}}; len(todo) > 0; todo = todo[1:] {
		at := todo[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		switch step := &program.Inst[at.pc]; step.Op {
		case syntax.InstMatch:
			if at.progress == afterDots || at.progress == pastParent {
				return true
			}
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, state{step.Out, at.progress}, state{step.Arg, at.progress})
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
			todo = append(todo, state{step.Out, at.progress})
		case syntax.InstFail:
		default:
			// Taking any step for a letter can only add paths that are harmless.
			todo = append(todo, state{step.Out, at.after('a')})
			for _, char := range `./\` {
				if step.MatchRune(char) {
					todo = append(todo, state{step.Out, at.after(char)})
				}
			}
		}
	}
	return false
}
