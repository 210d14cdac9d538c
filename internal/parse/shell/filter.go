package shell

import "strings"

// filter handles any other program, whose output is taken to derive from its input and its files.
func (w *walker) filter(c *Command, stdin data) data {
	if c.Name == "tee" {
		for _, file := range (Grammar{}).Parse(c.Args).Operands {
			w.write(file.Text, stdin)
			w.outputs = append(w.outputs, Output{c.Span, file.Text, w.dir, stdin.text})
		}
		return stdin
	}
	if c.Name == "find" {
		return w.find(c)
	}
	stdout := stdin.with(w.credentials(c)).with(w.personalData(c))
	if readsFiles(c.Name) {
		for _, arg := range c.Args {
			arg.Text = strings.TrimPrefix(arg.Text, "if=")
			stdout = stdout.with(w.read(c, arg, stdin)).with(w.whole(arg).private())
		}
	}
	if c.Name == "cat" {
		return stdout
	}
	if name, ok := selectedSetting(c); ok && stdout.secret != nil {
		return w.value(name)
	}
	if c.Name == "jq" {
		stdout = stdout.with(w.within(c.Args...))
	}
	if decodes(c, stdout) {
		stdout.decoded = c
	}
	if file, ok := outputFile(c); ok {
		if c.Name == "tar" || c.Name == "zip" {
			stdout = stdout.private()
		}
		w.write(file, stdout.filtered())
		return data{}
	}
	stdout.isArchive = stdout.isArchive || c.Name == "tar" && len(c.Args) > 0 && strings.HasPrefix(strings.TrimPrefix(c.Args[0].Text, "-"), "c")
	return stdout.filtered()
}

func readsFiles(name string) bool {
	return Among(name, "cat head tail grep egrep rg sed awk cut tr sort jq base64 base32 xxd od strings "+
		"tar zip gzip gunzip zcat bzip2 xz openssl gpg dd sqlite3 rev tac")
}

// outputFile returns the file that an archiver or a decoder writes in place of its output.
func outputFile(c *Command) (string, bool) {
	var file Word
	switch c.Name {
	case "tar":
		if len(c.Args) > 1 && strings.Contains(c.Args[0].Text, "c") && strings.HasSuffix(c.Args[0].Text, "f") {
			file = c.Args[1]
		}
	case "zip":
		if operands := (Grammar{Short: "P"}).Parse(c.Args).Operands; len(operands) > 0 {
			file = operands[0]
		}
	case "openssl", "base64", "gpg":
		for i := 1; i < len(c.Args); i++ {
			if Among(c.Args[i-1].Text, "-out -o --output") {
				file = c.Args[i]
			}
		}
	}
	return file.Text, file.Text != "" && file.Text != "-"
}

// decodes reports whether the command turns unreadable input into something else.
func decodes(c *Command, input data) bool {
	switch c.Name {
	case "base64", "base32", "basenc", "gbase64":
		return Grammar{}.Parse(c.Args).Has("-d -D --decode")
	case "xxd":
		return Grammar{}.Parse(c.Args).Has("-r")
	case "openssl":
		return HasWord(c.Args, "-d")
	case "uudecode":
		return true
	case "rev", "tr", "gunzip", "zcat", "gzip", "bunzip2", "xz":
		// These hide code only when the script spells their input out.
		return input.literal.Text != "" && input.literal.Static && !HasWord(c.Args, "-d [:upper:] [:lower:] A-Z a-z")
	}
	return false
}
