package format

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

var _ = registerPools(readNodePool, "karpenter.sh", "NodePool")

func readNodePool(from *entry) []*declared.Pool {
	spec, name := from.Get("spec"), from.Get("metadata", "name")
	metadata, nodes := spec.Get("template", "metadata"), spec.Get("template", "spec")
	if name.IsEmpty() {
		name.Fail("the NodePool's name")
	}
	if nodes.IsNull() {
		nodes.Fail("the spec of the NodePool's nodes")
	}
	p := &declared.Pool{Labels: readLabels(metadata.Get("labels")), Taints: readTaints(nodes.Get("taints"))}
	p.Name = p.Settings.Text("name", name.Text(), 0)
	np := cloud.NodePool{StartupTaints: readTaints(nodes.Get("startupTaints"))}
	for _, r := range nodes.Get("requirements").List() {
		np.Requirements = append(np.Requirements, readNodeRequirement(r))
	}
	addPlaceholders(&p.Settings, "its requirements", nodes.Get("requirements"))
	np.Class = readNodeClass(from, p, nodes, cloud.ProviderOf(np.Requirements))
	np.Size = spec.Get("replicas").Number().Else(spec.Get("limits", "nodes").Number())
	np.NoNodes = spec.Get("replicas").IsNull() && spec.Get("limits", "nodes").Text().Value == "0"
	np.NeverDrifts = slices.ContainsFunc(spec.Get("disruption", "budgets").List(), stopsDrift)
	np.Limits = readLimits(p, spec.Get("limits"))

	// All of the template but its requirements is in the hash that Karpenter compares its nodes with.
	const quietly = declared.Rolls | declared.Quiet
	p.Settings.Text("labels", metadata.Get("labels").Digest(), quietly)
	p.Settings.Texts("taints", taintTexts(p.Taints), quietly)
	p.Settings.Texts("startupTaints", taintTexts(np.StartupTaints), declared.Rolls)
	p.Settings.Text("annotations", metadata.Get("annotations").Digest(), declared.Rolls|declared.Digest)
	p.Settings.Text("kubelet", nodes.Get("kubelet").Digest(), declared.Rolls|declared.Digest)
	p.Settings.Text("expireAfter", setting.Map(nodes.Get("expireAfter").Text().Or("720h"), sameDuration), declared.Rolls)
	p.Settings.Text("terminationGracePeriod", setting.Map(nodes.Get("terminationGracePeriod").Text(), sameDuration), declared.Rolls)
	np.GracePeriod = readDuration(nodes.Get("terminationGracePeriod"))

	if np.Class.Provider == machine.EKSAutoMode && autoModeEnds(from) {
		np.Size = setting.Is(0)
		p.NotChecked = append(p.NotChecked, "it has no nodes once Auto Mode is off.")
	}
	p.Spec = np
	return []*declared.Pool{p}
}

// stopsDrift reports whether a NodePool's own budget lets no drifted node go, at any hour.
func stopsDrift(budget setting.Reader) bool {
	reasons := budget.Get("reasons").Texts()
	return strings.TrimSuffix(budget.Get("nodes").Text().Value, "%") == "0" && budget.Get("schedule").IsNull() &&
		(reasons.IsAbsent() || slices.Contains(reasons.Value, "Drifted"))
}

func readNodeRequirement(entry setting.Reader) (r cloud.NodeRequirement) {
	key, operator, values := entry.Get("key").Text(), entry.Get("operator").Text(), entry.Get("values")
	r.Key, r.SecretKey, r.Mark = key.Value, key.Secret, key.With(operator.Mark, values.Texts().Mark)
	if r.IsUnknown() {
		return r
	}
	r.Operator = placement.Operator(operator.Value)
	for _, value := range values.List() { // of which one may be empty
		r.Values = append(r.Values, value.Text().Value)
	}
	if least := entry.Get("minValues").Number(); least.State == setting.Known {
		r.MinValues = &least.Value
	}
	return r
}

// readLimits is unknown if any limit is, and still holds the others.
func readLimits(p *declared.Pool, r setting.Reader) (limits setting.Of[corev1.ResourceList]) {
	var shown []setting.Text
	for _, e := range r.Entries() {
		if e.Key.Value == "nodes" || e.Value.IsEmpty() {
			continue
		}
		text := e.Value.Text()
		if limits.Mark = limits.With(e.Key.Mark, text.Mark); text.IsUnknown() {
			shown = append(shown, text)
			continue
		}
		amount, err := machine.ParseAmount(text.Value)
		if err != nil {
			e.Value.Fail("a quantity, such as 1000 or 64Gi")
		}
		if limits.Value == nil {
			limits.Value = corev1.ResourceList{}
		}
		limits.Value[corev1.ResourceName(e.Key.Value)] = amount
		shown = append(shown, setting.Derived(e.Key.Value+"="+amount.String(), text.Mark))
	}
	p.Settings.Texts("limits", setting.List(shown...), 0)
	return limits
}

// taintTexts words taints as a setting. A part that is unknown is left empty, so that the others are still compared.
func taintTexts(taints []declared.Taint) (texts setting.Texts) {
	for _, t := range taints {
		texts.Value = append(texts.Value, t.Plain().String())
		texts.Mark = texts.With(setting.Mark{State: setting.Known, Secret: t.Mark().Secret})
	}
	slices.Sort(texts.Value)
	return texts
}

// sameDuration spells a duration one way, since a server gives "720h" back as "720h0m0s".
func sameDuration(text string) string {
	if d, err := time.ParseDuration(text); err == nil {
		return d.String()
	}
	return text
}

func readDuration(r setting.Reader) setting.Of[time.Duration] {
	return setting.Map(r.Text(), func(text string) time.Duration {
		d, err := time.ParseDuration(text)
		if err != nil || d < 0 {
			r.Fail("a duration, such as 48h")
		}
		return max(d, 0)
	})
}
