// Placement says which workloads a change of Kubernetes node pools breaks, before
// the change is applied. Run "placement --help", or see docs/review.md.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/placement/placement/cmd/placement/internal/words"
)

// The exit codes.
const (
	exitOK       = 0
	exitBreaks   = 1
	exitBadInput = 2
)

// errBreaks ends a review that has already said what is wrong.
var errBreaks = errors.New("the change breaks something")

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "placement",
		Short: "Say which workloads a change of node pools breaks",
		Long: `placement reads a change of Kubernetes node pools or workloads, and says which workloads it
breaks and how to fix them. It knows the machines, labels and taints of EKS, GKE, AKS and Karpenter.
It never writes to a cluster, and uses no network without --live or --pull.`,
		Example:       reviewExamples,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(reviewCommand(), checkCommand(), poolsCommand())
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see \"%s --help\"", err, c.CommandPath())
	})
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.Execute()
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errBreaks):
		return exitBreaks
	}
	for line := range strings.SplitSeq("placement: "+strings.TrimSpace(err.Error()), "\n") {
		_, _ = fmt.Fprintln(stderr, words.Printable(strings.ReplaceAll(line, "\t", "  ")))
	}
	return exitBadInput
}

// version is the tag that the command was installed at, or what Go makes of the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
