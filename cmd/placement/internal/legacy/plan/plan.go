// Package plan reads the pools in what "terraform show -json" or "tofu show -json"
// prints for a plan. Each provider has a file, which only translates its
// attributes for package cloud.
package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/placement/placement/cmd/placement/internal/legacy/document"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
)

// readers holds a function for each provider, which adds its pools to the set.
var readers = []func(*plan, *pool.Set){readEKS, readGKE, readAKS, readManifests, noteUnread}

// Read returns what a plan does to every pool that it knows of.
func Read(f document.File) (*pool.Set, error) {
	if len(bytes.TrimSpace(f.Text)) == 0 {
		return nil, f.ErrEmpty()
	}
	p, err := decode(f.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	set := &pool.Set{}
	for _, read := range readers {
		read(p, set)
	}
	for _, r := range p.resources {
		if err := r.err(); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", f.Name, r.address, err)
		}
	}
	return set, nil
}

const advice = "run \"terraform plan -out=tfplan\", then \"terraform show -json tfplan > plan.json\", or the same with tofu"

// printed holds the parts of tfjson.Plan that we read, and the fields that tell a
// plan from Terraform's other output.
type printed struct {
	FormatVersion   string                           `json:"format_version"`
	ResourceChanges []*tfjson.ResourceChange         `json:"resource_changes"`
	DeferredChanges []*tfjson.DeferredResourceChange `json:"deferred_changes"`
	PriorState      *tfjson.State                    `json:"prior_state"`
	PlannedValues   *struct{}                        `json:"planned_values"`
	Errored         bool                             `json:"errored"`

	Values  *struct{} `json:"values"`  // of a state that was shown
	Lineage string    `json:"lineage"` // of a state file
}

func decode(text []byte) (*plan, error) {
	var in printed
	err := json.Unmarshal(text, &in)
	switch {
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return nil, errors.New("it is a binary plan; run \"terraform show -json\" or \"tofu show -json\" on it, and give what that prints")
	case bytes.HasPrefix(text, []byte(`{"@level"`)):
		return nil, errors.New("it is the log of \"plan -json\", which lacks the values; " + advice)
	case err != nil:
		return nil, fmt.Errorf("it is not a plan in JSON (%w); %s", err, advice)
	case in.Values != nil || in.Lineage != "":
		return nil, errors.New("it is a state, not a plan; " + advice)
	case in.PlannedValues == nil && in.ResourceChanges == nil:
		return nil, errors.New("it is not a plan; " + advice)
	case in.Errored:
		return nil, errors.New("the plan errored, so it may lack changes; fix what \"terraform plan\" reports, and " + advice)
	}
	if err := (&tfjson.Plan{FormatVersion: in.FormatVersion}).Validate(); err != nil {
		return nil, err
	}
	return newPlan(&in)
}
