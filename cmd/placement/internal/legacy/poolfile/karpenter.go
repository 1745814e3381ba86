package poolfile

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/tree"
	"github.com/placement/placement/platform"
)

// IsNodePool reports whether a manifest is a NodePool of Karpenter. Other
// programs have a kind of that name.
func IsNodePool(manifest tree.Value) bool {
	return manifest.Get("kind").Text() == "NodePool" && strings.HasPrefix(manifest.Get("apiVersion").Text(), "karpenter.sh/")
}

// NodePool reads a NodePool of Karpenter.
func NodePool(manifest tree.Value, source string) *pool.Pool {
	var r tree.Reader
	template := manifest.Get("spec", "template")
	spec := template.Get("spec")
	n := cloud.NodePool{
		Declared: cloud.Declared{
			Name:   r.Setting("name", manifest.Get("metadata", "name").Text()),
			Labels: r.Labels(template.Get("metadata", "labels")),
			Taints: r.Taints(spec.Get("taints"), tree.Verbatim),
		},
		StartupTaints: r.Taints(spec.Get("startupTaints"), tree.Verbatim),
		ClassKind:     spec.Get("nodeClassRef", "kind").Text(),
		ClassName:     r.Setting("nodeClassRef", spec.Get("nodeClassRef", "name").Text()),
	}
	if n.Name == "" {
		manifest.Get("metadata", "name").Fail("the NodePool's name")
	}
	if spec.IsNull() {
		spec.Fail("the spec of the NodePool's nodes")
	}
	for _, entry := range spec.Get("requirements").List() {
		readRequirement(&r, entry, &n)
	}
	var limited bool
	n.MaxNodes, limited = nodePoolSize(&r, manifest.Get("spec"))

	p := r.Finish(n.Pool(), source, manifest)
	if limited {
		p.SizeUnknown = true
	}
	return p
}

func readRequirement(r *tree.Reader, entry tree.Value, n *cloud.NodePool) {
	key, operator, values := entry.Get("key").Text(), entry.Get("operator").Text(), entry.Get("values")
	r.Secret(key, append(values.List(), values)...)
	requirement := platform.KarpenterRequirement{Key: key, Operator: placement.Operator(operator), Values: values.Texts()}
	if least := entry.Get("minValues").Size(pool.NoLimit); least >= 0 {
		requirement.MinValues = &least
	}
	switch {
	case key == pool.Unknown:
		n.UnknownKeys = append(n.UnknownKeys, pool.AnyLabel)
	case operator == pool.Unknown || slices.Contains(requirement.Values, pool.Unknown):
		n.UnknownKeys = append(n.UnknownKeys, key)
	default:
		n.Requirements = append(n.Requirements, requirement)
	}
}

// nodePoolSize also says whether a limit on resources bounds the pool in a way
// that a number of nodes cannot say.
func nodePoolSize(r *tree.Reader, spec tree.Value) (size int, limited bool) {
	limits := spec.Get("limits")
	size = spec.Get("replicas").Size(limits.Get("nodes").Size(pool.NoLimit))
	for _, name := range []string{"cpu", "memory"} {
		text := r.Setting("limits."+name, limits.Get(name).Text())
		if text == "" || text == pool.Unknown {
			continue
		}
		amount, err := resource.ParseQuantity(text)
		if err != nil {
			limits.Get(name).Fail("a quantity, such as 1000 or 64Gi")
		}
		if limited = true; amount.IsZero() { // † this closes the pool
			return 0, false
		}
	}
	for _, name := range limits.Keys() {
		if !slices.Contains([]string{"cpu", "memory", "nodes", pool.Unknown}, name) {
			r.Setting("limits."+name, limits.Get(name).Text())
			limited = true
		}
	}
	return size, limited
}

// IsNodeClass reports whether a manifest is a node class of Karpenter.
func IsNodeClass(manifest tree.Value) bool {
	return strings.HasSuffix(manifest.Get("kind").Text(), "NodeClass")
}

// NodeClass reads a node class of Karpenter.
func NodeClass(manifest tree.Value) pool.NodeClass {
	spec := manifest.Get("spec")
	image := spec.Get("amiFamily").Text() + spec.Get("imageFamily").Text()
	for _, term := range spec.Get("amiSelectorTerms").List() {
		image = cmp.Or(image, term.Get("alias").Text())
	}
	return pool.NodeClass{Name: manifest.Get("kind").Text() + "/" + manifest.Get("metadata", "name").Text(), OS: cloud.NodeClassOS(image), Spec: spec.Digest()}
}
