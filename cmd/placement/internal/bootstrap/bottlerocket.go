package bootstrap

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/machine"
)

// The parser's cost grows with the square of a key's depth.
const maxNesting = 1000

// bottlerocket reports whether the text is TOML with Bottlerocket's settings.
func (r *reader) bottlerocket(text string) bool {
	if strings.Count(text, "{")+strings.Count(text, "[")+strings.Count(text, ".") > maxNesting {
		return false
	}
	var file struct {
		Settings struct {
			Kubernetes struct {
				Cluster        string            `toml:"cluster-name"`
				Labels         map[string]string `toml:"node-labels"`
				Taints         map[string]any    `toml:"node-taints"`
				MaxPods        int               `toml:"max-pods"`
				KubeReserved   map[string]string `toml:"kube-reserved"`
				SystemReserved map[string]string `toml:"system-reserved"`
				EvictionHard   map[string]string `toml:"eviction-hard"`
			}
		}
	}
	meta, err := toml.Decode(text, &file)
	if err != nil || !slices.ContainsFunc(meta.Keys(), func(key toml.Key) bool { return key[0] == "settings" }) {
		return false
	}
	for _, key := range meta.Keys() { // These run before the kubelet, and can change any setting.
		r.opaque = r.opaque || len(key) > 1 && strings.HasPrefix(key[1], "bootstrap-")
	}
	k := file.Settings.Kubernetes
	r.Image, r.Kubelet.MaxPods = machine.Bottlerocket, max(k.MaxPods, machine.Unknown)
	r.joins(k.Cluster)
	for key, value := range k.Labels {
		r.addLabel(key, value)
	}
	for _, key := range slices.Sorted(maps.Keys(k.Taints)) {
		list, isList := k.Taints[key].([]any)
		if !isList {
			list = []any{k.Taints[key]}
		}
		for _, entry := range list {
			r.addTaint(placement.ParseTaint(fmt.Sprint(key, "=", entry)))
		}
	}
	r.reserve(&r.Kubelet.KubeReserved, k.KubeReserved)
	r.reserve(&r.Kubelet.SystemReserved, k.SystemReserved)
	r.evictAt(k.EvictionHard)
	return true
}
