package taint

import "slices"

// state is what differs between the paths through a program.
type state struct {
	facts *facts
	// undo lists the cells that were changed, with what they held before.
	undo []change
	// dead is set once the path has returned, thrown or jumped.
	dead bool
	// rejected is set when the path ended by throwing, or by returning an error.
	rejected bool
	branch   *branch
}

type change struct {
	at *cell
	cell
}

// branch is an arm of a condition, or the body of a loop.
type branch struct {
	outer *branch
}

func (b *branch) encloses(inner *branch) bool {
	for ; inner != nil; inner = inner.outer {
		if inner == b {
			return true
		}
	}
	return b == nil
}

// fork is a point from which several paths lead on.
type fork struct {
	facts  *facts
	undo   int
	branch *branch
	// ends are the paths that have reached the point where they meet again.
	ends []pathEnd
}

type pathEnd struct {
	learnt  []fact
	changes []change
	result  *value
}

// maxEnds is how many paths are kept apart before they are merged.
const maxEnds = 32

func (s *state) store(at *cell, content cell) {
	s.undo = append(s.undo, change{at: at, cell: *at})
	*at = content
}

func (s *state) set(at *cell, v *value) { s.store(at, cell{value: v}) }

func (s *state) fork() fork { return fork{facts: s.facts, undo: len(s.undo), branch: s.branch} }

// rewind goes back to the fork.
func (s *state) rewind(f *fork) {
	for _, c := range slices.Backward(s.undo[f.undo:]) {
		*c.at = c.cell
	}
	s.undo, s.facts, s.branch, s.dead, s.rejected = s.undo[:f.undo], f.facts, f.branch, false, false
}

// enter goes back to the fork, and starts a new branch there.
func (s *state) enter(f *fork) {
	s.rewind(f)
	s.branch = &branch{outer: f.branch}
}

// arrive notes that the current path, unless it is dead, leads to where the fork's paths meet.
func (in *interpreter) arrive(f *fork, result *value) { in.arriveWithout(f, result, nil) }

// arriveWithout is like arrive, and forgets the variables of a function that has returned.
func (in *interpreter) arriveWithout(f *fork, result *value, ended []cell) {
	if in.dead {
		return
	}
	f.ends = append(f.ends, pathEnd{learnt: in.facts.since(f.facts), changes: in.changesSince(f, ended), result: result})
	if len(f.ends) > maxEnds {
		f.ends = []pathEnd{in.merged(f.ends, func(*cell) cell { return cell{} })}
	}
}

// changesSince returns the cells that were changed after the fork, other than the ended ones, with what they hold now.
func (in *interpreter) changesSince(f *fork, ended []cell) []change {
	if len(in.undo) == f.undo {
		return nil
	}
	var changes []change
	seen := in.scratch()
	for i := range ended {
		seen[&ended[i]] = 0
	}
	for _, c := range in.undo[f.undo:] {
		if _, ok := seen[c.at]; !ok {
			seen[c.at] = 0
			changes = append(changes, change{at: c.at, cell: *c.at})
		}
	}
	in.steps += (len(in.undo) - f.undo + len(ended)) / 8
	return changes
}

// meet goes on from where the fork's paths meet, and returns their result.
func (in *interpreter) meet(f *fork) *value {
	rejected := in.rejected
	in.rewind(f)
	if len(f.ends) == 0 {
		in.dead, in.rejected = true, rejected
		return nil
	}
	end := f.ends[0]
	if len(f.ends) > 1 {
		end = in.merged(f.ends, func(at *cell) cell { return *at })
	}
	for _, c := range end.changes {
		in.store(c.at, c.cell)
	}
	in.assume(end.learnt)
	return end.result
}

// merged returns one path for several. Unchanged gives a cell's content on the paths that left it alone.
func (in *interpreter) merged(ends []pathEnd, unchanged func(*cell) cell) pathEnd {
	all := pathEnd{learnt: ends[0].learnt}
	index := in.scratch()
	for _, end := range ends {
		for _, c := range end.changes {
			if _, ok := index[c.at]; !ok {
				index[c.at] = len(all.changes)
				all.changes = append(all.changes, change{at: c.at})
			}
		}
	}
	contents := make([]cell, len(all.changes))
	for n, end := range ends {
		if n > 0 {
			all.learnt = common(all.learnt, end.learnt)
		}
		all.result = join(all.result, settled(end.result, end.learnt))
		for i, c := range all.changes {
			contents[i] = unchanged(c.at)
		}
		for _, c := range end.changes {
			contents[index[c.at]] = c.cell
		}
		for i, content := range contents {
			c := &all.changes[i]
			c.value = join(c.value, settled(content.value, end.learnt))
			c.items = bounded(joinItems(c.items, content.items))
		}
		in.steps += len(contents) / 2
	}
	return all
}

// scratch returns an empty map, which is valid until the next call.
func (in *interpreter) scratch() map[*cell]int {
	const worthKeeping = 64
	if in.cells == nil || len(in.cells) > worthKeeping {
		in.cells = map[*cell]int{}
	}
	clear(in.cells)
	return in.cells
}

// perhaps runs code that may or may not run here, such as a callback.
func (in *interpreter) perhaps(run func() *value) *value {
	f := in.fork()
	in.arrive(&f, nil)
	in.enter(&f)
	result := run()
	in.arrive(&f, nil)
	in.meet(&f)
	return result
}

// lasting runs code whose effects outlive the current path, such as a module's top level.
func (in *interpreter) lasting(run func()) {
	saved := in.state
	in.state = state{}
	run()
	in.state = saved
}
