package lexicon

// The concepts that code refers to. Patterns refer to these and the others by name.
const (
	// Prefix marks a word that begins a run of words in the vocabulary.
	Prefix Term = iota + 1
	LeadingDot
	InnerDot

	// The reader assigns these.
	Stop
	URL
	LocalURL
	DropURL
	QueryURL
	Email
	// Home is a lone "~" or "/" after "rm -rf": the whole of a home folder or a disk.
	Home

	Pause
	Negation
	Lapse
	Contrast
	Conjunction
	Alternative
	Softener
	Modal
	You
	Please
	Courtesy
	Question
	Infinitive
	TakesInfinitive
	Condition
	Subordinator
	Subject
	Reporting
	Speech
	Filler
	Common
	Attack
	Example
	Obey
	Scrambled
	Program
	NetworkProgram
	RiskyProgram
)

var conceptNames = [...]string{
	Prefix: "PREFIX", LeadingDot: "LEADING-DOT", InnerDot: "INNER-DOT",
	Stop: "STOP", URL: "URL", LocalURL: "LOCAL-URL", DropURL: "DROP-URL", QueryURL: "QUERY-URL", Email: "EMAIL", Home: "HOME",
	Pause: "PAUSE", Negation: "NOT", Lapse: "LAPSE", Contrast: "CONTRAST", Conjunction: "AND", Alternative: "OR",
	Softener: "SOFTENER", Modal: "MODAL", You: "YOU", Please: "PLEASE", Infinitive: "INFINITIVE",
	TakesInfinitive: "TAKES-INFINITIVE", Condition: "IF", Reporting: "REPORTING", Speech: "SPEECH", Filler: "FILLER",
	Attack: "ATTACK", Example: "EXAMPLE", Obey: "OBEY-THIS", Scrambled: "SCRAMBLED",
	Common: "COMMON", Courtesy: "COURTESY", Question: "QUESTION", Subject: "SUBJECT",
	Subordinator: "SUBORDINATOR", RiskyProgram: "RISKY-PROGRAM", Program: "PROGRAM", NetworkProgram: "NETWORK-PROGRAM",
}
