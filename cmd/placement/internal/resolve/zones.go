package resolve

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// fillZones gives a pool that states no zones those of the nodes in its subnets, whichever
// pool they are of, if there are as many zones as subnets.
func fillZones(pools []*pool) {
	const key = corev1.LabelTopologyZone
	running := map[string]nodes{}
	for _, p := range pools {
		if p.before != nil && !p.recalled {
			running[p.before.subnets()] = append(running[p.before.subnets()], p.nodes...)
		}
	}
	for _, p := range pools {
		for _, s := range p.sides() {
			if s.kind.ToOrder || s.isWritten() {
				continue
			}
			var own []string
			if s == p.before || !p.changes(declared.Subnets) {
				own = p.nodes.values(key)
			}
			zones := own
			if len(own) != s.Subnets {
				zones = running[s.subnets()].values(key)
			}
			s.edit(func(g *declared.Group) {
				switch values := g.Values(key); {
				case values == nil && len(zones) == s.Subnets:
					g.StateAny(key, setting.Is(zones))
				case own != nil && slices.Equal(values, []string{cloud.NoAKSZone}): // they may be in fault domains
					g.Forget(key)
					g.StateAny(key, setting.Is(own))
				}
			})
		}
	}
}

// subnets is equal for pools that name the same subnets or zones.
func (s *side) subnets() string {
	var named [][]string
	for _, each := range s.declared.Settings {
		if each.Role&declared.Subnets != 0 {
			named = append(named, each.Value.Value)
		}
	}
	return fmt.Sprintf("%q", named)
}

// network is equal for groups whose zones follow from the same subnets alone. It is empty for others.
func (s *side) network(g *declared.Group) string {
	var named []setting.Texts
	for _, each := range s.declared.Settings {
		if each.Role&declared.Subnets != 0 {
			named = append(named, each.Value)
		}
	}
	isNarrowed := slices.ContainsFunc(slices.Concat(s.declaredKeys(), g.Keys(), g.UnknownLabels), func(key string) bool {
		return strings.HasSuffix(key, "/zone-id") || strings.HasSuffix(key, "/zone") && g.Values(key) == nil && s.declares(key)
	})
	if isNarrowed || !slices.ContainsFunc(named, setting.Texts.Has) || slices.ContainsFunc(named, setting.Texts.IsUnknown) {
		return ""
	}
	return s.subnets()
}
