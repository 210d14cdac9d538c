package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
)

// emit writes a whole report to a stream, and fails if any of it is lost.
func emit(out io.Writer, data []byte) error {
	if _, err := out.Write(data); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

// say is emit to the command's output, and gives up at an interrupt.
func say(cmd *cobra.Command, data []byte) error {
	return untilInterrupt(cmd.Context(), func() error { return emit(cmd.OutOrStdout(), data) })
}

// save writes a report to a file that the user named, whole or not at all.
func save(ctx context.Context, name string, data []byte) error {
	// A device or a pipe, such as /dev/stdout, cannot be replaced.
	if info, err := os.Stat(name); err == nil && (!info.Mode().IsRegular() || isDescriptor(name)) {
		return untilInterrupt(ctx, func() error {
			file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
			if err != nil {
				return fmt.Errorf("cannot write the report: %w", err)
			}
			defer file.Close()
			return emit(file, data)
		})
	}
	return replace(ctx, name, data)
}

// replace writes a file whole or not at all. After an interrupt the data may lack what git never got to say.
func replace(ctx context.Context, name string, data []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return atomicfile.Write(name, data, 0o644)
}

// isDescriptor recognises the names of open files, which may lead to a regular one.
func isDescriptor(name string) bool {
	dir := filepath.ToSlash(filepath.Dir(name))
	return dir == "/dev" || dir == "/dev/fd" || dir == "/proc/self/fd"
}
