package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

// thinWrapper is the most lines that a function can have for a finding to move to its caller.
const thinWrapper = 25

// pasted is a value in a shell's script that the shell can read as syntax.
type pasted struct {
	taint
	quoted bool
	// whole is set when the value is all of the script.
	whole bool
	// namesCommand is set when the value is called what a user's own command is: a hook, an editor or a pager.
	namesCommand bool
}

func (p pasted) isLike(q pasted) bool {
	return (p.origin == q.origin || p.source == "" && q.source == "" && !p.whole && !p.namesCommand) &&
		p.quoted == q.quoted && p.whole == q.whole && p.namesCommand == q.namesCommand
}

// isUsersCommand reports whether the value is a command that the user configured, to which the script only adds arguments.
func (p pasted) isUsersCommand(script *value) bool {
	return p.namesCommand && (p.source != model.Parameter || p.parent != nil) && p.starts(script)
}

func (p pasted) starts(script *value) bool {
	return slices.ContainsFunc(leading(script), func(start *value) bool { return holdsOrigin(start, p.origin) })
}

// checkScript judges text that a shell parses.
func (in *interpreter) checkScript(script *value, detail Detail, name string, k *call) {
	found := in.pastedIn(script, new(byte), true, nil)
	in.notePassage(k)
	for _, p := range found {
		h := in.newHit(ShellText, name, k, p.taint)
		h.detail, h.isCommand = detail, p.whole || p.starts(script) || p.source == model.Parameter && p.parent != nil && p.name == "command"
		role := in.workspace.Role(h.sink.Path)
		switch onlyOnWindows := detail == WindowsShell; {
		case p.untrusted():
			h.fails = (isOutside(p.source) || role != flow.Test && !onlyOnWindows) && !in.isVetted(p.taint, shell)
			// Within its quotes, an interpreter expands nothing.
			isEscaped := detail == ProgramText && p.quoted && in.facts.safetyOf(p.taint)&(noDoubleQuote|noSingleQuote) != 0
			h.fails = h.fails && !isEscaped && !isFromSettings(p.origin) && !in.isContent(p.origin) && (!h.isCommand || !in.runsCommands(p.taint, name))
			h.at = in.handedOver(script, k, thinWrapper, false)
		case role == flow.Test || onlyOnWindows:
		case p.whole && detail == OptionalShell: // Whoever chooses the command also chooses the shell.
		case p.isUsersCommand(script): // Its arguments are judged by themselves.
		case startsViewer(script): // "start" is a part of cmd.exe, so Windows has no way to it without a shell.
			h.detail = WindowsShell
		case p.source == model.Parameter:
			// A whole command in a field is one that the user configured.
			h.fails = !p.whole || p.parent == nil
		default:
			h.fails = role == flow.Shipped && (!p.whole || !isConfigured(p.taint)) && !p.quoted && in.workspace.Role(in.run.root.path) == flow.Shipped
		}
		if !p.untrusted() {
			// A caller that lists a shell's arguments has chosen the shell.
			h.at = in.handedOver(script, k, 4*thinWrapper, true)
		}
		// A maintainer's tool lists the project's own files, and asks its own servers.
		h.whole, h.unproven = p.whole, !p.untrusted() || !isOutside(p.source) && role == flow.Tool
		in.run.touched = in.run.touched || !p.untrusted()
		in.run.hits = append(in.run.hits, h)
	}
	isChosen := func(v *value) bool {
		return slices.ContainsFunc(taintsOf(v), func(t taint) bool { return t.untrusted() || t.source == model.Parameter })
	}
	if len(found) == 0 && isChosen(script) {
		// Quoting does not keep the program from reading a value as an option.
		if words := splitWords(script); len(words) > 1 {
			for _, program := range programs(words[0].value) {
				in.checkOptions(program, slices.DeleteFunc(words[1:], func(word *item) bool {
					return word.value.constants() == nil && !isChosen(word.value)
				}), name, k)
			}
		}
	}
}

// pastedIn adds the unsafe values of a script to found. Quote is the quotation mark that is open.
func (in *interpreter) pastedIn(v *value, quote *byte, whole bool, found []pasted) []pasted {
	switch v.kind {
	case constant:
		*quote = quoteAfter(v.text, *quote)
	case concat:
		filled := slices.DeleteFunc(slices.Clone(v.parts), func(part *value) bool { return part.kind == constant && strings.TrimSpace(part.text) == "" })
		for _, part := range v.parts {
			found = in.pastedIn(part, quote, whole && len(filled) == 1, found)
		}
	case choice:
		before := *quote
		for _, alt := range v.parts {
			*quote = before
			found = in.pastedIn(alt, quote, whole, found)
		}
	case function, class, imported:
	default:
		if *quote != 0 && v.kind == unknown && v.symbol != nil && v.symbol.Sanitizes == model.Shell && hasAny(words(v.text), "quote") {
			// Within other quotes, a shell takes these for plain characters, or for the end of those.
			v = retaint(v, func(t taint) taint {
				t.safe &^= shell
				return t
			})
		}
		unsafe := slices.DeleteFunc(in.unsafe(v, shell), func(t taint) bool {
			safe := in.facts.safetyOf(t)
			return *quote == '\'' && safe.covers(noSingleQuote) || *quote == '"' && safe.covers(noDoubleQuote|noExpansion)
		})
		if len(unsafe) > 0 && v.later != nil {
			return in.pastedIn(in.forced(v), quote, whole, found)
		}
		name := words(v.text)
		namesCommand := hasAny(name[max(len(name)-1, 0):], "hook", "editor", "pager")
		for _, t := range unsafe {
			if p := (pasted{taint: t, quoted: *quote != 0, whole: whole, namesCommand: namesCommand}); !slices.ContainsFunc(found, p.isLike) {
				found = append(found, p)
			}
		}
	}
	return found
}

// startsViewer reports whether a script is the arguments of "cmd /c start", which opens an address or a document.
func startsViewer(script *value) bool {
	text, _ := script.prefix()
	return strings.HasPrefix(strings.ToLower(text), `"start" `)
}

// isConfigured reports whether a value is seen to be the user's choice, or is read from an object as a setting is.
func isConfigured(t taint) bool {
	return t.source == model.Own || t.parent != nil || hasAny(words(t.name), "config", "setting", "settings", "env", "option", "editor", "pager")
}

func quoteAfter(text string, quote byte) byte {
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '\\' && quote != '\'':
			i++
		case char == quote:
			quote = 0
		case quote == 0 && (char == '\'' || char == '"'):
			quote = char
		}
	}
	return quote
}

// isOutside reports whether an attacker chooses the values of a source, rather than only may.
func isOutside(source model.Source) bool {
	return source == model.Request || source == model.ToolArgument || source == model.ArchiveEntry || source == model.Declared
}
