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

type object struct {
	Taints       placement.Taints
	Labels       placement.Labels
	Requirements placement.Requirements
	Tolerations  placement.Tolerations
	Affinity     placement.Affinity
	Dedicated    platform.DedicatedNodeAffinities
}

var added = placement.Taints{{Key: "nvidia.com/gpu", Value: "present", Effect: placement.NoSchedule}}

// store behaves as clouds do: it refuses bad input, reorders lists, and adds a
// taint of its own.
func store(o object) error {
	if err := errors.Join(o.Taints.Validate(), o.Labels.Validate(), o.Requirements.Validate(), o.Tolerations.Validate(), o.Affinity.Validate(), o.Dedicated.Validate()); err != nil {
		return err
	}
	o.Taints = o.Taints.With(added...)
	slices.Reverse(o.Taints)
	slices.Reverse(o.Requirements)
	for _, r := range o.Requirements {
		slices.Reverse(r.Values)
	}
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
