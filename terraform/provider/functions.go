package main

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
)

// taintsParameter is dynamic, so that a value may be missing or a bare true.
// It refuses null, which OpenTofu 1.11 cannot pass: allowed, a null argument
// would plan as unknown and fail the apply.
func taintsParameter(name string) function.Parameter {
	return function.DynamicParameter{
		Name:        name,
		Description: "A list of objects with key, value and effect, or of key=value:Effect strings.",
	}
}

func taintsArgument(ctx context.Context, args function.ArgumentsData, position int) (placement.Taints, *function.FuncError) {
	var v types.Dynamic
	if err := args.GetArgument(ctx, position, &v); err != nil {
		return nil, err
	}
	ts, diags := taints.Expand(ctx, v)
	if diags.HasError() {
		return nil, function.NewArgumentFuncError(int64(position), function.FuncErrorFromDiags(ctx, diags).Text)
	}
	return ts, nil
}

type keeper struct{}

func (keeper) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "keeper"
}

func (keeper) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:    "A text that changes exactly when the set of taints does, or null for no taints.",
		Parameters: []function.Parameter{taintsParameter("taints")},
		Return:     function.StringReturn{},
	}
}

func (keeper) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	ts, err := taintsArgument(ctx, req.Arguments, 0)
	// An exact repeat, as concat of two lists may give, is not in the keeper.
	var problems placement.Problems
	errors.As(ts.Validate(), &problems)
	problems = slices.DeleteFunc(problems, func(p placement.Problem) bool {
		return slices.Index(ts, ts[p.Path[0].Index]) != p.Path[0].Index
	})
	switch {
	case err != nil:
		resp.Error = err
	case len(problems) > 0:
		resp.Error = function.NewArgumentFuncError(0, problems.Error())
	case len(ts) == 0:
		// random_id keeps its id when a keeper is added only if that is null.
		resp.Error = resp.Result.Set(ctx, types.StringNull())
	default:
		resp.Error = resp.Result.Set(ctx, ts.Keeper())
	}
}

type gkeModuleKeeper struct{}

func (gkeModuleKeeper) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "gke_module_keeper"
}

func (gkeModuleKeeper) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "The GKE module's taints keeper, byte for byte. Like the module, it does not validate.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "pool", Description: "The pool's name."}, taintsParameter("all"), taintsParameter("own"),
		},
		Return: function.StringReturn{},
	}
}

func (gkeModuleKeeper) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var pool string
	all, errAll := taintsArgument(ctx, req.Arguments, 1)
	own, errOwn := taintsArgument(ctx, req.Arguments, 2)
	if resp.Error = function.ConcatFuncErrors(req.Arguments.GetArgument(ctx, 0, &pool), errAll, errOwn); resp.Error == nil {
		resp.Error = resp.Result.Set(ctx, placement.GKEModuleKeeper(pool, all, own))
	}
}

type parseTaints struct{}

func (parseTaints) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "parse_taints"
}

func (parseTaints) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:    "Reads and validates taints, and returns objects with key, value and effect.",
		Parameters: []function.Parameter{function.StringParameter{Name: "text", Description: "key=value:Effect entries, split at commas and line ends."}},
		Return: function.ListReturn{ElementType: types.ObjectType{
			AttrTypes: map[string]attr.Type{"key": types.StringType, "value": types.StringType, "effect": types.StringType},
		}},
	}
}

func (parseTaints) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	ts, err := placement.ParseTaints(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	type object struct {
		Key    string           `tfsdk:"key"`
		Value  string           `tfsdk:"value"`
		Effect placement.Effect `tfsdk:"effect"`
	}
	objects := make([]object, len(ts))
	for i, t := range ts {
		objects[i] = object(t)
	}
	resp.Error = resp.Result.Set(ctx, objects)
}
