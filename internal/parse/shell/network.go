package shell

import (
	"net/netip"
	"strings"
)

// Host returns the host of a URL, or of "host/path" or "user@host:path", in lower case.
func Host(address string) string {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		address = address[:end]
	}
	address = strings.ToLower(address[strings.LastIndexByte(address, '@')+1:])
	if rest, ok := strings.CutPrefix(address, "["); ok {
		host, _, _ := strings.Cut(rest, "]")
		return host
	}
	host, _, _ := strings.Cut(address, ":")
	return strings.TrimSuffix(host, ".")
}

// IsLoopback reports whether a host is this machine.
func IsLoopback(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().IsLoopback() || ip.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func isRemote(url string) bool {
	return (strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")) && !IsLoopback(Host(url))
}

// network handles the commands that talk to other machines.
func (w *walker) network(c *Command, stdin data) (stdout data, ok bool) {
	if client := ToolNamed(c.Name); client.Role == Client {
		return w.request(c, client, stdin), true
	}
	switch c.Name {
	case "nc", "ncat", "netcat", "telnet", "socat":
		return w.connect(c, stdin), true
	case "openssl":
		if !HasWord(c.Args, "s_client") {
			return data{}, false
		}
		return w.connect(c, stdin), true
	case "dig", "nslookup", "host", "ping":
		w.send(c, w.within(c.Args...), "")
		return data{download: c}, true
	case "mail", "mailx", "sendmail", "mutt":
		w.mail(c, stdin)
	case "ssh":
		if operands := ToolNamed("ssh").Parse(c.Args).Operands; len(operands) > 0 {
			c.Address = operands[0].Text
		}
		w.noteStream(c, stdin)
		w.send(c, stdin.private(), "")
	case "scp", "rsync":
		files := Grammar{Short: "iPoFJe", Long: "--exclude --include --rsh"}.Parse(c.Args).Operands
		w.copyOut(c, files, stdin)
	case "aws", "gsutil", "gcloud", "rclone":
		files := Grammar{Long: "--exclude --include --profile --region --config"}.Parse(c.Args).Operands
		if !HasWord(files, "cp mv sync rsync copy copyto") {
			return data{}, false
		}
		w.copyOut(c, files, stdin)
	case "certutil", "bitsadmin":
		n := len(c.Args)
		if n < 2 || !isRemote(c.Args[n-2].Text) {
			return data{}, false
		}
		w.write(c.Args[n-1].Text, data{download: c})
	case "gh":
		w.github(c, stdin)
		return data{}, false // It may also print a token.
	default:
		return data{}, false
	}
	return data{}, true
}

// copyOut judges a copy whose last operand may be on another machine.
func (w *walker) copyOut(c *Command, files []Word, stdin data) {
	if n := len(files) - 1; n > 0 && strings.Contains(files[n].Text, ":") && !IsLoopback(Host(files[n].Text)) {
		c.Address = files[n].Text
		for _, file := range files[:n] {
			w.upload(c, file, w.read(c, file, stdin).with(w.whole(file)).private(), "")
		}
	}
}

func (w *walker) request(c *Command, client Tool, stdin data) data {
	r := client.Request(c.Args)
	if !r.Remote {
		return data{}
	}
	c.Address = r.URL.Text
	w.sendRequest(c, client, r.Arguments, r.URL, stdin)
	if r.File == "" {
		return data{download: c}
	}
	w.write(r.File, data{download: c})
	return data{}
}

func (w *walker) sendRequest(c *Command, client Tool, a Arguments, url Word, stdin data) {
	host := Host(url.Text)
	if _, path, _ := strings.Cut(url.Text, "}"); strings.HasPrefix(url.Text, "${_") {
		url.Text = path // An address that is kept with the credentials is where they belong.
	}
	w.sendWord(c, url, host)
	if client.body == "" {
		w.send(c, stdin.with(w.within(a.Operands...)), host)
		for _, item := range a.Operands { // As in "http URL field@file".
			if file, ok := attachedFile(item.Text); ok && item.Span != url.Span {
				w.upload(c, Word{Text: file}, w.read(c, Word{Text: file}, stdin), host)
			}
		}
	}
	for _, o := range a.Options {
		switch {
		case Among(o.Name, client.upload):
			w.upload(c, o.Value, w.read(c, o.Value, stdin).with(w.whole(o.Value)), host)
		case Among(o.Name, client.body):
			w.sendWord(c, o.Value, host)
			if file, ok := attachedFile(o.Value.Text); ok {
				w.upload(c, Word{Text: file}, w.read(c, Word{Text: file}, stdin), host)
			} else if strings.Contains(o.Value.Text, "${_") {
				w.upload(c, Word{}, data{}, host)
			}
		case Among(o.Name, "-H --header -u --user -A --user-agent -b --cookie -e --referer"):
			// A header is where a credential belongs, so only a clear misuse counts.
			d := w.within(o.Value)
			if d.secret != nil && !dumpsEnvironment(d.secret) && isAuthorization(o) && mayBeToken(d.store, d.secret) {
				d.secret = nil
			}
			if issuers(d.variables) == "" {
				d.variables = ""
			}
			w.send(c, d, host)
		}
	}
}

func isAuthorization(o Option) bool {
	name, _, _ := strings.Cut(strings.ToLower(o.Value.Text), ":")
	return Among(o.Name, "-u --user") || strings.Contains(name, "auth") || strings.Contains(name, "key") || strings.Contains(name, "token")
}

// sendWord judges each value in a word by itself, so that a rightful credential hides no other.
func (w *walker) sendWord(c *Command, word Word, host string) {
	for part := range strings.SplitAfterSeq(word.Text, "}") {
		w.send(c, w.within(Word{Text: part, Static: word.Static}), host)
	}
}

// send judges data that leaves for a host, which is "" when no service could be owed it.
func (w *walker) send(c *Command, d data, host string) {
	switch {
	case d.session != nil:
		w.report(ReverseShell, c, d.session)
	case d.personal != nil && d.secret == nil:
		w.uploads = append(w.uploads, Upload{Command: c, Personal: d.personal})
	case d.secret != nil && !IssuedBy(d.store, host):
		w.report(Exfiltration, c, d.secret)
		if host != "" && d.secret.Name == "security" && !HasWord(d.secret.Args, "dump-keychain") {
			w.hazards[len(w.hazards)-1].OneToken = Token{"keychain", host}
		}
	case d.variables != "" && leaks(d.variables, host):
		w.report(Exfiltration, c, c)
		if host != "" && !IsWellKnown(d.variables) {
			w.hazards[len(w.hazards)-1].OneToken = Token{d.variables, host}
		}
	}
}

// connect handles the programs that join their input and output to a socket.
func (w *walker) connect(c *Command, stdin data) data {
	executes := false
	for _, arg := range c.Args {
		text := strings.ToLower(arg.Text)
		kind, address, _ := strings.Cut(text, ":")
		if IsLoopback(Host(text)) || IsLoopback(Host(address)) || strings.HasPrefix(kind, "unix") || arg.Text == "-U" {
			return data{}
		}
		executes = executes || c.Name == "socat" && Among(kind, "exec system")
	}
	a := Grammar{Short: "ecpwiqsxX", Long: "--exec --sh-exec"}.Parse(c.Args)
	if executes || strings.HasPrefix(c.Name, "n") && a.Has("-e -c --exec --sh-exec") {
		w.report(ReverseShell, c, c)
		return data{}
	}
	if c.Name != "socat" && c.Name != "openssl" && len(a.Operands) > 1 {
		c.Address = a.Operands[0].Text
	}
	w.noteStream(c, stdin)
	w.send(c, stdin, "")
	return data{socket: c}
}
