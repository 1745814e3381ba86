// Nodepool says what a change of taints does to each node pool.
//
// Usage:
//
//	nodepool [before.json after.json]
//
// A file has the shape of the GKE Terraform module's node_pools_taints: a list
// named "all" for every pool, and a list for each pool. With no arguments it
// runs on a built-in pair.
package main

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/placement/placement"
)

//go:embed before.json after.json
var samples embed.FS

func main() {
	report, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(report)
}

func run(files []string) (string, error) {
	read := os.ReadFile
	if len(files) == 0 {
		read, files = samples.ReadFile, []string{"before.json", "after.json"}
	}
	if len(files) != 2 {
		return "", errors.New("usage: nodepool [before.json after.json]")
	}
	before, errBefore := load(read, files[0])
	after, errAfter := load(read, files[1])
	if err := errors.Join(errBefore, errAfter); err != nil {
		return "", err
	}

	either := maps.Clone(before)
	maps.Copy(either, after)
	var report strings.Builder
	for _, name := range slices.Sorted(maps.Keys(either)) {
		report.WriteString(plan(name, before[name], after[name]))
	}
	if len(either) == 0 {
		return "no pools\n", nil
	}
	return report.String(), nil
}

// A pool has the taints of the list "all", and its own.
type pool struct{ all, own placement.Taints }

func (p *pool) taints() placement.Taints { return slices.Concat(p.all, p.own) }

// keepers holds each setting whose change replaces the pool. A provider would
// add the machine type, the disk size and so on.
func (p *pool) keepers() placement.Keepers { return placement.Keepers{"taints": p.taints().Keeper()} }

// plan says what happens to one pool. It is nil on the side that lacks it.
func plan(name string, before, after *pool) string {
	switch {
	case before == nil:
		return describe(name, after, "created: it is new")
	case after == nil:
		return describe(name, before, "deleted: it is no longer listed")
	case len(before.keepers().Changed(after.keepers())) > 0:
		diff := before.taints().Diff(after.taints())
		return describe(name, after, "replaced: its taints changed") +
			list("add", diff.Add) + list("update", diff.Update) + list("remove", diff.Remove)
	case !before.own.Equal(after.own):
		return describe(name, after, `kept: taints only moved between "all" and the pool, which the GKE module would replace it for`)
	case !slices.Equal(before.taints(), after.taints()):
		return describe(name, after, "kept: only the order of its taints changed")
	}
	return describe(name, after, "kept: nothing changed")
}

func describe(name string, p *pool, verdict string) string {
	return fmt.Sprintf("%s: %s\n  keeper      %q\n  GKE keeper  %q\n",
		name, verdict, p.taints().Keeper(), placement.GKEModuleKeeper(name, p.all, p.own))
}

func list(verb string, ts placement.Taints) (lines string) {
	for _, t := range ts {
		lines += fmt.Sprintf("  %-11s %s\n", verb, t)
	}
	return lines
}
