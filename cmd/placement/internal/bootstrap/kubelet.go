package bootstrap

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/machine"
)

// readFlags reads the kubelet's flags. Repeated labels add up, and the last list of taints wins.
func (r *reader) readFlags() {
	words := strings.Fields(strings.Join(r.flags, " "))
	for i := 0; i < len(words); i++ {
		name, value, joined := strings.Cut(words[i], "=")
		if strings.Contains(name, unknown) {
			r.opaque = true
			continue
		}
		if !joined && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") && !strings.HasPrefix(words[i+1], unknown) {
			i++
			value = words[i]
		}
		value = strings.NewReplacer(`"`, "", "'", "").Replace(value) // systemd removes them
		switch strings.ReplaceAll(name, "_", "-") {
		case "--node-labels":
			for key, value := range pairs(value, "=") {
				r.addLabel(key, value)
			}
		case "--register-with-taints":
			r.Taints = nil
			for _, text := range entries(value) {
				r.addTaint(placement.ParseTaint(text))
			}
		case "--max-pods":
			r.Kubelet.MaxPods = count(value)
		case "--pods-per-core":
			r.Kubelet.PodsPerCore = count(value)
		case "--kube-reserved":
			r.reserve(&r.Kubelet.KubeReserved, pairs(value, "="))
		case "--system-reserved":
			r.reserve(&r.Kubelet.SystemReserved, pairs(value, "="))
		case "--eviction-hard":
			r.evictAt(pairs(value, "<"))
		case "--reserved-cpus", "--root-dir":
			r.Kubelet.UnknownReserved = true
		case "--config", "--config-dir":
			r.opaque = true
		}
	}
}

func entries(list string) []string {
	return strings.FieldsFunc(list, func(c rune) bool { return c == ',' })
}

func pairs(list, separator string) map[string]string {
	m := map[string]string{}
	for _, entry := range entries(list) {
		key, value, _ := strings.Cut(entry, separator)
		m[key] = value
	}
	return m
}

func count(text string) int {
	if n, err := strconv.Atoi(text); err == nil && n >= 0 {
		return n
	}
	return machine.Unknown
}

func (r *reader) reserve(list *corev1.ResourceList, amounts map[string]string) {
	for name, text := range amounts {
		q, err := machine.ParseAmount(text)
		if err != nil {
			r.Kubelet.UnknownReserved = true
			continue
		}
		if *list == nil {
			*list = map[corev1.ResourceName]resource.Quantity{}
		}
		(*list)[corev1.ResourceName(name)] = q
	}
}

func (r *reader) evictAt(signals map[string]string) {
	for signal, text := range signals {
		threshold, err := machine.ParseThreshold(text)
		if err != nil {
			r.Kubelet.UnknownReserved = true
			continue
		}
		if r.Kubelet.EvictionHard == nil {
			r.Kubelet.EvictionHard = map[string]machine.Threshold{}
		}
		r.Kubelet.EvictionHard[signal] = threshold
	}
}
