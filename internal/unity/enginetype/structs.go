package enginetype

// Native returns a field of a C# type that the engine serializes by its own
// code, whatever fields the C# side declares. It is nil for any other type.
func (e Engine) Native(fullName, name string) *Node {
	if n := geometry(fullName, name); n != nil {
		return n
	}
	switch fullName {
	case "UnityEngine.Color":
		return color(name)
	case "UnityEngine.Color32":
		return color32(name)
	case "UnityEngine.LayerMask":
		return versioned(2, Struct("BitField", name, unsigned("m_Bits")))
	case "UnityEngine.RenderingLayerMask":
		return versioned(0, Struct("RenderingLayerMask", name, unsigned("m_Bits")))
	case "UnityEngine.Hash128":
		return hash128(name)
	case "UnityEngine.GUID", "UnityEditor.GUID":
		return guid(name)
	case "Unity.Loading.LoadableSceneId":
		return Struct("LoadableSceneId", name, guid("m_SceneGUID"))
	case "UnityEngine.Rendering.SphericalHarmonicsL2":
		return Struct("SphericalHarmonicsL2", name, numbered(float, "sh[%2d]", 27))
	case "UnityEngine.AnimationCurve":
		return e.curve(name)
	case "UnityEngine.Gradient":
		return e.gradient(name)
	case "UnityEngine.GUIStyle":
		return e.style(name)
	}
	return nil
}

func geometry(fullName, name string) *Node {
	switch fullName {
	case "UnityEngine.Vector2":
		return vector2(name)
	case "UnityEngine.Vector3":
		return vector3(name)
	case "UnityEngine.Vector4":
		return vector4(name)
	case "UnityEngine.Quaternion":
		return quaternion(name)
	case "UnityEngine.Matrix4x4":
		return matrix(name)
	case "UnityEngine.Vector2Int":
		return Struct("int2_storage", name, each(integer, "x,y"))
	case "UnityEngine.Vector3Int":
		return vector3Int(name)
	case "UnityEngine.Rect":
		return rect(name)
	case "UnityEngine.RectInt":
		return Struct("RectInt", name, each(integer, "x,y,width,height"))
	case "UnityEngine.RectOffset":
		return rectOffset(name)
	case "UnityEngine.Bounds":
		return bounds(name)
	case "UnityEngine.BoundsInt":
		return Struct("BoundsInt", name, each(vector3Int, "m_Position,m_Size"))
	}
	return nil
}

func vector2(name string) *Node    { return Struct("Vector2f", name, each(float, "x,y")) }
func vector3(name string) *Node    { return Struct("Vector3f", name, each(float, "x,y,z")) }
func vector3Int(name string) *Node { return Struct("int3_storage", name, each(integer, "x,y,z")) }
func color(name string) *Node      { return Struct("ColorRGBA", name, each(float, "r,g,b,a")) }
func color32(name string) *Node    { return versioned(2, Struct("ColorRGBA", name, unsigned("rgba"))) }
func hash128(name string) *Node    { return Struct("Hash128", name, numbered(byteOf, "bytes[%d]", 16)) }
func guid(name string) *Node       { return Struct("GUID", name, numbered(unsigned, "data[%d]", 4)) }
func vector4(name string) *Node    { return Struct("Vector4f", name, each(float, "x,y,z,w")) }
func quaternion(name string) *Node { return Struct("Quaternionf", name, each(float, "x,y,z,w")) }
func bounds(name string) *Node     { return Struct("AABB", name, each(vector3, "m_Center,m_Extent")) }

func rect(name string) *Node {
	return versioned(2, Struct("Rectf", name, each(float, "x,y,width,height")))
}

func matrix(name string) *Node {
	return Struct("Matrix4x4f", name, each(float, "e00,e01,e02,e03,e10,e11,e12,e13,e20,e21,e22,e23,e30,e31,e32,e33"))
}

func rectOffset(name string) *Node {
	return Struct("RectOffset", name, each(integer, "m_Left,m_Right,m_Top,m_Bottom"))
}

func (e Engine) curve(name string) *Node {
	key := Struct("Keyframe", "",
		each(float, "time,value,inSlope,outSlope"),
		when(e.Editor, integer("tangentMode")),
		e.with(weightedTangents, integer("weightedMode"), each(float, "inWeight,outWeight")))
	return versioned(2, Struct("AnimationCurve", name,
		e.Vector("m_Curve", e.revised(key, 1, keyframeV2, weightedTangents)),
		each(integer, "m_PreInfinity,m_PostInfinity"),
		e.with(rotationOrder, integer("m_RotationOrder"))))
}

func (e Engine) gradient(name string) *Node {
	return e.revised(Struct(either(e, gradientModes, "GradientNEW", "Gradient"), name,
		numbered(either(e, hdrGradients, color32, color), "key%d", 8),
		numbered(ushort, "ctime%d", 8), numbered(ushort, "atime%d", 8),
		e.with(gradientModes, either(e, gradientSpaces, integer, byteOf)("m_Mode")),
		e.with(gradientSpaces, Leaf("SInt8", "m_ColorSpace", 1)),
		each(byteOf, "m_NumColorKeys,m_NumAlphaKeys"), align(),
	), 1, hdrGradients)
}

// style is GUIStyle as it has been since 4.0.
func (e Engine) style(name string) *Node {
	state := func(name string) *Node {
		return Struct("GUIStyleState", name,
			e.Pointer("Texture2D", "m_Background"),
			when(e.Editor && e.has(scaledBackgrounds), e.pointers("Texture2D", "m_ScaledBackgrounds")),
			color("m_TextColor"))
	}
	return Struct("GUIStyle", name,
		String("m_Name"), align(),
		each(state, "m_Normal,m_Hover,m_Active,m_Focused,m_OnNormal,m_OnHover,m_OnActive,m_OnFocused"),
		each(rectOffset, "m_Border,m_Margin,m_Padding,m_Overflow"),
		e.Pointer("Font", "m_Font"),
		each(integer, "m_FontSize,m_FontStyle,m_Alignment"),
		each(boolean, "m_WordWrap,m_RichText"), align(),
		each(integer, "m_TextClipping,m_ImagePosition"),
		vector2("m_ContentOffset"), each(float, "m_FixedWidth,m_FixedHeight"),
		each(boolean, "m_StretchWidth,m_StretchHeight"), align())
}

// PropertyName returns a field of that type. Early players store only its hash.
func (e Engine) PropertyName(name string, hashed bool) *Node {
	switch {
	case e.Editor:
		return String(name)
	case hashed:
		return Struct("string", name, integer("id"))
	}
	return Struct("string", name, Aligned(String("id")))
}

// EventFields returns the fields that a UnityEvent inherits, for when the
// engine's own assemblies are not at hand.
func (e Engine) EventFields(withTypeName bool) []*Node {
	arguments := Struct("ArgumentCache", "m_Arguments",
		e.Pointer("$Object", "m_ObjectArgument"), String("m_ObjectArgumentAssemblyTypeName"),
		integer("m_IntArgument"), float("m_FloatArgument"), String("m_StringArgument"), Aligned(byteOf("m_BoolArgument")))
	call := Struct("PersistentCall", "",
		e.Pointer("$Object", "m_Target"),
		e.with(eventTargetTypes, String("m_TargetAssemblyTypeName")),
		String("m_MethodName"), integer("m_Mode"), arguments, integer("m_CallState"))
	return flatten(nil, []*Node{
		Struct("PersistentCallGroup", "m_PersistentCalls", e.Instances("m_Calls", call)),
		when(withTypeName, String("m_TypeName")),
	})
}

// TileFields is [Engine.EventFields] for a Tile.
func (e Engine) TileFields() []*Node {
	return []*Node{
		e.Pointer("$Sprite", "m_Sprite"), color("m_Color"), e.Native("UnityEngine.Matrix4x4", "m_Transform"),
		e.Pointer("$GameObject", "m_InstancedGameObject"), integer("m_Flags"), integer("m_ColliderType"),
	}
}
