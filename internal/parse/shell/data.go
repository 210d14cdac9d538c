package shell

import (
	"cmp"
	"path"
	"strconv"
	"strings"
)

// data is what is known about the bytes in a pipe, a file or a variable.
// Each pointer is the command that some of them came from.
type data struct {
	download, decoded, socket, secret *Command
	// session is a shell that takes its commands from its input, and prints their results.
	session *Command
	// literal is the bytes themselves, when the script spells them out.
	literal Word
	// text is all that is spelled out, of which literal is the first piece.
	text *textTree
	// file is the file that the bytes are an unchanged copy of.
	file string
	// variables are credentials from the environment, each of which has a rightful recipient.
	variables string
	// store is the file that the secret was read from, if it was.
	store string
	// personal is a command that printed something private other than a credential, such as the clipboard.
	personal *Command
	// listing is a pattern for the files whose names the bytes are, as find prints them.
	listing string
	// isArchive is set when the bytes are files that tar has packed.
	isArchive bool
}

func (d data) with(e data) data {
	return data{
		download:  cmp.Or(d.download, e.download),
		decoded:   cmp.Or(d.decoded, e.decoded),
		socket:    cmp.Or(d.socket, e.socket),
		secret:    cmp.Or(d.secret, e.secret),
		session:   cmp.Or(d.session, e.session),
		literal:   cmp.Or(d.literal, e.literal),
		text:      d.text.then(e.text),
		file:      cmp.Or(d.file, e.file),
		variables: cmp.Or(d.variables, e.variables),
		store:     cmp.Or(d.store, e.store),
		personal:  cmp.Or(d.personal, e.personal),
		listing:   cmp.Or(d.listing, e.listing),
		isArchive: d.isArchive || e.isArchive,
	}
}

// private is the part of the data that must not leave the machine.
func (d data) private() data { return data{secret: d.secret, store: d.store, personal: d.personal} }

// filtered is the data after a program has changed it.
func (d data) filtered() data {
	d.literal, d.text, d.file = Word{}, nil, ""
	return d
}

// unknown returns the placeholder for a value that is known only by where it came from.
func (w *walker) unknown(d data) string {
	w.values = append(w.values, d)
	return "${_" + strconv.Itoa(len(w.values)) + "}"
}

// value returns the data behind the name in a placeholder.
func (w *walker) value(name string) data {
	if digits, ok := strings.CutPrefix(name, "_"); ok {
		if n, err := strconv.Atoi(digits); err == nil && n >= 1 && n <= len(w.values) {
			return w.values[n-1]
		}
	}
	if IsSecretName(name) {
		return data{variables: name}
	}
	return data{}
}

// within returns the data in any part of the words.
func (w *walker) within(words ...Word) data {
	var d data
	for _, word := range words {
		for rest := word.Text; !word.Static; {
			_, after, ok := strings.Cut(rest, "${")
			if !ok {
				break
			}
			var name string
			name, rest, _ = strings.Cut(after, "}")
			w.steps.Spend(1)
			d = d.with(w.value(name))
		}
	}
	return d.filtered()
}

// whole returns the data of a word that is one run-time value and nothing else.
// A downloaded version number inside a path or a command does not make that a download.
func (w *walker) whole(word Word) data {
	if name, ok := placeholder(strings.TrimSpace(word.Text)); ok && !word.Static {
		return w.value(name)
	}
	return data{}
}

func placeholder(text string) (name string, ok bool) {
	if !strings.HasPrefix(text, "${") || strings.IndexByte(text, '}') != len(text)-1 {
		return "", false
	}
	return text[2 : len(text)-1], true
}

// key is the name under which a file's data is kept.
func (w *walker) key(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = "${HOME}/" + rest
	}
	name = strings.TrimPrefix(name, "${PWD}/")
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "$") {
		return path.Clean(name)
	}
	return path.Join(w.dir, name)
}

// read returns what the command gets from the file that the word names.
func (w *walker) read(c *Command, file Word, stdin data) data {
	switch {
	case isStdin(file.Text):
		return stdin
	case isSocket(file.Text):
		return data{socket: c}
	case IsCredentialFile(file.Text):
		return data{secret: c, store: file.Text}
	case IsPersonalFile(file.Text):
		return data{personal: c}
	}
	if substitution, ok := strings.CutPrefix(file.Text, processFile); ok {
		return w.whole(Word{Text: substitution})
	}
	key := w.key(file.Text)
	w.noteRead(place{key, true})
	if d, ok := w.files[key]; ok || strings.HasPrefix(file.Text, "-") {
		return d
	}
	return data{file: file.Text}
}

func (w *walker) write(file string, d data) {
	switch {
	case strings.HasPrefix(file, "/dev/") && !strings.HasPrefix(file, "/dev/shm/"):
	case w.branches > 0 && d.download == nil && w.files[w.key(file)].download != nil:
		// The branch may not be taken.
	default:
		w.setFile(w.key(file), d)
	}
}

// processFile comes before the placeholder of a process substitution.
const processFile = "/dev/fd/"

func isStdin(file string) bool {
	return file == "-" || file == "/dev/stdin" || file == "/dev/fd/0" || file == "/proc/self/fd/0"
}

// isSocket recognises the names through which Bash connects to another machine.
func isSocket(file string) bool {
	if !strings.HasPrefix(file, "/dev/tcp/") && !strings.HasPrefix(file, "/dev/udp/") {
		return false
	}
	host, _, _ := strings.Cut(file[len("/dev/tcp/"):], "/")
	return !IsLoopback(host)
}
