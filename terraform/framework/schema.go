package framework

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// The prebuilt schemas are sets, since Terraform plans an update for a reordered
// list however the provider answers.

func block(description string, attributes map[string]schema.Attribute, v Validator) schema.SetNestedBlock {
	return schema.SetNestedBlock{
		Description:  description,
		NestedObject: schema.NestedBlockObject{Attributes: attributes},
		Validators:   []validator.Set{v},
	}
}

func attribute(description string, attributes map[string]schema.Attribute, v Validator) schema.SetNestedAttribute {
	return schema.SetNestedAttribute{
		Description:  description,
		Optional:     true,
		NestedObject: schema.NestedAttributeObject{Attributes: attributes},
		Validators:   []validator.Set{v},
	}
}
