// Package machine knows the machine types of AWS, Google and Azure: what each has,
// what a node of it offers to pods, and how Karpenter labels it.
// tables/SOURCES.md credits the figures and the formulas.
package machine

import (
	"embed"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Cloud sells machines. The zero value has none.
type Cloud string

// The clouds. Each is the name of its table.
const (
	AWS    Cloud = "aws"
	Google Cloud = "gce"
	Azure  Cloud = "azure"
)

// Unknown stands for a number that is not known, in a [Type] and in [Settings].
const Unknown = -1

// A Type is a machine type.
type Type struct {
	Cloud     Cloud
	Name      string // as the cloud spells it
	CPUs      int
	MemoryMiB int    // as sold; the kernel keeps some
	Arch      string // amd64 or arm64

	GPUs      int    // Unknown for a share of one. Neuron devices, TPUs and FPGAs are not counted
	GPUVendor string // nvidia, amd or habana; empty for a machine with no GPU
	GPUModel  string // on Google, the accelerator type

	MaxPods     int // on AWS, as many as its network interfaces have addresses for
	LocalDiskGB int // may be Unknown
}

//go:embed tables/*.csv
var files embed.FS

type table struct {
	types  []Type
	byName map[string]Type // in lower case
}

var tables = map[Cloud]func() table{AWS: lazily(AWS), Google: lazily(Google), Azure: lazily(Azure)}

func lazily(c Cloud) func() table {
	return sync.OnceValue(func() table {
		text, _ := files.ReadFile("tables/" + string(c) + ".csv") // TestTablesAreWellFormed reads them all
		rows, _ := csv.NewReader(strings.NewReader(string(text))).ReadAll()
		t, hasDisks := table{byName: make(map[string]Type, len(rows))}, map[string]bool{}
		for _, row := range rows[1:] {
			m := Type{
				Cloud: c, Name: row[0], CPUs: number(row[1]), MemoryMiB: number(row[2]), Arch: row[3],
				GPUs: number(row[4]), GPUVendor: row[5], GPUModel: row[6], MaxPods: number(row[7]), LocalDiskGB: number(row[8]),
			}
			if t.types = append(t.types, m); m.LocalDiskGB != Unknown {
				hasDisks[m.Family()] = hasDisks[m.Family()] || m.LocalDiskGB > 0
			}
		}
		for i := range t.types {
			m := &t.types[i]
			if has, known := hasDisks[m.Family()]; c == AWS && known && !has { // the sources say nothing of most metal sizes
				m.LocalDiskGB = 0
			}
			t.byName[strings.ToLower(m.Name)] = *m
		}
		return t
	})
}

func number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		return Unknown
	}
	return n
}

func (c Cloud) table() table {
	if read, ok := tables[c]; ok {
		return read()
	}
	return table{}
}

// Types lists the cloud's table, by name. The caller must not change it.
func (c Cloud) Types() []Type { return c.table().types }

// Lookup finds a type whatever the case of its name, since Azure's nodes spell it both ways.
func (c Cloud) Lookup(name string) (Type, bool) {
	t, ok := c.table().byName[strings.ToLower(name)]
	if !ok && c == Google {
		return custom(name)
	}
	return t, ok
}

var customName = regexp.MustCompile(`^(?:([a-z]\d[a-z]?)-)?custom-([1-9]\d{0,3}|micro|small|medium)-([1-9]\d{2,7})(?:-ext)?$`)

// custom reads a name such as n2-custom-8-20480. With no family it is of N1.
func custom(name string) (Type, bool) {
	m := customName.FindStringSubmatch(name)
	if m == nil {
		return Type{}, false
	}
	t := Type{Cloud: Google, Name: name, CPUs: number(m[2]), MemoryMiB: number(m[3]), MaxPods: Unknown}
	if t.CPUs == Unknown {
		t.CPUs = 2
	}
	for _, sibling := range Google.Types() {
		if sibling.Family() == t.Family() {
			t.Arch, t.GPUVendor, t.GPUModel = sibling.Arch, sibling.GPUVendor, sibling.GPUModel
			if t.GPUVendor != "" {
				t.GPUs = Unknown
			}
			return t, true
		}
	}
	return Type{}, false
}

// Family is "c7i-flex" of c7i-flex.large, "n2" of n2-standard-4, and "N" of Standard_NC6s_v3.
func (t Type) Family() string {
	switch t.Cloud {
	case AWS:
		family, _, _ := strings.Cut(t.Name, ".")
		return family
	case Azure:
		return azureParts(t.Name).letters[:1]
	}
	if family, _, _ := strings.Cut(t.Name, "-"); family != "custom" {
		return family
	}
	return "n1"
}

var otherAccelerators = regexp.MustCompile(`^(inf\d|trn\d|dl\d|vt\d|f\d\w*\.|ct\d|tpu|Standard_(NP|NM|PB))`)

// HasAccelerator reports whether it comes with a GPU, or with a Neuron device, a TPU, an FPGA or the like.
func (t Type) HasAccelerator() bool {
	return t.GPUVendor != "" || otherAccelerators.MatchString(t.Name)
}

// GPUResource is the extended resource that its vendor's device plugin offers, or empty.
func (t Type) GPUResource() string {
	switch t.GPUVendor {
	case "":
		return ""
	case "habana":
		return "habana.ai/gaudi"
	}
	return t.GPUVendor + ".com/gpu"
}
