package dotnet

import "math/bits"

// column says what a column of a metadata table holds. The values below
// tableCount are the tables themselves, and stand for a row of that table.
type column uint8

const (
	module column = iota
	typeRef
	typeDef
	fieldPtr
	field
	methodPtr
	methodDef
	paramPtr
	param
	interfaceImpl
	memberRef
	constant
	customAttribute
	fieldMarshal
	declSecurity
	classLayout
	fieldLayout
	standAloneSig
	eventMap
	eventPtr
	event
	propertyMap
	propertyPtr
	property
	methodSemantics
	methodImpl
	moduleRef
	typeSpec
	implMap
	fieldRVA
	encLog
	encMap
	assembly
	assemblyProcessor
	assemblyOS
	assemblyRef
	assemblyRefProcessor
	assemblyRefOS
	file
	exportedType
	manifestResource
	nestedClass
	genericParam
	methodSpec
	genericParamConstraint
	tableCount

	u16
	u32
	text
	guid
	blob
	// A list column holds the first of a run of rows, so it may point one past the end.
	fieldList
	methodList

	// A coded index holds a row, and in its low bits which table that row is in.
	typeDefOrRef
	hasConstant
	hasCustomAttribute
	hasFieldMarshal
	hasDeclSecurity
	memberRefParent
	hasSemantics
	methodDefOrRef
	memberForwarded
	implementation
	customAttributeType
	resolutionScope
	columnKinds

	noTable = tableCount
)

// schema lists the columns of each table up to the last that is read: a table's
// place in the file depends on the sizes of all before it.
var schema = [nestedClass + 1][]column{
	module:               {u16, text, guid, guid, guid},
	typeRef:              {resolutionScope, text, text},
	typeDef:              {u32, text, text, typeDefOrRef, fieldList, methodList},
	fieldPtr:             {field},
	field:                {u16, text, blob},
	methodPtr:            {methodDef},
	methodDef:            {u32, u16, u16, text, blob, param},
	paramPtr:             {param},
	param:                {u16, u16, text},
	interfaceImpl:        {typeDef, typeDefOrRef},
	memberRef:            {memberRefParent, text, blob},
	constant:             {u16, hasConstant, blob},
	customAttribute:      {hasCustomAttribute, customAttributeType, blob},
	fieldMarshal:         {hasFieldMarshal, blob},
	declSecurity:         {u16, hasDeclSecurity, blob},
	classLayout:          {u16, u32, typeDef},
	fieldLayout:          {u32, field},
	standAloneSig:        {blob},
	eventMap:             {typeDef, event},
	eventPtr:             {event},
	event:                {u16, text, typeDefOrRef},
	propertyMap:          {typeDef, property},
	propertyPtr:          {property},
	property:             {u16, text, blob},
	methodSemantics:      {u16, methodDef, hasSemantics},
	methodImpl:           {typeDef, methodDefOrRef, methodDefOrRef},
	moduleRef:            {text},
	typeSpec:             {blob},
	implMap:              {u16, memberForwarded, text, moduleRef},
	fieldRVA:             {u32, field},
	encLog:               {u32, u32},
	encMap:               {u32},
	assembly:             {u32, u16, u16, u16, u16, u32, blob, text, text},
	assemblyProcessor:    {u32},
	assemblyOS:           {u32, u32, u32},
	assemblyRef:          {u16, u16, u16, u16, u32, blob, text, text, blob},
	assemblyRefProcessor: {u32, assemblyRef},
	assemblyRefOS:        {u32, u32, u32, assemblyRef},
	file:                 {u32, text, blob},
	exportedType:         {u32, u32, text, text, implementation},
	manifestResource:     {u32, u32, text, implementation},
	nestedClass:          {typeDef, typeDef},
}

// targets lists the tables that each coded index can name, in the order of its tags.
var targets = [columnKinds][]column{
	typeDefOrRef: {typeDef, typeRef, typeSpec},
	hasConstant:  {field, param, property},
	hasCustomAttribute: {
		methodDef, field, typeRef, typeDef, param, interfaceImpl, memberRef, module, declSecurity,
		property, event, standAloneSig, moduleRef, typeSpec, assembly, assemblyRef, file,
		exportedType, manifestResource, genericParam, genericParamConstraint, methodSpec,
	},
	hasFieldMarshal:     {field, param},
	hasDeclSecurity:     {typeDef, methodDef, assembly},
	memberRefParent:     {typeDef, typeRef, moduleRef, methodDef, typeSpec},
	hasSemantics:        {event, property},
	methodDefOrRef:      {methodDef, memberRef},
	memberForwarded:     {field, methodDef},
	implementation:      {file, assemblyRef, exportedType},
	customAttributeType: {noTable, noTable, methodDef, memberRef, noTable},
	resolutionScope:     {module, moduleRef, assemblyRef, typeRef},
}

func (c column) tagBits() int { return bits.Len(uint(len(targets[c]) - 1)) }

// token names a row of a table. Rows count from 1, and 0 is no row.
type token struct {
	table column
	row   uint32
}

// decode splits a value of the coded index c.
func (c column) decode(value uint32) token {
	tag := value & (1<<c.tagBits() - 1)
	if int(tag) >= len(targets[c]) {
		return token{noTable, value}
	}
	return token{targets[c][tag], value >> c.tagBits()}
}

// loaded lists the tables that are read, with their names for messages.
var loaded = [...]struct {
	id   column
	name string
}{
	{typeRef, "TypeRef"}, {typeDef, "TypeDef"}, {fieldPtr, "FieldPtr"}, {field, "Field"},
	{memberRef, "MemberRef"}, {customAttribute, "CustomAttribute"}, {typeSpec, "TypeSpec"},
	{assembly, "Assembly"}, {assemblyRef, "AssemblyRef"}, {exportedType, "ExportedType"},
	{nestedClass, "NestedClass"},
}
