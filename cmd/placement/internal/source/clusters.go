package source

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/argo"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// destination returns the cluster that a node deploys to, unless any cluster may have its objects.
func (n *node) destination() (name string, known bool) {
	cluster := n.cluster()
	return cmp.Or(pull.Redact(cluster), argo.InCluster), n.isFollowed() && !object.IsPlaceholder(cluster)
}

// deploys reports whether a node gives more than objects to follow.
func (n *node) deploys() bool {
	return len(n.children) == 0 && (n.result.Err != nil || len(n.result.Unread) > 0) ||
		slices.ContainsFunc(n.result.Objects, func(o object.Object) bool {
			return o.Unrendered != nil || !isConsumed(o.Type) && !isReferable(o.Type) && o.Group != argo.Application.Group
		})
}

// chooseCluster leaves the graphs with what is deployed to one cluster.
func (r *reading) chooseCluster(graphs ...*graph) error {
	sides := map[string]object.Sides{}
	for _, g := range graphs {
		for _, n := range g.nodes {
			if name, known := n.destination(); known && n.deploys() {
				sides[name] |= g.side
			}
		}
	}
	names := slices.Sorted(maps.Keys(sides))
	chosen := r.matching(names)
	added := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return sides[name] != object.After })
	switch {
	case len(names) < 2:
		if len(names) == 1 && names[0] != argo.InCluster && r.Cluster != "" && len(chosen) == 0 {
			r.sink.Note(fmt.Sprintf("That cluster %s, to which the arguments deploy, is the one that --cluster names.", names[0]))
		}
		return nil
	case len(chosen) == 1 && sides[chosen[0]] == object.Before && len(added) > 0: // it may be the same one, by another name
		return fmt.Errorf("after the change nothing is deployed to cluster %q; give --cluster with one of %s", r.Cluster, words.List(added))
	case len(chosen) > 0:
	case sides[argo.InCluster] != 0 && (r.Cluster == "" || r.Plan != ""): // the flag may name one of the plan's
		chosen = []string{argo.InCluster}
		others := slices.DeleteFunc(names, func(name string) bool { return name == argo.InCluster })
		r.sink.Note(fmt.Sprintf("What is deployed to %s %s. Give --cluster to review %s.",
			words.Pick(len(others), "cluster", "clusters"), words.Some(others), words.Pick(len(others), "it", "one")))
	case r.Cluster == "":
		return fmt.Errorf("the arguments deploy to several clusters; give --cluster with one of %s", words.List(names))
	default:
		return fmt.Errorf("nothing is deployed to cluster %q; give --cluster with one of %s", r.Cluster, words.List(names))
	}
	for _, g := range graphs {
		g.nodes = slices.DeleteFunc(g.nodes, func(n *node) bool {
			name, known := n.destination()
			return known && !slices.Contains(chosen, name) && (n.deploys() || name != argo.InCluster)
		})
	}
	return nil
}

// matching returns the destinations that --cluster names: as they are written, or
// else by the first label of a server's host, or without "-kubeconfig".
func (r *reading) matching(names []string) []string {
	if slices.Contains(names, r.Cluster) {
		return []string{r.Cluster}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		if server, err := url.Parse(name); err == nil && server.Host != "" {
			name, _, _ = strings.Cut(server.Hostname(), ".")
		}
		return r.Cluster == "" || strings.TrimSuffix(name, "-kubeconfig") != r.Cluster
	})
}
