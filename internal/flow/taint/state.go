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
	// round is set for the body of a loop.
	round *round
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

func (s *state) store(at *cell, content cell) {
	s.undo = append(s.undo, change{at: at, cell: *at})
	at.value, at.items = content.value, content.items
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
func (in *interpreter) arriveWithout(f *fork, result *value, ended *frame) {
	if in.dead {
		return
	}
	if last := len(in.spareEnds) - 1; f.ends == nil && last >= 0 {
		f.ends, in.spareEnds = in.spareEnds[last], in.spareEnds[:last]
	}
	f.ends = append(f.ends, pathEnd{learnt: in.facts.since(f.facts), changes: in.changesSince(f, ended), result: result})
}

// release makes the variables of a function that has returned stay as they are, for its closures. Its callers' paths never differ in them.
func (in *interpreter) release(ended *frame) {
	start := ended.returns.undo
	kept := slices.DeleteFunc(in.undo[start:], func(c change) bool { return c.frame == ended })
	in.undo = in.undo[:start+len(kept)]
}

// changesSince returns the cells that were changed after the fork, other than the ended ones, with what they hold now.
func (in *interpreter) changesSince(f *fork, ended *frame) []change {
	if len(in.undo) == f.undo {
		return nil
	}
	undone := in.undo[f.undo:]
	in.steps += len(undone) / 16
	in.changed.reset()
	for i := range undone {
		if ended == nil || undone[i].frame != ended {
			in.changed.place(undone[i].at)
		}
	}
	changes := make([]change, len(in.changed.cells))
	for i, at := range in.changed.cells {
		changes[i] = change{at: at, cell: *at}
	}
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
		end = in.merged(f.ends)
	}
	clear(f.ends)
	f.ends, in.spareEnds = nil, append(in.spareEnds, f.ends[:0])
	for _, c := range end.changes {
		in.store(c.at, c.cell)
	}
	in.assume(end.learnt)
	return end.result
}

// merged returns one path for several. The cells hold what they did at the fork.
func (in *interpreter) merged(ends []pathEnd) pathEnd {
	// Of so few paths, each one's checks also count for the variables that it left alone.
	const few = 4
	all := pathEnd{learnt: ends[0].learnt}
	in.changed.reset()
	// changedBy counts the paths that changed each cell, and has a bit for each of the first.
	type paths struct {
		count int
		first uint8
	}
	changedBy := make([]paths, 0, 16)
	checks := append(make([][]fact, 0, few), make([][]fact, len(ends))...)
	var result union
	add := func(c *change, content cell, checks []fact) {
		c.value, c.items = join(c.value, settledVariable(content.value, checks)), bounded(joinItems(c.items, content.items))
		in.steps += 1 + len(checks)/4
	}
	for n, end := range ends {
		in.steps += len(end.learnt) / 2
		all.learnt = common(all.learnt, end.learnt)
		result.add(settled(end.result, end.learnt))
		if len(end.changes) > 0 || len(ends) <= few {
			checks[n] = originFacts(end.learnt)
		}
		for _, c := range end.changes {
			i := in.changed.place(c.at)
			if i == len(all.changes) {
				all.changes, changedBy = append(all.changes, change{at: c.at}), append(changedBy, paths{})
			}
			changedBy[i] = paths{changedBy[i].count + 1, changedBy[i].first | 1<<n}
			add(&all.changes[i], c.cell, checks[n])
		}
	}
	for i := range all.changes {
		c := &all.changes[i]
		changed := c.cell
		c.cell = cell{}
		for n := 0; n < len(ends) && len(ends) <= few; n++ {
			if changedBy[i].first&(1<<n) == 0 {
				add(c, *c.at, checks[n])
			}
		}
		if len(ends) > few && changedBy[i].count < len(ends) {
			add(c, *c.at, nil)
		}
		add(c, changed, nil)
	}
	all.result = result.value
	return all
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
