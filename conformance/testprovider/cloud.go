package main

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
)

// cloudFile is the fake cloud's one object, in Terraform's working directory.
const cloudFile = "cloud.json"

// An api is how the fake cloud treats what it is sent.
type api int

const (
	strict   api = iota // it refuses bad input, reorders lists, and adds a taint of its own
	verbatim            // it accepts anything, and returns it as it was sent
	filling             // it is strict, and gives a value to a taint that has none
)

type object struct {
	api api

	Taints       placement.Taints
	Labels       placement.Labels
	Requirements placement.Requirements
	Tolerations  placement.Tolerations
	Affinity     placement.Affinity
	Dedicated    platform.DedicatedNodeAffinities
}

var added = placement.Taints{{Key: "nvidia.com/gpu", Value: "present", Effect: placement.NoSchedule}}

// ids returns the id that the cloud gives each taint.
func (o object) ids() map[placement.Taint]string {
	ids := map[placement.Taint]string{}
	for _, t := range o.Taints {
		ids[t] = "id-" + t.Key
	}
	return ids
}

func store(o object) error {
	if o.api == verbatim {
		return save(o)
	}
	if err := errors.Join(o.Taints.Validate(), o.Labels.Validate(), o.Requirements.Validate(), o.Tolerations.Validate(), o.Affinity.Validate(), o.Dedicated.Validate()); err != nil {
		return err
	}
	for i, t := range o.Taints {
		if o.api == filling && t.Value == "" {
			o.Taints[i].Value = "filled-" + t.Key
		}
	}
	o.Taints = o.Taints.With(added...)
	slices.Reverse(o.Taints)
	slices.Reverse(o.Requirements)
	for _, r := range o.Requirements {
		slices.Reverse(r.Values)
	}
	return save(o)
}

func save(o object) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return os.WriteFile(cloudFile, data, 0o600)
}

func load() (o object, err error) {
	data, err := os.ReadFile(cloudFile)
	if err == nil {
		err = json.Unmarshal(data, &o)
	}
	return o, err
}
