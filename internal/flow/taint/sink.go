package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

func (in *interpreter) checkSink(sink model.Sink, name string, k *call) {
	if safe := in.one(k, sink.Unless); safe != nil && safe.truth != falsy && (sink.Except == "" || !safe.isText(sink.Except)) {
		in.run.precautions.filters = in.run.precautions.filters || sink.Extracts
		return
	}
	if asked := in.one(k, sink.If); sink.If != "" && (asked == nil || asked.truth != truthy) {
		return
	}
	if sink.Format != "" && in.isZip(sink, k) {
		return
	}
	if sink.AnyArchive {
		in.reportEntries(name, k, sink.Format != "")
	}
	for _, arg := range in.pick(k, sink.Arg) {
		v := arg.value
		switch {
		case sink.OnlyPaths && !v.may(func(alt *value) bool { return alt.path&model.FilePath != 0 }):
			continue
		case sink.Danger == model.Shell:
			in.checkScript(v, ScriptText, name, k)
			continue
		case sink.Danger == model.Option:
			in.checkOption(v, name, name, k)
			continue
		case sink.Danger == model.Traversal:
			in.noteAccess(v)
			in.run.makesLinks = in.run.makesLinks || makesLink(name) &&
				slices.ContainsFunc(in.unsafe(v, traversal), func(t taint) bool { return t.untrusted() && !in.isVetted(t, traversal) })
		}
		if sink.Probes {
			continue
		}
		// Of a record, such as an upload, only the whole is a path.
		if v = in.forcedIfUntrusted(v); v.kind == record && !sink.Extracts {
			continue
		}
		for _, t := range in.unsafe(in.forcedParts(v), safeFrom(sink.Danger)) {
			if t.untrusted() && !isRefusedBy(sink, t, v) {
				in.reportUse(sink, name, t, v, k)
			}
		}
		if sink.Clears {
			in.checkParent(sink, name, v, k)
		}
	}
}

// checkParent warns of a folder that is cleared, whose name is input that holds no slash but may be "..".
func (in *interpreter) checkParent(sink model.Sink, name string, path *value, k *call) {
	pieces := path.pieces()
	last := len(pieces) - 1
	if last == 0 || pieces[last].kind != unknown || !strings.HasSuffix(pieces[last-1].text, "/") {
		return
	}
	for _, t := range pieces[last].taints {
		safe := in.facts.safetyOf(t) &^ notAbsolute
		isName := safe&(noSlash|noParent|traversal) == noSlash && pieces[last].has(fragment) || safe == traversal && t.parent == nil && strings.HasPrefix(t.name, "<web>.Segment")
		if isOutside(t.source) && isName && safe&vettedPath == 0 && !in.run.restricts(t, shell) && t.joined != nil {
			before := len(in.run.hits)
			in.reportUse(sink, name, t, path, k)
			for i := range in.run.hits[before:] {
				in.run.hits[before+i].slight = true
			}
		}
	}
}

// isRefusedBy reports whether a call checks input for ".." itself. That does not help where the input is the whole path.
func isRefusedBy(sink model.Sink, t taint, path *value) bool {
	return sink.Refuses != "" && t.String() == sink.Refuses && (path.kind != unknown || path.from != nil || t.safe&notAbsolute != 0)
}

// unsafe returns the taints of v that have not been made safe.
func (in *interpreter) unsafe(v *value, need safety) []taint {
	return slices.DeleteFunc(taintsOf(v), func(t taint) bool { return in.facts.safetyOf(t).covers(need) })
}

// shortWrapper is the most lines that a wrapper of a file sink has.
const shortWrapper = 4

func (in *interpreter) reportUse(sink model.Sink, name string, t taint, v *value, k *call) {
	h := in.newHit(UntrustedPath, name, k, t)
	h.slight = in.isFreePath(t, v, sink, name) || h.slight || in.isSegment(t.origin) || in.isLonePiece(t, v) || isTopFolder(t, name) || in.isVetted(t, traversal)
	h.slight = h.slight || in.isUploadsBaseName(t) || t.source == model.ArchiveEntry && t.read != nil && in.unpacksDownload(t.read.in)
	if !sink.Extracts {
		h.freedom, h.isOfFolder = in.freedomOf(t, v), sink.OnlyFolder
	}
	switch {
	case sink.Danger != model.Traversal:
		h.kind, h.danger = OtherFlow, sink.Danger
	case t.source == model.Listing:
		return // A folder's names have no slashes.
	case in.isContent(t.origin) && !makesLink(name):
		return
	case t.source == model.ArchiveEntry && in.workspace.Role(h.sink.Path) == flow.Test:
		return // A test brings its own archives.
	case sink.Extracts:
		h.detail = Extraction
	case t.joined != nil && t.joined.fn == in.frame.outermost().fn:
		h.at = t.joined.place()
	default:
		h.at = in.handedOver(v, k, shortWrapper, false)
	}
	if t.joined != nil {
		h.joined = t.joined.place()
	} else if h.detail == "" {
		h.detail = WholePath
	}
	in.run.hits = append(in.run.hits, h)
}

func makesLink(sink string) bool { return hasAny(words(sink), "symlink") }

// isMemberOfGuess reports whether a value is a field of what an unknown function made of input. Most such fields are the function's own.
// Past the depth at which origins are told apart, a guess stands for its fields too.
func isMemberOfGuess(o *origin) bool {
	if o = o.whole(); o.depth == maxOriginDepth && o.guessed {
		return true
	}
	isMember := false
	for ; o.parent != nil; o = o.parent {
		if o.guessed && isMember {
			return true
		}
		isMember = isMember || isField(o)
	}
	return false
}

// isFromSettings reports whether a value is deep in a record that one function parsed twice, each time from a field of input.
// A program merges its settings in that way, and the fields that input gave can then not be told from the others.
func isFromSettings(o *origin) bool {
	parser, fields := "", 0
	for ; o.parent != nil; o = o.parent {
		switch {
		case o.name == partName:
		case o.name == parser:
			return true
		case isField(o):
			fields++
		case parser == "" && fields > 1:
			parser = o.name
		}
	}
	return false
}

func isField(o *origin) bool {
	return !strings.HasSuffix(o.name, "()") && strings.Trim(o.name, "0123456789!") != "" && !o.decoded
}

// isSegment reports whether a value is one element of a request's path, with which it can climb only one folder.
func (in *interpreter) isSegment(o *origin) bool {
	s := in.symbols.find(rootOf(o).name)
	if s == nil || !s.Segment {
		return false
	}
	for ; o.parent != nil; o = o.parent {
		mayBeRest := !s.Starred && hasAny(words(o.name), "path", "filepath", "file", "filename", "dir", "any", "rest", "wildcard", "all", "key")
		if o.decoded || o.name == "*" || mayBeRest {
			return false
		}
	}
	return true
}

// isLonePiece reports whether input is one of the pieces between a text's slashes, and no other piece helps it to climb.
func (in *interpreter) isLonePiece(t taint, path *value) bool {
	return t.whole().isPiece && !path.may(func(alt *value) bool {
		parts, climbs := alt.pieces(), 0
		for i, part := range parts {
			isElement := (i == 0 || strings.HasSuffix(parts[i-1].text, "/")) && (i+1 == len(parts) || strings.HasPrefix(parts[i+1].text, "/"))
			if isElement && slices.ContainsFunc(in.unsafe(part, traversal), taint.untrusted) {
				climbs++
			}
		}
		return climbs > 1
	})
}

// isContent reports whether a value was read from an archive's entry.
func (in *interpreter) isContent(o *origin) bool {
	s := in.symbols.find(rootOf(o).name)
	return s != nil && s.Content
}
