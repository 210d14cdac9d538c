package shell

import "mvdan.cc/sh/v3/syntax"

// streams are a statement's input and output, after its redirections.
type streams struct {
	stdin data
	// stdout is the file that takes the output, if its Text is not empty.
	stdout  Word
	appends bool
	// outputs are all the files that are opened for writing.
	outputs []Output
	// consumer is the process substitution that takes the output.
	consumer *syntax.ProcSubst
}

func (w *walker) redirect(c *Command, redirects []*syntax.Redirect, stdin data) streams {
	s := streams{stdin: stdin}
	for _, r := range redirects {
		c.Span = c.Join(w.place(Span{Start: int(r.Pos().Offset()), End: int(r.Word.End().Offset())}))
		isStdout := r.N == nil || r.N.Value == "1"
		if consumer := outputProcess(r.Word); consumer != nil && isStdout {
			s.consumer = consumer
			continue
		}
		target := w.word(r.Word, stdin)
		if isSocket(target.Text) {
			w.connection = c
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			s.stdin = w.spelled(w.heredoc(r, stdin))
		case syntax.WordHdoc:
			s.stdin = w.spelled(target)
		case syntax.RdrIn, syntax.RdrInOut:
			c.Reads = append(c.Reads, target)
			if r.N == nil || r.N.Value == "0" {
				s.stdin = w.read(c, target, stdin)
			}
		case syntax.DplIn, syntax.DplOut:
			switch {
			case isSocket(target.Text):
				s.stdout = target
			case w.connection != nil && (r.Op == syntax.DplIn || r.N != nil && r.N.Value == "0"):
				s.stdin = data{socket: w.connection}
			}
		default:
			c.Writes = append(c.Writes, target)
			if isStdout && target.Text != "/dev/stdout" {
				s.stdout, s.appends = target, r.Op == syntax.AppOut || r.Op == syntax.AppAll
			}
			s.outputs = append(s.outputs, Output{File: target.Text, Dir: w.dir})
		}
	}
	return s
}

// spelled returns the data of a word that becomes a stream.
func (w *walker) spelled(word Word) data {
	d := w.within(word)
	// Only the word's own commands count as code, and literal lets them be found.
	d.download, d.decoded, d.socket = nil, nil, nil
	d = d.with(w.whole(word).filtered())
	if d.literal = word; word.Text != "" {
		d.text = &textTree{piece: word.Text}
	}
	return d
}

// deliver sends a statement's output where it was redirected, and returns what is left.
func (w *walker) deliver(c *Command, s streams, stdout data) data {
	for _, output := range s.outputs {
		if output.File == s.stdout.Text {
			output.text = stdout.text
		}
		output.Span = c.Span
		w.outputs = append(w.outputs, output)
	}
	switch {
	case s.consumer != nil:
		return w.control.List(s.consumer.Stmts, stdout)
	case s.stdout.Text == "":
		return stdout
	case isSocket(s.stdout.Text):
		w.send(c, stdout, "")
	case s.appends:
		w.write(s.stdout.Text, stdout.with(w.files[w.key(s.stdout.Text)]))
	default:
		w.write(s.stdout.Text, stdout)
	}
	return data{}
}

func outputProcess(word *syntax.Word) *syntax.ProcSubst {
	if len(word.Parts) == 1 {
		if process, ok := word.Parts[0].(*syntax.ProcSubst); ok && process.Op == syntax.CmdOut {
			return process
		}
	}
	return nil
}

func (w *walker) heredoc(r *syntax.Redirect, stdin data) Word {
	if r.Hdoc == nil || len(r.Hdoc.Parts) == 0 {
		return Word{Static: true}
	}
	// Quoting any part of the delimiter keeps the body as it is.
	if delimiter := r.Word.Lit(); delimiter == "" || delimiter[0] == '\\' {
		return Word{w.span(r.Hdoc), r.Hdoc.Lit(), true}
	}
	text, static := w.expand(r.Hdoc.Parts, "$`\\", stdin)
	return Word{w.span(r.Hdoc), text, static}
}
