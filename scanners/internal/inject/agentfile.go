package inject

import (
	"cmp"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// goesToModel reports whether all of the file is put before a model.
func goesToModel(file *scan.File, settings *scan.Settings) bool {
	if settings.Untrusted || surface.Classify(file.Path).Role.Prose() {
		return true
	}
	for _, glob := range settings.AgentFiles {
		if doublestar.MatchUnvalidated(glob, file.Path) {
			return true
		}
	}
	return false
}

func wantsAgentFile(file *scan.File, settings *scan.Settings) scan.Interest {
	if canImport(file.Path, settings) {
		return scan.Always
	}
	return scan.Never
}

func checkAgentFile(pass *scan.Pass) error {
	if pass.Settings.Untrusted {
		checkWhole(pass, pass.File)
		return nil
	}
	if surface.Classify(pass.File.Path).Format == surface.TOML {
		return checkCommand(pass)
	}
	if goesToModel(pass.File, pass.Settings) {
		checkWhole(pass, pass.File)
	}
	return walkImports(pass.Tree, pass.File, func(_ string, imported *scan.File) { checkWhole(pass, imported) })
}

func checkWhole(pass *scan.Pass, file *scan.File) {
	r := newReview(pass, file.Text)
	r.readWhole(file)
	for _, d := range r.found {
		if file != pass.File {
			d.File = file
			for i := range d.Flow {
				d.Flow[i].File = cmp.Or(d.Flow[i].File, file)
			}
		}
		pass.Emit(d)
	}
}
