package finding

// Known is what a baseline knows a finding by.
type Known struct {
	// Key is stored in a baseline, so no guess at a secret can be checked against it.
	Key string
	// KeyV1 is what a version 1 baseline has in its place. It must not be stored anew.
	KeyV1 string
	// Ends are set for a finding of the flow engine.
	Ends *Ends
	// Context tells a finding that has moved to another file from one that only looks the same.
	Context Sketch
}

// Sketch is a MinHash of some words, as 16 digits of 4 bits. Texts that share more words
// share more digits. The zero value is no sketch.
type Sketch uint64

// SketchDigits is the number of digits in a [Sketch].
const SketchDigits = 16

// Shared returns the number of digits that two sketches have in common.
func (s Sketch) Shared(t Sketch) int {
	shared := 0
	for i := range SketchDigits {
		if (s^t)>>(4*i)&0xf == 0 {
			shared++
		}
	}
	return shared
}
