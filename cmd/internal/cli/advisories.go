package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/cmd/internal/packages/advisory"
	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners"
)

// staleAfterDays is the age at which the summary mentions the stored database's.
const staleAfterDays = 30

// advisoryFlags choose the database of known vulnerabilities.
type advisoryFlags struct {
	dir   string
	flags *pflag.FlagSet
}

func (a *advisoryFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.dir, "osv-db", "", "match versions against the ECOSYSTEM/all.zip files in `DIR` (default: what pawl db update stored)")
	a.flags = cmd.Flags()
}

func (a *advisoryFlags) given() bool { return a.flags != nil && a.flags.Changed("osv-db") }

// run scans with the database, if there is one. It adds a gate.Supply for finding.Advisories,
// which turns on the rules whose Needs is that.
func (a *advisoryFlags) run(ctx context.Context, request gate.Request) (*gate.Outcome, error) {
	if !a.given() && !selectsAdvisories(request) {
		return gate.Run(ctx, request)
	}
	db, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	var missed atomic.Bool
	if db == nil {
		apply := func(settings *scanners.Settings) { settings.AdvisoriesMissed = func() { missed.Store(true) } }
		request.Supplies = append(request.Supplies, gate.Supply{Apply: apply})
	} else {
		apply := func(settings *scanners.Settings) { settings.Advisories = db.Affecting }
		request.Supplies = append(request.Supplies, gate.Supply{Input: finding.Advisories, Apply: apply})
	}
	outcome, err := gate.Run(ctx, request)
	if db != nil {
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		return nil, err
	}
	// --only can leave no rule that reads lockfiles, and then none is seen.
	if db != nil || missed.Load() || len(request.Only) > 0 {
		outcome.Notes = append(outcome.Notes, advisoryNotes(db)...)
	}
	return outcome, nil
}

func selectsAdvisories(request gate.Request) bool {
	return request.History == nil && (len(request.Only) == 0 || slices.ContainsFunc(scanners.Rules(), func(rule *finding.Rule) bool {
		return rule.Needs == finding.Advisories && slices.ContainsFunc(request.Only, func(s finding.Selector) bool { return s.Selects(rule.ID) })
	}))
}

// open gives nil when no database was asked for and none is stored.
func (a *advisoryFlags) open(ctx context.Context) (*advisory.Database, error) {
	// Without a home folder there is no stored database, and nowhere to keep an index.
	dir, _ := home.Dir()
	switch {
	case a.given() && a.dir == "":
		return nil, errors.New("--osv-db needs a folder")
	case a.given():
		return advisory.OpenArchives(ctx, a.dir, dir)
	case dir == "":
		return nil, nil
	}
	db, err := advisory.OpenStored(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return db, err
}

func advisoryNotes(db *advisory.Database) (notes []string) {
	if db == nil {
		return []string{"vulnerabilities were not checked: run `pawl db update`, or pass --osv-db DIR"}
	}
	if lacking := db.Lacking(); len(lacking) > 0 {
		notes = append(notes, "vulnerabilities were not checked for "+strings.Join(lacking, ", ")+", which the database does not cover")
	}
	if !db.Downloaded.IsZero() && time.Since(db.Downloaded) > staleAfterDays*24*time.Hour {
		notes = append(notes, fmt.Sprintf("the advisories date from %s: run `pawl db update`", db.Downloaded.Format(time.DateOnly)))
	}
	return notes
}
