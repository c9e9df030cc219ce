// Package dotnet reads the classes and fields of a .NET assembly, as described
// by ECMA-335, partition II.
//
// It loads only the tables that a serialized layout depends on, checks every
// index in them once, and decodes a class when it is asked for. Code, resources
// and the rest of the image are never read.
package dotnet
