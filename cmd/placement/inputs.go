package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/placement/placement/cmd/placement/internal/legacy/cluster"
	"github.com/placement/placement/cmd/placement/internal/legacy/document"
	"github.com/placement/placement/cmd/placement/internal/legacy/plan"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/poolfile"
	"github.com/placement/placement/cmd/placement/internal/legacy/review"
)

// inputs holds the flags that both commands take.
type inputs struct {
	plans         []string // at most one; a second must not replace the first in silence
	before, after []string
	cluster       string
	useLive       bool
	live          cluster.Live
}

func (in *inputs) register(c *cobra.Command) {
	flags := c.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&in.plans, "plan", nil, "a `file` with what \"terraform show -json\" or \"tofu show -json\" prints for a plan")
	flags.StringVar(&in.cluster, "cluster", "", "the `name` of the cluster to review, if the change has several")
	flags.StringArrayVar(&in.before, "before", nil, "a `file` of pools before the change: NodePools, a ClusterConfig or a list (repeatable)")
	flags.StringArrayVar(&in.after, "after", nil, "a `file` of pools after the change (repeatable)")
	flags.BoolVar(&in.useLive, "live", false, "list the workloads, Nodes and NodePools of a running cluster")
	flags.StringVar(&in.live.Kubeconfig, "kubeconfig", "", "the `file` that --live uses, in place of kubectl's")
	flags.StringVar(&in.live.Context, "context", "", "the `name` of the context that --live uses")
	flags.DurationVar(&in.live.Timeout, "request-timeout", 30*time.Second, "how long --live waits for each answer")
}

func (in *inputs) check() error {
	switch {
	case len(in.plans)+len(in.before)+len(in.after) == 0:
		return errors.New("there is no change to review; give --plan, or --before or --after")
	case len(in.plans) > 1:
		return errors.New("--plan can be given only once")
	case !in.useLive && (in.live.Kubeconfig != "" || in.live.Context != ""):
		return errors.New("--kubeconfig and --context need --live")
	case in.live.Timeout <= 0:
		return errors.New("--request-timeout must be more than 0")
	}
	return nil
}

// read reads the change first, since a mistake there is quick to find.
func (in *inputs) read(c *cobra.Command, paths []string) (out review.Inputs, err error) {
	opener := &document.Opener{Stdin: c.InOrStdin()}
	out.ClusterName = in.cluster
	if out.Plan, err = in.readPlan(opener); err != nil {
		return out, err
	}
	var before, after poolfile.Side
	if err := errors.Join(readSide(&before, opener, in.before), readSide(&after, opener, in.after)); err != nil {
		return out, err
	}
	out.Files = poolfile.Changes(&before, &after)

	var objects cluster.Reader
	if in.useLive {
		progress, done := progressOn(c.ErrOrStderr())
		in.live.Progress = progress
		err := objects.ReadLive(c.Context(), in.live)
		if done(); err != nil {
			return out, err
		}
	}
	for _, path := range paths {
		if err := objects.ReadPath(opener, path); err != nil {
			return out, err
		}
	}
	out.Cluster, err = objects.Cluster()
	return out, err
}

func (in *inputs) readPlan(opener *document.Opener) (*pool.Set, error) {
	if len(in.plans) == 0 {
		return &pool.Set{}, nil
	}
	f, err := opener.Open(in.plans[0])
	if err != nil {
		return nil, err
	}
	return plan.Read(f)
}

func readSide(side *poolfile.Side, opener *document.Opener, paths []string) error {
	for _, path := range paths {
		f, err := opener.Open(path)
		if err == nil {
			err = side.Read(f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// progressOn keeps one line up to date on a terminal, and writes nothing elsewhere.
func progressOn(w io.Writer) (progress func(resource string, objects int), done func()) {
	if f, ok := w.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
		w = io.Discard
	}
	show := func(text string) { _, _ = fmt.Fprintf(w, "\r%-70s\r", text) }
	return func(resource string, objects int) {
			show(fmt.Sprintf("Listing %s; %d objects so far", resource, objects))
		},
		func() { show("") }
}
