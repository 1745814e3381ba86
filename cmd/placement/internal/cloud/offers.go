package cloud

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// † These machines are Arm, and the tables of AWS and Azure lack them.
var graceBlackwell = regexp.MustCompile(`(?i)[-_]gb[23]00[._]`)

// lookUp returns the types if they are certain and the tables have them all.
func lookUp(c machine.Cloud, names setting.Texts) (types []machine.Type) {
	for _, name := range names.Certain().Value {
		t, found := c.Lookup(name)
		if !found {
			return nil
		}
		types = append(types, t)
	}
	return types
}

// stateMachines says what follows from a pool's types of machine, but for the
// architecture if g states it already. A type that is only assumed is unknown.
func stateMachines(g *declared.Group, c machine.Cloud, names setting.Texts, s machine.Settings) {
	names = names.Certain()
	g.StateAny(corev1.LabelInstanceTypeStable, names)
	g.SecretAmounts = g.SecretAmounts || names.Secret

	types := lookUp(c, names)
	var architectures []string
	accelerated, nvidia := s.GPUs != 0, s.GPUs != 0
	for _, t := range types {
		architectures = append(architectures, t.Arch)
		accelerated, nvidia = accelerated || t.HasAccelerator(), nvidia || t.GPUVendor == "nvidia"
	}
	if types == nil && len(names.Value) > 0 && !slices.ContainsFunc(names.Value, func(name string) bool { return !graceBlackwell.MatchString(name) }) {
		architectures = []string{arm64}
	}
	if g.Stated(corev1.LabelArchStable) == nil {
		g.StateAny(corev1.LabelArchStable, setting.Derived(architectures, names.Mark))
	}
	// What a machine with an accelerator offers depends on its image and its device plugin.
	if g.NoNVIDIA = types != nil && !nvidia; types != nil && !accelerated {
		g.Resources = []string{}
	}
	for _, name := range names.Value {
		offer := declared.Offer{Type: name}
		if t, found := c.Lookup(name); found {
			bounds := t.Offer(s)
			if offer.Least, offer.Most = bounds.Least, bounds.Most; accelerated && t.GPUVendor != "nvidia" && s.GPUs == 0 {
				offer.Least[gpu], offer.Most[gpu] = resource.Quantity{}, resource.Quantity{}
			}
		}
		g.Offers = append(g.Offers, offer)
	}
}

// amount returns a number as package machine takes it.
func amount(n setting.Number) int {
	if n.IsUnknown() {
		return machine.Unknown
	}
	return n.Value
}

// minor returns 33 for 1.33.4-gke.1, and 0 for a text that is no version.
func minor(version setting.Text) int {
	parts := strings.FieldsFunc(version.Value, func(r rune) bool { return r == '.' || r == '-' })
	if len(parts) < 2 {
		return 0
	}
	n, _ := strconv.Atoi(parts[1])
	return n
}

// is reports whether a text has a value, in any case.
func is(s setting.Text, value string) setting.Flag {
	return setting.Map(s, func(text string) bool { return strings.EqualFold(text, value) })
}

// uncountGPUs is for GPUs that are shared out in a way that the pool does not show.
func uncountGPUs(g *declared.Group) {
	for _, o := range g.Offers {
		delete(o.Least, gpu)
		delete(o.Most, gpu)
	}
}
