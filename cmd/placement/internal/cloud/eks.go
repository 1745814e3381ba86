package cloud

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

// An EKSGroup is a node group of Amazon EKS.
type EKSGroup struct {
	SelfManaged bool // EKS does not know it, so it lacks EKS's labels
	Eksctl      bool // eksctl made it

	AMIType       setting.Text  // such as AL2023_ARM_64_STANDARD or CUSTOM, or eksctl's name for a family
	CapacityTypes setting.Texts // ON_DEMAND, SPOT or CAPACITY_BLOCK
	InstanceTypes setting.Texts
	Subnets       int
	Zones         setting.Texts
	MinNodes      setting.Number
	MaxNodes      setting.Number
	DiskGiB       setting.Number // unless the template says
	ForceUpdate   bool
	Prefixes      bool // the network plugin gives each interface prefixes, and so more pods

	Template LaunchTemplate
}

// Kind implements declared.Spec.
func (e EKSGroup) Kind() declared.Kind {
	if e.SelfManaged {
		return eksSelfManaged
	}
	return eksManaged
}

// Describe implements declared.Spec. EKS adds no taint, even for GPUs, Arm or spot.
func (e EKSGroup) Describe(p *declared.Pool, _ declared.Needs) declared.Shape {
	s := declared.Shape{Rules: platform.EKS.Rules(), Subnets: e.Subnets}
	g := declared.Group{Pool: impact.Pool{Balanced: e.MinNodes.Same(e.MaxNodes)}}
	if limit := s.Rules.PoolNames.MaxLength; len(p.Name.Value) > limit && !object.IsPlaceholder(p.Name.Value) && (e.Eksctl || !e.SelfManaged) {
		s.Problems = append(s.Problems, declared.Problem{What: "name", Detail: fmt.Sprintf("it is the value of a label, so it may have at most %d characters", limit)})
	}
	if e.SelfManaged {
		s.Rules = platform.Rules{Name: "eksctl", KubeletLabels: true}
	} else {
		g.StateAny(eksPrefix+"capacityType", e.CapacityTypes)
		// Their values are left out, or every new version would count as another machine.
		if e.Template.ID.State != setting.Unset || e.Template.Version.State != setting.Unset {
			g.Has(eksPrefix+"sourceLaunchTemplateId", eksPrefix+"sourceLaunchTemplateVersion")
		}
	}
	if e.Eksctl {
		e.eksctlLabels(&g, p)
	}
	g.Lacks(eksPrefix + "compute-type") // only Fargate, hybrid and Auto Mode nodes have it
	g.State(corev1.LabelOSStable, setting.Map(e.AMIType, imageOS))
	g.State(corev1.LabelTopologyRegion, p.Location)
	stateZones(&g, e.Zones)
	settings := e.Template.describe(&s, &g)
	settings.Image = cmp.Or(machine.ImageOf(e.AMIType.Value), settings.Image)
	settings.DiskGiB = cmp.Or(e.Template.disk(&s, settings.Image), amount(e.DiskGiB.Certain()))
	e.machines(&g, settings)
	s.OnDelete, s.OnReplace = e.drains()
	s.Resize(g, e.MaxNodes)
	return s
}

func (e EKSGroup) eksctlLabels(g *declared.Group, p *declared.Pool) {
	g.State("alpha.eksctl.io/cluster-name", p.Cluster)
	g.State(wellknown.EksctlPool, p.Name)
	if family := e.AMIType.Value; e.SelfManaged && (family == "AmazonLinux2" || strings.HasPrefix(family, "Ubuntu")) {
		g.StateAny(nodeLifecycle, setting.Map(e.CapacityTypes, func(types []string) (values []string) {
			for _, t := range types {
				values = append(values, strings.ToLower(strings.ReplaceAll(t, "_", "-"))) // † for on-demand
			}
			return values
		}))
	}
}

var imageWithoutDriver = regexp.MustCompile(`^(AL2|AL2023|BOTTLEROCKET)_(x86_64|ARM_64)(_STANDARD|_FIPS)?$`)

func (e EKSGroup) machines(g *declared.Group, s machine.Settings) {
	if ami := e.AMIType.Certain(); strings.Contains(ami.Value, "ARM_64") {
		g.State(corev1.LabelArchStable, setting.Derived(arm64, ami.Mark))
	} else if strings.Contains(ami.Value, "x86_64") {
		g.State(corev1.LabelArchStable, setting.Derived(amd64, ami.Mark))
	}
	switch {
	case e.SelfManaged || e.AMIType.Value == "CUSTOM":
		s.Manager = machine.SelfManaged
	case !e.AMIType.IsUnknown():
		s.Manager = machine.Managed
	}
	g.SecretAmounts = g.SecretAmounts || e.DiskGiB.Secret
	stateMachines(g, machine.AWS, e.InstanceTypes, s)
	// Such an image has no driver, though an operator may install one.
	if ami := e.AMIType.Certain().Value; !e.Eksctl && !e.SelfManaged && imageWithoutDriver.MatchString(ami) {
		for _, o := range g.Offers {
			if _, counted := o.Least[gpu]; counted {
				o.Least[gpu] = resource.Quantity{}
			}
		}
	}
	if e.Prefixes && s.MaxPods == 0 {
		s.MaxPods = machine.Unknown
		for i, t := range lookUp(machine.AWS, e.InstanceTypes) {
			raised := t.Offer(s)
			g.Offers[i].Most[corev1.ResourcePods], g.Offers[i].Least[corev1.ResourceMemory] = *raised.Most.Pods(), *raised.Least.Memory()
		}
	}
	if !e.Template.CoreCount.IsAbsent() { // the tables count all of a type's cores
		for _, o := range g.Offers {
			delete(o.Least, corev1.ResourceCPU)
			delete(o.Most, corev1.ResourceCPU)
		}
	}
	if s.Manager == machine.Managed && lookUp(machine.AWS, e.InstanceTypes) != nil {
		// Every node may get the smallest type's limit on pods.
		fewest := slices.MinFunc(g.Offers, func(a, b declared.Offer) int { return a.Least.Pods().Cmp(*b.Least.Pods()) }).Least[corev1.ResourcePods]
		for _, o := range g.Offers {
			o.Least[corev1.ResourcePods] = fewest
		}
	}
}

func (e EKSGroup) drains() (onDelete, onReplace impact.Drain) {
	onDelete = impact.Drain{By: "EKS", Forced: true, Seconds: 5 * 60} // † its guide says "a few minutes"
	onReplace = impact.Drain{By: "EKS", Forced: e.ForceUpdate, Seconds: 15 * 60}
	if e.Eksctl {
		onDelete = impact.Drain{By: "eksctl", Seconds: 25 * 60} // its default --timeout
	}
	if e.SelfManaged {
		onReplace = onDelete
	}
	return onDelete, onReplace
}
