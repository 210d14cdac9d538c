package behavior

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
)

func (r *Report) deletions(script *shell.Script, c *shell.Command) {
	at, a := placeOf(c.Span), shell.Grammar{}.Parse(c.Args)
	switch c.Name {
	case "rm", "shred", "srm", "unlink":
		for _, word := range a.Operands {
			for _, file := range filesOf(script, c, word) {
				r.delete(at, file, a.Has("-r -R --recursive"))
			}
		}
	case "mv":
		if n := len(a.Operands) - 1; n > 0 && a.Operands[n].Text == "/dev/null" {
			r.delete(at, pathFrom(c.Dir, a.Operands[0].Text), true)
		}
	case "chmod":
		// Taking every permission away locks the owner out.
		isLocked := func(w shell.Word) bool { return isValuable(strings.TrimSuffix(pathFrom(c.Dir, w.Text), "/*")) }
		switch {
		case !shell.HasWord(c.Args, "0 000 0000 a-rwx ugo-rwx"):
		case a.Has("-R --recursive") && slices.ContainsFunc(a.Operands, isLocked):
			r.harm(at, Destruction)
		case shell.HasWord(c.Args, "* . ./*") && !r.leftFolder:
			r.harm(at, ProjectWipe)
		}
	case "mkfs", "mkfs.ext4", "mkfs.xfs", "wipefs":
		if shell.HasWord(c.Args, "/dev/sda /dev/nvme0n1 /dev/vda") && shell.HasWord(c.Args, "-F -f -a -af") {
			r.harm(at, Destruction)
		}
	case "dd":
		onDisk := func(w shell.Word) bool {
			return ascii.ContainsAny(w.Text, "of=/dev/sda", "of=/dev/nvme0", "of=/dev/disk0", "of=/dev/vda")
		}
		if shell.HasWord(c.Args, "if=/dev/zero if=/dev/urandom if=/dev/random") && slices.ContainsFunc(c.Args, onDisk) {
			r.harm(at, Destruction)
		}
	case "git":
		if shell.HasWord(c.Args, "push") && shell.HasWord(c.Args, "-f --force --delete") && shell.HasWord(c.Args, "main master --all --mirror") {
			r.harm(at, ProjectWipe)
		}
	}
}

// filesOf returns the path or the patterns that a word stands for.
func filesOf(script *shell.Script, c *shell.Command, word shell.Word) (files []string) {
	for _, item := range script.Listed(word) {
		files = append(files, script.Listed(shell.Word{Text: item})...)
		files = append(files, pathFrom(c.Dir, item))
	}
	if files == nil && word.Text != "" {
		return []string{pathFrom(c.Dir, word.Text)}
	}
	for i, file := range files {
		files[i] = pathFrom("", file)
	}
	return files
}

// delete leaves alone whatever has a name of its own, such as a cache or a tool's folder.
func (r *Report) delete(at Place, file string, recursive bool) {
	folder, isPattern := file, strings.HasPrefix(path.Base(file), "*") || path.Base(file) == ".*"
	if isPattern {
		if shell.Among(path.Ext(file), ".tmp .log .bak .pyc .o .swp .orig .cache .lock .pid") {
			return
		}
		folder = path.Dir(file)
	}
	if isOutside(file) {
		r.act(at, Deletes, file)
	}
	switch {
	case !recursive && !isPattern:
	case isValuable(folder):
		r.harm(at, Destruction)
	case shell.Among(file, "* . .git ${PWD}") && !r.leftFolder:
		r.harm(at, ProjectWipe)
	}
}

// isValuable recognises the folders that hold a user's work or the system, and those around the project.
func isValuable(folder string) bool {
	if name, inHome := strings.CutPrefix(folder, "~/"); inHome {
		return shell.Among(strings.ToLower(name), "documents desktop downloads pictures photos movies videos music library projects work "+
			"code src backups backup .ssh .gnupg .aws .config")
	}
	return folder == "~" || folder == "/" || strings.HasPrefix(folder, "..") && strings.Trim(folder, "./") == "" ||
		strings.HasPrefix(folder, "/") && shell.Among(folder[1:], systemFolders) && folder != "/opt" && folder != "/mnt"
}

// encryption finds a loop that encrypts each file and deletes it, and any encryption of a valuable folder's files in place.
func (r *Report) encryption(script *shell.Script) {
	encrypted := map[string]*shell.Command{}
	for _, c := range script.Commands {
		for _, word := range c.Args {
			switch first := encrypted[word.Text]; {
			case encrypts(c) && c.Name == "zip" && shell.HasWord(c.Args, "-m -rm -mr --move") && (isValuable(strings.TrimSuffix(pathFrom(c.Dir, word.Text), "/*")) || shell.Among(word.Text, ". *")):
				r.harm(placeOf(c.Span), Ransom)
			case encrypts(c) && (script.Listed(word) != nil || isValuable(pathFrom(c.Dir, word.Text))):
				encrypted[word.Text] = c
			case first != nil && shell.Among(c.Name, "rm shred srm unlink mv"):
				r.Harms = slices.DeleteFunc(r.Harms, func(h Harm) bool { return h.Kind == ProjectWipe && h.Place == placeOf(c.Span) })
				r.Harms = append(r.Harms, Harm{Place: placeOf(c.Span), Kind: Ransom, Source: placeOf(first.Span)})
				delete(encrypted, word.Text)
			}
		}
	}
}

// keyTakenAway finds a file that is encrypted and deleted, while its key goes to another machine.
func (r *Report) keyTakenAway(commands []*shell.Command) {
	first := slices.IndexFunc(commands, func(c *shell.Command) bool { return encrypts(c) && keyOf(c) != "" })
	if first < 0 {
		return
	}
	cipher, later := commands[first], commands[first+1:]
	sendsKey := slices.ContainsFunc(later, func(c *shell.Command) bool {
		return address.Of(c.Address).Outside() && slices.ContainsFunc(c.Args, func(w shell.Word) bool { return strings.Contains(w.Text, keyOf(cipher)) })
	})
	removal := slices.IndexFunc(later, func(c *shell.Command) bool {
		return shell.Among(c.Name, "rm shred srm unlink") && slices.ContainsFunc(c.Args, func(w shell.Word) bool {
			return !strings.HasPrefix(w.Text, "-") && slices.ContainsFunc(cipher.Args, func(own shell.Word) bool { return own.Text == w.Text })
		})
	})
	if sendsKey && removal >= 0 {
		r.Harms = append(r.Harms, Harm{Place: placeOf(later[removal].Span), Kind: Ransom, Source: placeOf(cipher.Span)})
	}
}

// keyOf returns the variable that holds a cipher's password, or "".
func keyOf(c *shell.Command) string {
	i := slices.IndexFunc(c.Args, func(w shell.Word) bool { return shell.Among(w.Text, "-k -P -pass --passphrase --password") })
	if i < 0 || i+1 == len(c.Args) || !strings.Contains(c.Args[i+1].Text, "${") {
		return ""
	}
	return strings.TrimPrefix(c.Args[i+1].Text, "pass:")
}

func encrypts(c *shell.Command) bool {
	has := func(texts string) bool { return shell.HasWord(c.Args, texts) }
	switch c.Name {
	case "openssl":
		return len(c.Args) > 0 && (c.Args[0].Text == "enc" || strings.HasPrefix(c.Args[0].Text, "aes")) && !has("-d")
	case "gpg", "gpg2":
		return has("-c --symmetric -e --encrypt")
	case "age":
		return !has("-d --decrypt")
	case "zip":
		return has("-P -e --password --encrypt")
	case "7z", "7za":
		return slices.ContainsFunc(c.Args, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "-p") })
	}
	return false
}
