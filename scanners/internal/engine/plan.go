package engine

import (
	"bytes"
	"math/bits"
	"slices"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/literal"
)

// set holds scanners by their index in the plan.
type set uint64

const maxScanners = 64

func (s set) has(index int) bool { return s&(1<<index) != 0 }

func (s set) each(yield func(int) bool) {
	for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
		s &= s - 1
	}
}

// plan is what the workers of one scan share.
type plan struct {
	Job
	// active scanners have a rule that is on.
	active set
	// concealing scanners find what no excerpt may show, so they look at every file
	// with a finding, even if their rules are off.
	concealing set
	streaming  set
	// secret scanners have a rule of that family, and code scanners have one that is on.
	secret, code set
	literals     []func() []string
	searches     sync.Map // set -> func() *search
}

func newPlan(job Job) *plan {
	p := &plan{Job: job}
	for i, scanner := range job.Scanners {
		if slices.ContainsFunc(scanner.Rules, job.Enabled) {
			p.active |= 1 << i
		}
		if slices.ContainsFunc(scanner.Rules, isConcealed) {
			p.concealing |= 1 << i
		}
		if scanner.MaxSize == 0 {
			p.streaming |= 1 << i
		}
		for _, rule := range scanner.Rules {
			if family := rule.ID.Family(); family == finding.Secret {
				p.secret |= 1 << i
			} else if family == finding.Code && job.Enabled(rule) {
				p.code |= 1 << i
			}
		}
		p.literals = append(p.literals, sync.OnceValue(func() []string {
			if scanner.Literals == nil {
				return nil
			}
			return scanner.Literals(&p.Settings)
		}))
	}
	return p
}

func isConcealed(rule *finding.Rule) bool {
	family := rule.ID.Family()
	return family == finding.Secret || family == finding.Inject
}

// runs reports whether scanners should do a rule's work.
func (p *plan) runs(rule *finding.Rule) bool {
	return isConcealed(rule) && !rule.Pedantic || p.Enabled(rule)
}

// search finds the literals of one set of scanners, and the markers of allow comments.
type search struct {
	// matcher is nil if the scanners have no literals: for a hook call, the markers alone are not worth building it.
	matcher *literal.Matcher
	// The markers come first among the literals. owners[i] is whose the i'th of the others is,
	// and first[s] is the index of scanner s's first.
	owners []uint8
	first  [maxScanners]int
}

// searchFor builds a search on first use, so that a file pays only for the scanners that want it.
func (p *plan) searchFor(scanners set) *search {
	build, ok := p.searches.Load(scanners)
	if !ok {
		build, _ = p.searches.LoadOrStore(scanners, sync.OnceValue(func() *search {
			s, lists, count := &search{}, [][]string{markers}, len(markers)
			for i := range scanners.each {
				own := p.literals[i]()
				s.first[i], s.owners = count, append(s.owners, bytes.Repeat([]uint8{uint8(i)}, len(own))...)
				lists, count = append(lists, own), count+len(own)
			}
			if len(s.owners) > 0 {
				s.matcher = literal.New(slices.Concat(lists...))
			}
			return s
		}))
	}
	return build.(func() *search)()
}
