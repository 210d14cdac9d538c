package finding

// Ends are where the values of a finding come from and go to. The ratchet knows such a finding by them.
type Ends struct {
	Sources, Sinks []End
	// FormerKeys are what a baseline entry that lists no ends has for the finding, at each level.
	FormerKeys map[Severity]string
}

// End is a source or a sink.
type End struct {
	Path string
	// Offset is in the file's decoded text.
	Offset int
	// What is a digest of what is read or called, whatever the functions and variables are named.
	What string
	// Part tells apart the ends that one function has with the same What.
	Part string
}
