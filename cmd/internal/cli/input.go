package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/text/charset"
)

// inputFlags name what to scan, other than by arguments.
type inputFlags struct {
	stdinName, filesFrom string
}

func (f *inputFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.stdinName, "stdin-name", "stdin", "scan standard input as the file `NAME`, which decides the rules that apply")
	cmd.Flags().StringVar(&f.filesFrom, "files-from", "", "scan the paths in `FILE` (- for standard input), one to a line or NUL-separated")
}

func (f *inputFlags) apply(cmd *cobra.Command, args []string, request *gate.Request) error {
	fromStdin := slices.Contains(args, "-")
	switch {
	case !fromStdin && cmd.Flags().Changed("stdin-name"):
		return errors.New("--stdin-name names standard input; add the path - to scan it")
	case fromStdin && f.filesFrom == "-":
		return errors.New("standard input cannot hold both content and --files-from")
	case fromStdin && (request.Staged || request.Base != "" || request.History != nil):
		return errors.New("standard input cannot be scanned with --staged, --base or --history")
	case len(args) > 0 || cmd.Flags().Changed("files-from"):
		request.Paths = slices.DeleteFunc(append([]string{}, args...), func(arg string) bool { return arg == "-" })
	}
	if fromStdin {
		var content strings.Builder
		if err := readAll(cmd, &content); err != nil {
			return err
		}
		request.Stdin = &gate.Text{Name: f.stdinName, Content: content.String()}
	}
	if cmd.Flags().Changed("files-from") {
		listed, err := f.readList(cmd)
		if err != nil {
			return fmt.Errorf("--files-from: %w", err)
		}
		request.Paths = append(request.Paths, listed...)
	}
	return nil
}

// readAll copies standard input, and gives up at an interrupt.
func readAll(cmd *cobra.Command, into io.Writer) error {
	return untilInterrupt(cmd.Context(), func() error {
		if _, err := io.Copy(into, cmd.InOrStdin()); err != nil {
			return fmt.Errorf("cannot read standard input: %w", err)
		}
		return nil
	})
}

func (f *inputFlags) readList(cmd *cobra.Command) ([]string, error) {
	var raw []byte
	if f.filesFrom == "-" {
		var buffer bytes.Buffer
		if err := readAll(cmd, &buffer); err != nil {
			return nil, err
		}
		raw = buffer.Bytes()
	} else {
		read := func() (err error) {
			raw, err = os.ReadFile(f.filesFrom)
			return err
		}
		if err := untilInterrupt(cmd.Context(), read); err != nil {
			return nil, err
		}
	}
	// File names are bytes, so only a list with a BOM is decoded.
	list, separator := strings.ReplaceAll(string(raw), "\r\n", "\n"), '\n'
	switch {
	case bytes.HasPrefix(raw, []byte("\ufeff")), bytes.HasPrefix(raw, []byte("\xff\xfe")), bytes.HasPrefix(raw, []byte("\xfe\xff")):
		list = charset.Read(raw)
	case bytes.IndexByte(raw, 0) >= 0:
		list, separator = string(raw), 0
	}
	return strings.FieldsFunc(list, func(r rune) bool { return r == separator }), nil
}
