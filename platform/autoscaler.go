package platform

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/shape"
	"github.com/placement/placement/internal/syntax"
)

const autoscalerPrefix = "k8s.io/cluster-autoscaler/node-template/taint/"

// AutoscalerTags returns the tags from which cluster-autoscaler on AWS learns a
// group's taints: "k8s.io/cluster-autoscaler/node-template/taint/<key>" with
// the value "<value>:<Effect>". Invalid taints give [placement.Problems]. So
// does one key with two effects, since a key has only one tag.
func AutoscalerTags(ts placement.Taints) (map[string]string, error) {
	ps := placement.ProblemsOf(ts.Validate())
	tags, positions := make(map[string]string, len(ts)), make(map[string]int, len(ts))
	for i, t := range ts {
		if first, taken := positions[t.Key]; !taken {
			positions[t.Key] = i
			tags[autoscalerPrefix+t.Key] = t.Value + ":" + string(t.Effect)
		} else if ts[first].Effect != t.Effect {
			ps = append(ps, placement.Problem{
				Path: placement.Path{{Index: i}}, Kind: placement.KindDuplicate, Value: t.String(),
				Detail: fmt.Sprintf("[%d] and [%d] have the same key, and cluster-autoscaler has one tag for each key", first, i),
			})
		}
	}
	if ps != nil {
		return nil, ps
	}
	return tags, nil
}

// TaintsFromAutoscalerTags returns the taints in a group's tags, in key order,
// and ignores its other tags. A taint's tag that cluster-autoscaler would skip
// in silence is reported as [placement.Problems], and the other taints are
// still returned. Keys and values are not validated.
func TaintsFromAutoscalerTags(tags map[string]string) (placement.Taints, error) {
	if err := shape.CheckEntries(len(tags)); err != nil {
		return nil, err
	}
	var ts placement.Taints
	var ps placement.Problems
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		key, isTaint := strings.CutPrefix(name, autoscalerPrefix)
		if !isTaint {
			continue
		}
		value, text, _ := strings.Cut(tags[name], ":")
		if effect, err := placement.ParseEffect(text); err == nil && string(effect) == text {
			ts = append(ts, placement.Taint{Key: key, Value: value, Effect: effect})
			continue
		}
		detail := "cluster-autoscaler skips the tag for the key " + syntax.Show(key) + "; want a value, which may be empty, and then :NoSchedule, :PreferNoSchedule or :NoExecute"
		ps = append(ps, problem("", placement.KindInvalid, tags[name], detail))
	}
	return ts, ps.Err()
}
