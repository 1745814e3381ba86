package main

import (
	"github.com/spf13/cobra"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/report"
)

func poolsCommand() *cobra.Command {
	var in inputs
	c := &cobra.Command{
		Use:   "pools" + inputsUsage,
		Short: "Print the pools before and after a change, as they were understood",
		Long: `Pools takes the inputs of review, and prints the pools before and after the change as JSON,
with the labels and taints that their platforms add and what the Nodes fill in.`,
		Example: `  # The taints of each pool after a plan
  placement pools --plan plan.json | jq '.after[] | {name, taints}'`,
		DisableFlagsInUseLine: true,
		RunE: func(c *cobra.Command, paths []string) error {
			snapshots, err := in.read(c, paths)
			if err != nil {
				return err
			}
			return report.JSON(c.OutOrStdout(), check.Pools(snapshots, false).Shown)
		},
	}
	in.register(c)
	return c
}
