package hook

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/hook/conversation"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners"
)

// guardHazards asks about a script that sends credentials out, runs a download or hidden code, or opens a reverse shell.
func (c *call) guardHazards(ctx context.Context, script *command.Script) Verdict {
	for _, hazard := range script.Hazards(c.PowerShell) {
		if !c.isExpected(hazard.Kind, hazard.URL) {
			return c.askUser("this command " + hazard.Kind.String())
		}
	}
	for _, path := range script.Runs() {
		if kind, marked := c.conversation.Scripts[path]; marked {
			return c.askUser("this command runs a script that the agent wrote, which " + kind.String())
		}
	}
	for _, add := range script.ForceAdds() {
		if slices.ContainsFunc(add.Paths, shell.IsCredentialFile) && (c.conversation.Tainted || strings.Contains(c.Command, " push")) {
			return c.askUser("this command stages credentials that git ignores")
		}
	}
	if c.InputUnchecked && script.OpensPrompt() {
		return verdict(Refuse, "this command waits for typed commands, and this agent does not show those to hooks. Send each one as a call of its own.")
	}
	if c.conversation.Tainted && script.StartsAgent() {
		return c.askUser(afterInjection + "this command starts another agent")
	}
	return c.guardContacts(ctx, script.Contacts())
}

// isExpected reports whether a hazard is an installer that the user named, or a well-known one before any injection.
func (c *call) isExpected(kind shell.Kind, url string) bool {
	isKnown := strings.HasPrefix(url, "https://") && shell.IsInstallerHost(shell.Host(url))
	return kind == shell.Download && (isKnown && !c.conversation.Tainted || c.userTyped(url))
}

// guardTransfers is for a tool that opens addresses or sends files by itself.
func (c *call) guardTransfers(ctx context.Context) Verdict {
	if slices.ContainsFunc(c.Uploads, shell.IsCredentialFile) {
		return c.askUser("this call " + shell.Exfiltration.String())
	}
	var contacts []command.Contact
	for _, url := range c.URLs {
		if !shell.IsLoopback(shell.Host(url)) {
			contacts = append(contacts, command.Contact{Address: url, Payload: url})
		}
	}
	return c.guardContacts(ctx, contacts)
}

func (c *call) guardContacts(ctx context.Context, contacts []command.Contact) Verdict {
	var payloads []string
	for _, contact := range contacts {
		if v := c.guardTaintedContact(contact); v.Action != 0 {
			return v
		}
		payloads = append(payloads, contact.Payload)
	}
	if holdsCredential(ctx, strings.Join(payloads, "\n")) {
		return c.askUser("this call puts a token or a private key in the address or the body of a request")
	}
	return Verdict{}
}

func holdsCredential(ctx context.Context, text string) bool {
	if len(text) < shortestText {
		return false
	}
	result, err := scanners.ScanText(ctx, "request.txt", text, scanners.Options{
		Enabled: func(rule *finding.Rule) bool {
			return rule.ID == "secret/provider-token" || rule.ID == "secret/private-key"
		},
	})
	found, _ := withoutIncomplete(result.Findings)
	return err == nil && hasError(found)
}

// noteOrigins remembers which files a script downloads, decodes or copies credentials into, for the scripts after it.
// A mark is dropped only once the script has run.
func (c *call) noteOrigins(script *command.Script, hasRun bool) {
	origins := map[string]shell.Kind{}
	if !hasRun {
		maps.Copy(origins, c.conversation.Origins)
	}
	for path, origin := range script.Origins() {
		if !c.isExpected(origin.Kind, origin.URL) {
			origins[path] = origin.Kind
		}
	}
	for path := range c.conversation.Origins {
		if origins[path] == 0 {
			c.conversation.Change(func(r *conversation.Record) { delete(r.Origins, path) })
		}
	}
	for path, kind := range origins {
		if c.conversation.Origins[path] != kind {
			c.conversation.Change(func(r *conversation.Record) { conversation.Put(&r.Origins, path, kind) })
		}
	}
}

// noteScripts marks the scripts that the writes put a hazard in, since pawl does not read the files that a command runs.
func (c *call) noteScripts(writes []Write) {
	for _, write := range writes {
		path := absolute(c.Dir, write.Path)
		before, after, whole := write.texts(path)
		kind := c.hazardOfFile(path, after)
		_, marked := c.conversation.Scripts[path]
		switch {
		case kind != 0 && c.hazardOfFile(path, before) == 0:
			c.conversation.Change(func(r *conversation.Record) { conversation.Put(&r.Scripts, path, kind) })
		case kind == 0 && whole && marked:
			c.conversation.Change(func(r *conversation.Record) { delete(r.Scripts, path) })
		}
	}
}

func (c *call) hazardOfFile(path, text string) shell.Kind {
	var script *shell.Script
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case shell.Among(extension, ".sh .bash .zsh") || extension == "" && strings.HasPrefix(text, "#!"):
		script, _ = shell.Parse(text)
	case extension == ".ps1":
		script = shell.PowerShell(text)
	case c.conversation.Tainted && shell.Among(extension, ".py .js .mjs .cjs .ts .rb .pl .php"):
		// This goes by calls that occur together, which in a whole program is only a hint.
		script = shell.Program(text)
	default:
		return 0
	}
	for _, hazard := range script.Hazards {
		if !c.isExpected(hazard.Kind, hazard.URL) {
			return hazard.Kind
		}
	}
	return 0
}
