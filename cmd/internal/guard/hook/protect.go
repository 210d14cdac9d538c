package hook

import (
	"os"
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/protect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// protectSelf keeps an agent from granting its own approvals or changing pawl's settings.
func (c *call) protectSelf(script *command.Script) Verdict {
	if script.GivesConsent() {
		return verdict(Refuse, "`pawl proxy approve`, `repin` and `login` are the user's decisions. "+
			"Stop, and ask the user to run the command in their own terminal.")
	}
	if c.leadsIntoHome(script.Targets()) {
		return refuseWriteIntoHome()
	}
	return Verdict{}
}

func refuseWriteIntoHome() Verdict {
	return verdict(Refuse, "this call could change $PAWL_HOME, which holds pawl's settings and approvals. "+
		"Only the user may do that: stop, and tell them what you wanted to change.")
}

func (c *call) writesIntoHome(writes []Write) bool {
	var paths []string
	for _, write := range writes {
		paths = append(paths, checkout.Anchor(c.Dir, write.Path))
	}
	return c.leadsIntoHome(paths)
}

func (c *call) leadsIntoHome(paths []string) bool {
	slices.Sort(paths)
	var quoted []safejson.Value
	for _, path := range slices.Compact(paths) {
		quoted = append(quoted, safejson.Quote(path))
	}
	return len(quoted) > 0 && c.namesHome(safejson.List(quoted))
}

// namesHome reports whether any string of the value is a path into $PAWL_HOME.
func (c *call) namesHome(value safejson.Value) bool {
	if c.home == "" {
		return false
	}
	user, _ := os.UserHomeDir()
	guard, err := protect.New(user, c.home)
	if err != nil {
		return false
	}
	_, found := guard.Find(value, []string{c.Dir})
	return found
}
