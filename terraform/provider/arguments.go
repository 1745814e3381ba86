package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/placement/placement"
	"github.com/placement/placement/terraform/framework"
)

// badArgument returns err as the fault of an argument, which Terraform then
// names. It returns nil for nil.
func badArgument(position int, err error) *function.FuncError {
	if err == nil {
		return nil
	}
	return function.NewArgumentFuncError(int64(position), err.Error())
}

// taintsParameter is dynamic, so that a value may be missing or a bare true.
// It refuses null, which OpenTofu 1.11 cannot pass: allowed, a null argument
// would plan as unknown and fail the apply.
func taintsParameter(name string) function.Parameter {
	return function.DynamicParameter{
		Name:        name,
		Description: "A list of objects with key, value and effect or of key=value:Effect strings, one such string, or a map of key to value:Effect.",
	}
}

func taintsArgument(ctx context.Context, args function.ArgumentsData, position int) (placement.Taints, *function.FuncError) {
	var v types.Dynamic
	if err := args.GetArgument(ctx, position, &v); err != nil {
		return nil, err
	}
	ts, diags := taints.Expand(ctx, v)
	if diags.HasError() {
		return nil, badArgument(position, function.FuncErrorFromDiags(ctx, diags))
	}
	return ts, nil
}

func requirementsArgument(ctx context.Context, args function.ArgumentsData, position int) (placement.Requirements, *function.FuncError) {
	var v types.Dynamic
	if err := args.GetArgument(ctx, position, &v); err != nil {
		return nil, err
	}
	if text, ok := v.UnderlyingValue().(types.String); ok {
		rs, err := placement.ParseRequirements(text.ValueString())
		return rs, badArgument(position, err)
	}
	if err := refuseNullValues(ctx, v); err != nil {
		return nil, badArgument(position, err)
	}
	rs, diags := framework.Requirements{}.Expand(ctx, v)
	if diags.HasError() {
		return nil, badArgument(position, function.FuncErrorFromDiags(ctx, diags))
	}
	return rs, nil
}

// refuseNullValues finds a null among a requirement's values. The decoder
// would read it as "", because that is how SDKv2 hands an empty string over.
func refuseNullValues(ctx context.Context, v types.Dynamic) error {
	raw, err := v.ToTerraformValue(ctx)
	if err != nil {
		return err
	}
	var problems placement.Problems
	err = tftypes.Walk(raw, func(at *tftypes.AttributePath, v tftypes.Value) (bool, error) {
		if steps := at.Steps(); v.IsNull() && len(steps) > 1 && fmt.Sprint(steps[len(steps)-2]) == "values" {
			path := placement.Path{{}, {Field: "values"}}
			if entry, ok := steps[0].(tftypes.ElementKeyInt); ok {
				path[0].Index = int(entry)
			}
			problems = append(problems, placement.Problem{Path: path, Kind: placement.KindInvalid, Detail: `a value may not be null; for the empty value, write ""`})
		}
		return true, nil
	})
	return errors.Join(err, problems.Err())
}

const spellingChoices = `"camel", "upper_snake" or "kebab"`

var (
	spellings         = map[string]placement.Spelling{"camel": placement.Camel, "upper_snake": placement.UpperSnake, "kebab": placement.Kebab}
	spellingParameter = function.StringParameter{Name: "spelling", Description: "How to write the result: " + spellingChoices + "."}
)

func spellingArgument(ctx context.Context, args function.ArgumentsData, position int) (placement.Spelling, *function.FuncError) {
	var name string
	if err := args.GetArgument(ctx, position, &name); err != nil {
		return 0, err
	}
	spelling, ok := spellings[name]
	if !ok {
		return 0, badArgument(position, fmt.Errorf("unsupported %q: want %s", name, spellingChoices))
	}
	return spelling, nil
}
