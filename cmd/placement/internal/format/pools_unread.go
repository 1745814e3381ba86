package format

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/words"
)

var (
	resourceMakesNodes = regexp.MustCompile(`(node_?(pool|group|template)s?|(machine|worker|agent)_?pool|fargate_profile|^kops_instance_group|` +
		`ocean_.*(launch_spec|aws|gke|aks|aks_np)|^kubernetes_node_taint|^placement_node_taints)(_v\d+)?$`)

	// Such as those of kOps, Cluster API, Crossplane, ACK and Config Connector.
	kindMakesNodes = regexp.MustCompile(`(?i)(node(pool|group|overlay)|(machine|agent)pool|machine(deployment|set)|instancegroup|fargateprofile)$`)
)

// mayMakeNodes reports whether an object of a type that has no format looks like a pool.
func mayMakeNodes(o object.Object) bool {
	switch o.Group {
	case object.Terraform:
		return !o.Resource.IsData && resourceMakesNodes.MatchString(o.Kind)
	case "karpenter.sh": // a Provisioner, or a misspelled NodePool
		return o.Kind != "NodeClaim" && o.Kind != "Machine"
	}
	return o.Group != "kafka.strimzi.io" && kindMakesNodes.MatchString(o.Kind)
}

// refuseMisspelled fails on what was meant to be a NodePool. Left out, it would count as deleted.
func refuseMisspelled(e *entry) {
	switch {
	case e.Kind == "NodePool" && !strings.Contains(e.Group, "."):
		e.Get("apiVersion").Fail("karpenter.sh/v1")
	case e.Group == "karpenter.sh" && !e.Get("spec", "template").IsNull():
		e.Get("kind").Fail("NodePool")
	}
}

// unreadMakers names what may make nodes and is not read, on either side.
func unreadMakers(objects []object.Object) (notes []string) {
	names := map[string][]string{}
	for _, o := range objects {
		name := o.Origin.File
		if o.Group != object.Terraform && o.Resource == nil {
			name = strings.TrimSpace(o.Metadata.Name + " in " + name)
		}
		if _, known := registry[o.Type]; !known && !slices.Contains(names[o.Kind], name) {
			names[o.Kind] = append(names[o.Kind], name)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(names)) {
		n := len(names[kind])
		notes = append(notes, fmt.Sprintf("%d %s, which may make or change nodes and %s not read: %s.", n, kind, words.Pick(n, "is", "are"), words.Some(names[kind])))
	}
	return notes
}
