package platform

import (
	"fmt"
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/shape"
	"github.com/placement/placement/internal/syntax"
	"github.com/placement/placement/internal/wellknown"
)

// UserLabels is [Rules.UserTaints] for labels: it returns live without those
// whose key is in AddsLabels and is not declared.
func (r Rules) UserLabels(live, declared placement.Labels) placement.Labels {
	live = maps.Clone(live)
	maps.DeleteFunc(live, func(key, _ string) bool {
		_, isDeclared := declared[key]
		return !isDeclared && wellknown.MatchAny(r.AddsLabels, key)
	})
	return live
}

// ValidateLabels reports what Kubernetes would refuse in a pool's labels, and
// then what the platform would, as [placement.Problems] with empty paths. A
// problem with a key has that key as its Value; one with a value has the value
// there, and names the key in its Detail. More than 10,000 labels give
// [placement.ErrTooLarge].
func (r Rules) ValidateLabels(labels placement.Labels) error {
	if r.unknown {
		return r.unknownError()
	}
	if err := shape.CheckEntries(len(labels)); err != nil {
		return err
	}
	ps := placement.ProblemsOf(labels.Validate())
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		ps = append(ps, r.labelKeyRefusals(key)...)
		ps = append(ps, r.labelValueRefusals(key, labels[key])...)
	}
	return ps.Err()
}

// labelKeyRefusals leaves a malformed key to Kubernetes's rules.
func (r Rules) labelKeyRefusals(key string) placement.Problems {
	refuse := func(kind placement.Kind, detail string) placement.Problems {
		return placement.Problems{problem("", kind, key, detail)}
	}
	switch {
	case !syntax.IsKey(key):
		return nil
	case r.MaxLabelKey > 0 && len(key) > r.MaxLabelKey:
		return refuse(placement.KindInvalid, fmt.Sprintf("%s refuses a pool with a key of more than %d characters, and this one has %d", r.name(), r.MaxLabelKey, len(key)))
	case wellknown.MatchAny(r.UnreservedLabels, key):
		return nil
	case wellknown.MatchAny(r.ReservedLabels, key):
		return refuse(placement.KindUnsupported, r.name()+" reserves this key, and would refuse the pool")
	}
	if domain, refused := kubeletRefuses(key); refused && r.KubeletLabels {
		return refuse(placement.KindUnsupported, "the kubelet refuses labels under "+domain+
			", so the pool's nodes would never join; use a domain of your own, or node.kubernetes.io/")
	}
	return nil
}

// labelValueRefusals leaves a malformed value to Kubernetes's rules.
func (r Rules) labelValueRefusals(key, value string) placement.Problems {
	switch known := r.LabelValues[key]; {
	case value == "" && r.LabelValueRequired:
		return placement.Problems{problem("", placement.KindRequired, "",
			fmt.Sprintf("%s needs a value in every label, and would refuse the pool (at key %s)", r.name(), syntax.Show(key)))}
	case len(known) > 0 && !slices.Contains(known, value) && syntax.IsValue(value):
		return placement.Problems{problem("", placement.KindUnsupported, value,
			fmt.Sprintf("%s takes only %s (at key %s)", r.name(), syntax.Choices(known...), syntax.Show(key)))}
	}
	return nil
}

// The kubelet does not start if --node-labels has a key in one of Kubernetes's
// own domains, other than those that it may set on its node.
var (
	kubernetesDomains = [...]struct {
		name     string
		patterns []string
	}{
		{"kubernetes.io", []string{"kubernetes.io/", "*.kubernetes.io/"}},
		{"k8s.io", []string{"k8s.io/", "*.k8s.io/"}},
	}
	kubeletMaySet = slices.Concat(wellknown.EveryNode,
		[]string{"kubelet.kubernetes.io/", "*.kubelet.kubernetes.io/", "node.kubernetes.io/", "*.node.kubernetes.io/"})
)

func kubeletRefuses(key string) (domain string, refused bool) {
	for _, d := range kubernetesDomains {
		if wellknown.MatchAny(d.patterns, key) {
			return d.name, !wellknown.MatchAny(kubeletMaySet, key)
		}
	}
	return "", false
}
