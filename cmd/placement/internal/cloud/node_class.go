package cloud

import (
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/bootstrap"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
)

// A NodeClass is what a NodePool's nodes get from their cloud.
type NodeClass struct {
	Provider machine.Provider // empty for one whose machines are not in the tables
	Name     setting.Text
	Missing  bool         // it does not exist, so no node can be made
	Image    setting.Text // its family, as it is written
	OS       setting.Text
	Settings setting.Of[machine.Settings]

	UserData    setting.Text
	CustomImage bool // Karpenter adds nothing to its user data
	TaintsGPUs  setting.Flag
}

var (
	providers = []machine.Provider{machine.KarpenterAWS, machine.EKSAutoMode, machine.KarpenterAzure, machine.KarpenterGoogle}
	managedBy = map[machine.Provider]wellknown.Source{
		machine.EKSAutoMode: wellknown.EKS, machine.KarpenterAzure: wellknown.AKS, machine.KarpenterGoogle: wellknown.GKE,
	}
)

// ImageOS returns the OS of a family of images, or nothing if that does not say.
func ImageOS(image setting.Text) setting.Text { return setting.Map(image, imageOS) }

func (c NodeClass) describe(p *declared.Pool, s *declared.Shape, g *declared.Group, n declared.Needs) {
	g.SecretAmounts = g.SecretAmounts || c.Settings.Secret
	lacks := func(keys ...string) {
		g.Lacks(slices.DeleteFunc(keys, func(key string) bool { return g.Stated(key) != nil || leavesOpen(*g, key) })...)
	}
	state := func(key string, value setting.Text) {
		if g.Stated(key) == nil {
			g.State(key, value)
		}
	}
	switch c.Provider {
	case "":
		return
	case machine.KarpenterAWS:
		state("karpenter.k8s.aws/ec2nodeclass", c.Name)
	case machine.EKSAutoMode:
		state(eksPrefix+"nodeclass", c.Name)
		state(eksPrefix+"compute-type", setting.Is("auto"))
		state("app.kubernetes.io/managed-by", setting.Is("eks"))
		lacks(wellknown.EKSPool, wellknown.EksctlPool, eksPrefix+"capacityType", "topology.ebs.csi.aws.com/zone")
	case machine.KarpenterAzure:
		state("karpenter.azure.com/aksnodeclass", c.Name)
		state(aksPrefix+"os-sku", setting.Map(c.Image, withoutSKUVersion))
		if mode := aksPrefix + "mode"; g.Stated(mode) == nil { // a pod may ask for either
			g.StateAny(mode, setting.Is([]string{"system", "user"}))
		}
		lacks("accelerator")
		inNoPool(g, n, wellknown.AKSPool, wellknown.AKSOldPool)
	case machine.KarpenterGoogle:
		state("karpenter.k8s.gcp/gcenodeclass", c.Name)
		state(gkePrefix+"gke-os-distribution", setting.Map(c.Image, func(family string) string {
			return map[string]string{"ubuntu": "ubuntu", "containeroptimizedos": "cos"}[strings.ToLower(family)]
		}))
		inNoPool(g, n, wellknown.GKEPool)
	}
	// Each provider has labels of its own.
	for _, key := range slices.Sorted(maps.Keys(n.Labels)) {
		for _, other := range providers {
			if domain, _, _ := strings.Cut(string(other), "/"); other != c.Provider && strings.HasPrefix(key, domain+"/") && other != machine.EKSAutoMode {
				lacks(key)
			}
		}
	}
	c.describeUserData(p, s, g)
}

// inNoPool says that labels which name a pool have none of the names that workloads select.
func inNoPool(g *declared.Group, n declared.Needs, keys ...string) {
	for _, key := range keys {
		names := slices.DeleteFunc(slices.Clone(n.Labels[key]), func(name string) bool {
			return name == "" || (placement.Labels{key: name}).Validate() != nil
		})
		if len(names) > 0 && g.Stated(key) == nil {
			addRequirement(g, placement.Requirement{Key: key, Operator: placement.OpNotIn, Values: names}, setting.Mark{})
		}
	}
}

// describeUserData adds what only the kubelet knows of. Karpenter launches no node
// for such a label, so it is on the nodes and yet may not be there for a pod.
func (c NodeClass) describeUserData(p *declared.Pool, s *declared.Shape, g *declared.Group) {
	node := bootstrap.Read(c.UserData.Value)
	if c.CustomImage && (node.UnknownTaints || c.UserData.IsUnknown()) {
		s.Opaque = c.UserData
	}
	for key := range node.Labels {
		if !c.UserData.Secret && g.Stated(key) == nil && !wellknown.IsFilledIn(key) {
			g.UnknownLabels = append(g.UnknownLabels, key)
		}
	}
	slices.Sort(g.UnknownLabels)
	for _, t := range node.Taints {
		switch {
		case strings.HasPrefix(t.Key, "karpenter.sh/"), slices.ContainsFunc(p.Taints, func(own declared.Taint) bool { return own.Plain() == t }):
		case c.CustomImage:
			taint := declared.SplitTaint(setting.Derived(t.String(), c.UserData.Mark))
			s.Added = append(s.Added, declared.AddedTaint{Taint: taint, Why: "the user data of its node class adds it"})
		default: // Karpenter merges the user data with its own, whose list of taints may replace this one.
			s.Opaque, s.OpaqueTaints = c.UserData, true
		}
	}
}

// taintGPUs adds the taint of a class on Google. Among other machines, a pod that shuns it can have one of those.
func (c NodeClass) taintGPUs(s *declared.Shape, g declared.Group) {
	if c.TaintsGPUs.Value && len(g.Machines) > 0 && !slices.ContainsFunc(g.Machines, func(m *impact.Machine) bool { return m.Labels[machine.GKEAccelerator] == "" }) {
		s.AddTaint(GKEGPUTaint.Key, GKEGPUTaint.Value, "autoGPUTaint adds it", c.TaintsGPUs.Mark)
	}
}
