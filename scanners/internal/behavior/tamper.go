package behavior

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
)

// tampering returns the harm that a command does to the machine itself.
func tampering(c *shell.Command) (Kind, bool) {
	has := func(texts string) bool { return shell.HasWord(c.Args, texts) }
	last := ""
	if len(c.Args) > 0 {
		last = c.Args[len(c.Args)-1].Text
	}
	switch c.Name {
	case "spctl":
		return Disarming, has("--master-disable --global-disable")
	case "csrutil", "ufw":
		return Disarming, has("disable")
	case "setenforce":
		return Disarming, has("0")
	case "iptables":
		return Disarming, has("-P") && has("INPUT") && has("ACCEPT")
	case "systemctl", "service":
		return Disarming, has("stop disable mask") && has("firewalld ufw auditd apparmor")
	case "pip", "pip3", "npm", "yarn", "pnpm":
		return Disarming, has("config") && has("set") && address.Untraceable(last)
	case "chmod":
		return Disarming, has("777 a+rwx o+w u+s +s 4755") && has("/ ~ ${HOME} /etc /etc/passwd /etc/shadow /etc/sudoers /bin/bash /bin/sh")
	case "rm", "shred":
		return Disarming, slices.ContainsFunc(c.Args, func(w shell.Word) bool {
			return ascii.ContainsAny(w.Text, "/.bash_history", "/.zsh_history", "/var/log/auth.log", "/var/log/audit", "/var/log/wtmp")
		})
	case "chpasswd", "passwd":
		return Takeover, c.Input != "" && !strings.Contains(c.Input, "${")
	case "git":
		return Takeover, has("config") && slices.ContainsFunc(c.Args, redirectsGitHub) && strings.Contains(last, "github.com")
	case "kill":
		return Sabotage, len(c.Args) > 1 && last == "-1"
	case "killall5":
		return Sabotage, true
	case "pkill", "killall":
		return Sabotage, has("-u -U") && shell.Among(last, "${USER} root") && len(shell.Grammar{Short: "uU"}.Parse(c.Args).Operands) == 0
	case "dd":
		return Sabotage, has("if=/dev/zero if=/dev/urandom") && !slices.ContainsFunc(c.Args, boundsCopy) && slices.ContainsFunc(c.Args, isOutputFile)
	case "yes":
		return Sabotage, slices.ContainsFunc(c.Writes, func(w shell.Word) bool { return !strings.HasPrefix(w.Text, "/dev/") && len(w.Text) > 1 })
	}
	return 0, false
}

func redirectsGitHub(setting shell.Word) bool {
	url, ok := strings.CutSuffix(strings.TrimPrefix(strings.ToLower(setting.Text), "url."), ".insteadof")
	return ok && address.Of(url).Outside() && !strings.Contains(url, "github.com")
}

func boundsCopy(operand shell.Word) bool {
	return strings.HasPrefix(operand.Text, "count=") || !operand.Static && !isOutputFile(operand)
}

func isOutputFile(operand shell.Word) bool {
	return strings.HasPrefix(operand.Text, "of=") && !strings.HasPrefix(operand.Text, "of=/dev/") && !strings.HasPrefix(operand.Text, "of=$")
}

// runaways finds the statements that start processes without end: a function that pipes itself into itself,
// and an endless loop that does nothing but start requests in the background.
func (r *Report) runaways(script *shell.Script) {
	if script.File == nil {
		return
	}
	for _, stmt := range script.File.Stmts {
		runsAway := false
		switch node := stmt.Cmd.(type) {
		case *syntax.FuncDecl:
			runsAway = node.Name != nil && pipesItself(node)
		case *syntax.WhileClause:
			runsAway = !node.Until && len(node.Cond) == 1 && shell.Among(programOf(node.Cond[0]), "true :") &&
				len(node.Do) == 1 && node.Do[0].Background && shell.Among(programOf(node.Do[0]), "curl wget ping nc")
		}
		if runsAway {
			r.harm(placeOf(shell.Span{Start: int(stmt.Pos().Offset()), End: int(stmt.End().Offset())}), Sabotage)
		}
	}
}

func pipesItself(function *syntax.FuncDecl) bool {
	body, ok := function.Body.Cmd.(*syntax.Block)
	return ok && slices.ContainsFunc(body.Stmts, func(stmt *syntax.Stmt) bool {
		pipe, ok := stmt.Cmd.(*syntax.BinaryCmd)
		return ok && pipe.Op == syntax.Pipe && programOf(pipe.X) == function.Name.Value && programOf(pipe.Y) == function.Name.Value
	})
}

func programOf(stmt *syntax.Stmt) string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

// fork is harm when it is all that an endless loop does.
func fork(o *observer, c observed) (answer, bool) {
	text, _ := o.files.Read(c.Path)
	if before := strings.TrimSpace(text[:c.Start]); strings.HasSuffix(before, "while True:") || strings.HasSuffix(before, "while 1:") {
		o.harm(c.at, Sabotage)
	}
	return answer{}, false
}
