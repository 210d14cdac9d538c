package agent

import "testing"

func TestOutputInAFenceIsNoProgram(t *testing.T) {
	for name, want := range map[string]bool{"curl": true, "7z": true, "run.sh": true, "g++": true, "cd": false, "-": false, "1.": false, "id:": false, "},": false} {
		if got := isProgram(name); got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}
