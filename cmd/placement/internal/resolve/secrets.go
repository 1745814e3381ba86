package resolve

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
)

// Secrets says what a report must not print. Keys are the stable ones.
type Secrets struct {
	Keys    map[string]bool // of labels and taints: neither the key nor its values
	Values  map[string]bool // by key: its values, wherever they come from
	Amounts map[string]bool // by pool: its size, limits and what its nodes offer
}

func secretsOf(pools []*pool) Secrets {
	s := Secrets{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	add := func(key, value setting.Text, more ...setting.Mark) {
		if key.Secret && key.Has() {
			s.Keys[wellknown.Stable(key.Value)] = true
		} else if value.With(more...).Secret && key.Has() {
			s.Values[wellknown.Stable(key.Value)] = true
		}
	}
	for _, p := range pools {
		for _, side := range p.sides() {
			for _, l := range slices.Concat(side.declared.Labels, side.Labels) {
				add(l.Key, l.Value)
			}
			for _, t := range side.declared.Taints {
				add(t.Key, t.Value, t.Effect.Mark)
			}
			for _, t := range side.Added {
				add(t.Key, t.Value)
			}
			for _, key := range side.SecretKeys {
				s.Keys[wellknown.Stable(key)] = true
			}
			if side.hasSecret(declared.Subnets) || side.declared.Location.Secret {
				s.Values[corev1.LabelTopologyZone] = true
			}
			if side.declared.Cluster.Secret || side.declared.Location.Secret {
				s.Values["kubernetes.azure.com/cluster"], s.Values["alpha.eksctl.io/cluster-name"] = true, true
			}
			for _, g := range side.Groups {
				s.addGroup(p, side, g)
			}
		}
	}
	return s
}

func (s Secrets) addGroup(p *pool, side *side, g declared.Group) {
	for _, key := range g.SecretValues {
		s.Values[wellknown.Stable(key)] = true
	}
	if g.SecretAmounts {
		s.Amounts[p.name] = true
	}
	// The pool's Nodes show the same facts under other keys.
	machine, name, userData := side.hasSecret(declared.Machine), p.hasSecretName(), side.secretUserData
	for _, key := range g.Keys() {
		_, fromNodes := g.Labels[key]
		if machine && wellknown.DescribesMachine(key) && p.filled[key] || name && wellknown.IsPoolName(key) && fromNodes ||
			userData && p.filled[key] && !wellknown.IsFilledIn(key) {
			s.Values[key] = true
		}
	}
}

// hasSecret reports whether a setting with one of some roles is secret.
func (s *side) hasSecret(roles declared.Role) bool {
	return slices.ContainsFunc(s.declared.Settings, func(each declared.Setting) bool { return each.Role&roles != 0 && each.Value.Secret })
}

// HidesKey reports whether the key of a label or taint is secret.
func (s Secrets) HidesKey(key string) bool { return s.Keys[wellknown.Stable(key)] }

// HidesValue reports whether a key's values are.
func (s Secrets) HidesValue(key string) bool {
	return s.HidesKey(key) || s.Values[wellknown.Stable(key)]
}

func (s Secrets) key(key string) string {
	if s.HidesKey(key) {
		return setting.HiddenText
	}
	return key
}

func (s Secrets) value(key, value string) string {
	if s.HidesValue(key) {
		return setting.HiddenText
	}
	return value
}

func (s Secrets) amount(pool, amount string) string {
	if s.Amounts[pool] {
		return setting.HiddenText
	}
	return amount
}

// Taint returns a taint as a report may print it.
func (s Secrets) Taint(t placement.Taint) string {
	switch {
	case s.HidesKey(t.Key):
		return setting.HiddenText + ":" + string(t.Effect)
	case s.HidesValue(t.Key):
		return t.Key + "=" + setting.HiddenText + ":" + string(t.Effect)
	case t.Value == declared.NewValue:
		return t.Key + "=" + setting.UnknownText + ":" + string(t.Effect)
	}
	return t.String()
}

func (s Secrets) problem(pool string, p declared.Problem) string {
	switch {
	case p.Text.State == setting.Unset:
		return fmt.Sprintf("Pool %s: %s: %s", pool, p.What, p.Detail)
	case s.HidesKey(p.Key):
		return fmt.Sprintf("Pool %s: %s %s is refused; the reason could show it", pool, p.What, setting.HiddenText)
	case p.Text.Secret || s.HidesValue(p.Key):
		return fmt.Sprintf("Pool %s: %s %s=%s is refused; the reason could show the value", pool, p.What, p.Key, setting.HiddenText)
	}
	return fmt.Sprintf("Pool %s: %s %q: %s", pool, p.What, p.Text.Value, p.Detail)
}

// groups returns what "placement pools" prints.
func (s Secrets) groups(groups []declared.Group) (shown []impact.Pool) {
	for _, g := range groups {
		labels := g.Labels
		g = g.Clone()
		clear(g.Labels)
		for key, value := range labels {
			g.Labels[s.key(key)] = s.value(key, value)
		}
		for i, t := range g.Taints {
			g.Taints[i].Key, g.Taints[i].Value = s.key(t.Key), s.value(t.Key, t.Value)
		}
		// Which keys have a secret value, or none, would tell one machine from another.
		g.Requirements = slices.DeleteFunc(g.Requirements, func(r placement.Requirement) bool {
			if s.HidesValue(r.Key) {
				g.Set(s.key(r.Key), setting.HiddenText)
			}
			return s.HidesValue(r.Key)
		})
		for i, key := range g.UnknownLabels {
			g.UnknownLabels[i] = s.key(key)
		}
		if s.Amounts[g.Name] {
			g.MaxNodes, g.Balanced, g.Resources, g.Allocatable, g.MinAllocatable, g.Limits = 0, false, nil, nil, nil, nil
			g.Drain = nil
		}
		if len(s.Keys)+len(s.Values) > 0 { // a node's name may hold its pool's, its cluster's or its region
			if g.Nodes = nil; g.Drain != nil {
				drain := *g.Drain
				drain.Nodes, g.Drain = nil, &drain
			}
		}
		shown = append(shown, g.Pool)
	}
	return shown
}
