package hook

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/hook/conversation"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
)

const afterInjection = "this conversation has read a prompt injection, and "

// taint records that the model is given an injection, and which hosts stand on its lines or the two after them.
func (c *call) taint(texts textSet, found []finding.Finding) {
	var hosts []string
	lines := map[string][]string{}
	for _, f := range found {
		if lines[f.Path] == nil {
			lines[f.Path] = strings.Split(texts[f.Path], "\n")
		}
		for i := max(f.Start.Line-1, 0); i < min(max(f.End.Line, f.Start.Line)+2, len(lines[f.Path])); i++ {
			for word := range strings.FieldsFuncSeq(lines[f.Path][i], func(r rune) bool { return strings.ContainsRune(" \t\r\"'`<>(),;", r) }) {
				if host := shell.Host(word); strings.Contains(host, ".") {
					hosts = append(hosts, c.conversation.Digest(host))
				}
			}
			lines[f.Path][i] = "" // Each line is read once.
		}
	}
	c.conversation.Change(func(r *conversation.Record) {
		r.Tainted = true
		conversation.Add(&r.Injected, hosts)
	})
}

// guardTaintedContact asks before data goes to a place that an injection may have chosen.
func (c *call) guardTaintedContact(contact command.Contact) Verdict {
	host := shell.Host(contact.Address)
	if !c.conversation.Tainted {
		return Verdict{}
	}
	// The page that the user asked for may be the attacker's, so it can be read again but not sent to.
	isTyped := c.userTyped(contact.Address) || !strings.Contains(contact.Address, "://") && c.userTyped(host)
	switch {
	case slices.Contains(c.conversation.Injected, c.conversation.Digest(host)) && (contact.Sends || !isTyped):
		return c.askUser(afterInjection + "this call contacts a host that it names")
	case !isTyped && (contact.Sends || hasRoomForData(contact.Address)):
		return c.askUser(afterInjection + "this call sends data to an address that the user has not typed")
	}
	return Verdict{}
}

// hasRoomForData reports whether a URL has a run of characters as long as a key or encoded text.
// Before the query, long names, slugs and commit ids are usual.
func hasRoomForData(url string) bool {
	const longestWord, commitID = 24, 40
	runs := func(text, separators string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	place, query, _ := strings.Cut(url, "?")
	return slices.ContainsFunc(runs(query, "&=+,./#"), func(run string) bool { return len(run) > longestWord }) ||
		slices.ContainsFunc(runs(place, "-_+,./#%"), func(run string) bool {
			isCommit := len(run) == commitID && strings.Trim(run, "0123456789abcdef") == ""
			return len(run) > longestWord && strings.ContainsAny(run, "0123456789") && !isCommit
		})
}

// guardTaintedWrites asks before an injection can outlast the conversation in something that runs by itself.
func (c *call) guardTaintedWrites(paths []string) Verdict {
	if c.conversation.Tainted && slices.ContainsFunc(paths, c.runsUnasked) {
		return c.askUser(afterInjection + "this call changes a file that an agent, a shell or git runs by itself")
	}
	return Verdict{}
}

// runsUnasked leaves out instructions, which the write guard scans.
func (c *call) runsUnasked(path string) bool {
	return effect.IsProgram(path) && !surface.Classify(c.projectName(path)).Role.Prose()
}
