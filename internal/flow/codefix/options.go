package codefix

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/internal/parse/shell"
)

// endOfOptions says before which word to put what, so that no value is read as an option. The marker is ""
// if none is needed. It reports false if one is needed, and has no place where it leaves the command's meaning as it is.
func endOfOptions(words []word) (at int, marker string, ok bool) {
	if len(words) == 0 {
		return 0, "", true
	}
	program := coderule.ProgramName(words[0].constant())
	if !taint.HasDangerousOptions(program) {
		return 0, "", true
	}
	subcommand := ""
	for at = 1; at < len(words); at++ {
		text, isAll := words[at].prefix()
		switch before := words[at-1].constant(); {
		case text == "--" || text == "--end-of-options":
			return 0, "", true
		case at > 1 && taint.TakesValue(program, before) && !isSwitch(program, subcommand, before):
		case text == "" && !isAll:
			marker = markerOf(program, subcommand)
			mayTakeValue := strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && !isSwitch(program, subcommand, before)
			hasLaterOption := slices.ContainsFunc(words[at:], func(w word) bool {
				text, _ := w.prefix()
				return strings.HasPrefix(text, "-") && (text != "--" || marker == "--")
			})
			if marker == "" || mayTakeValue || hasLaterOption {
				return 0, "", false
			}
			return at, marker, true
		case subcommand == "" && !strings.HasPrefix(text, "-"):
			subcommand = text
		}
	}
	return 0, "", true
}

// markerOf returns "" for a command with no marker that every version in use accepts, such as git checkout.
func markerOf(program, subcommand string) string {
	switch {
	case program == "git" && shell.Among(subcommand, "show log diff rev-list shortlog cat-file ls-tree merge-base describe branch tag merge switch"):
		return "--end-of-options" // Here "--" would start the paths.
	case program == "git" && shell.Among(subcommand, "clone ls-remote fetch push init add rm mv ls-files"),
		shell.Among(program, "hg svn") && subcommand != "",
		// These may read no option after their first operand, and "--" would be one more.
		shell.Among(program, "ssh scp sftp") && subcommand == "",
		strings.HasSuffix(program, "tar") && strings.Trim(subcommand, "cxtrzjJvf") == "",
		shell.Among(program, "rsync curl wget rg"):
		return "--"
	default:
		return ""
	}
}

// isSwitch knows some common options that take no value.
func isSwitch(program, subcommand, option string) bool {
	letters := ""
	switch program {
	case "git":
		if letters = "qv"; shell.Among(subcommand, "log show diff cat-file") {
			letters = "p123456789"
		} else if shell.Among(subcommand, "branch tag") {
			letters = "dD"
		}
	case "curl":
		letters = "fsSLIikOv"
	case "wget":
		letters = "qc"
	case "rsync", "scp":
		letters = "arvzq"
	case "rg":
		letters = "inlwF"
	}
	if bundle, ok := strings.CutPrefix(option, "-"); ok && bundle != "" && strings.Trim(bundle, letters) == "" {
		return true
	}
	return shell.Among(option, "--quiet --verbose --silent --force --recursive --oneline --stat --name-only --name-status --no-color --cached "+
		"--bare --mirror --single-branch --heads --tags --prune --fail --location --delete --ff-only --no-ff")
}
