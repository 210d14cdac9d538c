package gate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// downloads are the folders of the skills and plugins that were named outside any repository.
// They are untrusted, so all their prose is an agent's, and the exceptions in them count for nothing.
type downloads []string

func (r *run) downloadsAmong(files []string) (folders downloads) {
	if len(r.Paths) == 0 {
		return nil
	}
	// "pawl scan ." in a project without git is about the user's own skills, unless the folder is one.
	isOwnProject := len(r.Paths) == 1 && filepath.Clean(r.Paths[0]) == "."
	for _, name := range files {
		if kind := surface.Classify(name); kind.Role == surface.Skill && (!isOwnProject || path.Dir(name) == ".") {
			folders = append(folders, path.Dir(name))
		} else if surface.IsPluginManifest(name) && (!isOwnProject || kind.Root == ".") {
			folders = append(folders, kind.Root)
		}
	}
	if r.root.Repo == nil {
		return sorted.Set(folders)
	}
	if !isOwnProject && r.root.IsWhole() && slices.Contains(folders, ".") {
		r.note("this skill or plugin is a git repository, so its own exceptions apply; to vet a stranger's, delete its .git and scan again")
	}
	return nil
}

func (d downloads) holds(name string) bool {
	for ; ; name = path.Dir(name) {
		if _, found := slices.BinarySearch(d, name); found || name == "." {
			return found
		}
	}
}

// loadPolicyFor leaves out a policy that came with a download.
func (r *run) loadPolicyFor(store treefs.Store, d downloads) (*ratchet.Policy, error) {
	if !d.holds(".") {
		return r.loadPolicy(store)
	}
	options, err := r.policyOptions(treefs.Texts(nil))
	if err != nil {
		return nil, err
	}
	return ratchet.Load(treefs.Texts(nil), options)
}

// addAgentFiles has the documents in the folders read as an agent's.
func (d downloads) addAgentFiles(settings *scanners.Settings) {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
	for _, folder := range d {
		settings.AgentFiles = append(slices.Clip(settings.AgentFiles), path.Join(escape.Replace(folder), "**/*.{md,mdx,markdown,txt}"))
	}
}

func (r *run) dropAllowComments(result *scanners.Result, d downloads) {
	before := len(result.Comments)
	if result.Comments = slices.DeleteFunc(result.Comments, func(c finding.Comment) bool { return d.holds(c.Path) }); len(result.Comments) < before {
		r.note("allow comments in a downloaded skill or plugin excuse nothing; if it is your own, run pawl scan in its folder, with no path")
	}
}
