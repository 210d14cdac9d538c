package code

import (
	"strconv"
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

// toolServer has a tool for each body, all with the same arguments.
func toolServer(bodies ...string) string {
	var text strings.Builder
	text.WriteString("import os\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP('a')\n")
	for i, body := range bodies {
		text.WriteString("@mcp.tool()\ndef tool" + strconv.Itoa(i) + "(a: str, save_to: str):\n    " + body + "\n")
	}
	return text.String()
}

func TestServersForTheUsersOwnFiles(t *testing.T) {
	const reads = "«open(a)»"
	scantest.Run(t, Scanners, []scantest.Case{
		fails("one tool", "a.py", toolServer(reads), pythonProgram),
		fails("two tools", "a.py", toolServer(reads, reads, "pass"), pythonProgram),
		fails("three uses in one tool", "a.py", toolServer(reads+"; "+reads+"; «open(save_to)»"), pythonProgram),
		warns("three tools", "a.py", toolServer(reads, reads, reads), pythonProgram),
		fails("in no project", "a.py", toolServer(reads, reads, reads), nil),
		warns("from the working folder", "a.py", toolServer(reads, reads, "open(«os.path.join(os.getcwd(), a)»)"), pythonProgram),
		warns("below a folder of the caller's", "a.py", toolServer(reads, reads, "open(«os.path.join(save_to, a)»)"), pythonProgram),
		fails("where another is put below a root", "a.py", toolServer(reads, reads, reads, "open(«os.path.join('/srv', a)»)"), pythonProgram),
		fails("where a relative one is", "a.py",
			toolServer(reads, reads, "a = a if os.path.isabs(a) else os.path.join('/srv', a); "+reads), pythonProgram),
		fails("where another is checked", "a.py", toolServer(reads, reads, reads, "assert '..' not in a"), pythonProgram),
	})
}

func TestCommandsOfAServerForFiles(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		fails("are still errors", "a.py", toolServer("«os.system('ls ' + a)»", "«os.system('du ' + a)»", "«os.system('wc ' + a)»"), pythonProgram),
	})
}
