-- docs/unity/index.md describes every table and column. Any change here or in the
-- views, other than adding one, needs a new SchemaVersion. See also schema2.sql.

CREATE TABLE containers (
    id    INTEGER PRIMARY KEY,
    path  TEXT NOT NULL,
    kind  TEXT NOT NULL,
    size  INTEGER NOT NULL,
    stamp INTEGER NOT NULL
);

CREATE TABLE problems (
    container INTEGER NOT NULL REFERENCES containers ON DELETE CASCADE,
    message   TEXT NOT NULL
);

CREATE TABLE serialized_files (
    id            INTEGER PRIMARY KEY,
    container     INTEGER NOT NULL REFERENCES containers ON DELETE CASCADE,
    asset_bundle  INTEGER,
    name          TEXT NOT NULL,
    format        INTEGER NOT NULL,
    unity_version TEXT NOT NULL,
    platform      INTEGER NOT NULL,
    type_trees    INTEGER NOT NULL,
    is_scene      INTEGER NOT NULL
);

CREATE TABLE externals (
    id              INTEGER PRIMARY KEY,
    serialized_file INTEGER NOT NULL REFERENCES serialized_files ON DELETE CASCADE,
    file_id         INTEGER,
    path            TEXT NOT NULL,
    name            TEXT NOT NULL,
    target          INTEGER
);

CREATE TABLE types (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);

CREATE TABLE objects (
    id              INTEGER PRIMARY KEY,
    object_id       INTEGER NOT NULL,
    serialized_file INTEGER NOT NULL REFERENCES serialized_files ON DELETE CASCADE,
    type            INTEGER NOT NULL,
    name            TEXT NOT NULL,
    game_object     INTEGER,
    size            INTEGER NOT NULL,
    streamed_size   INTEGER NOT NULL,
    hash            INTEGER,
    decoded         INTEGER NOT NULL,
    crc32           INTEGER AS (hash & 0xffffffff)
);

CREATE TABLE pointers (
    object        INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
    external      INTEGER NOT NULL,
    path_id       INTEGER NOT NULL,
    property_path TEXT NOT NULL,
    property_type TEXT NOT NULL
);

CREATE TABLE roots (
    object   INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    external INTEGER NOT NULL,
    path_id  INTEGER NOT NULL
);

CREATE TABLE monoscripts (
    id            INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    class_name    TEXT NOT NULL,
    namespace     TEXT NOT NULL,
    assembly_name TEXT NOT NULL
);

CREATE TABLE textures (
    id INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    width INTEGER, height INTEGER, format INTEGER, mip_count INTEGER, rw_enabled INTEGER
);

CREATE TABLE meshes (
    id INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    sub_meshes INTEGER, blend_shapes INTEGER, bones INTEGER, indices INTEGER, vertices INTEGER,
    compression INTEGER, rw_enabled INTEGER, vertex_size INTEGER, channels TEXT
);

CREATE TABLE audio_clips (
    id INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    bits_per_sample INTEGER, frequency INTEGER, channels INTEGER, load_type INTEGER, format INTEGER
);

CREATE TABLE animation_clips (
    id INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    legacy INTEGER, events INTEGER
);

CREATE TABLE shaders (
    id INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    decompressed_size INTEGER, sub_shaders INTEGER, sub_programs INTEGER, unique_programs INTEGER, keywords TEXT
);

CREATE TABLE texture_formats  (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE audio_formats    (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE audio_load_types (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
