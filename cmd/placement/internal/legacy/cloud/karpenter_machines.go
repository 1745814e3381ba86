package cloud

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
)

// machinePrefix starts the labels by which Karpenter describes a machine on AWS.
func machinePrefix(classKind string) string {
	if classKind == autoMode {
		return eksPrefix + "instance-"
	}
	return "karpenter.k8s.aws/instance-"
}

var awsInstanceType = regexp.MustCompile(`^(([a-z]+)(\d+)[a-z0-9-]*)(?:\.([a-z0-9-]+))?$`)

// machineLabels returns the labels that follow from an instance type or family.
func machineLabels(prefix, key, machine string) placement.Labels {
	labels := placement.Labels{key: machine}
	if strings.HasPrefix(machine, "Standard_") {
		labels[corev1.LabelArchStable] = azureArchitecture(machine)
	} else if m := awsInstanceType.FindStringSubmatch(machine); m != nil && (m[4] != "" || key != corev1.LabelInstanceTypeStable) {
		labels[corev1.LabelArchStable] = awsArchitecture(machine)
		labels[prefix+"family"], labels[prefix+"category"], labels[prefix+"generation"] = m[1], m[2], m[3]
		if m[4] != "" {
			labels[prefix+"size"] = m[4]
		}
	}
	return labels
}

// narrowMachines ties together the labels that describe one machine: a list of
// instance types or families fixes the architectures, and the other way round. It
// reports whether any machine is left.
func (n NodePool) narrowMachines(g *impact.Pool) bool {
	prefix := machinePrefix(n.ClassKind)
	architectures := []string{amd64, arm64}
	if makers := pool.Values(*g, prefix+"cpu-manufacturer"); makers != nil { // †
		architectures = derive(makerArchitecture, makers...)
	}
	if !slices.Contains(n.UnknownKeys, corev1.LabelArchStable) && !restrict(g, corev1.LabelArchStable, architectures...) {
		return false
	}
	for _, key := range []string{corev1.LabelInstanceTypeStable, prefix + "family"} {
		machines := pool.Values(*g, key)
		if machines == nil {
			continue
		}
		possible, count := map[string][]string{}, 0
		for _, machine := range machines {
			if labels := machineLabels(prefix, key, machine); allows(*g, labels) {
				count++
				for k, v := range labels {
					possible[k] = append(possible[k], v)
				}
			}
		}
		for k, values := range possible {
			if len(values) == count { // every machine says what it has
				restrict(g, k, values...)
			}
		}
		if count == 0 {
			return false
		}
		break
	}
	stateAWSResources(g, pool.Values(*g, prefix+"category"))
	return true
}

func allows(g impact.Pool, labels placement.Labels) bool {
	for key := range labels {
		if !pool.Stated(g, key).Matches(labels) {
			return false
		}
	}
	return true
}

func makerArchitecture(cpuManufacturer string) string {
	if cpuManufacturer == "aws" {
		return arm64
	}
	return amd64
}

// allowAnyMachine says that a label of the machine that g leaves open can have any
// value, since Karpenter makes a node to suit the pod.
func (n NodePool) allowAnyMachine(g *impact.Pool) {
	keys := []string{corev1.LabelInstanceTypeStable}
	if n.ClassKind == "EC2NodeClass" || n.ClassKind == autoMode {
		for _, name := range []string{"family", "category", "generation", "size", "cpu", "memory"} {
			keys = append(keys, machinePrefix(n.ClassKind)+name)
		}
	}
	for _, key := range keys {
		if pool.Stated(*g, key) == nil && !slices.Contains(n.UnknownKeys, key) && !slices.Contains(n.UnknownKeys, pool.AnyLabel) {
			pool.Has(g, key)
		}
	}
}

// RuleOutMachines takes the values that workloads name, by their label. It rules
// out the instance types and families among them that a NodePool's other
// requirements exclude, as the category c excludes g5.xlarge.
func RuleOutMachines(p *pool.Pool, g *impact.Pool, named map[string][]string) {
	classKind, _, _ := strings.Cut(p.NodeClass, "/")
	prefix := machinePrefix(classKind)
	for _, key := range []string{corev1.LabelInstanceTypeStable, prefix + "family"} {
		excluded := slices.DeleteFunc(order.Set(named[key]), func(machine string) bool { return allows(*g, machineLabels(prefix, key, machine)) })
		if len(excluded) > 0 && pool.Stated(*g, key) != nil && pool.Values(*g, key) == nil {
			g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpNotIn, Values: excluded})
		}
	}
}
