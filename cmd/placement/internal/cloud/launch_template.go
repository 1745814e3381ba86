package cloud

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/bootstrap"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// A LaunchTemplate is the version of a template that a group uses. The zero value is none.
type LaunchTemplate struct {
	ID, Version setting.Text
	Number      setting.Text // of the version, which may be given as $Latest or $Default
	Outside     bool         // no input has this version, so it may say anything

	InstanceType   setting.Text
	Image          setting.Text
	UserData       []setting.Text // read in order
	DiskGiB        setting.Number // of the root volume
	SecondDiskGiB  setting.Number // where Bottlerocket keeps the pods' files
	ThreadsPerCore setting.Number
	CoreCount      setting.Number
}

// describe adds to a shape what the template's user data sets, and returns what the
// template says of the room in a node.
func (t LaunchTemplate) describe(s *declared.Shape, g *declared.Group) machine.Settings {
	settings := machine.Settings{ThreadsPerCore: amount(t.ThreadsPerCore)}
	g.SecretAmounts = t.DiskGiB.With(t.SecondDiskGiB.Mark, t.ThreadsPerCore.Mark).Secret
	var opaque []setting.Text
	unreadable := func(text setting.Text) {
		opaque, s.OpaqueLabels, s.OpaqueTaints = append(opaque, text), append(s.OpaqueLabels, declared.AnyLabel), true
		settings.MaxPods, settings.UnknownReserved = cmp.Or(settings.MaxPods, machine.Unknown), true
	}
	if t.Outside {
		unreadable(setting.Derived(t.ID.Value+" "+t.Version.Value, t.ID.Mark, t.Version.Mark))
	}
	for _, text := range t.UserData {
		if text.IsUnknown() {
			unreadable(text)
			continue
		}
		n := bootstrap.Read(text.Value)
		for _, key := range slices.Sorted(maps.Keys(n.Labels)) {
			s.Labels = append(s.Labels, declared.Label{Key: setting.Derived(key, text.Mark), Value: setting.Derived(n.Labels[key], text.Mark)})
		}
		for _, taint := range n.Taints {
			part := func(value string) setting.Text { return setting.Derived(value, text.Mark) }
			s.Added = append(s.Added, declared.AddedTaint{
				Taint: declared.Taint{Key: part(taint.Key), Value: part(taint.Value), Effect: part(string(taint.Effect))}, Why: "its user data adds it",
			})
		}
		if len(n.UnknownLabels) > 0 || n.UnknownTaints {
			opaque, s.OpaqueLabels, s.OpaqueTaints = append(opaque, text), append(s.OpaqueLabels, n.UnknownLabels...), s.OpaqueTaints || n.UnknownTaints
		}
		settings.Kubelet = overlaid(settings.Kubelet, n.Kubelet)
		settings.Image, settings.LocalDisks = cmp.Or(settings.Image, n.Image), settings.LocalDisks || n.LocalDisks
		g.SecretAmounts = g.SecretAmounts || text.Secret
	}
	if opaque != nil {
		s.Opaque = setting.Map(setting.List(opaque...), func(texts []string) string { return strings.Join(texts, "\n") })
	}
	settings.DiskGiB = t.disk(s, settings.Image)
	return settings
}

// disk returns the size of the volume that holds the pods' files, as package machine takes it.
func (t LaunchTemplate) disk(s *declared.Shape, image machine.Image) int {
	switch {
	case s.OpaqueTaints: // what is not understood may mount another
		return machine.Unknown
	case image == machine.Bottlerocket:
		return amount(t.SecondDiskGiB.Certain())
	case image == "" && !t.SecondDiskGiB.IsAbsent():
		return machine.Unknown
	}
	return amount(t.DiskGiB.Certain())
}

// overlaid returns a kubelet's settings once later ones are applied.
func overlaid(k, later machine.Kubelet) machine.Kubelet {
	k.MaxPods, k.PodsPerCore = cmp.Or(later.MaxPods, k.MaxPods), cmp.Or(later.PodsPerCore, k.PodsPerCore)
	k.UnknownReserved = k.UnknownReserved || later.UnknownReserved
	if later.KubeReserved != nil {
		k.KubeReserved = later.KubeReserved
	}
	if later.SystemReserved != nil {
		k.SystemReserved = later.SystemReserved
	}
	if later.EvictionHard != nil {
		k.EvictionHard = later.EvictionHard
	}
	return k
}
