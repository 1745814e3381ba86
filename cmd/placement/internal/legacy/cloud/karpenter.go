package cloud

import (
	"fmt"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

const (
	karpenterPrefix = "karpenter.sh/"
	capacityType    = karpenterPrefix + "capacity-type"
	autoMode        = "NodeClass" // the kind of node class in EKS Auto Mode
)

var karpenter = pool.Kind{Name: "Karpenter", NameLabel: wellknown.KarpenterPool, Sources: []wellknown.Source{wellknown.Karpenter}, ToOrder: true}

// A NodePool is a pool of Karpenter.
type NodePool struct {
	Declared
	StartupTaints placement.Taints // they go away by themselves, so they keep no pod out
	Requirements  platform.KarpenterRequirements
	UnknownKeys   []string // of the requirements that are not known yet
	MaxNodes      int
	ClassKind     string // of its node class, such as EC2NodeClass
	ClassName     string
}

// NodeClassOS returns the OS that a node class gives its nodes, from its image
// family or alias, or nothing if that does not say.
func NodeClassOS(image string) string {
	if !pool.IsKnown(image) {
		return ""
	}
	return imageOS(image)
}

// Pool returns what Karpenter makes of the NodePool.
func (n NodePool) Pool() *pool.Pool {
	p, g := n.start(n.kind())
	p.Rules, p.NodeClass = platform.Karpenter.Rules(), n.ClassKind+"/"+n.ClassName
	p.Machine, p.Subnets = p.NodeClass, []string{p.NodeClass} // the node class picks the image and the subnets
	p.Template = fmt.Sprintln(n.Labels.Keeper(), n.Taints.Keeper(), n.StartupTaints.Keeper(), p.NodeClass)
	n.checkStartupTaints(p)

	g.UnknownLabels = slices.Clone(n.UnknownKeys)
	for _, r := range n.validRequirements(p).Requirements() {
		r.Key, r.Values = wellknown.Stable(r.Key), order.Set(r.Values)
		g.Requirements, p.Keys = append(g.Requirements, r), append(p.Keys, r.Key)
	}
	// A label is one more requirement, so the two can contradict each other.
	for key, value := range n.Labels {
		r := placement.Requirement{Key: wellknown.Stable(key), Operator: placement.OpIn, Values: []string{value}}
		if (wellknown.IsFilledIn(key) || slices.Contains(p.Keys, key)) && p.Rules.ValidateLabels(placement.Labels{key: value}) == nil {
			g.Requirements = append(g.Requirements, r)
		}
	}
	pool.State(&g, karpenterPrefix+"registered", "true")
	pool.State(&g, karpenterPrefix+"initialized", "true")
	restrict(&g, capacityType, p.Rules.LabelValues[capacityType]...)
	if n.ClassKind == autoMode {
		pool.State(&g, eksPrefix+"compute-type", "auto") // †
	}
	possible := n.narrowMachines(&g)
	n.allowAnyMachine(&g)
	order.ByString(g.Requirements)

	if !possible || g.Requirements.NodeAffinity().Lint() != nil {
		p.NotChecked = append(p.NotChecked, "no machine meets all of its requirements, so it is taken to have no nodes.")
		return p
	}
	p.Resize(g, n.MaxNodes)
	return p
}

// kind adds the labels of the cloud that runs Karpenter for its users.
func (n NodePool) kind() pool.Kind {
	kind := karpenter
	others, managed := map[string]wellknown.Source{autoMode: wellknown.EKS, "AKSNodeClass": wellknown.AKS, "GCENodeClass": wellknown.GKE}[n.ClassKind]
	if managed {
		kind.Sources = []wellknown.Source{wellknown.Karpenter, others}
	}
	return kind
}

func (n NodePool) checkStartupTaints(p *pool.Pool) {
	for _, problem := range placement.ProblemsOf(platform.ValidateKarpenter(n.Taints, n.StartupTaints)) {
		if len(problem.Path) > 1 && problem.Path[0].Field == "startupTaints" {
			if t := n.StartupTaints[problem.Path[1].Index]; pool.IsKnown(t.Key) && t.Value != pool.Unknown && t.Effect != pool.Unknown {
				p.Problems = append(p.Problems, pool.TaintProblem("startup taint", t, problem.Detail))
			}
		}
	}
}

// validRequirements leaves out, as problems, the requirements that Karpenter refuses.
func (n NodePool) validRequirements(p *pool.Pool) (valid platform.KarpenterRequirements) {
	refused := map[int]bool{}
	for _, problem := range placement.ProblemsOf(n.Requirements.Validate()) {
		if len(problem.Path) == 0 {
			p.Problems = append(p.Problems, pool.Problem{What: "requirements", Detail: problem.Detail})
			continue
		}
		i := problem.Path[0].Index
		refused[i] = true
		p.Problems = append(p.Problems, pool.Problem{What: "requirement", Key: n.Requirements[i].Key, Text: n.Requirements[i : i+1].String(), Detail: problem.Detail})
	}
	for i, r := range n.Requirements {
		if !refused[i] {
			valid = append(valid, r)
		}
	}
	return valid
}

// restrict says that a label has one of these values, within what g already
// says. It reports whether any is left.
func restrict(g *impact.Pool, key string, values ...string) bool {
	stated := pool.Stated(*g, key)
	values = slices.DeleteFunc(order.Set(values), func(v string) bool { return !stated.Matches(placement.Labels{key: v}) })
	if len(values) == 0 {
		return false
	}
	pool.Forget(g, key)
	g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpIn, Values: values})
	return true
}
