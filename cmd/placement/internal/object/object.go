// Package object defines the stream that every source writes, and reads such a
// stream from YAML or JSON. Each object knows its file and line, the input that it
// came from, and which of its parts are unknown or secret.
package object

import (
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A Type says what an object is, whatever its version.
type Type struct{ Group, Kind string }

// Terraform is the group of a plan's resources, whose kind is their type.
const Terraform = "(terraform)"

// PoolList is the type of a document that is a list of impact.Pool.
var PoolList = Type{Group: "(placement)", Kind: "PoolList"}

// An Object is a Kubernetes object, a resource of a plan, a list of pools, or the
// values of a release whose chart is not at hand. Nothing changes it once it is in the stream.
type Object struct {
	Type
	Version  string
	Metadata Metadata
	JSON     []byte // all of it; of a resource, its attributes

	Origin Origin
	Via    string // the file, chart or kustomization that the walk found, and that led to it; or empty
	Input  Input
	Sides  Sides

	// What a plan or a renderer knows of its parts. [Object.Data] adds the placeholders.
	Unknown, Secret Marks

	Resource *Resource // set for a plan's resource, and for an object that one applies

	// Unrendered is set if JSON holds only the values of a release. It is what to
	// report if no workload can be inferred from them.
	Unrendered *Unread
}

// Metadata is the part of metav1.ObjectMeta that the command reads of every object.
type Metadata struct {
	Name            string                  `json:"name,omitempty"`
	GenerateName    string                  `json:"generateName,omitempty"`
	Namespace       string                  `json:"namespace,omitempty"`
	UID             types.UID               `json:"uid,omitempty"`
	OwnerReferences []metav1.OwnerReference `json:"ownerReferences,omitempty"`
}

// String names the object, as in "Deployment shop/web".
func (o Object) String() string {
	return strings.TrimSpace(o.Kind + " " + strings.TrimPrefix(o.Metadata.Namespace+"/"+o.Metadata.Name, "/"))
}

// An Origin is the place to edit.
type Origin struct {
	File string // or the address of a resource, or one of the constants
	Line int    // from 1; 0 if there is none
}

// What stands in for the file of an object that has none.
const (
	Stdin   = "stdin"
	Cluster = "cluster"
)

func (o Origin) String() string {
	if o.Line == 0 {
		return o.File
	}
	return o.File + ":" + strconv.Itoa(o.Line)
}

// An Input is the part of the command line that an object came from. A later one
// takes the place of an earlier one's object.
type Input int

// The inputs.
const (
	FromLive     Input = iota // --live
	FromArgument              // an argument or --render, in the work tree or at --base
	FromPlan                  // --plan
	FromChange                // --before or --after
)

// Sides says whether something is so before the change, after it, or both.
type Sides uint8

// The sides.
const (
	Before Sides = 1 << iota
	After
	Both = Before | After
)

// Has reports whether s includes a side.
func (s Sides) Has(side Sides) bool { return s&side != 0 }

// An Unread is something that may hold workloads or pools, and could not be read.
type Unread struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Source    string `json:"source"`
	Reason    string `json:"reason"` // such as "its chart is in another repository"

	Line   int    `json:"-"`
	Remedy string `json:"-"` // the flag that would read it, such as "--pull"; or empty
	Sides  Sides  `json:"-"`

	IsMissing bool `json:"-"` // it refers to a path that the repository lacks
}

// A Sink takes what a source finds, from one goroutine at a time and in a stable order.
type Sink interface {
	// Object may keep o and its JSON.
	Object(o Object) error
	Unread(u Unread)

	// Note takes a sentence for "Not checked".
	Note(sentence string)
}
