package taint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
	"github.com/pawl/pawl/internal/text/ascii"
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
	h.detail, h.slight = Extraction, mayBeZip || in.unpacksDownload(in.frame.module)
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

// unpacksDownload reports whether an archive's entries are read by a program's code that fetches a release, far from any upload.
// Whoever makes such an archive can already replace the program in it.
func (in *interpreter) unpacksDownload(reader *module) bool {
	if in.archiveSignsOf(reader) != fetchesRelease || in.isInLibrary(reader.Path) && !in.workspace.IsProgram(reader.Path) {
		return false
	}
	for f := in.frame; f != nil; f = f.caller {
		if in.archiveSignsOf(f.module) == takesUploads || slices.ContainsFunc(f.given, func(v *value) bool { return v != nil && holds(v, isClientsInput) }) {
			return false
		}
	}
	return true
}

func isClientsInput(v *value) bool {
	return slices.ContainsFunc(v.taints, func(t taint) bool { return isOutside(t.source) && t.source != model.ArchiveEntry })
}

// archiveSigns is what a file's text says of where its archives come from.
type archiveSigns uint8

const (
	noSigns archiveSigns = iota + 1
	fetchesRelease
	takesUploads
)

func (a *analysis) archiveSignsOf(m *module) archiveSigns {
	if a.archiveSigns[m.Path] != 0 {
		return a.archiveSigns[m.Path]
	}
	signs, lower := noSigns, strings.ToLower(m.Text)
	switch {
	case ascii.ContainsAny(lower, "upload", "multipart", "formfile", "request.files", "req.file"):
		signs = takesUploads
	case !a.isInProject(m.Path):
	case hasAny(words(m.Path), "updater", "selfupdate", "autoupdate"), slices.ContainsFunc(releaseAddress().FindAllStringIndex(m.Text, maxAlternatives), func(at []int) bool {
		return !ascii.HasAnyPrefix(lineUpTo(m.Text, at[0]), "#", "//", "*", ">>>")
	}):
		signs = fetchesRelease
	}
	if a.archiveSigns == nil {
		a.archiveSigns = map[string]archiveSigns{}
	}
	a.archiveSigns[m.Path] = signs
	return signs
}

// releaseAddress finds the address of a download whose host, and on a forge whose project, the program spells out.
var releaseAddress = sync.OnceValue(func() *regexp.Regexp {
	const forge, other = `(?:api\.)?github\.com/(?:repos/)?[\w.-]+/[\w.-]+/[^"'\s]*(?:releases|tarball|archive/)`, `[\w.-]+/[^"'\s]*\.(?:tar\.\w+|tgz|zip)["']|(?:dl|downloads?|releases)\.[\w.-]+/`
	return regexp.MustCompile(`["']https://(?:` + forge + `|` + other + `)`)
})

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
