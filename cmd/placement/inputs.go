package main

import (
	"errors"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/placement/placement/cmd/placement/internal/snapshot"
	"github.com/placement/placement/cmd/placement/internal/source"
	"github.com/placement/placement/cmd/placement/internal/source/live"
)

const inputsUsage = " [--base REV] [--plan FILE] [--before PATH]... [--after PATH]... [--live] [PATH | -]..."

// inputs holds the flags that every command takes.
type inputs struct {
	files   source.Options
	plans   []string // at most one; a second must not replace the first in silence
	useLive bool
	live    live.Options
}

func (in *inputs) register(c *cobra.Command) {
	flags := c.Flags()
	flags.SortFlags = false
	flags.StringVar(&in.files.Base, "base", "", "compare the arguments with what they were at the merge base of this git `revision` and HEAD")
	flags.StringArrayVar(&in.plans, "plan", nil, "a `file` with what \"terraform show -json\" or \"tofu show -json\" prints for a plan")
	flags.StringArrayVar(&in.files.Before, "before", nil, "a `path` with pools or other objects as they are before the change (repeatable)")
	flags.StringArrayVar(&in.files.After, "after", nil, "a `path` with them as they are after it (repeatable)")
	flags.StringVar(&in.files.Cluster, "cluster", "", "the `name` of the cluster to review, if the inputs have several")
	flags.BoolVar(&in.files.Pull, "pull", false, "download the charts and bases that are not in the repository")
	flags.StringArrayVar(&in.files.Values, "values", nil, "a `file` of values for the charts that are arguments (repeatable)")
	flags.StringArrayVar(&in.files.Render, "render", nil, "a shell `command` that prints manifests, such as 'helmfile template' (repeatable)")
	flags.StringArrayVar(&in.files.Exclude, "exclude", nil, "skip the files and directories that fit a `glob` (repeatable)")
	flags.BoolVar(&in.useLive, "live", false, "list the workloads, budgets, Nodes and NodePools of a running cluster")
	flags.StringVar(&in.live.Kubeconfig, "kubeconfig", "", "the `file` that --live uses, in place of kubectl's")
	flags.StringVar(&in.live.Context, "context", "", "the `name` of the context that --live uses")
	flags.DurationVar(&in.live.Timeout, "request-timeout", 30*time.Second, "how long --live waits for each answer")
}

func (in *inputs) hasChange() bool {
	return in.files.Base != "" || len(in.plans)+len(in.files.Before)+len(in.files.After) > 0
}

func (in *inputs) validate(c *cobra.Command, paths []string) error {
	switch {
	case c.Flags().Changed("base") && in.files.Base == "":
		return errors.New("--base is empty; is a variable unset?")
	case in.files.Base != "" && len(paths)+len(in.files.Render)+len(in.plans) == 0:
		return errors.New("--base needs the paths to compare, such as . or clusters/prod")
	case !in.hasChange() && !in.useLive && len(paths)+len(in.files.Render) == 0:
		return errors.New("there is nothing to read; give files or directories, - for stdin, or --live")
	case len(in.plans) > 1:
		return errors.New("--plan can be given only once")
	case len(in.plans) == 1 && in.plans[0] == "":
		return errors.New("--plan is empty; is a variable unset?")
	case !in.useLive && (in.live.Kubeconfig != "" || in.live.Context != ""):
		return errors.New("--kubeconfig and --context need --live")
	case in.live.Timeout <= 0:
		return errors.New("--request-timeout must be more than 0")
	}
	return nil
}

// read returns the cluster before the change and after it.
func (in *inputs) read(c *cobra.Command, paths []string) (*snapshot.Pair, error) {
	if err := in.validate(c, paths); err != nil {
		return nil, err
	}
	progress, done := showProgress(c.ErrOrStderr())
	defer done()
	in.files.Paths, in.files.Stdin, in.files.Progress, in.live.Progress = paths, c.InOrStdin(), progress, progress
	if len(in.plans) > 0 {
		in.files.Plan = in.plans[0]
	}

	// The files come first, since a mistake there is quick to find.
	b := &snapshot.Builder{Base: in.files.Base != "", Cluster: in.files.Cluster}
	if err := source.Read(c.Context(), in.files, b); err != nil {
		return nil, err
	}
	if in.useLive {
		if err := live.Read(c.Context(), in.live, b); err != nil {
			return nil, err
		}
	}
	defer runtime.GC() // the objects were most of the heap, which would otherwise grow to twice that
	return b.Pair()
}
