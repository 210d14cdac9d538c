package lsp

// The parts of the Language Server Protocol 3.17 that pawl uses.

// URI names a document.
type URI string

// Position counts lines and UTF-16 code units, both from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range ends before End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// params has the members of every message that the server takes.
type params struct {
	RootURI      URI `json:"rootUri"`
	TextDocument struct {
		URI     URI    `json:"uri"`
		Version int    `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Text string `json:"text"`
	} `json:"contentChanges"`
	Position Position `json:"position"`
	Range    Range    `json:"range"`
}

const capabilities = `{"capabilities": {
	"textDocumentSync": {"openClose": true, "change": 1, "save": true},
	"codeActionProvider": {"codeActionKinds": ["quickfix"]},
	"hoverProvider": true
}, "serverInfo": {"name": "pawl"}}`

type severity int

const (
	errorSeverity severity = iota + 1
	warningSeverity
)

type diagnostic struct {
	Range    Range     `json:"range"`
	Severity severity  `json:"severity"`
	Code     string    `json:"code,omitempty"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location struct {
		URI   URI   `json:"uri"`
		Range Range `json:"range"`
	} `json:"location"`
	Message string `json:"message"`
}

type publication struct {
	URI         URI          `json:"uri"`
	Version     int          `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type textEdit struct {
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
}

type codeAction struct {
	Title       string       `json:"title"`
	Kind        string       `json:"kind"`
	IsPreferred bool         `json:"isPreferred"`
	Diagnostics []diagnostic `json:"diagnostics"`
	Edit        struct {
		Changes map[URI][]textEdit `json:"changes"`
	} `json:"edit"`
}

type hover struct {
	Contents struct {
		Kind  string `json:"kind"`
		Value string `json:"value"`
	} `json:"contents"`
	Range Range `json:"range"`
}
