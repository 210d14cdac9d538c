package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

// optionSyntax describes a program that has an option to run code or to write files.
type optionSyntax struct {
	// valued are the options whose value is the next argument, which is then not read as an option.
	valued string
}

func optionSyntaxOf(program string) *optionSyntax {
	switch program {
	case "git":
		return &optionSyntax{
			valued: "-C -b -B -m -F -n -e -S -G -L -o -X --branch --message --author --committer --grep --since --until --after --before " +
				"--depth --max-count --skip --date --file --git-dir --work-tree --origin --reference --strategy --onto --sort --orphan " +
				"--contains --points-at --merged --set-upstream-to --prefix",
		}
	case "hg":
		return &optionSyntax{valued: "-R -r -b -m -u -l -d -T -I -X --rev --branch --message --user --cwd --repository --limit --template"}
	case "bzr", "brz":
		return &optionSyntax{valued: "-r -m -d -l --revision --message --directory --limit"}
	case "svn":
		return &optionSyntax{valued: "-r -m -l --revision --message --username --password --limit --depth"}
	case "ssh":
		return &optionSyntax{valued: "-p -l -i -L -R -D -J -b -c -m -S -W"}
	case "scp", "sftp":
		return &optionSyntax{valued: "-P -i -l -c -J -b"}
	case "rsync":
		return &optionSyntax{valued: "--exclude --include --port --timeout --bwlimit --filter -f"}
	case "tar", "gtar", "bsdtar":
		return &optionSyntax{valued: "-f -C -T -X --file --directory --exclude --strip-components"}
	case "zip":
		return &optionSyntax{valued: "-x -i -P"}
	case "curl":
		return &optionSyntax{valued: "-X -H -d -u -A -e -b -m -o -w -x -F -T --url --header --data --data-raw --data-binary --data-urlencode " +
			"--request --user --user-agent --output --max-time --connect-timeout --proxy --cookie --referer --form --json"}
	case "wget":
		return &optionSyntax{valued: "-O -P -U -T -t -o --header --output-document --user-agent"}
	case "yt-dlp", "youtube-dl":
		return &optionSyntax{valued: "-f -o -P -S -I -u -p -r -N --format --output --paths --format-sort --playlist-items --playlist-start --playlist-end " +
			"--username --password --video-password --limit-rate --proxy --cookies --referer --user-agent --add-header --audio-format --audio-quality " +
			"--merge-output-format --remux-video --recode-video --sub-lang --sub-langs --sub-format --download-sections --max-filesize --print"}
	case "find":
		return &optionSyntax{valued: "-name -iname -path -ipath -regex -iregex -type -maxdepth -mindepth -mtime -mmin -size -newer -user -perm"}
	case "rg":
		return &optionSyntax{valued: "-e -g -t -T -m -A -B -C -f --regexp --glob --iglob --type --max-count --context --max-depth"}
	default:
		return nil
	}
}

// interpreterFlags returns the options of an interpreter whose value is a program's text.
func interpreterFlags(program string) string {
	switch strings.TrimRight(program, "0123456789.") {
	case "python":
		return "-c"
	case "node", "perl", "ruby", "osascript":
		return "-e --eval"
	case "php":
		return "-r"
	default:
		return ""
	}
}

// checkOptions looks for an argument whose start the program's caller does not choose.
func (in *interpreter) checkOptions(program string, args []*item, name string, k *call) {
	syntax := optionSyntaxOf(program)
	if syntax == nil {
		for i, arg := range args[min(1, len(args)):] {
			if args[i].isOneOf(strings.Fields(interpreterFlags(program))...) && isUntrusted(arg.value) {
				in.checkScript(arg.value, ProgramText, name, k)
			}
		}
		return
	}
	// The calls that added a parameter to a command that is built in steps are followed only by a thorough run.
	in.run.touched = in.run.touched || in.frame.caller != nil && in.frame.fn.Receiver != nil && in.isInLibrary(in.run.root.path)
	var ends []*item
	for i, arg := range args {
		follows := func(options string) bool {
			return i > 0 && args[i-1].value.constants() != nil && !args[i-1].many && args[i-1].branch.encloses(arg.branch) &&
				!slices.ContainsFunc(args[i-1].value.constants(), func(text string) bool { return !takesValue(program, options, text, args) })
		}
		switch {
		case arg.value.kind == constant && arg.isOneOf("--", "--end-of-options") && program != "find":
			ends = append(ends, arg)
		case slices.ContainsFunc(ends, func(end *item) bool { return end.branch.encloses(arg.branch) || end.branch.encloses(in.branch) }):
		case follows(syntax.valued) && !arg.many:
		case program == "git" && endsInConfigKey(args[:i]):
		default:
			first := len(in.run.hits)
			in.checkOption(arg.value, program, name, k)
			for j := range in.run.hits[first:] {
				in.run.hits[first+j].slight = in.run.hits[first+j].slight || program == "git" && onlyAsksGit(args[:i])
				in.run.hits[first+j].passesAll = arg.many && !slices.ContainsFunc(args[:i], func(before *item) bool { return before.many || isCommand(before) })
			}
		}
	}
}

// onlyAsksGit reports whether git's arguments so far choose a command none of whose options starts a program or names a file to read or write.
func onlyAsksGit(args []*item) bool {
	for len(args) > 2 && args[0].value.isText("-C") && !args[1].many {
		args = args[2:]
	}
	isAlways := func(arg *item, texts ...string) bool {
		return arg.value.kind == constant && arg.branch.encloses(args[len(args)-1].branch) && arg.isOneOf(texts...)
	}
	if len(args) > 0 && isAlways(args[0], "rev-parse") {
		// Otherwise it prints an option that it does not know, which the program hands to the next command as a commit's name.
		return slices.ContainsFunc(args, func(arg *item) bool { return isAlways(arg, "--verify", "--short") })
	}
	return len(args) > 0 && isAlways(args[0], "symbolic-ref", "show-ref", "check-ref-format", "merge-base", "ls-tree", "for-each-ref", "name-rev", "describe", "count-objects")
}

// endsInConfigKey reports whether git's arguments so far are "config" and a key, after which it reads no more options.
func endsInConfigKey(args []*item) bool {
	last := len(args) - 1
	return last > 0 && args[0].isOneOf("config") && isCommand(args[last]) && strings.Contains(args[last].value.text, ".") &&
		!args[last-1].isOneOf("-f", "--file", "--blob", "--default", "--comment", "--url", "--value")
}

func isCommand(arg *item) bool {
	return arg.value.kind == constant && !arg.starts(isOption) && !strings.Contains(arg.value.text, "=")
}

// takesValue also knows tar's bundles, such as "-xzf" and "czf", and that git's letters differ by command.
func takesValue(program, valued, option string, args []*item) bool {
	switch {
	case strings.HasSuffix(program, "tar") && !strings.HasPrefix(option, "--") && strings.HasSuffix(option, "f"):
		return true
	case program == "git" && option == "-am":
		return true
	case program == "git" && isGitSwitch(option, args):
		return false
	default:
		return slices.Contains(strings.Fields(valued), option)
	}
}

// leading returns the values that a word may start with.
func leading(word *value) []*value {
	var first []*value
	for _, alt := range word.alternatives() {
		if alt.kind != concat {
			first = append(first, alt)
			continue
		}
		for _, part := range alt.parts {
			first = append(first, leading(part)...)
			if !part.may(func(v *value) bool { return v.isText("") }) {
				break
			}
		}
	}
	return first
}

func (in *interpreter) checkOption(word *value, program, name string, k *call) {
	for _, start := range leading(word) {
		if start.later != nil && slices.ContainsFunc(in.unsafe(start, option), func(t taint) bool { return t.source != "" }) {
			if forced := in.forced(start); forced.later == nil {
				in.checkOption(forced, program, name, k)
				continue
			}
		}
		for _, t := range in.unsafe(start, option) {
			if t.untrusted() || t.source == model.Parameter && in.isInLibrary(in.run.root.path) {
				h := in.newHit(OptionValue, name, k, t)
				h.slight = h.slight || in.isVetted(t, option) || in.isContent(t.origin)
				h.program, h.at = program, in.handedOver(word, k, 4*thinWrapper, true)
				in.run.touched = in.run.touched || !t.untrusted()
				in.run.hits = append(in.run.hits, h)
			}
		}
	}
}

// checkProgram reports outside input that names the program to start.
func (in *interpreter) checkProgram(word *value, name string, k *call) {
	for _, start := range leading(word) {
		for _, t := range in.unsafe(start, option|shell) {
			if isOutside(t.source) {
				h := in.newHit(OptionValue, name, k, t)
				h.slight = h.slight || in.isAdministrators(t) || in.isContent(t.origin) || in.isVetted(t, option) && in.isVetted(t, shell) && in.isVetted(t, traversal)
				h.detail, h.at = ProgramName, in.handedOver(word, k, thinWrapper, false)
				in.run.hits = append(in.run.hits, h)
			}
		}
	}
}

// HasDangerousOptions reports whether a program has an option to run code or to write files.
func HasDangerousOptions(program string) bool { return optionSyntaxOf(program) != nil }

// isInLibrary reports whether a file's functions may be called by other people's programs.
func (in *interpreter) isInLibrary(path string) bool {
	return in.workspace.Role(path) == flow.Shipped && in.workspace.Entries(path) != nil
}

// isGitSwitch reports whether a letter that takes a value in some of git's commands takes none in this one.
func isGitSwitch(option string, args []*item) bool {
	var commands []string
	switch option {
	case "-m":
		commands = []string{"branch", "log", "show", "checkout", "diff-tree", "ls-files"}
	case "-n":
		commands = []string{"grep", "blame", "clone", "add", "push", "fetch", "pull", "merge", "commit", "clean", "tag", "cherry-pick", "revert", "rm"}
	case "-e":
		commands = []string{"blame", "cat-file", "shortlog"}
	case "-b":
		commands = []string{"diff", "log", "show", "blame", "status"}
	case "-F", "-o":
		commands = []string{"grep", "log", "ls-files"}
	case "-S":
		commands = []string{"commit", "merge", "cherry-pick"}
	}
	return slices.ContainsFunc(args, func(arg *item) bool { return arg.isOneOf(commands...) })
}
