package main

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/report"
)

// A judgement is what review and check share: their flags, and the run.
type judgement struct {
	inputs
	options check.Options
	report  report.Options
	failOn  []string
}

func (j *judgement) register(c *cobra.Command) {
	j.inputs.register(c)
	flags := c.Flags()
	flags.StringVarP(&j.report.Format, "output", "o", "text", "the `format`: "+strings.Join(report.Formats, ", "))
	flags.StringSliceVar(&j.failOn, "fail-on", []string{"stranded", "dropped", "crowded", "blocked"}, "the `outcomes` that give exit 1: any of "+strings.Join(gateNames(), ", ")+"; or none")
	flags.StringArrayVar(&j.options.Ignore, "ignore", nil, "leave out the findings whose namespace/name fits a `pattern`, such as 'dev/*' (repeatable)")
	flags.BoolVarP(&j.report.Verbose, "verbose", "v", false, "list every reason, all that was not read, and the workloads that fit no pool")
	cobra.CheckErr(errors.Join(
		c.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(report.Formats, cobra.ShellCompDirectiveNoFileComp)),
		c.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(gateNames(), cobra.ShellCompDirectiveNoFileComp)),
	))
}

// gateNames returns what --fail-on takes: check.Outcomes in their order, and one more.
func gateNames() (names []string) {
	for _, outcome := range check.Outcomes {
		names = append(names, strings.ToLower(string(outcome)))
	}
	return append(names, "unread")
}

func (j *judgement) parse() error {
	if !slices.Contains(report.Formats, j.report.Format) {
		return fmt.Errorf("-o: %q is not one of %s", j.report.Format, strings.Join(report.Formats, ", "))
	}
	if len(j.failOn) == 0 {
		return errors.New("--fail-on is empty; to fail on nothing, write --fail-on none")
	}
	for _, typed := range j.failOn {
		name := strings.ToLower(strings.TrimSpace(typed))
		switch i := slices.Index(gateNames(), name); {
		case i == len(check.Outcomes):
			j.options.Gate.Unread = true
		case i >= 0:
			j.options.Gate.Outcomes = append(j.options.Gate.Outcomes, check.Outcomes[i])
		case name != "none":
			return fmt.Errorf("--fail-on: %q is not %s or none", typed, strings.Join(gateNames(), ", "))
		}
	}
	for i, pattern := range j.options.Ignore {
		if !strings.Contains(pattern, "/") {
			j.options.Ignore[i] = metav1.NamespaceDefault + "/" + pattern
		}
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--ignore %q: %w", pattern, err)
		}
	}
	return nil
}

func (j *judgement) run(c *cobra.Command, paths []string) error {
	if err := j.parse(); err != nil {
		return err
	}
	snapshots, err := j.read(c, paths)
	if err != nil {
		return err
	}
	result, err := check.Run(snapshots, j.options)
	if err != nil {
		return err
	}
	j.report.Colour, j.report.Version = colourOn(c.OutOrStdout()), version()
	if err := report.Write(c.OutOrStdout(), result, j.report); err != nil {
		return err
	}
	if result.Fails() {
		return errBreaks
	}
	return nil
}
