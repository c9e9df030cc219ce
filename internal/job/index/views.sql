-- PRETTY(column) stands for an expression that spells a size for people. It is
-- expanded before SQLite sees it, so that any client can read the views.

CREATE VIEW asset_bundles AS
SELECT id, path AS name, size AS file_size FROM containers WHERE kind = 'bundle';

CREATE VIEW refs AS
SELECT pointers.object, target.id AS referenced_object, property_path, property_type
FROM pointers
JOIN externals ON externals.id = pointers.external
JOIN objects AS target ON target.serialized_file = externals.target AND target.object_id = pointers.path_id;

CREATE VIEW assets AS
SELECT target.id AS object, roots.name, roots.kind
FROM roots
JOIN externals ON externals.id = roots.external
JOIN objects AS target ON target.serialized_file = externals.target AND target.object_id = roots.path_id;

CREATE VIEW scene_view AS
SELECT file.id, coalesce(min(roots.name), file.name) AS name, containers.path AS container, file.name AS serialized_file
FROM serialized_files AS file
JOIN containers ON containers.id = file.container
LEFT JOIN externals ON externals.target = file.id AND externals.file_id IS NULL
LEFT JOIN roots ON roots.external = externals.id
WHERE file.is_scene
GROUP BY file.id;

CREATE VIEW object_view AS
SELECT objects.id, object_id, CASE kind WHEN 'bundle' THEN path END AS asset_bundle, file.name AS serialized_file,
       types.name AS type, objects.name, game_object, objects.size, PRETTY(objects.size) AS pretty_size, crc32,
       streamed_size, hash, path AS container
FROM objects
JOIN serialized_files AS file ON file.id = objects.serialized_file
JOIN containers ON containers.id = file.container
JOIN types ON types.id = objects.type;

CREATE VIEW asset_view AS
SELECT assets.name AS asset_name, object_view.* FROM assets JOIN object_view ON id = object;

CREATE VIEW monoscript_view AS
SELECT object_view.*, class_name, namespace, assembly_name FROM monoscripts JOIN object_view USING (id);

CREATE VIEW script_object_view AS
SELECT object_view.*, class_name, namespace, assembly_name
FROM object_view
JOIN refs ON object = object_view.id AND property_path = 'm_Script'
JOIN monoscripts ON monoscripts.id = referenced_object;

CREATE VIEW texture_view AS
SELECT object_view.*, width, height, coalesce(texture_formats.name, format) AS format, mip_count, rw_enabled
FROM textures JOIN object_view USING (id)
LEFT JOIN texture_formats ON texture_formats.id = format;

CREATE VIEW mesh_view AS
SELECT * FROM object_view JOIN meshes USING (id);

CREATE VIEW animation_view AS
SELECT * FROM object_view JOIN animation_clips USING (id);

CREATE VIEW shader_view AS
SELECT * FROM object_view JOIN shaders USING (id);

CREATE VIEW audio_clip_view AS
SELECT object_view.*, bits_per_sample, frequency, channels,
       coalesce(audio_load_types.name, load_type) AS load_type, coalesce(audio_formats.name, format) AS format
FROM audio_clips JOIN object_view USING (id)
LEFT JOIN audio_load_types ON audio_load_types.id = load_type
LEFT JOIN audio_formats ON audio_formats.id = format;

CREATE VIEW view_breakdown_by_type AS
WITH sums AS (SELECT type AS class, count(*) AS count, sum(size) AS byte_size FROM objects GROUP BY type)
SELECT name AS type, count, byte_size, PRETTY(byte_size) AS pretty_size
FROM sums JOIN types ON id = class
ORDER BY byte_size DESC, name;

CREATE VIEW view_breakdown_shaders AS
WITH sums AS (
    SELECT name, count(*) AS instances, sum(size) AS total_size, group_concat(container, ',' || char(10)) AS in_bundles
    FROM shader_view GROUP BY name)
SELECT name, instances, PRETTY(total_size) AS pretty_total_size, total_size, in_bundles
FROM sums ORDER BY total_size DESC, name;

-- Every player brings the built-in files, so a folder of bundles does not miss them.
-- What looks like a pointer in a damaged object may be any bytes.
CREATE VIEW view_dangling_refs AS
SELECT source.id, source.container, source.serialized_file, source.type, source.name, property_path, property_type,
       externals.path AS target_file, path_id AS target_id,
       CASE WHEN target IS NULL THEN 'missing file' ELSE 'missing object' END AS reason
FROM pointers
CROSS JOIN externals ON externals.id = pointers.external
CROSS JOIN object_view AS source ON source.id = pointers.object
WHERE NOT EXISTS (SELECT 1 FROM objects WHERE objects.serialized_file = target AND objects.object_id = path_id)
  AND (target IS NOT NULL OR externals.name NOT IN ('unity default resources', 'unity_builtin_extra', 'unity editor resources'))
  AND (SELECT decoded OR hash IS NOT NULL FROM objects WHERE objects.id = pointers.object);

CREATE VIEW view_material_shader_refs AS
SELECT material.id AS material_id, material.name AS material_name, assets.name AS material_path,
       material.asset_bundle AS material_asset_bundle,
       shader.id AS shader_id, shader.name AS shader_name, shader.asset_bundle AS shader_asset_bundle
FROM refs
JOIN object_view AS material ON material.id = refs.object AND material.type = 'Material'
JOIN object_view AS shader ON shader.id = referenced_object
LEFT JOIN assets ON assets.object = material.id
WHERE property_path = 'm_Shader';

CREATE VIEW view_material_texture_refs AS
SELECT material.id AS material_id, material.name AS material_name, assets.name AS material_path,
       material.asset_bundle AS material_asset_bundle,
       texture.id AS texture_id, texture.name AS texture_name, texture.asset_bundle AS texture_asset_bundle
FROM refs
JOIN object_view AS material ON material.id = refs.object AND material.type = 'Material'
JOIN object_view AS texture ON texture.id = referenced_object
LEFT JOIN assets ON assets.object = material.id
WHERE property_type = 'Texture';
