// Command pawl guards a repository where people and coding agents write code. Of pawl it imports only
// cmd/internal/cli, which has the commands.
package main

import (
	"os"

	"github.com/pawl/pawl/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
