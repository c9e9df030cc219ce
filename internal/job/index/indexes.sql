-- Made after the first bulk load, which is several times faster than before it.
CREATE INDEX IF NOT EXISTS problems_by_container ON problems (container);
CREATE INDEX IF NOT EXISTS files_by_container    ON serialized_files (container);
CREATE INDEX IF NOT EXISTS externals_by_file     ON externals (serialized_file);
CREATE INDEX IF NOT EXISTS externals_by_target   ON externals (target);
CREATE INDEX IF NOT EXISTS objects_by_file       ON objects (serialized_file, object_id);
CREATE INDEX IF NOT EXISTS pointers_by_object    ON pointers (object);
CREATE INDEX IF NOT EXISTS pointers_by_target    ON pointers (external, path_id);
CREATE INDEX IF NOT EXISTS roots_by_object       ON roots (object);
CREATE INDEX IF NOT EXISTS roots_by_target       ON roots (external, path_id);
