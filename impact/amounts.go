package impact

import (
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/internal/syntax"
)

// An amount is a quantity of a resource in the scheduler's units: thousandths
// for CPU, and whole ones for the rest. Sums and products stop at the largest.
type amount int64

const maxAmount amount = math.MaxInt64

func (a amount) plus(b amount) amount { return a + min(b, maxAmount-a) }

func (a amount) times(n int64) amount {
	if n > 0 && a > maxAmount/amount(n) {
		return maxAmount
	}
	return a * amount(n)
}

// thousandths reads a quantity that is not negative.
func thousandths(q resource.Quantity) amount {
	if q.AsApproximateFloat64() >= float64(maxAmount/1024) {
		return maxAmount
	}
	return amount(q.MilliValue())
}

// inUnits rounds thousandths of a resource up to the scheduler's units.
func inUnits(name string, a amount) amount {
	if name == string(corev1.ResourceCPU) {
		return a
	}
	return a/1000 + min(a%1000, 1)
}

func amountsOf(list corev1.ResourceList) map[string]amount {
	amounts := make(map[string]amount, len(list))
	for name, q := range list {
		amounts[string(name)] = inUnits(string(name), thousandths(q))
	}
	return amounts
}

// text words what a pool offers or, with none, what is asked for, as "1500m CPU" or "13.1Gi of memory".
func (a amount) text(pool, name string, exact bool) Sentence {
	switch corev1.ResourceName(name) {
	case corev1.ResourceCPU:
		return say("%s CPU", a.number(pool, name, exact))
	case corev1.ResourcePods:
		return countText(pool, int64(a), "pod")
	}
	return say("%s of %s", a.number(pool, name, exact), nameText(name))
}

func (a amount) number(pool, name string, exact bool) Sentence {
	if exact {
		return numberText(pool, a.quantity(name))
	}
	return numberText(pool, a.rounded(name))
}

// quantity returns the shortest exact spelling.
func (a amount) quantity(name string) string {
	if name == string(corev1.ResourceCPU) {
		return resource.NewMilliQuantity(int64(a), resource.DecimalSI).String()
	}
	binary, decimal := resource.NewQuantity(int64(a), resource.BinarySI).String(), resource.NewQuantity(int64(a), resource.DecimalSI).String()
	if len(decimal) < len(binary) {
		return decimal
	}
	return binary
}

// rounded is quantity, with one decimal in place of a long number of bytes.
func (a amount) rounded(name string) string {
	exact := a.quantity(name)
	switch {
	case len(exact) <= len("1536Mi") || name == string(corev1.ResourceCPU) || a < 1<<20:
		return exact
	case a < 1<<30:
		return strconv.FormatFloat(float64(a)/(1<<20), 'f', 1, 64) + "Mi"
	}
	return strconv.FormatFloat(float64(a)/(1<<30), 'f', 1, 64) + "Gi"
}

// isExtended reports whether a resource is one that only some nodes offer.
func isExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, corev1.ResourceDefaultNamespacePrefix) && syntax.IsKey(name)
}

func isHugePages(name string) bool { return strings.HasPrefix(name, corev1.ResourceHugePagesPrefix) }

// isNodeResource reports whether a node could offer a resource of this name.
func isNodeResource(name string) bool {
	standard := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods, corev1.ResourceEphemeralStorage}
	return syntax.IsKey(name) && (slices.Contains(standard, corev1.ResourceName(name)) || strings.Contains(name, "/") ||
		isHugePages(name) || strings.HasPrefix(name, corev1.ResourceAttachableVolumesPrefix))
}
