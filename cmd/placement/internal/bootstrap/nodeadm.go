package bootstrap

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/machine"
)

// A nodeConfig is the input of nodeadm, which starts the nodes of Amazon Linux 2023.
type nodeConfig struct {
	Kind string
	Spec struct {
		Cluster  struct{ Name string }
		Instance struct {
			LocalStorage struct{ Strategy string } `yaml:"localStorage"`
		}
		Kubelet struct {
			Flags             []string
			MaxPodsExpression string `yaml:"maxPodsExpression"`
			Config            struct {
				MaxPods            string                                 `yaml:"maxPods"`
				PodsPerCore        string                                 `yaml:"podsPerCore"`
				RegisterWithTaints *[]struct{ Key, Value, Effect string } `yaml:"registerWithTaints"`
				KubeReserved       map[string]string                      `yaml:"kubeReserved"`
				SystemReserved     map[string]string                      `yaml:"systemReserved"`
				EvictionHard       map[string]string                      `yaml:"evictionHard"`
				ReservedSystemCPUs string                                 `yaml:"reservedSystemCPUs"`
			}
		}
	}
}

// nodeConfigs reports whether the text is YAML that starts with a NodeConfig.
func (r *reader) nodeConfigs(text string) (found bool) {
	for documents := yaml.NewDecoder(strings.NewReader(text)); ; {
		var c *nodeConfig
		switch err := documents.Decode(&c); {
		case errors.Is(err, io.EOF):
			return found
		case err == nil && c == nil:
		case err == nil && c.Kind == "NodeConfig":
			found = true
			r.nodeConfig(c)
		default:
			r.opaque = r.opaque || found
			return found
		}
	}
}

// nodeConfig lays c over the earlier ones. Only its flags are added to theirs.
func (r *reader) nodeConfig(c *nodeConfig) {
	r.Image = machine.AmazonLinux
	r.joins(c.Spec.Cluster.Name)
	r.useLocalDisks(c.Spec.Instance.LocalStorage.Strategy)
	r.flags = append(r.flags, c.Spec.Kubelet.Flags...)

	config := c.Spec.Kubelet.Config
	if config.MaxPods != "" {
		r.Kubelet.MaxPods = count(config.MaxPods)
	} else if c.Spec.Kubelet.MaxPodsExpression != "" && r.Kubelet.MaxPods == 0 {
		r.Kubelet.MaxPods = machine.Unknown
	}
	if config.PodsPerCore != "" {
		r.Kubelet.PodsPerCore = count(config.PodsPerCore)
	}
	if config.RegisterWithTaints != nil {
		r.Taints = nil
		for _, t := range *config.RegisterWithTaints {
			r.addTaint(placement.Taint{Key: t.Key, Value: t.Value, Effect: placement.Effect(t.Effect)}, nil)
		}
	}
	r.reserve(&r.Kubelet.KubeReserved, config.KubeReserved)
	r.reserve(&r.Kubelet.SystemReserved, config.SystemReserved)
	r.evictAt(config.EvictionHard)
	r.Kubelet.UnknownReserved = r.Kubelet.UnknownReserved || config.ReservedSystemCPUs != ""
}

func (r *reader) useLocalDisks(strategy string) {
	switch strings.ToLower(strategy) {
	case "", "mount": // which leaves the pods' files where they are
	case "raid0":
		r.LocalDisks = true
	default:
		r.Kubelet.UnknownReserved = true
	}
}
