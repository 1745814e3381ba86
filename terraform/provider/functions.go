package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
)

var functions = []providerFunction{
	{"keeper", keeper, function.Definition{
		Summary:    "A text that changes exactly when the set of taints does, or null for no taints.",
		Parameters: []function.Parameter{taintsParameter("taints")},
		Return:     function.StringReturn{},
	}},
	{"gke_module_keeper", gkeModuleKeeper, function.Definition{
		Summary: "The GKE module's taints keeper, byte for byte. Like the module, it does not validate.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "pool", Description: "The pool's name."}, taintsParameter("all"), taintsParameter("own"),
		},
		Return: function.StringReturn{},
	}},
	{"parse_taints", parseTaints, function.Definition{
		Summary:    "Reads and validates taints, and returns objects with key, value and effect.",
		Parameters: []function.Parameter{function.StringParameter{Name: "text", Description: "key=value:Effect entries, split at commas and line ends."}},
		Return:     taintsReturn,
	}},
	{"taints", spellTaints, function.Definition{
		Summary:    "Validates taints in any form, and returns objects with key, value and effect.",
		Parameters: []function.Parameter{taintsParameter("value"), spellingParameter},
		Return:     taintsReturn,
	}},
	{"requirements", spellRequirements, function.Definition{
		Summary: "Validates requirements on node labels, and returns objects with key, operator and values.",
		Parameters: []function.Parameter{
			function.DynamicParameter{Name: "value", Description: "A list of objects with key, operator and values, or a selector as kubectl takes it."},
			spellingParameter,
		},
		Return: function.ListReturn{ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{
			"key": types.StringType, "operator": types.StringType, "values": types.ListType{ElemType: types.StringType},
		}}},
	}},
	{"pool_name", poolName, function.Definition{
		Summary: "A name for a node pool that changes only when a keeper does.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "platform", Description: `The kind of pool, such as "gke", "eks" or "aks".`},
			function.StringParameter{Name: "base", Description: "The start of the name."},
			function.MapParameter{Name: "keepers", ElementType: types.StringType, Description: "The settings whose change replaces the pool. A null or empty one is no entry."},
		},
		Return: function.StringReturn{},
	}},
}

type providerFunction struct {
	name       string
	run        func(context.Context, function.ArgumentsData, *function.ResultData) *function.FuncError
	definition function.Definition
}

func (f providerFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f providerFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = f.definition
}

func (f providerFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	resp.Error = f.run(ctx, req.Arguments, &resp.Result)
}

func keeper(ctx context.Context, args function.ArgumentsData, result *function.ResultData) *function.FuncError {
	ts, err := taintsArgument(ctx, args, 0)
	if err != nil {
		return err
	}
	// An exact repeat, as concat of two lists may give, is not in the keeper.
	problems := slices.DeleteFunc(placement.ProblemsOf(ts.Validate()), func(p placement.Problem) bool {
		return len(p.Path) > 0 && slices.Index(ts, ts[p.Path[0].Index]) != p.Path[0].Index
	})
	switch {
	case len(problems) > 0:
		return badArgument(0, problems)
	case len(ts) == 0:
		// random_id keeps its id when a keeper is added only if that is null.
		return result.Set(ctx, types.StringNull())
	}
	return result.Set(ctx, ts.Keeper())
}

func gkeModuleKeeper(ctx context.Context, args function.ArgumentsData, result *function.ResultData) *function.FuncError {
	var pool string
	all, errAll := taintsArgument(ctx, args, 1)
	own, errOwn := taintsArgument(ctx, args, 2)
	if err := cmp.Or(args.GetArgument(ctx, 0, &pool), errAll, errOwn); err != nil {
		return err
	}
	return result.Set(ctx, placement.GKEModuleKeeper(pool, all, own))
}

func parseTaints(ctx context.Context, args function.ArgumentsData, result *function.ResultData) *function.FuncError {
	var text string
	if err := args.Get(ctx, &text); err != nil {
		return err
	}
	ts, err := placement.ParseTaints(text)
	if err != nil {
		return badArgument(0, err)
	}
	return result.Set(ctx, taintObjects(ts, placement.Camel))
}

func spellTaints(ctx context.Context, args function.ArgumentsData, result *function.ResultData) *function.FuncError {
	ts, errValue := taintsArgument(ctx, args, 0)
	spelling, errSpelling := spellingArgument(ctx, args, 1)
	if err := cmp.Or(errValue, badArgument(0, ts.Validate()), errSpelling); err != nil {
		return err
	}
	return result.Set(ctx, taintObjects(ts, spelling))
}

func spellRequirements(ctx context.Context, args function.ArgumentsData, result *function.ResultData) *function.FuncError {
	rs, errValue := requirementsArgument(ctx, args, 0)
	spelling, errSpelling := spellingArgument(ctx, args, 1)
	if err := cmp.Or(errValue, badArgument(0, rs.Validate()), errSpelling); err != nil {
		return err
	}
	type object struct {
		Key      string   `tfsdk:"key"`
		Operator string   `tfsdk:"operator"`
		Values   []string `tfsdk:"values"`
	}
	objects := make([]object, len(rs))
	for i, r := range rs {
		objects[i] = object{r.Key, r.Operator.Spell(spelling), append([]string{}, r.Values...)} // never null, for length and for_each
	}
	return result.Set(ctx, objects)
}

func poolName(ctx context.Context, args function.ArgumentsData, result *function.ResultData) *function.FuncError {
	var kind, base string
	var values map[string]types.String
	if err := args.Get(ctx, &kind, &base, &values); err != nil {
		return err
	}
	p, err := platform.Parse(kind)
	if err != nil {
		return badArgument(0, err)
	}
	keepers := placement.Keepers{}
	for name, value := range values {
		keepers[name] = value.ValueString()
	}
	name, err := p.PoolName(base, keepers)
	switch problems := placement.ProblemsOf(err); {
	case len(problems) == 0:
		return result.Set(ctx, name)
	case problems[0].Kind == placement.KindUnsupported: // the platform has no rule for names
		return badArgument(0, err)
	}
	return badArgument(1, err)
}

var taintsReturn = function.ListReturn{ElementType: types.ObjectType{
	AttrTypes: map[string]attr.Type{"key": types.StringType, "value": types.StringType, "effect": types.StringType},
}}

type taintObject struct {
	Key    string `tfsdk:"key"`
	Value  string `tfsdk:"value"`
	Effect string `tfsdk:"effect"`
}

func taintObjects(ts placement.Taints, s placement.Spelling) []taintObject {
	return placement.TaintsTo(ts, s, func(key, value, effect string) taintObject { return taintObject{key, value, effect} })
}
