package shcode

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

// stages returns the commands of each build stage.
func stages(text string) [][]*excerpt {
	d := dockerReader{text: text, escape: `\`}
	groups := [][]*excerpt{nil}
	for d.at < len(text) {
		keyword, command := d.instruction()
		switch keyword {
		case "FROM":
			groups = append(groups, nil)
		case "SHELL":
			lower := strings.ToLower(command.String())
			d.powerShell = strings.Contains(lower, "powershell") || strings.Contains(lower, "pwsh")
		case "ADD":
			command = remoteFile(command)
		case "WORKDIR":
			command = rewritten(command, "cd "+strings.Trim(command.String(), ` "`))
		case "RUN", "CMD", "ENTRYPOINT":
			command = execForm(command)
			command.powerShell = d.powerShell
		}
		switch keyword {
		case "ADD", "WORKDIR", "RUN", "CMD", "ENTRYPOINT":
			groups[len(groups)-1] = append(groups[len(groups)-1], command)
		}
	}
	return groups
}

type dockerReader struct {
	text       string
	at         int
	escape     string
	powerShell bool
	// unclosed counts the searches for a closing line that failed.
	unclosed int
}

func (d *dockerReader) line() (start, end int) {
	start, end = d.at, lineEnd(d.text, d.at)
	d.at = end + 1
	return start, end
}

// instruction reads the next instruction, and returns its text after the keyword and flags.
func (d *dockerReader) instruction() (keyword string, command *excerpt) {
	command = &excerpt{}
	for continued := true; continued && d.at < len(d.text); {
		start, end := d.line()
		line := strings.TrimSpace(d.text[start:end])
		if line == "" || line[0] == '#' {
			if strings.HasPrefix(line, "#") && strings.EqualFold(strings.ReplaceAll(line, " ", ""), "#escape=`") {
				d.escape = "`"
			}
			continue
		}
		if continued = strings.HasSuffix(line, d.escape); continued {
			end = start + strings.LastIndex(d.text[start:end], d.escape)
		}
		for command.Len() == 0 && start < end {
			rest := strings.TrimLeft(d.text[start:end], " \t")
			word := firstWord(rest, " \t")
			start = end - len(rest)
			if keyword == "" || keyword == "ONBUILD" {
				keyword = strings.ToUpper(word)
			} else if !strings.HasPrefix(word, "--") {
				break
			}
			if strings.HasPrefix(word, "--checksum=") {
				keyword = "COPY"
			}
			start += len(word)
		}
		command.copy(d.text, start, end)
	}
	if keyword == "RUN" || keyword == "COPY" {
		command = d.heredoc(command)
	}
	return keyword, command
}

// heredoc adds the here-document that the command opens. With no command, the document is the script.
func (d *dockerReader) heredoc(command *excerpt) *excerpt {
	before, after, found := strings.Cut(command.String(), "<<")
	opener := strings.TrimPrefix(after, "-")
	delimiter := strings.Trim(firstWord(opener, " \t|>;&)"), `'"`)
	const mostFailures = 100 // keeps the time linear
	if !found || delimiter == "" || delimiter[0] == '<' || d.unclosed > mostFailures {
		return command
	}
	body := min(d.at, len(d.text))
	for d.at < len(d.text) {
		start, end := d.line()
		if strings.TrimLeft(d.text[start:end], "\t") != delimiter {
			continue
		}
		if strings.TrimSpace(before) != "" || len(strings.Fields(after)) > 1 {
			command.copy(d.text, body-1, end)
			return command
		}
		script := &excerpt{}
		if first := d.text[body:lineEnd(d.text, body)]; !strings.HasPrefix(first, "#!") || strings.Contains(first, "sh") {
			script.copy(d.text, body, start)
		}
		return script
	}
	// With no closing line it was a shift or quoted text.
	d.at, d.unclosed = body, d.unclosed+1
	return command
}

func rewritten(command *excerpt, code string) *excerpt {
	span := command.place(shell.Span{End: command.Len()})
	e := &excerpt{}
	e.substitute(code, span.Start, span.End)
	return e
}

func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// execForm turns a command given as a JSON array into shell code.
func execForm(command *excerpt) *excerpt {
	var argv []string
	if json.Unmarshal([]byte(command.String()), &argv) != nil {
		return command
	}
	for i, word := range argv {
		argv[i] = quoted(word)
	}
	return rewritten(command, strings.Join(argv, " "))
}

// remoteFile turns the ADD of a URL into the download that it is.
func remoteFile(command *excerpt) *excerpt {
	words := strings.Fields(command.String())
	if len(words) != 2 || !strings.HasPrefix(words[0], "http") || !strings.Contains(words[0], "://") {
		return &excerpt{}
	}
	url, file := words[0], words[1]
	if strings.HasSuffix(file, "/") || file == "." {
		file = path.Join(file, path.Base(url))
	}
	return rewritten(command, "curl -o "+quoted(file)+" "+quoted(url))
}

func firstWord(text, separators string) string {
	if end := strings.IndexAny(text, separators); end >= 0 {
		return text[:end]
	}
	return text
}
