package kismet

// Token is the first byte of an expression. The values follow EExprToken.
type Token uint8

// The tokens that are read or printed apart from the rest.
const (
	tokenEndParameters Token = 0x16
	tokenFloat         Token = 0x1E
	tokenEndStruct     Token = 0x30
	tokenEndArray      Token = 0x32
	tokenDouble        Token = 0x37
	tokenEndSet        Token = 0x3A
	tokenEndMap        Token = 0x3C
	tokenEndSetConst   Token = 0x3E
	tokenEndMapConst   Token = 0x40
	tokenEndArrayConst Token = 0x66
)

// String returns the engine's name for the token, without EX_.
func (t Token) String() string { return tokens[t].name }

// ends reports whether the token closes a list of expressions.
func (t Token) ends() bool {
	switch t {
	case tokenEndParameters, tokenEndStruct, tokenEndArray, tokenEndSet, tokenEndMap, tokenEndSetConst, tokenEndMapConst, tokenEndArrayConst:
		return true
	}
	return false
}

// tokens gives each token's name, its operands, and how it is printed.
//
// Operands: a digit is a number of that many bytes, e an expression, * expressions
// up to an end token, o an object, p a property, n a name, s and w a narrow and a
// wide string, f a float and v a component of a vector. t is the parts of a text,
// c the cases of a switch, L the property of a Let and C that of a context.
//
// In the format, %0 to %2 are the expressions and %* all of them, %+ all but the first, %t the property,
// name or string, %q the same in quotes, %u, %i, %f and %d the number as unsigned, signed, float and
// double, %c the conversion that it stands for, %o the object's name, %O its path and %F its name after its class's.
var tokens = [256]struct{ name, operands, format string }{
	0x00: {"LocalVariable", "p", "%t"},
	0x01: {"InstanceVariable", "p", "%t"},
	0x02: {"DefaultVariable", "p", "default %t"},
	0x04: {"Return", "e", "return %0"},
	0x06: {"Jump", "4", "goto %u"},
	0x07: {"JumpIfNot", "4e", "if not %0 goto %u"},
	0x09: {"Assert", "21e", "assert %0"},
	0x0B: {"Nothing", "", "nothing"},
	0x0C: {"NothingInt32", "4", "nothing %i"},
	0x0F: {"Let", "Lee", "%0 = %1"},
	0x11: {"BitFieldConst", "p1", "bit %t %u"},
	0x12: {"ClassContext", "e4Ce", "%0::%1"},
	0x13: {"MetaCast", "oe", "CastClass<%o>(%0)"},
	0x14: {"LetBool", "ee", "%0 = %1"},
	0x15: {"EndParmValue", "", "end of parameter"},
	0x16: {"EndFunctionParms", "", "end"},
	0x17: {"Self", "", "self"},
	0x18: {"Skip", "4e", "%0"},
	0x19: {"Context", "e4Ce", "%0.%1"},
	0x1A: {"Context_FailSilent", "e4Ce", "%0?.%1"},
	0x1B: {"VirtualFunction", "n*", "%t(%*)"},
	0x1C: {"FinalFunction", "o*", "%o(%*)"},
	0x1D: {"IntConst", "4", "%i"},
	0x1E: {"FloatConst", "4", "%f"},
	0x1F: {"StringConst", "s", "%q"},
	0x20: {"ObjectConst", "o", "%O"},
	0x21: {"NameConst", "n", "Name(%q)"},
	0x22: {"RotationConst", "vvv", "Rotator(%*)"},
	0x23: {"VectorConst", "vvv", "Vector(%*)"},
	0x24: {"ByteConst", "1", "%u"},
	0x25: {"IntZero", "", "0"},
	0x26: {"IntOne", "", "1"},
	0x27: {"True", "", "true"},
	0x28: {"False", "", "false"},
	0x29: {"TextConst", "t", "Text(%*)"},
	0x2A: {"NoObject", "", "None"},
	0x2B: {"TransformConst", "vvvvvvvvvv", "Transform(%*)"},
	0x2C: {"IntConstByte", "1", "%u"},
	0x2D: {"NoInterface", "", "None"},
	0x2E: {"DynamicCast", "oe", "Cast<%o>(%0)"},
	0x2F: {"StructConst", "o4*", "%o{%*}"},
	0x30: {"EndStructConst", "", "end"},
	0x31: {"SetArray", "e*", "%0 = [%+]"},
	0x32: {"EndArray", "", "end"},
	0x33: {"PropertyConst", "p", "Property(%t)"},
	0x34: {"UnicodeStringConst", "w", "%q"},
	0x35: {"Int64Const", "8", "%i"},
	0x36: {"UInt64Const", "8", "%u"},
	0x37: {"DoubleConst", "8", "%d"},
	0x38: {"Cast", "1e", "%c(%0)"},
	0x39: {"SetSet", "e4*", "%0 = Set{%+}"},
	0x3A: {"EndSet", "", "end"},
	0x3B: {"SetMap", "e4*", "%0 = Map{%+}"},
	0x3C: {"EndMap", "", "end"},
	0x3D: {"SetConst", "p4*", "Set{%*}"},
	0x3E: {"EndSetConst", "", "end"},
	0x3F: {"MapConst", "pp4*", "Map{%*}"},
	0x40: {"EndMapConst", "", "end"},
	0x41: {"Vector3fConst", "fff", "Vector3f(%*)"},
	0x42: {"StructMemberContext", "pe", "%0.%t"},
	0x43: {"LetMulticastDelegate", "ee", "%0 = %1"},
	0x44: {"LetDelegate", "ee", "%0 = %1"},
	0x45: {"LocalVirtualFunction", "n*", "%t(%*)"},
	0x46: {"LocalFinalFunction", "o*", "%o(%*)"},
	0x48: {"LocalOutVariable", "p", "%t"},
	0x4B: {"InstanceDelegate", "n", "Delegate(%t)"},
	0x4C: {"PushExecutionFlow", "4", "push %u"},
	0x4D: {"PopExecutionFlow", "", "pop"},
	0x4E: {"ComputedJump", "e", "goto %0"},
	0x4F: {"PopExecutionFlowIfNot", "e", "if not %0 pop"},
	0x50: {"Breakpoint", "", "breakpoint"},
	0x51: {"InterfaceContext", "e", "Interface(%0)"},
	0x52: {"ObjToInterfaceCast", "oe", "Cast<%o>(%0)"},
	0x53: {"EndOfScript", "", "end"},
	0x54: {"CrossInterfaceCast", "oe", "Cast<%o>(%0)"},
	0x55: {"InterfaceToObjCast", "oe", "Cast<%o>(%0)"},
	0x5A: {"WireTracepoint", "", "trace wire"},
	0x5B: {"SkipOffsetConst", "4", "offset %u"},
	0x5C: {"AddMulticastDelegate", "ee", "%0 += %1"},
	0x5D: {"ClearMulticastDelegate", "e", "clear %0"},
	0x5E: {"Tracepoint", "", "trace"},
	0x5F: {"LetObj", "ee", "%0 = %1"},
	0x60: {"LetWeakObjPtr", "ee", "%0 = %1"},
	0x61: {"BindDelegate", "nee", "%0 = Delegate(%1.%t)"},
	0x62: {"RemoveMulticastDelegate", "ee", "%0 -= %1"},
	0x63: {"CallMulticastDelegate", "o*", "%0.Broadcast(%+)"},
	0x64: {"LetValueOnPersistentFrame", "pe", "frame.%t = %0"},
	0x65: {"ArrayConst", "p4*", "[%*]"},
	0x66: {"EndArrayConst", "", "end"},
	0x67: {"SoftObjectConst", "e", "SoftObject(%0)"},
	0x68: {"CallMath", "o*", "%F(%*)"},
	0x69: {"SwitchValue", "c", "Select(%*)"},
	0x6B: {"ArrayGetByRef", "ee", "%0[%1]"},
	0x6C: {"ClassSparseDataVariable", "p", "sparse %t"},
	0x6D: {"FieldPathConst", "e", "FieldPath(%0)"},
}
