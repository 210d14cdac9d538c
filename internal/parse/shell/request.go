package shell

import (
	"path"
	"strings"
)

// Request is what a client is asked to do.
type Request struct {
	Arguments
	// Remote is set when it has a URL on another machine.
	Remote bool
	URL    Word
	// Changes is set when the request has a body or a method other than GET.
	Changes bool
	// File is where the response is saved, or "" when it is printed.
	File string
}

// Request reads the arguments of a client.
func (t Tool) Request(args []Word) Request {
	r := Request{Arguments: t.Parse(args)}
	r.URL, r.Remote = target(r.Arguments)
	r.Remote = r.Remote && !r.Has("--unix-socket")
	method, _ := r.Get("-X --request --method")
	r.Changes = method.Text != "GET" && (method.Text != "" || r.Has(t.body) || r.Has(t.upload))

	file, named := r.Get(t.output)
	if !named && (t.saves || r.Has("-O --remote-name --remote-name-all")) {
		name, _, _ := strings.Cut(r.URL.Text, "?")
		file.Text = path.Base(name)
	}
	if file.Text == "" || file.Text == "-" || file.Text == "/dev/stdout" {
		return r
	}
	// A client that saves by itself puts only that file in the folder.
	if dir, ok := r.Get("--output-dir --directory-prefix -P"); ok && (!named || !t.saves) {
		file.Text = dir.Text + "/" + file.Text
	}
	r.File = file.Text
	return r
}

// target returns the first address that is not on this machine.
func target(a Arguments) (url Word, ok bool) {
	urls := a.Operands
	if url, ok := a.Get("--url"); ok {
		urls = []Word{url}
	}
	var local, certain bool
	for _, candidate := range urls {
		scheme := strings.Contains(candidate.Text, "://")
		switch {
		case strings.HasPrefix(candidate.Text, "file:") || IsLoopback(Host(candidate.Text)):
			local = true
		case scheme && !certain:
			url, ok, certain = candidate, true, true
		case ok && strings.Contains(candidate.Text, "@"): // A file or a mail address that is sent there.
		case !certain && (!candidate.Static || strings.Contains(candidate.Text, ".")):
			url, ok = candidate, true
		}
	}
	return url, certain || ok && !local
}
