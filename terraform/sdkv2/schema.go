package sdkv2

import "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

type fields = map[string]*schema.Schema

func text() *schema.Schema { return &schema.Schema{Type: schema.TypeString} }

// optional returns an attribute. A collection holds strings.
func optional(t schema.ValueType, description string) *schema.Schema {
	s := &schema.Schema{Type: t, Optional: true, Description: description}
	if t == schema.TypeList || t == schema.TypeSet || t == schema.TypeMap {
		s.Elem = text()
	}
	return s
}

func required(t schema.ValueType, description string) *schema.Schema {
	s := optional(t, description)
	s.Optional, s.Required = false, true
	return s
}

// nested returns any number of blocks.
func nested(collection schema.ValueType, description string, fs fields) *schema.Schema {
	return &schema.Schema{Type: collection, Optional: true, Description: description, Elem: &schema.Resource{Schema: fs}}
}

// single returns at most one block.
func single(description string, fs fields) *schema.Schema {
	s := nested(schema.TypeList, description, fs)
	s.MaxItems = 1
	return s
}
