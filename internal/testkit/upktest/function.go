package upktest

import (
	"encoding/hex"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Function adds a function of 4.25 or later, with integer parameters and bytecode.
//
// The code is words: bytes in hexadecimal, n:Name for a name, p:Name for a property,
// o:/Script/Engine.Class.Function for a function, and s:Text for a string.
func (p *Package) Function(outer wire.Index, name, code string, parameters ...string) wire.Index {
	const isParameter, isPublic = 0x80, 0x20000
	i := p.Export("Function", outer, name)
	for word := range strings.FieldsSeq(code) {
		if path, ok := strings.CutPrefix(word, "o:"); ok {
			p.Import("Function", path)
		}
	}
	p.At(i).Native = func(c *prop.Coder) {
		c.Bytes(make([]byte, 8)) // no super and no children
		c.Count(len(parameters), 0)
		for _, parameter := range parameters {
			c.Name(&wire.Name{Text: prop.IntType})
			c.Name(&wire.Name{Text: parameter})
			c.U32(new(uint32))
			if c.Editor() {
				c.Bool(new(bool), 4) // no metadata
			}
			c.Bytes([]byte{1, 0, 0, 0, 4, 0, 0, 0, isParameter, 0, 0, 0, 0, 0, 0, 0, 0, 0})
			c.Name(&wire.Name{Text: wire.None})
			c.U8(new(uint8))
		}
		script := wire.Save(c.Context, 0)
		c.Count(p.assemble(script, code, i), 0)
		c.Count(len(script.Data()), 0)
		c.Bytes(script.Data())
		c.Count(isPublic, 0)
		c.Bytes(make([]byte, 8)) // not a part of the event graph
	}
	return i
}

// assemble returns the size of the code in memory.
func (p *Package) assemble(a *wire.Archive, code string, owner wire.Index) (memory int) {
	for word := range strings.FieldsSeq(code) {
		switch kind, text, _ := strings.Cut(word, ":"); kind {
		case "n":
			a.Name(&wire.Name{Text: text})
			memory += 12
		case "p":
			a.Count(1, 0)
			a.Name(&wire.Name{Text: text})
			a.Index(&owner)
			memory += 8
		case "o":
			function := p.Import("Function", text)
			a.Index(&function)
			memory += 8
		case "s":
			a.Bytes([]byte(text + "\x00"))
			memory += len(text) + 1
		default:
			data, err := hex.DecodeString(word)
			if err != nil {
				a.Failf("%w", err)
			}
			a.Bytes(data)
			memory += len(data)
		}
	}
	return memory
}

// Enum adds a user-defined enum of 4.18 or later.
func (p *Package) Enum(name string, members ...string) wire.Index {
	i := p.Export("UserDefinedEnum", 0, name)
	p.At(i).Native = func(c *prop.Coder) {
		c.Count(len(members), 0)
		for n, member := range members {
			value := int64(n)
			c.Name(&wire.Name{Text: name + "::" + member})
			c.I64(&value)
		}
		c.U8(new(uint8))
	}
	return i
}

// CookedDoor returns what cooking leaves of [Door] after its change: one function's bytecode.
func CookedDoor(name string) *Package {
	p := New(name, UE4Cooked)
	p.Function(0, "Open", "07 26000000 01 p:bLocked "+
		"68 o:/Script/Engine.KismetSystemLibrary.PrintString 17 1f s:Locked 16 06 42000000 "+
		"1b n:SwingDoor 00 p:Yaw 1e 00000040 16 04 0b 53", "Yaw")
	return p
}
