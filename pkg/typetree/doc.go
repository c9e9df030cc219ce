// Package typetree describes and decodes the data of Unity objects.
//
// A type tree, made of [Node] values, lists the fields of a class in the order
// in which they are stored. [Compile] turns one into a [Plan], once for all
// objects of the type, and [Plan.Open] gives a lazy [Value] over the bytes of
// one object. From there, [Value.Field] reaches one field without decoding the
// rest, and [Value.Walk] streams all of them to a [Visitor].
//
// A Go struct describes a layout too. [TreeOf] gives its tree, an [Encoder]
// writes it, and [Value.Decode] fills it from data of any version.
//
// [Node.Hash] and [Compare] tell whether and how two layouts differ.
//
// The nodes follow the engine's TypeTreeNode, reading follows its
// StreamedBinaryRead, and reading into another version's struct its SafeBinaryRead.
//
// To get objects and their trees out of files, start with package assets.
package typetree
