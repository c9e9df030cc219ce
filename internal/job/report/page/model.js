// The data. A node is a set of objects: their indices, largest object first.

const number = n => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

function bytes(n) {
  const power = Math.min(Math.floor(Math.log2(Math.max(n, 1)) / 10), 4);
  return power === 0 ? `${n} B` : `${(n / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

async function loadBuild(element) {
  const bytes = await gunzip(decodeBase64(element.textContent));
  element.remove();
  const end = bytes.indexOf(10);
  const build = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  for (const list of ["containers", "types", "duplicates", "dangling", "problems", "thumbnails", "tables"]) build[list] ??= [];
  for (const column of ["container", "type", "size", "name"]) build.objects[column] ??= [];
  build.ids = new DataView(bytes.slice(end + 1).buffer);
  build.paths = build.containers.map(container => container.package || container.path);
  build.thumbnailOf = new Map(build.thumbnails.flatMap(thumbnail => thumbnail.objects.map(i => [i, thumbnail])));
  return build;
}

function decodeBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function gunzip(packed) {
  const {readable, writable} = new DecompressionStream("gzip");
  const writer = writable.getWriter(), reader = readable.getReader();
  writer.write(packed);
  writer.close();
  // A gzip stream ends with its size.
  const bytes = new Uint8Array(new DataView(packed.buffer).getUint32(packed.length - 4, true));
  for (let at = 0; at < bytes.length;) {
    const {value} = await reader.read();
    bytes.set(value, at);
    at += value.length;
  }
  return bytes;
}

const objectID = (build, i) => String(build.ids.getBigInt64(8 * i, true));

const objectNoun = build => build.packages ? "asset" : "object";

// searchTerms returns a pattern for each word. A star separates words too.
function searchTerms(query) {
  const literal = text => text.replace(/[\\^$.+?()[\]{}|]/g, "\\$&");
  return query.split(/[\s*]+/).filter(Boolean).map(word => new RegExp(literal(word), "i"));
}

// matchingObjects returns those in whose name, type or container every term occurs.
function matchingObjects(build, terms) {
  const {name, type, container} = build.objects;
  let indices = new Uint32Array(name.length);
  for (let i = 0; i < indices.length; i++) indices[i] = i;
  for (const term of terms) {
    const types = build.types.map(text => term.test(text)), paths = build.paths.map(text => term.test(text));
    indices = indices.filter(i => types[type[i]] || paths[container[i]] || term.test(name[i]));
  }
  return indices;
}

// makeNode returns a node that splits by each of levels in turn, then into objects.
function makeNode(build, label, indices, levels) {
  let size = 0;
  for (let k = 0; k < indices.length; k++) size += build.objects.size[indices[k]];
  return {label, indices, levels, size};
}

function groupsOf(build, node) {
  if (node.groups) return node.groups;
  const [level, ...below] = node.levels, {indices} = node;
  if (level === "folder") return node.groups = foldersOf(build, node).sort((a, b) => b.size - a.size);
  const keys = build.objects[level], labels = level === "type" ? build.types : build.paths;
  // A counting sort, which keeps each group in order of size.
  const next = new Uint32Array(labels.length), used = [];
  for (let k = 0; k < indices.length; k++) if (next[keys[indices[k]]]++ === 0) used.push(keys[indices[k]]);
  const sorted = new Uint32Array(indices.length);
  let end = 0;
  const ranges = used.map(key => {
    const start = end;
    end += next[key];
    next[key] = start;
    return sorted.subarray(start, end);
  });
  for (let k = 0; k < indices.length; k++) sorted[next[keys[indices[k]]]++] = indices[k];
  const groups = used.map((key, n) => ({...makeNode(build, labels[key], ranges[n], below), type: level === "type" ? key : node.type, isFile: level === "container"}));
  return node.groups = groups.sort((a, b) => b.size - a.size);
}

// foldersOf splits a node by the next part of its packages' names, after the first node.skip
// characters. A folder that holds nothing but another is joined with it.
function foldersOf(build, node) {
  const skip = node.skip ?? 0, nameOf = i => build.paths[build.objects.container[i]], parts = new Map();
  for (const i of node.indices) {
    const name = nameOf(i), part = name.slice(skip, name.indexOf("/", skip + 1) + 1 || undefined);
    if (!parts.has(part)) parts.set(part, []);
    parts.get(part).push(i);
  }
  const groups = [...parts].map(([part, list]) => {
    const indices = Uint32Array.from(list);
    if (part.endsWith("/")) return {...makeNode(build, part.slice(0, -1), indices, ["folder"]), skip: skip + part.length};
    return list.length === 1 ? {...objectNode(build, list[0]), indices} : makeNode(build, part, indices, ["type"]);
  });
  if (groups.length > 1 || !groups[0]?.skip) return groups;
  return foldersOf(build, groups[0]).map(group => group.skip ? {...group, label: `${groups[0].label}/${group.label}`, short: group.short ?? group.label} : group);
}

function objectNode(build, i) {
  const {name, type, size} = build.objects;
  return {label: name[i] || build.types[type[i]], size: size[i], type: type[i], object: i};
}

// childrenOf returns at most limit children of at least minimum size. The smaller
// ones follow in batches of about batchSize, so that a few zooms reach any of them.
function childrenOf(build, node, {limit, minimum, batchSize}) {
  const groups = node.levels.length > 0 && groupsOf(build, node), count = (groups || node.indices).length;
  const sizeAt = groups ? k => groups[k].size : k => build.objects.size[node.indices[k]];
  const children = [];
  for (let from = 0, to; from < count; from = to) {
    let size = sizeAt(from);
    const alone = from < limit && size >= minimum;
    for (to = from + 1; !alone && to < count && size < batchSize; to++) size += sizeAt(to);
    if (to > from + 1) children.push(batchOf(node, groups, from, to, size, sizeAt(from)));
    else children.push(groups ? groups[from] : objectNode(build, node.indices[from]));
  }
  return children;
}

function batchOf(node, groups, from, to, size, largest) {
  const noun = {container: "bundle", type: build.packages ? "group" : "type", folder: "item"}[node.levels[0]] ?? objectNoun(build);
  const batch = {label: `${counted(to - from, noun)} up to ${bytes(largest)}`, size, levels: node.levels, type: node.type, isBatch: true};
  if (!groups) return {...batch, indices: node.indices.subarray(from, to)};
  let sorted;
  return {
    ...batch,
    groups: groups.slice(from, to),
    get indices() { return sorted ??= joinedIndices(this.groups).sort(); },
  };
}

// previewOf returns what to draw inside a node's tile, if anything.
function previewOf(build, node) {
  if (!node.isBatch) return node.levels && node;
  return node.groups && node.type === undefined && makeNode(build, node.label, joinedIndices(node.groups), ["type"]);
}

function joinedIndices(groups) {
  const indices = new Uint32Array(groups.reduce((sum, group) => sum + group.indices.length, 0));
  let at = 0;
  for (const group of groups) {
    indices.set(group.indices, at);
    at += group.indices.length;
  }
  return indices;
}
