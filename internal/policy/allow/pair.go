package allow

import "github.com/pawl/pawl/internal/finding"

// Unpaired is Pair's answer for a request that excuses nothing.
const Unpaired = -1

type place struct {
	path string
	line int
}

type target struct {
	place
	rule finding.RuleID
}

// Pair returns, for each request, the index of the one finding that it excuses, or Unpaired.
// A request trails a finding's first or last line, or stands alone above its first;
// several may be stacked there. Both lists are in the order of the source.
func Pair(requests []Request, findings []finding.Finding) []int {
	if len(requests) == 0 {
		return nil
	}
	starting, ending := map[target][]int{}, map[target][]int{}
	for i, f := range findings {
		first, last := target{place{f.Path, f.Start.Line}, f.Rule.ID}, target{place{f.Path, f.End.Line}, f.Rule.ID}
		starting[first] = append(starting[first], i)
		ending[last] = append(ending[last], i)
	}
	taken := make([]bool, len(findings))
	take := func(candidates map[target][]int, at target) int {
		for len(candidates[at]) > 0 {
			i := candidates[at][0]
			candidates[at] = candidates[at][1:]
			if !taken[i] {
				taken[i] = true
				return i
			}
		}
		return Unpaired
	}
	below := linesBelow(requests)
	paired := make([]int, len(requests))
	for i, request := range requests {
		paired[i] = Unpaired
		if request.Reason == "" {
			continue
		}
		own := target{place{request.Path, request.Start.Line}, request.Rule}
		if paired[i] = take(starting, own); paired[i] == Unpaired {
			paired[i] = take(ending, own)
		}
		if paired[i] == Unpaired && request.Alone {
			paired[i] = take(starting, target{place{request.Path, below[own.place]}, request.Rule})
		}
	}
	return paired
}

// linesBelow maps the line of each lone request to the first line under its stack.
func linesBelow(requests []Request) map[place]int {
	below := map[place]int{}
	for i := len(requests) - 1; i >= 0; i-- {
		if request := requests[i]; request.Alone {
			next := request.Start.Line + 1
			below[place{request.Path, request.Start.Line}] = max(next, below[place{request.Path, next}])
		}
	}
	return below
}
