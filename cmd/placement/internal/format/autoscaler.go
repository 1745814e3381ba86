package format

import (
	"cmp"
	"errors"

	"github.com/placement/placement/cmd/placement/internal/object"
)

var (
	_ = register(format{alone: scalingBy("minReplicas")}, "", "HorizontalPodAutoscaler")
	_ = register(format{alone: scalingBy("minReplicaCount")}, "keda.sh", "ScaledObject")
)

// scalingBy reads an autoscaler. One that scales to 0 will want a replica again.
func scalingBy(field string) func(object.Object, *Reading) error {
	return func(o object.Object, r *Reading) error {
		m, err := markedOf(o)
		if err != nil {
			return err
		}
		return r.scale(m.at("spec", "scaleTargetRef"), m.at("spec", field))
	}
}

func (r *Reading) scale(target, replicas marked) error {
	least, ok := replicas.count()
	if !ok && replicas.data != nil && !replicas.unknown.Any() {
		return errors.New("its least number of replicas is not a whole number of 0 or more")
	}
	r.Scaling = &Scaling{cmp.Or(target.at("kind").text(), "Deployment"), target.at("name").text(), max(int(least), 1)}
	r.Secret.Spec = replicas.holdsSecret()
	return nil
}
