package cloud

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/bootstrap"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

// No label names a node's group.
var autoScalingGroup = declared.Kind{Name: "Auto Scaling group", Sources: []wellknown.Source{onAWS}}

// An AutoScalingGroup is a group of EC2 instances that join a cluster by themselves.
// Only its user data labels and taints them; its tags put nothing on a node.
type AutoScalingGroup struct {
	EKSGroup
	Refreshes   bool  // a change of its template replaces the running instances
	HookSeconds int64 // how long a lifecycle hook may hold an instance, as to drain it
}

// Kind implements declared.Spec.
func (AutoScalingGroup) Kind() declared.Kind { return autoScalingGroup }

// Describe implements declared.Spec.
func (a AutoScalingGroup) Describe(p *declared.Pool, n declared.Needs) declared.Shape {
	a.SelfManaged = true
	if node := a.UserData(); node.Value.Image != "" || node.Value.Cluster != "" {
		a.AMIType = setting.Derived(cmp.Or(string(node.Value.Image), linux), node.Mark)
	}
	s := a.EKSGroup.Describe(p, n)
	s.Rules = platform.Rules{Name: "the kubelet", KubeletLabels: true}
	if a.Template.UserData == nil && !a.Template.Outside { // so its image starts the kubelet
		s.Opaque = a.Template.Image.Or("none")
	}
	// It terminates an instance with no regard for its pods†.
	s.OnDelete = impact.Drain{By: "Auto Scaling", Forced: true, Seconds: a.HookSeconds}
	s.OnReplace = s.OnDelete
	s.OnReplace.None = !a.Refreshes
	return s
}

// UserData returns what the group's user data says.
func (a AutoScalingGroup) UserData() (node setting.Of[bootstrap.Node]) {
	for _, text := range a.Template.UserData {
		node = setting.Map(text, bootstrap.Read)
	}
	return node
}

// Claims implements declared.Claimer: the node is as the group would have made it.
func (a AutoScalingGroup) Claims(_ *declared.Pool, n *corev1.Node) bool {
	named := slices.ContainsFunc(Kinds, func(k declared.Kind) bool { return n.Labels[k.NameLabel] != "" })
	if named || !slices.Contains(a.InstanceTypes.Value, n.Labels[corev1.LabelInstanceTypeStable]) ||
		n.Spec.ProviderID != "" && !strings.HasPrefix(n.Spec.ProviderID, "aws:") ||
		a.Zones.Has() && n.Labels[corev1.LabelTopologyZone] != "" && !slices.Contains(a.Zones.Value, n.Labels[corev1.LabelTopologyZone]) {
		return false
	}
	node := a.UserData()
	for key, value := range node.Value.Labels {
		if own, has := n.Labels[key]; !has || own != value {
			return false
		}
	}
	taints := platform.Karpenter.UserTaints(placement.TaintsFromCoreV1(n.Spec.Taints), nil)
	return node.State != setting.Known || node.Value.UnknownTaints || taints.Equal(node.Value.Taints)
}
