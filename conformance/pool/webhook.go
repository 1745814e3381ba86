package pool

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/placement/placement"
)

// Validate checks the rules that the schema cannot.
func (p *Pool) Validate() error {
	spec := field.NewPath("spec")
	errs := slices.Concat(
		placement.ProblemsOf(p.Spec.Nodes.Validate()).FieldErrors(spec.Child("nodes")),
		placement.ProblemsOf(p.Spec.Taints.Validate()).FieldErrors(spec.Child("taints")),
		placement.ProblemsOf(p.Spec.StartupTaints.Validate()).FieldErrors(spec.Child("startupTaints")),
	)
	for _, t := range p.Spec.StartupTaints.Only(p.Spec.Taints) {
		errs = append(errs, field.Invalid(spec.Child("startupTaints"), t.String(), "its key and effect are also in taints"))
	}
	if len(errs) > 0 {
		return apierrors.NewInvalid(schema.GroupKind{Group: "example.com", Kind: "Pool"}, p.Name, errs)
	}
	return nil
}

// A Validator is the validating webhook for pools.
type Validator struct{}

// ValidateCreate refuses an invalid pool.
func (Validator) ValidateCreate(_ context.Context, p *Pool) (admission.Warnings, error) {
	return nil, p.Validate()
}

// ValidateUpdate refuses an invalid pool, unless it is being deleted: its
// finalizer must be able to go.
func (Validator) ValidateUpdate(_ context.Context, _, p *Pool) (admission.Warnings, error) {
	if p.DeletionTimestamp != nil {
		return nil, nil
	}
	return nil, p.Validate()
}

// ValidateDelete allows every deletion.
func (Validator) ValidateDelete(context.Context, *Pool) (admission.Warnings, error) {
	return nil, nil
}
