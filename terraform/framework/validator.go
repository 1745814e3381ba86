package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
	"github.com/placement/placement/terraform/internal/blocks"
)

// A Validator fits both a list and a set.
type Validator interface {
	validator.List
	validator.Set
}

type checker struct{ kind blocks.Kind }

func (checker) Description(context.Context) string { return "must be valid in Kubernetes" }

func (c checker) MarkdownDescription(ctx context.Context) string { return c.Description(ctx) }

func (c checker) ValidateList(ctx context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue)...)
}

func (c checker) ValidateSet(ctx context.Context, req validator.SetRequest, resp *validator.SetResponse) {
	resp.Diagnostics.Append(c.check(ctx, req.Path, req.ConfigValue)...)
}

func (c checker) check(ctx context.Context, at path.Path, config attr.Value) diag.Diagnostics {
	v, diags := read(ctx, config)
	for _, f := range c.kind.Check(v) {
		diags.AddAttributeError(locate(at, config, f.Path), f.Summary, f.Detail)
	}
	return diags
}

// locate follows steps into v as far as a diagnostic can point, which is not
// inside a set or a string.
func locate(at path.Path, v attr.Value, steps placement.Path) path.Path {
	for _, step := range steps {
		if list, ok := v.(types.List); ok && step.Field == "" {
			at, v = at.AtListIndex(step.Index), list.Elements()[step.Index]
		} else if object, ok := v.(types.Object); ok && object.Attributes()[step.Field] != nil {
			at, v = at.AtName(step.Field), object.Attributes()[step.Field]
		} else {
			break
		}
	}
	return at
}
