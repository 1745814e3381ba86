package main

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement/cmd/placement/internal/legacy/report"
	"github.com/placement/placement/cmd/placement/internal/legacy/review"
	"github.com/placement/placement/impact"
)

const reviewExamples = `  # A Terraform plan, against the manifests in a directory
  terraform plan -out=tfplan && terraform show -json tfplan > plan.json
  placement review --plan plan.json manifests/

  # The same against the running cluster, as a comment for a pull request
  placement review --plan plan.json --live -o markdown > comment.md

  # A change to Karpenter's NodePools, against a chart
  helm template shop ./chart | placement review --before old.yaml --after new.yaml -`

var formats = []string{"text", "markdown", "json"}

// reviewFlags holds the flags that only review takes.
type reviewFlags struct {
	inputs
	format  string
	failOn  []string
	ignore  []string
	verbose bool
}

func reviewCommand() *cobra.Command {
	var f reviewFlags
	c := &cobra.Command{
		Use:   "review [--plan FILE] [--before FILE]... [--after FILE]... [--live] [FILE | DIR | -]...",
		Short: "Say which workloads a change breaks, and how to fix them",
		Long: `Review says which workloads a change of node pools breaks, and how to fix them.

The change is a plan, or files of pools before and after, or both. The arguments and
--live give the cluster as it is: its workloads, and if you have them its volumes and Nodes.

It exits with 1 for an outcome in --fail-on or a pool that its platform would refuse,
with 2 for bad input, and otherwise with 0.`,
		Example:               reviewExamples,
		DisableFlagsInUseLine: true,
		RunE:                  f.run,
	}
	f.register(c)
	flags := c.Flags()
	flags.StringVarP(&f.format, "output", "o", "text", "the `format`: text, markdown or json")
	flags.StringSliceVar(&f.failOn, "fail-on", []string{"stranded", "dropped", "crowded"}, "the `outcomes` that give exit 1: any of "+strings.Join(outcomeNames(), ", ")+"; or none")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "only count the findings whose namespace/name fits a `pattern`, such as 'dev/*' (repeatable)")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list every reason, and the workloads that fit no pool")
	cobra.CheckErr(errors.Join(
		c.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)),
		c.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(outcomeNames(), cobra.ShellCompDirectiveNoFileComp)),
	))
	return c
}

func outcomeNames() (names []string) {
	for _, outcome := range review.Outcomes {
		names = append(names, nameOf(outcome))
	}
	return names
}

func nameOf(outcome impact.Outcome) string { return strings.ToLower(string(outcome)) }

func (f *reviewFlags) check(paths []string) error {
	if err := f.inputs.check(); err != nil {
		return err
	}
	if !slices.Contains(formats, f.format) {
		return fmt.Errorf("-o: %q is not text, markdown or json", f.format)
	}
	for i, name := range f.failOn {
		if f.failOn[i] = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(append(outcomeNames(), "none"), f.failOn[i]) {
			return fmt.Errorf("--fail-on: %q is not %s or none", name, strings.Join(outcomeNames(), ", "))
		}
	}
	for i, pattern := range f.ignore {
		if !strings.Contains(pattern, "/") {
			f.ignore[i] = metav1.NamespaceDefault + "/" + pattern
		}
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--ignore %q: %w", pattern, err)
		}
	}
	if len(paths) == 0 && !f.useLive {
		return errors.New("there are no workloads to review; give files or directories of manifests, - for stdin, or --live")
	}
	return nil
}

func (f *reviewFlags) run(c *cobra.Command, paths []string) error {
	if err := f.check(paths); err != nil {
		return err
	}
	in, err := f.read(c, paths)
	if err != nil {
		return err
	}
	// Otherwise a command that listed the wrong namespace would pass.
	if !in.Cluster.HasPods && !f.useLive {
		return fmt.Errorf("%s: no workloads were found", strings.Join(paths, ", "))
	}
	pools, err := review.Describe(in)
	if err != nil {
		return err
	}
	result, err := pools.Review(f.ignore)
	if err != nil {
		return err
	}
	if err := f.write(c.OutOrStdout(), result); err != nil {
		return err
	}
	if len(result.Problems) > 0 || slices.ContainsFunc(result.Findings, func(found review.Finding) bool { return slices.Contains(f.failOn, nameOf(found.Outcome)) }) {
		return errBreaks
	}
	return nil
}

func (f *reviewFlags) write(w io.Writer, result *review.Result) (err error) {
	switch f.format {
	case "json":
		err = report.JSON(w, result)
	case "markdown":
		_, err = io.WriteString(w, report.Markdown(result, f.verbose))
	default:
		_, err = io.WriteString(w, report.Text(result, f.verbose))
	}
	return err
}
