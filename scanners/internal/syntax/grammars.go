package syntax

// grammar lists the comments and strings of a language. The first form that matches wins.
type grammar []form

// form is one way to write a comment or a string.
type form struct {
	kind Kind
	// open starts the form. With no close and no reader, it runs to the end of the line.
	open, close string
	place       place
	// escape makes the next character ordinary.
	escape    byte
	multiline bool
	// nested forms can hold themselves.
	nested bool
	// embed starts an interpolated expression. Its last byte is the bracket whose partner ends it.
	embed string
	// reader is set for a form that delimiters do not describe.
	reader reader
}

// place is where a form may start.
type place uint8

const (
	anywhere place = iota
	// wordStart is anywhere but after a letter or digit, which rules out apostrophes.
	wordStart
	afterSpace
	// shellWord is where a word can start in a shell.
	shellWord
	// firstOnLine allows indentation.
	firstOnLine
	// assigned is right after "=".
	assigned
	// expression is where an operand is expected.
	expression
)

var (
	hash         = form{kind: Comment, open: "#"}
	spacedHash   = form{kind: Comment, open: "#", place: afterSpace}
	leadingHash  = form{kind: Comment, open: "#", place: firstOnLine}
	slashes      = form{kind: Comment, open: "//"}
	spacedSlash  = form{kind: Comment, open: "//", place: afterSpace}
	dashes       = form{kind: Comment, open: "--"}
	starred      = form{kind: Comment, open: "/*", close: "*/", multiline: true}
	nestedStar   = form{kind: Comment, open: "/*", close: "*/", multiline: true, nested: true}
	angled       = form{kind: Comment, open: "<!--", close: "-->", multiline: true}
	double       = form{kind: String, open: `"`, close: `"`, escape: '\\'}
	single       = form{kind: String, open: "'", close: "'", escape: '\\'}
	longDouble   = form{kind: String, open: `"`, close: `"`, escape: '\\', multiline: true}
	longSingle   = form{kind: String, open: "'", close: "'", escape: '\\', multiline: true}
	rawDouble    = form{kind: String, open: `"`, close: `"`}
	rawSingle    = form{kind: String, open: "'", close: "'", multiline: true}
	valueDouble  = form{kind: String, open: `"`, close: `"`, escape: '\\', place: wordStart}
	valueSingle  = form{kind: String, open: "'", close: "'", place: wordStart}
	valueTicks   = form{kind: String, open: "`", close: "`", place: wordStart}
	tripleDouble = form{kind: String, open: `"""`, close: `"""`, escape: '\\', multiline: true}
	tripleSingle = form{kind: String, open: "'''", close: "'''", escape: '\\', multiline: true}
	rawTriple    = form{kind: String, open: `"""`, close: `"""`, multiline: true}
	dollarDouble = form{kind: String, open: `"`, close: `"`, escape: '\\', embed: "${"}
	hashDouble   = form{kind: String, open: `"`, close: `"`, escape: '\\', multiline: true, embed: "#{"}
	slashRegexp  = form{kind: String, open: "/", close: "/", escape: '\\', place: expression}
	character    = form{kind: String, open: "'", reader: asCharacter}
	heredoc      = form{kind: Code, open: "<<", reader: asHeredoc}
	escaped      = form{kind: Code, open: `\`, reader: asEscape}
)

// scriptLine reads a line of a YAML block scalar, which may be in any scripting language.
var scriptLine = grammar{spacedHash, spacedSlash, valueDouble, valueSingle, valueTicks}

var grammars = [languageCount]grammar{
	Unknown:   {spacedHash, spacedSlash, angled, valueDouble},
	PlainText: {spacedHash, spacedSlash, angled, valueTicks},
	TeX:       {escaped, {kind: Comment, open: "%"}},

	JSON: {slashes, starred, double, single},
	TOML: {
		hash, tripleDouble, {kind: String, open: "'''", close: "'''", multiline: true},
		double, {kind: String, open: "'", close: "'"},
	},
	INI:        {spacedHash, {kind: Comment, open: ";", place: afterSpace}, valueDouble, valueSingle},
	Env:        {spacedHash, {kind: String, open: `"`, close: `"`, escape: '\\', multiline: true, place: assigned}, valueDouble, valueSingle},
	Properties: {leadingHash, {kind: Comment, open: "!", place: firstOnLine}},
	Gettext:    {leadingHash, double},
	Table:      {leadingHash, {kind: String, open: `"`, close: `"`, place: wordStart, multiline: true}},
	CSS:        {starred, double, single},
	SCSS:       {spacedSlash, starred, double, single},

	Shell: {
		escaped, {kind: Comment, open: "#", place: shellWord},
		{kind: String, open: "$'", close: "'", escape: '\\', multiline: true}, rawSingle,
		{kind: String, open: `"`, close: `"`, escape: '\\', multiline: true, embed: "$("},
		{kind: Code, open: "<<<", reader: asOpener}, heredoc,
	},
	Dockerfile: {escaped, spacedHash, double, valueSingle},
	Makefile:   {escaped, hash, double, valueSingle},
	PowerShell: {
		{kind: Code, open: "`", reader: asEscape},
		{kind: Comment, open: "<#", close: "#>", multiline: true}, {kind: Comment, open: "#", place: wordStart},
		{kind: String, open: "@\"\n", close: "\n\"@", multiline: true},
		{kind: String, open: "@'\n", close: "\n'@", multiline: true},
		{kind: String, open: `"`, close: `"`, escape: '`', multiline: true, embed: "$("}, rawSingle,
	},
	Batch: {
		{kind: Comment, open: "::", place: firstOnLine},
		{kind: Comment, open: "r", reader: asRemark}, {kind: Comment, open: "R", reader: asRemark}, rawDouble,
	},
	C: {slashes, starred, {kind: String, open: `R"`, reader: asCppRaw}, double, character},
	CSharp: {
		slashes, starred, rawTriple, {kind: String, open: "@", reader: asVerbatim},
		double, character,
	},
	Java:   {slashes, starred, tripleDouble, double, character},
	Kotlin: {slashes, nestedStar, rawTriple, dollarDouble, character},
	Groovy: {slashes, starred, tripleDouble, tripleSingle, dollarDouble, single},
	Swift: {
		slashes, nestedStar, {kind: String, open: "#", reader: asHashed}, tripleDouble,
		{kind: String, open: `"`, close: `"`, escape: '\\', embed: `\(`},
	},
	Rust: {
		slashes, nestedStar, {kind: String, open: "r", place: wordStart, reader: asHashed},
		{kind: String, open: "br", place: wordStart, reader: asHashed}, longDouble, character,
	},
	CLike: {slashes, starred, double, single},
	PHP: {
		{kind: Code, open: "?>", reader: asPHPMarkup}, {kind: Code, open: "#[", reader: asOpener},
		slashes, hash, starred, longDouble, longSingle, {kind: Code, open: "<<<", reader: asHeredoc},
	},
	Ruby: {
		hash, {kind: Comment, open: "=begin", close: "\n=end", place: firstOnLine, multiline: true},
		{kind: Code, open: "$", reader: asEscape}, hashDouble, longSingle, slashRegexp, heredoc,
		{kind: String, open: "%", place: wordStart, reader: asPercent},
	},
	Perl: {
		escaped, {kind: Code, open: "$", reader: asEscape}, {kind: Comment, open: "#", place: wordStart},
		{kind: Comment, open: "=", place: firstOnLine, reader: asPod},
		longDouble, {kind: String, open: "'", close: "'", escape: '\\', multiline: true, place: wordStart},
		slashRegexp, heredoc, {kind: String, open: "q", place: wordStart, reader: asPercent},
	},
	Elixir:     {hash, tripleDouble, tripleSingle, hashDouble, single},
	HashScript: {escaped, hash, tripleDouble, longDouble, valueSingle},
	Lua: {
		{kind: Comment, open: "--[", reader: asLongBracket}, dashes,
		{kind: String, open: "[", reader: asLongBracket}, double, single,
	},
	SQL: {
		dashes, starred, {kind: Comment, open: "# ", place: afterSpace},
		{kind: String, open: "E'", close: "'", escape: '\\', multiline: true, place: wordStart}, rawSingle, rawDouble,
	},
	HCL: {hash, slashes, starred, dollarDouble, heredoc},
	Nix: {
		hash, starred, {kind: String, open: "''", close: "''", multiline: true, place: wordStart},
		{kind: String, open: `"`, close: `"`, escape: '\\', multiline: true, embed: "${"},
	},
	Haskell: {dashes, {kind: Comment, open: "{-", close: "-}", multiline: true, nested: true}, double, character},
	ML: {
		{kind: Code, open: "(*)", reader: asOpener},
		{kind: Comment, open: "(*", close: "*)", multiline: true, nested: true}, slashes, longDouble, character,
	},
	Lisp:        {escaped, {kind: Comment, open: ";"}, {kind: Comment, open: "#|", close: "|#", multiline: true}, longDouble},
	Erlang:      {{kind: Code, open: "$", reader: asEscape}, {kind: Comment, open: "%"}, longDouble, single},
	VisualBasic: {{kind: Comment, open: "'"}, rawDouble},
	Assembly:    {slashes, starred, {kind: Comment, open: ";"}, {kind: Comment, open: "# "}, double, character},
}
