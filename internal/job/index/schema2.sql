-- What schema 2 adds to tables.sql and views.sql. It runs on a new database too.

ALTER TABLE objects   ADD COLUMN value_hash INTEGER;
ALTER TABLE externals ADD COLUMN unchecked  INTEGER NOT NULL DEFAULT 0;

CREATE TABLE index_properties (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE equal_objects (
    id   INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
    hash INTEGER NOT NULL
);

-- Objects are equal if they have the same content and type.
CREATE VIEW object_contents AS
SELECT id, hash AS content, serialized_file FROM objects WHERE value_hash IS NULL AND hash IS NOT NULL
UNION ALL
SELECT id, equal_objects.hash, serialized_file FROM equal_objects JOIN objects USING (id);

DROP VIEW IF EXISTS view_potential_duplicates;
CREATE VIEW view_potential_duplicates AS
WITH sums AS (
    SELECT count(*) AS instances, name, type, sum(size) AS total_size, size, group_concat(DISTINCT container) AS in_files
    FROM object_contents JOIN object_view USING (id) GROUP BY content, type HAVING count(*) > 1)
SELECT instances, name, type, PRETTY(total_size) AS pretty_total_size, total_size, size, PRETTY(size) AS pretty_size, in_files
FROM sums ORDER BY size DESC, instances DESC;

DROP VIEW IF EXISTS view_duplicates;
CREATE VIEW view_duplicates AS
WITH sums AS (
    SELECT name, type, min(size) AS size, hash, count(DISTINCT container) AS copies,
           min(size) * (count(DISTINCT container) - 1) AS wasted_size, group_concat(DISTINCT container) AS in_files
    FROM object_contents JOIN object_view USING (id)
    WHERE content IN (SELECT content FROM object_contents GROUP BY content HAVING min(serialized_file) < max(serialized_file))
    GROUP BY content, type HAVING copies > 1)
SELECT name, type, size, copies, wasted_size, PRETTY(wasted_size) AS pretty_wasted_size, in_files, hash
FROM sums ORDER BY wasted_size DESC, hash;
