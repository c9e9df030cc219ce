-- Only a build that has catalogs gets these. docs/unity/addressables.md describes every column.

CREATE TABLE catalogs (id INTEGER PRIMARY KEY, path TEXT NOT NULL, problem TEXT);

CREATE TABLE catalog_bundles (
    id        INTEGER PRIMARY KEY,
    catalog   INTEGER NOT NULL,
    name      TEXT NOT NULL,
    location  TEXT NOT NULL,
    size      INTEGER NOT NULL,
    local     INTEGER NOT NULL,
    container INTEGER
);

CREATE TABLE catalog_lists (
    list     INTEGER NOT NULL,
    position INTEGER NOT NULL,
    bundle   INTEGER NOT NULL,
    PRIMARY KEY (list, position)
) WITHOUT ROWID;

CREATE TABLE catalog_addresses (
    id              INTEGER PRIMARY KEY,
    catalog         INTEGER NOT NULL,
    address         TEXT NOT NULL,
    guid            TEXT,
    type            TEXT NOT NULL,
    path            TEXT NOT NULL,
    list            INTEGER,
    bundles         INTEGER NOT NULL,
    bundle_size     INTEGER NOT NULL,
    serialized_file INTEGER,
    object          INTEGER,
    objects         INTEGER,
    object_size     INTEGER,
    largest_object  INTEGER
);

CREATE TABLE catalog_labels (
    id             INTEGER PRIMARY KEY,
    catalog        INTEGER NOT NULL,
    label          TEXT NOT NULL,
    addresses      INTEGER NOT NULL,
    bundles        INTEGER NOT NULL,
    bundle_size    INTEGER NOT NULL,
    objects        INTEGER,
    object_size    INTEGER,
    largest_object INTEGER
);

CREATE TABLE catalog_address_labels (
    address INTEGER NOT NULL,
    label   INTEGER NOT NULL,
    PRIMARY KEY (address, label)
) WITHOUT ROWID;

CREATE INDEX catalog_addresses_by_file ON catalog_addresses (serialized_file, path COLLATE NOCASE);
CREATE INDEX catalog_addresses_by_label ON catalog_address_labels (label);

CREATE VIEW address_view AS
SELECT a.id, address, type,
       (SELECT group_concat(l.label, ', ') FROM catalog_address_labels AS pair JOIN catalog_labels AS l ON l.id = pair.label
        WHERE pair.address = a.id) AS labels,
       a.path, (SELECT name FROM catalog_lists JOIN catalog_bundles ON catalog_bundles.id = bundle WHERE list = a.list AND position = 0) AS bundle,
       bundles, bundle_size, PRETTY(bundle_size) AS pretty_bundle_size, object, objects, object_size, catalogs.path AS catalog
FROM catalog_addresses AS a JOIN catalogs ON catalogs.id = catalog;

CREATE VIEW label_view AS
SELECT l.id, label, addresses, bundles, bundle_size, PRETTY(bundle_size) AS pretty_bundle_size, objects, object_size, path AS catalog
FROM catalog_labels AS l JOIN catalogs ON catalogs.id = catalog;

CREATE VIEW address_bundle_view AS
SELECT a.id, address, type, b.name AS bundle, position, size, local, container, catalogs.path AS catalog
FROM catalog_addresses AS a JOIN catalog_lists USING (list) JOIN catalog_bundles AS b ON b.id = bundle
JOIN catalogs ON catalogs.id = a.catalog;
