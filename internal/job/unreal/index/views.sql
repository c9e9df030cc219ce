-- What an index of Unreal packages adds to the shared schema. docs/unreal/index.md describes it.

-- Other files have an object too, but no package version.
CREATE VIEW package_view AS
SELECT file.id, file.name AS package, types.name AS class, path AS container, unity_version AS engine,
       (SELECT sum(size) FROM objects WHERE serialized_file = file.id) AS size, main.streamed_size AS bulk_size,
       (SELECT count(*) FROM externals WHERE target = file.id AND serialized_file != file.id) AS users
FROM serialized_files AS file
CROSS JOIN objects AS main ON main.serialized_file = file.id AND main.object_id = 0
JOIN containers ON containers.id = file.container
JOIN types ON types.id = main.type
WHERE file.format != 0;

CREATE VIEW package_refs AS
SELECT file.name AS package, coalesce(found.name, externals.path) AS target, property_path AS kind, property_type AS class,
       CASE WHEN found.id IS NOT NULL THEN 'found' WHEN unchecked THEN 'unchecked' ELSE 'missing' END AS status
FROM externals
JOIN pointers ON pointers.external = externals.id
JOIN serialized_files AS file ON file.id = externals.serialized_file
LEFT JOIN serialized_files AS found ON found.id = externals.target
WHERE file_id > 0;

DROP VIEW view_dangling_refs;
CREATE VIEW view_dangling_refs AS
SELECT source.id, source.container, source.serialized_file, source.type, source.name, property_path, property_type,
       externals.path AS target_file, path_id AS target_id, 'missing package' AS reason
FROM externals
CROSS JOIN pointers ON pointers.external = externals.id
CROSS JOIN object_view AS source ON source.id = pointers.object
WHERE target IS NULL AND NOT unchecked AND property_path != 'named'
ORDER BY property_path = 'soft', target_file, source.serialized_file;

CREATE VIEW view_unchecked_mounts AS
SELECT CASE WHEN path LIKE '/%' THEN substr(path, 1, instr(substr(path, 2) || '/', '/')) WHEN path LIKE '#%' THEN '(unnamed)' ELSE path END AS mount,
       count(DISTINCT name) AS packages, count(DISTINCT serialized_file) AS users
FROM externals WHERE target IS NULL AND unchecked
GROUP BY lower(mount) ORDER BY packages DESC, mount;

-- With no root it is empty: a script that deletes its rows must not be given the whole project.
CREATE VIEW view_unreached AS
WITH RECURSIVE reached(file) AS (
    SELECT serialized_file FROM roots CROSS JOIN objects ON objects.id = object
    UNION SELECT target FROM reached CROSS JOIN externals ON serialized_file = file WHERE target IS NOT NULL)
SELECT package, class, size, PRETTY(size) AS pretty_size, users, container
FROM package_view WHERE id NOT IN reached AND EXISTS (SELECT 1 FROM roots) ORDER BY size DESC, package;

CREATE VIEW view_redirectors AS
SELECT package, (SELECT min(path) FROM externals WHERE serialized_file = package_view.id AND file_id > 0) AS target, users, container
FROM package_view WHERE class = 'ObjectRedirector' ORDER BY users DESC, package;

-- rtrim(name, replace(name, '/', '')) cuts a name after its last slash.
CREATE VIEW view_breakdown_by_folder AS
WITH RECURSIVE
    direct AS (SELECT rtrim(name, replace(name, '/', '')) AS folder, count(*) AS packages, sum(size) AS size
               FROM (SELECT iif(package LIKE '/%', package, container) AS name, size FROM package_view) GROUP BY 1),
    above(folder, packages, size) AS (
        SELECT rtrim(folder, '/'), packages, size FROM direct
        UNION ALL SELECT rtrim(rtrim(folder, replace(folder, '/', '')), '/'), packages, size FROM above WHERE folder != ''),
    sums AS (SELECT folder, sum(packages) AS packages, sum(size) AS byte_size FROM above WHERE folder != '' GROUP BY folder)
SELECT folder, packages, byte_size, PRETTY(byte_size) AS pretty_size FROM sums ORDER BY byte_size DESC, folder;
