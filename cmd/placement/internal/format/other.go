package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

// ownGroups are those of Kubernetes and its tools, up to ".k8s.io". Operators use that suffix too.
var ownGroups = []string{
	"admissionregistration", "apiextensions", "apiregistration", "authentication", "authorization", "certificates", "coordination",
	"discovery", "events", "flowcontrol.apiserver", "networking", "gateway.networking", "node", "rbac.authorization", "resource",
	"scheduling", "storage", "snapshot.storage", "kustomize.config",
}

// readOther reads an object of a type that has no format.
func readOther(o object.Object, r *Reading) error {
	own, isOwn := strings.CutSuffix(o.Group, ".k8s.io")
	switch {
	case o.Group == object.Terraform, isOwn && slices.Contains(ownGroups, own), isPolicy(o.Type):
		return nil
	case r.ID.Group == "":
		return readMisspelled(o, r)
	}
	m, err := markedOf(o)
	if err != nil {
		return err
	}
	r.infer(o, m.at("spec"), "spec", impact.UnknownPods|impact.UnknownTolerations)
	r.NoPods = r.Objects == nil
	return nil
}

// isPolicy reports whether objects of a type only describe other objects.
func isPolicy(t object.Type) bool {
	return strings.HasSuffix(t.Kind, "Policy") || strings.HasSuffix(t.Group, "kyverno.io") || strings.HasSuffix(t.Group, "gatekeeper.sh") ||
		strings.HasPrefix(t.Group, "apiextensions.")
}

// readMisspelled keeps a typing mistake in a kind from hiding a workload.
func readMisspelled(o object.Object, r *Reading) error {
	if slices.Contains([]string{"ConfigMap", "Secret", "Service", "ServiceAccount", "Namespace"}, o.Kind) {
		return nil
	}
	for t := range registry {
		if t.Group == "" && strings.EqualFold(t.Kind, o.Kind) {
			return fmt.Errorf("the kind %q must be written %s", o.Kind, t.Kind)
		}
	}
	m, err := markedOf(o)
	for _, path := range templates {
		if m.at(path...).at("spec", "containers").data != nil && !r.Secret.Name {
			r.Note = fmt.Sprintf("%s %s in %s, which holds pods but is no kind of workload. Is the kind misspelled?", o.Kind, o.Metadata.Name, o.Origin.File)
		}
	}
	return err
}
