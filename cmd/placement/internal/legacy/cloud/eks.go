package cloud

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

const (
	eksPrefix     = "eks.amazonaws.com/"
	eksctlCluster = "alpha.eksctl.io/cluster-name" // †
)

var (
	eksManaged     = pool.Kind{Name: "EKS", NameLabel: wellknown.EKSPool, Sources: []wellknown.Source{wellknown.EKS}}
	eksSelfManaged = pool.Kind{Name: "eksctl", NameLabel: wellknown.EksctlPool, Sources: []wellknown.Source{{Adds: []string{eksctlCluster, wellknown.EksctlPool}}}}
)

// An EKSGroup is a node group of Amazon EKS.
type EKSGroup struct {
	Declared
	SelfManaged bool // EKS does not know it, so it lacks EKS's labels
	Eksctl      bool // eksctl made it

	Region         string
	AMIType        string // such as AL2023_ARM_64_STANDARD, or CUSTOM
	CapacityType   string // ON_DEMAND, SPOT or CAPACITY_BLOCK
	InstanceTypes  []string
	Subnets, Zones []string
	MaxNodes       int

	TemplateID, TemplateVersion string // of its launch template; empty for none
	UserData                    string // empty if it adds nothing, and otherwise any text that changes with it
}

// Pool returns what EKS makes of the group. It adds no taint, even for GPUs, Arm or spot.
func (e EKSGroup) Pool() *pool.Pool {
	kind, rules := eksManaged, platform.EKS.Rules()
	if e.SelfManaged {
		kind, rules = eksSelfManaged, platform.Rules{Name: "eksctl", KubeletLabels: true}
	}
	p, g := e.start(kind)
	p.Rules, p.Location, p.Subnets, p.Opaque = rules, e.Region, order.Set(e.Subnets), e.UserData
	p.Machine = fmt.Sprint(e.AMIType, order.Set(e.InstanceTypes))
	p.Template = fmt.Sprintln(e.TemplateID, e.TemplateVersion, e.UserData)

	if e.Eksctl {
		pool.State(&g, eksctlCluster, e.Cluster)
		pool.State(&g, wellknown.EksctlPool, e.nameInLabels())
	}
	if !e.SelfManaged {
		pool.State(&g, eksPrefix+"capacityType", e.CapacityType)
		// Their values are left out, or every new version would count as another machine.
		if e.TemplateID != "" {
			pool.Has(&g, eksPrefix+"sourceLaunchTemplateId", eksPrefix+"sourceLaunchTemplateVersion")
		}
	}
	pool.Lacks(&g, eksPrefix+"compute-type") // † only Fargate, hybrid and Auto Mode nodes have it
	pool.State(&g, corev1.LabelInstanceTypeStable, e.InstanceTypes...)
	pool.State(&g, corev1.LabelArchStable, e.architectures()...)
	pool.State(&g, corev1.LabelOSStable, derive(imageOS, e.AMIType)...)
	pool.State(&g, corev1.LabelTopologyRegion, e.Region)
	stateZones(&g, e.Zones)
	stateAWSResources(&g, e.InstanceTypes)
	p.Resize(g, e.MaxNodes)
	return p
}

// architectures prefers the instance types, since the AMI type may be only a default.
func (e EKSGroup) architectures() []string {
	switch {
	case pool.IsKnown(e.InstanceTypes...):
		return derive(awsArchitecture, e.InstanceTypes...)
	case strings.Contains(e.AMIType, "ARM_64"):
		return []string{arm64}
	case strings.Contains(e.AMIType, "x86_64"):
		return []string{amd64}
	case e.AMIType == pool.Unknown:
		return []string{pool.Unknown}
	}
	return e.InstanceTypes // none, or unknown
}

var (
	awsArmFamily         = regexp.MustCompile(`^(a1|[a-z]+\d+g[a-z]*(-[a-z0-9]+)?)(\.|$)`)
	awsAcceleratedFamily = regexp.MustCompile(`^(g|gr|p|inf|trn|dl|vt|f)(\d|$)`) // †
)

// awsArchitecture takes an instance type, such as m7g.large, or its family.
func awsArchitecture(instanceType string) string {
	if awsArmFamily.MatchString(instanceType) {
		return arm64
	}
	return amd64
}

// stateAWSResources says that machines with no accelerator offer no extended
// resource. What the others offer depends on their image and device plugins. It
// takes instance types, families or categories.
func stateAWSResources(g *impact.Pool, machines []string) {
	if pool.IsKnown(machines...) && !slices.ContainsFunc(machines, awsAcceleratedFamily.MatchString) {
		g.Resources = []string{}
	}
}
