package main

import (
	"errors"

	"github.com/spf13/cobra"
)

const reviewExamples = `  # What this branch changes in a repository of manifests, charts, Flux or Argo CD
  placement review --base origin/main --pull clusters/prod

  # A Terraform plan, against the manifests in a directory
  terraform plan -out=tfplan && terraform show -json tfplan > plan.json
  placement review --plan plan.json manifests/

  # The same against the running cluster, as a comment for a pull request
  placement review --plan plan.json --live -o markdown > comment.md`

const exitsHelp = `It exits with 1 for an outcome in --fail-on or a pool that its platform would refuse,
with 2 for bad input or if it finds no workload or no pool, and otherwise with 0.`

func reviewCommand() *cobra.Command {
	var j judgement
	c := &cobra.Command{
		Use:   "review" + inputsUsage,
		Short: "Say which workloads a change breaks, and how to fix them",
		Long: `Review says which workloads a change of node pools or workloads breaks, and how to fix them.

The arguments and --live give the cluster. A directory is read as Helm, Kustomize, Flux and
Argo CD would read it. The change is what differs from --base, a plan, or --before and --after.

` + exitsHelp,
		Example:               reviewExamples,
		DisableFlagsInUseLine: true,
		RunE: func(c *cobra.Command, paths []string) error {
			if !j.hasChange() && !c.Flags().Changed("base") {
				return errors.New(`there is no change to review; give --base, --plan, or --before or --after, or ask "placement check" what fits today`)
			}
			return j.run(c, paths)
		},
	}
	j.register(c)
	return c
}

func checkCommand() *cobra.Command {
	var j judgement
	j.options.Alone = true
	c := &cobra.Command{
		Use:   "check" + inputsUsage,
		Short: "Say which workloads do not fit the pools as they are",
		Long: `Check takes the inputs of review, and needs no change. It judges every workload as if it
were new, against the pools as they are, or as they will be if there is a change.

` + exitsHelp,
		Example: `  # Does everything in this repository have somewhere to run?
  placement check --pull clusters/prod

  # Would this chart fit the running cluster?
  placement check --live --values prod.yaml charts/shop`,
		DisableFlagsInUseLine: true,
		RunE:                  j.run,
	}
	j.register(c)
	return c
}
