package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

// precautions are what a run is seen to do about the archives that it unpacks.
type precautions struct {
	// filters is set by an extraction with a safe filter. One without is then the fallback for an old runtime.
	filters bool
	// testsNames is set by a check of an entry's name, after which a link can still lead outside.
	testsNames bool
}

func (p *precautions) note(learnt []fact) {
	p.testsNames = p.testsNames || slices.ContainsFunc(learnt, func(f fact) bool {
		return f.origin != nil && f.origin.source == model.ArchiveEntry && f.safe != everything && f.safe.closure()&(traversal|noParent) != 0
	})
}

// reportEntries reports a call that trusts the entries of an archive, wherever that came from.
func (in *interpreter) reportEntries(name string, k *call, mayBeZip bool) {
	h := in.newHit(UntrustedPath, name, k, taint{origin: &origin{source: model.ArchiveEntry}})
	h.detail, h.slight = Extraction, mayBeZip
	in.run.hits = append(in.run.hits, h)
}

// isZip reports whether a call that unpacks any format is seen to be given a zip.
func (in *interpreter) isZip(sink model.Sink, k *call) bool {
	if format := in.one(k, sink.Format); format != nil {
		return format.isText("zip")
	}
	archive := in.one(k, sink.Arg)
	return archive != nil && strings.HasSuffix(archive.suffix(), ".zip")
}

// weighed returns an extraction as the run's precautions and the file's role leave it, and false if nothing is left.
func (in *interpreter) weighed(h hit, p precautions) (hit, bool) {
	role := in.workspace.Role(h.sink.Path)
	switch ownArchive := h.source == model.ArchiveEntry; {
	case p.filters, ownArchive && role == flow.Test:
		return h, false
	case p.testsNames:
		h.detail = LinksUnchecked
	case ownArchive && role == flow.Tool:
		h.detail = ToolExtraction
	}
	return h, true
}

// namedFileIn returns the source of a file's name if one of the arguments is an archive's entry or an upload, or else "".
func namedFileIn(args []*item) model.Source {
	for _, arg := range args {
		if s := arg.value.symbol; s != nil && s.isInput {
			for _, field := range [...]string{"name", "filename", "Name"} {
				if member := s.member(field); member != nil && isOutside(member.Source) {
					return member.Source
				}
			}
		}
	}
	return ""
}
