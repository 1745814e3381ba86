package frozen_test

import (
	"encoding/json"
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

// A subject draws one value, and returns what is pinned of it.
type subject func(*source) []string

// stored has everything that users may have stored, by type.
var stored = map[string]subject{
	"Taint":                   printed((*source).taint),
	"Taints":                  kept((*source).taints),
	"Toleration":              printed((*source).toleration),
	"Tolerations":             kept((*source).tolerations),
	"Requirement":             printed((*source).requirement),
	"Requirements":            kept((*source).requirements),
	"Term":                    printed((*source).term),
	"Selector":                printed((*source).selector),
	"PodTerm":                 printed((*source).podTerm),
	"NodeAffinity":            kept((*source).nodeAffinity),
	"Affinity":                kept((*source).affinity),
	"DedicatedNodeAffinities": kept((*source).dedicated),
	"PodAffinity":             func(s *source) []string { return encodings(s.podAffinity()) },
	"And": kept(func(s *source) placement.NodeAffinity {
		return must(s.nodeAffinity().And(s.nodeAffinity()))
	}),
	"Node": func(s *source) []string {
		return encodings(placement.Node{Name: s.value(), Labels: s.labels(), Taints: s.taints()})
	},
	"Pod": func(s *source) []string {
		return encodings(placement.Pod{Namespace: s.value(), Name: s.value(), NodeSelector: s.labels(), Affinity: s.affinity(), Tolerations: s.tolerations()})
	},
	"Diff":                  func(s *source) []string { return encodings(s.taints().Diff(s.taints())) },
	"Diff.String":           func(s *source) []string { return []string{s.taints().Diff(s.taints()).String()} },
	"Labels":                kept(func(s *source) placement.Labels { return s.labels() }),
	"KarpenterRequirements": kept((*source).karpenter),
	"GKEModuleKeeper":       func(s *source) []string { return []string{placement.GKEModuleKeeper(s.key(), s.taints(), s.taints())} },
	"Keepers": func(s *source) []string {
		k := placement.Keepers(s.labels())
		texts := append(encodings(k), k.Hash())
		for _, p := range []platform.Platform{platform.GKE, platform.EKS, platform.AKS, platform.AKSSystem, platform.AKSWindows} {
			texts = append(texts, must(p.PoolName("np", k)))
		}
		return texts
	},
}

// verdicts has the paths and kinds of problems, by check.
var verdicts = map[string]subject{
	"Taint":                   checked((*source).taint, placement.Taint.Validate),
	"Taints":                  checked((*source).taints, placement.Taints.Validate),
	"Toleration":              checked((*source).toleration, placement.Toleration.Validate),
	"Tolerations":             checked((*source).tolerations, placement.Tolerations.Validate),
	"Requirement":             checked((*source).requirement, placement.Requirement.Validate),
	"Requirements":            checked((*source).requirements, placement.Requirements.Validate),
	"NodeAffinity":            checked((*source).nodeAffinity, placement.NodeAffinity.Validate, placement.NodeAffinity.Lint),
	"Affinity":                checked((*source).affinity, placement.Affinity.Validate, placement.Affinity.Lint),
	"DedicatedNodeAffinities": checked((*source).dedicated, platform.DedicatedNodeAffinities.Validate),
	"Labels":                  checked(func(s *source) placement.Labels { return s.labels() }, placement.Labels.Validate),
	"Tolerations.Lint":        checked((*source).tolerations, placement.Tolerations.Lint),
	"KarpenterRequirements":   checked((*source).karpenter, platform.KarpenterRequirements.Validate),
	"ParseTaints":             checked((*source).taints, parsed[placement.Taints](placement.ParseTaints)),
	"ParseRequirements":       checked((*source).requirements, parsed[placement.Requirements](placement.ParseRequirements)),
	"Platform": checked((*source).taints, platform.GKE.Validate, platform.EKS.Validate, platform.AKS.Validate, platform.AKSSystem.Validate,
		platform.CASTAI.Validate, platform.Karpenter.Validate, platform.ClusterAPI.Validate),
	"AutoscalerTags": checked((*source).taints, func(ts placement.Taints) error {
		_, err := platform.AutoscalerTags(ts)
		return err
	}),
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// encodings returns v as JSON and as YAML, and what each opens as.
func encodings[T any](v T) []string {
	asJSON, asYAML := must(json.Marshal(v)), must(yaml.Marshal(v))
	opened := func(unmarshal func([]byte, any) error, data []byte) string {
		var back T
		if unmarshal(data, &back) != nil {
			return "refused"
		}
		return string(must(json.Marshal(back)))
	}
	return []string{string(asJSON), string(asYAML), opened(json.Unmarshal, asJSON), opened(yaml.Unmarshal, asYAML)}
}

func printed[T fmt.Stringer](draw func(*source) T) subject {
	return func(s *source) []string {
		v := draw(s)
		return append([]string{v.String()}, encodings(v)...)
	}
}

type keeper interface {
	String() string
	Keeper() string
	Hash() string
}

func kept[T keeper](draw func(*source) T) subject {
	return func(s *source) []string {
		v := draw(s)
		return append([]string{v.String(), v.Keeper(), v.Hash()}, encodings(v)...)
	}
}

func checked[T fmt.Stringer](draw func(*source) T, checks ...func(T) error) subject {
	return func(s *source) []string {
		v := draw(s)
		texts := []string{v.String()}
		for _, check := range checks {
			texts = append(texts, fmt.Sprint(testkit.Places(check(v))))
		}
		return texts
	}
}

func parsed[T fmt.Stringer](parse func(string) (T, error)) func(T) error {
	return func(v T) error {
		_, err := parse(v.String())
		return err
	}
}
