package index

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

var (
	//go:embed tables.sql
	tables string
	//go:embed views.sql
	views string
	//go:embed indexes.sql
	indexes string
)

// Units are spelled as UnityDataTools spells them.
const prettySize = `CASE WHEN $1 >> 30 THEN printf('%.1f GB', $1 / 1073741824.0) ` +
	`WHEN $1 >> 20 THEN printf('%.1f MB', $1 / 1048576.0) WHEN $1 >> 10 THEN printf('%.1f KB', $1 / 1024.0) ELSE $1 || ' B' END`

// Unity's enumerations, in order from zero. A dash is a value that is not in use.
const (
	textureFormats = `None Alpha8 ARGB4444 RGB24 RGBA32 ARGB32 ARGBFloat RGB565 BGR24 R16
		DXT1 DXT3 DXT5 RGBA4444 BGRA32 RHalf RGHalf RGBAHalf RFloat RGFloat
		RGBAFloat YUY2 RGB9e5Float RGBFloat BC6H BC7 BC4 BC5 DXT1Crunched DXT5Crunched
		PVRTC_RGB2 PVRTC_RGBA2 PVRTC_RGB4 PVRTC_RGBA4 ETC_RGB4 ATC_RGB4 ATC_RGBA8 - - -
		- EAC_R EAC_R_SIGNED EAC_RG EAC_RG_SIGNED ETC2_RGB ETC2_RGBA1 ETC2_RGBA8 ASTC_RGB_4x4 ASTC_RGB_5x5
		ASTC_RGB_6x6 ASTC_RGB_8x8 ASTC_RGB_10x10 ASTC_RGB_12x12 ASTC_RGBA_4x4
		ASTC_RGBA_5x5 ASTC_RGBA_6x6 ASTC_RGBA_8x8 ASTC_RGBA_10x10 ASTC_RGBA_12x12
		ETC_RGB4_3DS ETC_RGBA8_3DS RG16 R8 ETC_RGB4Crunched ETC2_RGBA8Crunched
		ASTC_HDR_4x4 ASTC_HDR_5x5 ASTC_HDR_6x6 ASTC_HDR_8x8 ASTC_HDR_10x10 ASTC_HDR_12x12 RG32 RGB48 RGBA64`
	audioFormats   = "PCM Vorbis ADPCM MP3 PSMVAG HEVAG XMA AAC GCADPCM ATRAC9"
	audioLoadTypes = "Decompress on Load,Compressed in Memory,Streaming"
)

func (db *DB) createSchema() {
	db.script(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, SchemaVersion))
	db.script(tables)
	db.script(regexp.MustCompile(`PRETTY\(([\w.]+)\)`).ReplaceAllString(views, prettySize))
	db.enumerate("INSERT INTO texture_formats VALUES (?, ?)", strings.Fields(textureFormats))
	db.enumerate("INSERT INTO audio_formats VALUES (?, ?)", strings.Fields(audioFormats))
	db.enumerate("INSERT INTO audio_load_types VALUES (?, ?)", strings.Split(audioLoadTypes, ","))
}

func (db *DB) enumerate(insert string, names []string) {
	for i, name := range names {
		if name != "-" {
			db.exec(insert, int64(i), name)
		}
	}
}
