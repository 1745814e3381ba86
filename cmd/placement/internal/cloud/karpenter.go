package cloud

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/stated"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

// A NodePool is a pool of Karpenter, also as EKS Auto Mode and AKS run it.
type NodePool struct {
	Class         NodeClass
	Requirements  []NodeRequirement
	StartupTaints []declared.Taint // they go away by themselves, so they keep no pod out

	Size        setting.Number
	Limits      setting.Of[corev1.ResourceList]
	GracePeriod setting.Of[time.Duration] // terminationGracePeriod
	NoNodes     bool                      // its limit of nodes is 0
	NeverDrifts bool                      // its own budget keeps the nodes that it would replace
}

// A NodeRequirement is a requirement of a NodePool. An unknown one has at most its key.
type NodeRequirement struct {
	platform.KarpenterRequirement
	setting.Mark
	SecretKey bool
}

// Kind adds the labels of the cloud that runs Karpenter for its users.
func (np NodePool) Kind() declared.Kind {
	kind := karpenter
	if source, managed := managedBy[np.Class.Provider]; managed {
		kind.Sources = []wellknown.Source{wellknown.Karpenter, source}
	}
	return kind
}

// Describe says what Karpenter makes of the NodePool.
func (np NodePool) Describe(p *declared.Pool, n declared.Needs) declared.Shape {
	s := declared.Shape{Rules: platform.Karpenter.Rules(), OnDelete: np.drain(), OnReplace: np.drain()}
	s.OnReplace.None = np.NeverDrifts
	s.Problems = slices.Concat(np.startupProblems(p), np.requirementProblems())
	g, possible := np.required(p)
	for _, r := range np.Requirements {
		if r.Key != "" {
			s.Keys = append(s.Keys, wellknown.Stable(r.Key))
		}
		if r.SecretKey {
			s.SecretKeys = append(s.SecretKeys, r.Key)
		}
	}
	g.Set("karpenter.sh/registered", "true")
	g.Set("karpenter.sh/initialized", "true")
	np.Class.describe(p, &s, &g, n)
	g.Limits, g.SecretAmounts = maps.Clone(np.Limits.Value), g.SecretAmounts || np.Limits.Secret || np.GracePeriod.Secret

	var unknown []string
	if possible && np.Class.Provider != "" {
		unknown, possible = newCatalog(np.Class.Provider, np.Class.Settings.Value, n).pick(&g, n, np.affords)
		np.Class.taintGPUs(&s, g)
	}
	if g.Stated(corev1.LabelInstanceTypeStable) == nil && !leavesOpen(g, corev1.LabelInstanceTypeStable) {
		g.Has(corev1.LabelInstanceTypeStable)
	}
	order.ByString(g.Requirements)

	switch s.KeepsNodes = np.isClosed() || !possible || np.Class.Missing; {
	case np.Class.Missing:
	case np.isClosed():
		s.NotChecked = append(s.NotChecked, "its limit of 0 allows no new node. The nodes that it has stay, and are not counted.")
	case !possible:
		s.NotChecked = append(s.NotChecked, "no machine meets all of its requirements and limits, so it is taken to have no nodes.")
	default:
		s.Resize(g, np.Size)
		s.SizeUnknown = s.SizeUnknown || np.Limits.IsUnknown()
		s.NotChecked = append(s.NotChecked, unknownMachines(g, unknown)...)
	}
	return s
}

func unknownMachines(g declared.Group, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	if g.SecretAmounts {
		names = []string{setting.HiddenText}
	}
	return []string{"the table of machines lacks " + words.Some(names) + ", whose size is therefore unknown."}
}

func leavesOpen(g declared.Group, key string) bool {
	return slices.Contains(g.UnknownLabels, key) || slices.Contains(g.UnknownLabels, declared.AnyLabel)
}

// addRequirement adds a valid requirement to g, or one that is unknown.
func addRequirement(g *declared.Group, r placement.Requirement, m setting.Mark) {
	r.Key, r.Values = wellknown.Stable(r.Key), order.Set(r.Values)
	if m.Secret { // and so is what follows from it
		g.SecretValues, g.SecretAmounts = append(g.SecretValues, r.Key, corev1.LabelArchStable, corev1.LabelInstanceTypeStable), true
	}
	if m.IsUnknown() {
		g.UnknownLabels = append(g.UnknownLabels, cmp.Or(r.Key, declared.AnyLabel))
	} else {
		g.Requirements = append(g.Requirements, r)
	}
}

// asked returns the pool's requirements, without those that Karpenter refuses.
func (np NodePool) asked() (g declared.Group) {
	for _, r := range np.Requirements {
		if one := (platform.KarpenterRequirements{r.KarpenterRequirement}); r.IsUnknown() {
			addRequirement(&g, placement.Requirement{Key: r.Key}, r.Mark)
		} else if one.Validate() == nil {
			for _, plain := range one.Requirements() {
				addRequirement(&g, plain, r.Mark)
			}
		}
	}
	return g
}

// required adds what follows from the pool's labels and class, and reports whether it can all be met.
func (np NodePool) required(p *declared.Pool) (g declared.Group, possible bool) {
	g = np.asked()
	// A label is one more requirement, so the two can contradict each other.
	rules := platform.Karpenter.Rules()
	for _, l := range p.Labels {
		key := l.Key.Value
		if (wellknown.IsFilledIn(key) || g.Stated(key) != nil) && rules.ValidateLabels(placement.Labels{key: l.Value.Value}) == nil {
			addRequirement(&g, stated.OneOf(key, l.Value.Value), l.Value.Mark)
		}
	}
	possible = leavesOpen(g, capacityType) || restrict(&g, capacityType, rules.LabelValues[capacityType]...)
	possible = possible && (leavesOpen(g, corev1.LabelArchStable) || restrict(&g, corev1.LabelArchStable, amd64, arm64))
	if os := np.Class.OS; os.Has() {
		possible = possible && restrict(&g, corev1.LabelOSStable, os.Value)
		if os.Secret {
			g.SecretValues = append(g.SecretValues, corev1.LabelOSStable)
		}
	}
	return g, possible && g.Requirements.NodeAffinity().Lint() == nil
}

// affords reports whether one machine of a type is within the limits. Karpenter counts its capacity.
func (np NodePool) affords(t machine.Type) bool {
	if len(np.Limits.Value) == 0 {
		return true
	}
	within := func(name corev1.ResourceName, amount float64) bool {
		limit, limited := np.Limits.Value[name]
		return !limited || amount <= limit.AsApproximateFloat64()
	}
	return within(corev1.ResourceCPU, float64(t.CPUs)) && within(corev1.ResourceMemory, t.PlannedMiB()*(1<<20)) &&
		within(corev1.ResourceName(t.GPUResource()), float64(t.GPUs))
}

func (np NodePool) isClosed() bool {
	return np.NoNodes || slices.ContainsFunc([]corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}, func(name corev1.ResourceName) bool {
		limit, limited := np.Limits.Value[name]
		return limited && limit.IsZero()
	})
}

func (np NodePool) drain() impact.Drain {
	d := impact.Drain{By: "Karpenter", DoNotDisrupt: true}
	grace := np.GracePeriod
	if np.Class.Provider == machine.EKSAutoMode {
		d.By, grace = "EKS Auto Mode", grace.Or(24*time.Hour) // †
	}
	// With a period that is unknown, the pod is forced out at some time.
	d.Forced, d.Seconds = !grace.IsAbsent(), int64(grace.Value.Seconds())
	return d
}

func (np NodePool) startupProblems(p *declared.Pool) (problems []declared.Problem) {
	known := func(taints []declared.Taint) (kept []declared.Taint, plain placement.Taints) {
		for _, t := range taints {
			if !t.Key.IsUnknown() && !t.Effect.IsUnknown() {
				kept, plain = append(kept, t), append(plain, t.Plain())
			}
		}
		return kept, plain
	}
	_, taints := known(p.Taints)
	written, startup := known(np.StartupTaints)
	for _, problem := range placement.ProblemsOf(platform.ValidateKarpenter(taints, startup)) {
		if len(problem.Path) > 1 && problem.Path[0].Field == "startupTaints" {
			problems = append(problems, declared.TaintProblem("startup taint", written[problem.Path[1].Index], problem.Detail))
		}
	}
	return problems
}

func (np NodePool) requirementProblems() (problems []declared.Problem) {
	known := slices.DeleteFunc(slices.Clone(np.Requirements), NodeRequirement.IsUnknown)
	var plain platform.KarpenterRequirements
	for _, r := range known {
		plain = append(plain, r.KarpenterRequirement)
	}
	for _, problem := range placement.ProblemsOf(plain.Validate()) {
		p := declared.Problem{What: "requirements", Detail: problem.Detail}
		if len(problem.Path) > 0 {
			i := problem.Path[0].Index
			p.What, p.Key, p.Text = "requirement", plain[i].Key, setting.Derived(plain[i:i+1].String(), known[i].Mark)
		}
		problems = append(problems, p)
	}
	return problems
}

// ProviderOf returns the provider whose labels the requirements use, for a pool that does not name its kind of class.
func ProviderOf(requirements []NodeRequirement) machine.Provider {
	for _, r := range requirements {
		for _, p := range providers {
			if strings.HasPrefix(r.Key, string(p)) {
				return p
			}
		}
	}
	return ""
}
