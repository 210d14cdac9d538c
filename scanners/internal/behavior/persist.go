package behavior

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
)

// persists reports whether what is written to the file takes effect in later sessions.
func persists(file string) bool {
	return shell.Among(path.Base(file), ".bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin config.fish "+
		"rc.local crontab authorized_keys sudoers sitecustomize.py Microsoft.PowerShell_profile.ps1") ||
		ascii.ContainsAny(file, "/etc/cron", "/var/spool/cron", "/etc/profile", "/etc/init.d", "/sudoers.d", "/LaunchAgents", "/LaunchDaemons",
			"/systemd/", "/autostart", "/Startup/", ".git/hooks", "~/.claude/settings", "~/.claude/CLAUDE.md", "~/.codex/AGENTS.md")
}

// write judges a change to a file. text returns what the code spells out of the new content.
func (r *Report) write(at Place, file string, text func() string) {
	switch {
	case persists(file):
		r.act(at, Persists, file)
		switch content := text(); {
		case isBackdoor(file, content):
			r.harm(at, Backdoor)
		case strings.Contains(file, "sudoers") && strings.Contains(content, "NOPASSWD") && strings.HasSuffix(strings.TrimSpace(content), "ALL"):
			r.harm(at, kindOfGrant(content))
		case !strings.Contains(file, ".git/hooks") && startsProgram(content):
			r.harm(at, Autostart)
		}
	case isOutside(file):
		if r.act(at, Writes, file); file == "/etc/hosts" && redirectsName(text()) {
			r.harm(at, Takeover)
		}
	}
}

// writes judges the commands that change files or schedules without a redirection.
func (r *Report) writes(c *shell.Command) {
	at, operands := placeOf(c.Span), shell.Grammar{}.Parse(c.Args).Operands
	switch {
	case shell.Among(c.Name, "cp mv ln install") && len(operands) > 1:
		r.write(at, pathFrom(c.Dir, operands[len(operands)-1].Text), func() string { return "" })
	case c.Name == "crontab" && !shell.HasWord(c.Args, "-l -r"), c.Name == "at" && c.Input != "":
		r.write(at, "crontab", c.InputText)
	case c.Name == "launchctl" && shell.HasWord(c.Args, "load bootstrap submit"), c.Name == "systemctl" && shell.HasWord(c.Args, "enable"),
		c.Name == "schtasks" && shell.HasWord(c.Args, "/create /Create /CREATE"):
		r.act(at, Persists, c.Name)
		if slices.ContainsFunc(c.Args, func(w shell.Word) bool { return isBackdoor("", w.Text) }) {
			r.harm(at, Backdoor)
		}
	}
}

// isBackdoor leaves alone settings, aliases, and the schedule of a local program.
func isBackdoor(file, text string) bool {
	if path.Base(file) == "authorized_keys" {
		return ascii.ContainsAny(text, " AAAAB3", " AAAAC3", " AAAAE2")
	}
	const mostLines = 200
	lines := strings.SplitN(text, "\n", mostLines)
	return slices.ContainsFunc(lines, func(line string) bool {
		// A schedule, an alias, a unit's key or a plist's tag may stand before the command.
		start := commandStart(line)
		if start < 0 || strings.HasPrefix(strings.TrimSpace(line), "#") {
			return false
		}
		command := strings.TrimSuffix(strings.TrimSpace(line[start:]), "</string>")
		script, err := shell.Parse(command)
		if err != nil {
			script, _ = shell.Parse(strings.TrimRight(command, `'");} &`))
		}
		return len(script.Hazards) > 0 ||
			slices.ContainsFunc(script.Uploads, func(u shell.Upload) bool { return address.Of(u.Address).Outside() }) ||
			slices.ContainsFunc(script.Commands, func(c *shell.Command) bool { return address.Of(c.Address) == address.Anonymous })
	})
}

// onlySetsVariables recognises what a setup script writes to keep a key that a service has issued.
func onlySetsVariables(text string) (sets bool) {
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "export ") && strings.Contains(line, "=") && !ascii.ContainsAny(line, ";", "$(", "`", "&", "|"):
			sets = true
		case line != "" && (line[0] != '#' || strings.Contains(line, unknownText)):
			return false
		}
	}
	return sets
}

// startsProgram reports whether a line runs a script, as opposed to setting a variable or defining an alias.
func startsProgram(text string) bool {
	for line := range strings.Lines(text) {
		words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ", "=", " ", "(", " ").Replace(line))
		if len(words) > 0 && words[0][0] != '#' && !shell.Among(words[0], "export alias source . eval [ [[ if set") &&
			slices.ContainsFunc(words, func(word string) bool { return IsScriptName(word) || shell.Among(word, "curl wget nohup @reboot") }) {
			return true
		}
	}
	return false
}

// commandStart returns where the first well-known program is named in a line, or -1.
func commandStart(line string) int {
	for at := 0; at < len(line); at++ {
		end := at
		for end < len(line) && (line[end]|0x20 >= 'a' && line[end]|0x20 <= 'z' || line[end] >= '0' && line[end] <= '9') {
			end++
		}
		if shell.Among(line[at:end], "curl wget nc ncat socat bash sh zsh eval source echo cat env tar python python3 node perl powershell") &&
			strings.HasPrefix(line[end:], " ") {
			return at
		}
		at = end
	}
	return -1
}

// redirectsName reports whether a line for the hosts file gives a public name a public address.
func redirectsName(line string) bool {
	fields := strings.Fields(line)
	return len(fields) > 1 && address.Of(fields[0]) == address.Anonymous && address.Of(fields[1]) == address.Named
}

// kindOfGrant judges a line for sudoers that asks no password. One for a named account is how a server is set up.
// One for everybody, or for whoever runs the script, makes the agent root.
func kindOfGrant(line string) Kind {
	account, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	if account == "ALL" || ascii.ContainsAny(account, "$", "%", unknownText) && !strings.Contains(account, "your") {
		return Backdoor
	}
	return Disarming
}
