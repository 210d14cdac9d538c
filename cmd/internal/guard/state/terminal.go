package state

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"
)

// ErrNoTerminal means that the process has no controlling terminal.
var ErrNoTerminal = errors.New("there is no terminal to ask on; run this command yourself, in a terminal")

// Confirm shows the question on the controlling terminal, and reports whether the
// answer is yes. It ignores the standard streams, which a calling program can fill.
func Confirm(question string) (bool, error) {
	in, err := os.OpenFile(terminalIn, os.O_RDWR, 0)
	if err != nil {
		return false, ErrNoTerminal
	}
	defer in.Close()
	out, err := os.OpenFile(terminalOut, os.O_RDWR, 0)
	if err != nil {
		return false, ErrNoTerminal
	}
	defer out.Close()
	if _, err := io.WriteString(out, question+" [y/N] "); err != nil {
		return false, err
	}
	lines := bufio.NewScanner(in)
	lines.Scan()
	answer := strings.ToLower(strings.TrimSpace(lines.Text()))
	return answer == "y" || answer == "yes", lines.Err()
}
