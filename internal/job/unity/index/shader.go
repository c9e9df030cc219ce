package index

import (
	"maps"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/pkg/typetree"
)

type variants struct {
	count    index.Number
	blobs    map[index.Number]bool
	keywords map[string]bool
	names    map[index.Number]string // of keywords, by index
}

// readShader counts no programs before Unity 5.5, where they are text.
func readShader(v typetree.Value) index.Shader {
	form := v.Field("m_ParsedForm")
	if form.Err() != nil {
		return index.Shader{DecompressedSize: number(v, "decompressedSize"), SubShaders: index.Unknown, SubPrograms: index.Unknown, UniquePrograms: index.Unknown}
	}
	found := variants{blobs: map[index.Number]bool{}, keywords: map[string]bool{}, names: map[index.Number]string{}}
	for i, name := range each(form, "m_KeywordNames") {
		found.names[index.Number(i)] = text(name, "")
	}
	// Before 2021.2, keywords are among the names that each pass numbers for itself.
	namedByPass := length(form, "m_KeywordNames") == index.Unknown
	for _, subShader := range each(form, "m_SubShaders") {
		for _, pass := range each(subShader, "m_Passes") {
			found.addPass(pass, namedByPass)
		}
	}
	return index.Shader{
		DecompressedSize: total(v.Field("decompressedLengths")),
		SubShaders:       length(form, "m_SubShaders"),
		SubPrograms:      found.count,
		UniquePrograms:   index.Number(len(found.blobs)),
		Keywords:         slices.Sorted(maps.Keys(found.keywords)),
	}
}

func (s *variants) addPass(pass typetree.Value, namedByPass bool) {
	for _, field := range each(pass, "") {
		switch name := field.Layout().Name; {
		case name == "m_NameIndices" && namedByPass:
			clear(s.names)
			for _, pair := range each(field, "") {
				s.names[number(pair, "second")] = text(pair, "first")
			}
		case strings.HasPrefix(name, "prog"):
			s.add(field.Field("m_SubPrograms"))
			s.add(field.Field("m_PlayerSubPrograms"))
		}
	}
}

// add counts a list of variants, or a list of such lists.
func (s *variants) add(list typetree.Value) {
	for _, variant := range each(list, "") {
		if variant.Kind() == typetree.Array {
			s.add(variant)
			continue
		}
		s.count++
		s.blobs[number(variant, "m_BlobIndex")] = true
		for _, field := range []string{"m_KeywordIndices", "m_GlobalKeywordIndices", "m_LocalKeywordIndices"} {
			for _, index := range each(variant, field) {
				if name, ok := s.names[number(index, "")]; ok {
					s.keywords[name] = true
				}
			}
		}
	}
}

// total sums an array of numbers, however deeply nested.
func total(v typetree.Value) index.Number {
	if v.Kind() != typetree.Array {
		return number(v, "")
	}
	var sum index.Number
	for _, element := range each(v, "") {
		sum += total(element)
	}
	return sum
}
