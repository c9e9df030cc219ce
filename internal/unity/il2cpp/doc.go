// Package il2cpp reads the classes and fields of a player whose C# was compiled
// to native code, and gives them the form that package dotnet does.
//
// It needs two files. global-metadata.dat (Il2CppGlobalMetadataHeader in Unity's
// libil2cpp) has the names and attributes; start with [ReadMetadata]. The type
// of a field, and its flags, are only an index into a table in the player's
// binary (Il2CppMetadataRegistration); [Metadata.Link] finds that table.
//
// Unity publishes neither format. SamboyCoding/Cpp2IL and
// LukeFZ/Il2CppInspectorRedux confirm the records, and docs/unity/il2cpp.md says
// which versions real files have confirmed.
package il2cpp
