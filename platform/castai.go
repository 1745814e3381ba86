package platform

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
)

// +kubebuilder:object:generate=true

// A DedicatedNodeAffinity is one dedicated_node_affinity block of a CAST AI
// node template: a group of sole-tenant nodes. The zero value is invalid.
type DedicatedNodeAffinity struct {
	// +kubebuilder:validation:MinLength=1

	// Name is the name of the node group.
	Name string `json:"name" yaml:"name"`

	// +kubebuilder:validation:MinLength=1

	// AZName is the zone of the node group.
	AZName string `json:"az_name" yaml:"az_name"`

	// +optional
	// +kubebuilder:validation:items:MinLength=1

	// InstanceTypes are the instance types in the node group.
	InstanceTypes []string `json:"instance_types" yaml:"instance_types"`

	// Affinity holds requirements on the affinity labels of the node group.
	Affinity placement.Requirements `json:"affinity,omitempty" yaml:"affinity,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647

	// CPUsPerGPU is the number of CPUs for each GPU. 0 means unset.
	CPUsPerGPU int32 `json:"cpus_per_gpu,omitempty" yaml:"cpus_per_gpu,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647

	// MinGPUsPerNode is the least number of GPUs on a node. 0 means unset.
	MinGPUsPerNode int32 `json:"min_gpus_per_node,omitempty" yaml:"min_gpus_per_node,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647

	// MaxCPU is the most CPUs to use. It must be a multiple of cpus_per_gpu
	// times min_gpus_per_node, as far as those are set. 0 means unset.
	MaxCPU int32 `json:"max_cpu,omitempty" yaml:"max_cpu,omitempty"`
}

// +kubebuilder:object:generate=true

// DedicatedNodeAffinities is all the dedicated_node_affinity blocks of a node
// template. In JSON and YAML it has the shape of its Blocks.
type DedicatedNodeAffinities []DedicatedNodeAffinity

type count struct {
	field string
	n     int32
}

// counts returns the numbers that are set, in the frozen order of the text.
func (d DedicatedNodeAffinity) counts() []count {
	all := []count{{"cpus_per_gpu", d.CPUsPerGPU}, {"min_gpus_per_node", d.MinGPUsPerNode}, {"max_cpu", d.MaxCPU}}
	return slices.DeleteFunc(all, func(c count) bool { return c.n == 0 })
}

// Validate reports what CAST AI would refuse, as [placement.Problems] whose
// paths have the Terraform schema's names, such as "[0].affinity[1].values".
func (ds DedicatedNodeAffinities) Validate() error {
	var ps placement.Problems
	for i, d := range ds {
		ps = append(ps, placement.ProblemsOf(d.problems().Err(), placement.Step{Index: i})...)
	}
	return ps.Err()
}

func (d DedicatedNodeAffinity) problems() (ps placement.Problems) {
	if d.Name == "" {
		ps = append(ps, problem("name", placement.KindRequired, "", "want the node group's name"))
	}
	if d.AZName == "" {
		ps = append(ps, problem("az_name", placement.KindRequired, "", "want the node group's zone"))
	}
	if slices.Contains(d.InstanceTypes, "") {
		ps = append(ps, problem("instance_types", placement.KindRequired, "", "an instance type may not be empty"))
	}
	ps = append(ps, placement.ProblemsOf(d.Affinity.Validate(), placement.Step{Field: "affinity"})...)
	for _, c := range d.counts() {
		if c.n < 0 {
			ps = append(ps, problem(c.field, placement.KindInvalid, strconv.Itoa(int(c.n)), "a count may not be negative"))
		}
	}
	unit, rule := int64(d.CPUsPerGPU), "cpus_per_gpu"
	if d.MinGPUsPerNode > 0 {
		unit, rule = unit*int64(d.MinGPUsPerNode), rule+" times min_gpus_per_node"
	}
	if unit > 0 && int64(d.MaxCPU)%unit != 0 {
		ps = append(ps, problem("max_cpu", placement.KindInvalid, strconv.Itoa(int(d.MaxCPU)), fmt.Sprintf("want a multiple of %s, which is %d", rule, unit)))
	}
	return ps
}

// String returns the blocks in order, joined with "; ", each as
// "name in zone types (a,b) affinity {gpu} max_cpu 96". The affinity and the
// numbers appear only when set. The format is frozen.
func (ds DedicatedNodeAffinities) String() string {
	return ds.text(placement.Requirements.String, func(texts []string) []string { return texts })
}

// Keeper returns String with the blocks, instance types and requirements sorted
// and without exact repeats. It is empty for no blocks. The format is frozen.
func (ds DedicatedNodeAffinities) Keeper() string {
	return ds.text(placement.Requirements.Keeper, func(texts []string) []string {
		slices.Sort(texts)
		return slices.Compact(texts)
	})
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (ds DedicatedNodeAffinities) Hash() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(ds.Keeper())))
}

// Equal reports whether ds and other have the same Keeper.
func (ds DedicatedNodeAffinities) Equal(other DedicatedNodeAffinities) bool {
	return ds.Keeper() == other.Keeper()
}

func (ds DedicatedNodeAffinities) text(affinity func(placement.Requirements) string, arrange func([]string) []string) string {
	blocks := make([]string, len(ds))
	for i, d := range ds {
		types := make([]string, len(d.InstanceTypes))
		for j, t := range d.InstanceTypes {
			types[j] = syntax.Word(t)
		}
		blocks[i] = fmt.Sprintf("%s in %s types (%s)", syntax.Word(d.Name), syntax.Word(d.AZName), strings.Join(arrange(types), ","))
		if len(d.Affinity) > 0 {
			blocks[i] += " affinity {" + affinity(d.Affinity) + "}"
		}
		for _, c := range d.counts() {
			blocks[i] += fmt.Sprintf(" %s %d", c.field, c.n)
		}
	}
	return strings.Join(arrange(blocks), "; ")
}
