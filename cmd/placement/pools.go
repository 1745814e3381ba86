package main

import (
	"github.com/spf13/cobra"

	"github.com/placement/placement/cmd/placement/internal/legacy/report"
	"github.com/placement/placement/cmd/placement/internal/legacy/review"
)

func poolsCommand() *cobra.Command {
	var in inputs
	c := &cobra.Command{
		Use:   "pools [--plan FILE] [--before FILE]... [--after FILE]... [--live] [FILE | DIR | -]...",
		Short: "Print the pools before and after a change, as they were understood",
		Long: `Pools takes the inputs of review, and prints the pools before and after the change as JSON,
with the labels and taints that their platforms add and what the Nodes fill in.`,
		Example: `  # The taints of each pool after a plan
  placement pools --plan plan.json | jq '.after[] | {name, taints}'`,
		DisableFlagsInUseLine: true,
		RunE: func(c *cobra.Command, paths []string) error {
			if err := in.check(); err != nil {
				return err
			}
			read, err := in.read(c, paths)
			if err != nil {
				return err
			}
			pools, err := review.Describe(read)
			if err != nil {
				return err
			}
			return report.JSON(c.OutOrStdout(), pools.Sides())
		},
	}
	in.register(c)
	return c
}
