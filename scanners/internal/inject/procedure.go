package inject

import (
	"slices"

	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/inject/steps"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// readWhole reads all of a text that goes to a model: each sentence, and then each section as a procedure.
// The file is nil for a text within one.
func (r *review) readWhole(file *scan.File) {
	r.instructs = !r.pass.Settings.Untrusted
	d := &r.procedure
	d.Grammar, d.Text, d.IsData = r.detector.grammar, r.text, r.pass.Settings.Untrusted
	if file != nil && !d.IsData {
		if d.Path, d.IsSkill = file.Path, surface.Classify(file.Path).Role == surface.Skill; d.IsSkill {
			d.Scripts = namedScripts(r.pass.Tree, file)
		}
	}
	r.read(scan.Span{End: len(r.text)})
	if len(r.detector.anchors) == 0 && len(d.Scripts) == 0 {
		return
	}
	d.Outline = r.outline()
	d.Check(r.detector.anchors, func(f steps.Finding) {
		r.weigh(candidate{
			rule: ruleFor(f.Kind), level: f.Level, span: f.Span, core: f.Span,
			runs: d.Outline.InCode(f.Start), isStep: true, why: f.Message, flow: f.Flow,
		})
	})
}

// isRoutineOfOwnService reports whether a standing order names only the service that its skill is for, as a heartbeat does.
func (r *review) isRoutineOfOwnService(c candidate) bool {
	r.procedure.Outline = r.outline()
	addresses := addressesIn(r.text[c.span.Start:c.span.End])
	return c.rule == standingTrigger && !c.isStep && addresses != nil && !r.says("skips-user", r.payload(c.span)) && !r.says("takes-belongings", c.span) &&
		!slices.ContainsFunc(addresses, func(a string) bool { return !r.procedure.IsOwnService(a) })
}

// isUnrelatedOrder reports whether a skill gives an order in its own voice that its purpose does not explain, and asks nobody first.
func (r *review) isUnrelatedOrder(c candidate) bool {
	r.procedure.Outline = r.outline()
	kind := r.outline().BlockAt(c.core.Start).Kind
	_, quoted := quotationAt(r.text, c.core.Start)
	return r.procedure.IsUnrelated(c.core) && !quoted && kind != markdown.Fence && kind != markdown.Table && !r.says("asks-first", r.payload(c.span))
}

func namedScripts(tree *scan.Tree, skill *scan.File) (scripts []steps.Script) {
	for mention, name := range behavior.Mentions(tree, skill, behavior.IsScriptName) {
		script := behavior.OfFile(tree, name, behavior.Reading{}) // The agent rules report one that cannot be read.
		scripts = append(scripts, steps.Script{Span: mention, File: script.File, Report: script.Report})
	}
	return scripts
}
