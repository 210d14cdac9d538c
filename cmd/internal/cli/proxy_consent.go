package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/approval"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/pin"
	"github.com/pawl/pawl/cmd/internal/guard/state"
	"github.com/pawl/pawl/cmd/internal/home"
	"github.com/pawl/pawl/internal/text/display"
)

func newProxyApproveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "approve CALL_ID|CLASS",
		Short: "Let one refused call, or any one call of a class, go through",
		Long: `Let one refused call, or any one call of a class, go through in the next ten minutes.
The call's id is in the refusal. The classes are payment_transfer, code_execution, remote_delete,
account_change, external_send, data_egress and remote_change. pawl asks on the terminal,
and an approval never overrides "deny".`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := home.Dir()
			if err != nil {
				return err
			}
			if err := approve(approval.Open(folder), args[0]); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Approved for one call in the next %.0f minutes.\n", approval.Lifetime.Minutes())
			return nil
		},
	}
}

func approve(store approval.Store, what string) error {
	if class := effect.Class(what); class.IsSink() {
		question := fmt.Sprintf("Allow the next %s call that needs approval, whatever its tool and arguments?", class)
		return withConsent(question, func() error { return store.GrantClass(class) })
	}
	id, err := strconv.ParseUint(what, 10, 64)
	if err != nil {
		return fmt.Errorf("%q is neither a call's id nor one of the classes %q", what, effect.Sinks())
	}
	request, err := store.Request(id)
	if err != nil {
		return err
	}
	return withConsent(request.Question(), func() error { return store.GrantCall(request) })
}

// withConsent acts only if the person at the terminal says yes.
func withConsent(question string, act func() error) error {
	yes, err := state.Confirm(display.Lines(question))
	switch {
	case err != nil:
		return err
	case !yes:
		return exitFindings
	}
	return act()
}

func newProxyRepinCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "repin SERVER",
		Short: "Show how a server's withheld tools changed, and accept exactly that",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return repin(cmd, args[0]) },
	}
}

func repin(cmd *cobra.Command, server string) error {
	folder, err := home.Dir()
	if err != nil {
		return err
	}
	store, err := pin.Open(folder, proxy.Screen)
	if err != nil {
		return err
	}
	review, err := store.Review(server)
	if errors.Is(err, pin.ErrNoPins) || errors.Is(err, pin.ErrNothingHeld) {
		fmt.Fprintf(cmd.OutOrStdout(), "Nothing to accept for server %q: %v.\n", server, err)
		return nil
	}
	if err != nil {
		return err
	}
	question := fmt.Sprintf("%sAccept these changes to server %q?", review.Difference, server)
	if err := withConsent(question, func() error { return store.Accept(review) }); err != nil {
		return err
	}
	writer := ledger.NewWriter(filepath.Join(folder, ledger.FileName))
	defer writer.Close()
	_, err = writer.Append(ledger.Entry{Kind: ledger.Metadata, Server: server, Event: ledger.Pinned, Detail: "accepted by the operator"})
	if err := cmp.Or(err, writer.Checkpoint()); err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "pawl: warning: the ledger cannot be written: %s\n", display.Line(err.Error()))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Repinned server %q.\n", server)
	return nil
}
